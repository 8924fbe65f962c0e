package codex

import (
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/agenthue/agenthue/internal/run/merge"
)

// segments reads a thread's files as one. Each rewind begins another.
type segments struct {
	mutex    sync.Mutex
	segments []*merge.Thread
	current  int
	prompts  promptLog
}

// A promptLog has the ordinals of the human's prompts that no rewind has abandoned.
// A nil log keeps nothing.
type promptLog struct{ ordinals []int }

func (l *promptLog) add(ordinal int) {
	if l != nil {
		l.ordinals = append(l.ordinals, ordinal)
	}
}

// rewindTo drops the prompts from an ordinal on. It returns how many, or 0 if that is unknown.
func (l *promptLog) rewindTo(end int) int {
	if l == nil || end == 0 {
		return 0
	}
	before := len(l.ordinals)
	l.ordinals = slices.DeleteFunc(l.ordinals, func(ordinal int) bool { return ordinal >= end })
	return before - len(l.ordinals)
}

// Step.At holds the offset in its low bits, and the segment's index above them.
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
