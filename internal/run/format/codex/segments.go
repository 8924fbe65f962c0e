package codex

import (
	"errors"
	"io"
	"sync"

	"github.com/agenthue/agenthue/internal/run/merge"
)

// segments reads a thread's files as one. Each rewind begins another.
type segments struct {
	mutex    sync.Mutex
	segments []*merge.Thread
	current  int
}

// A step's place has its segment's index above its offset.
const offsetBits = 48

func (s *segments) add(t *merge.Thread) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.segments = append(s.segments, t)
}

func (s *segments) all() []*merge.Thread {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.segments
}

func (s *segments) Next(size int) ([]merge.Step, int, error) {
	all := s.all()
	steps, read, err := all[s.current].Reader.Next(size)
	for i := range steps {
		steps[i].At |= int64(s.current) << offsetBits
	}
	if errors.Is(err, io.EOF) && s.current+1 < len(all) {
		s.current++
		err = nil
	}
	return steps, read, err
}

func (s *segments) Body(at int64, part uint32) (string, error) {
	return s.all()[at>>offsetBits].Bodies.Body(at&(1<<offsetBits-1), part)
}
