package merge

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"sync"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/lines"
)

// Files makes the threads of a run that is kept in files of JSON lines.
type Files struct {
	Folders
	in      *run.Input
	buffers lines.Buffers
	steps   sync.Pool // of *Steps to parse into, so that a batch can be copied out at its exact size
}

// NewFiles returns the Files of the run that in has open.
func NewFiles(in *run.Input) *Files {
	return &Files{in: in, Folders: Folders{Cache: in.Cache, watcher: in.Watcher}, steps: sync.Pool{New: func() any { return new(Steps) }}}
}

// Lead is the thread of the input itself.
func (f *Files) Lead(newParser func() Parser) *Thread { return f.LeadWith(newParser(), newParser) }

// LeadWith is as Lead, for a format that asks its parser something after [Read].
// newParser then only serves to read bodies again.
func (f *Files) LeadWith(parser Parser, newParser func() Parser) *Thread {
	t := &Thread{Path: f.in.Path, Reader: &lineReader{next: f.in.Lines.Next, scratch: &f.steps, parser: parser}}
	if f.in.IsFile {
		t.Bodies = &lineBodies{f.in.Path, newParser}
	}
	return t
}

// Thread is the thread of another file, which need not exist yet. newParser is
// called later, on any goroutine.
func (f *Files) Thread(path string, newParser func() Parser) *Thread {
	file := &lines.File{Path: path, Buffers: &f.buffers}
	next := func(size int) (lines.Block, error) {
		block, err := file.Next(size, f.in.Watcher == nil)
		if errors.Is(err, fs.ErrNotExist) {
			err = io.EOF
		}
		return block, err
	}
	reader := &lineReader{next: next, scratch: &f.steps, newParser: newParser, endsAtEOF: f.in.Watcher == nil}
	return &Thread{Path: path, Reader: reader, Bodies: &lineBodies{path, newParser}}
}

// A lineReader keeps a parser only while it reads, since a run may have thousands of files.
type lineReader struct {
	next      func(size int) (lines.Block, error)
	scratch   *sync.Pool
	newParser func() Parser
	parser    Parser
	endsAtEOF bool // the file is not followed
}

func (f *lineReader) Next(size int) ([]Step, int, error) {
	if f.parser == nil {
		f.parser = f.newParser()
	}
	block, err := f.next(size)
	steps := f.scratch.Get().(*Steps)
	defer f.scratch.Put(steps)
	block.EachObject(func(line string, offset int64) bool {
		first := len(*steps)
		if !f.parser.Parse(line, steps) {
			*steps = slices.Delete(*steps, first, len(*steps))
			return false
		}
		for i := first; i < len(*steps); i++ {
			(*steps)[i].At = offset
		}
		return true
	}, func(number int, cause string) { steps.Add(Damage(number, cause)) })
	if f.endsAtEOF && errors.Is(err, io.EOF) {
		f.parser = nil
	}
	batch := slices.Clone(*steps)
	*steps = slices.Delete(*steps, 0, len(batch)) // which lets go of their text
	return batch, len(block.Text), err
}

// Damage is the step that stands for a line or a row that could not be read.
func Damage(number int, cause string) Step { return Step{Kind: damage, Serial: number, Text: cause} }

// lineBodies reads a body again by parsing its line anew.
type lineBodies struct {
	path      string
	newParser func() Parser
}

func (s *lineBodies) Body(at int64, part uint32) (string, error) {
	line, err := lines.At(s.path, at)
	if err != nil {
		return "", err
	}
	var steps Steps
	s.newParser().Parse(line, &steps)
	return BodyAmong(steps, part)
}

// BodyAmong helps to implement a [run.BodyReader]. It picks a body out of the steps
// that its line or row gives when it is parsed again.
func BodyAmong(steps []Step, part uint32) (string, error) {
	for i := range steps {
		switch step := &steps[i]; {
		case step.part() != part:
		case step.Kind == Result:
			return run.Content(step.JSON).Text(), nil
		case step.Kind == Call:
			return step.JSON, nil
		default:
			return run.CleanText(step.Text), nil
		}
	}
	return "", errors.New("the run has changed since it was read")
}

// part is a hash that tells a step from the others of its line. Its index would not
// do, since which steps a line gives can depend on the lines before.
func (s *Step) part() uint32 {
	const sampled, prime = 40, 16777619
	hash := uint32(len(s.Text)+len(s.JSON))<<8 | uint32(s.Kind)
	for _, text := range [...]string{s.Call, s.Text} {
		for i := range min(len(text), sampled) {
			hash = (hash ^ uint32(text[i])) * prime
		}
	}
	return hash
}
