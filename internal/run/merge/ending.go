package merge

import (
	"errors"
	"io"
)

// AtEnd has add give a thread's last steps once its input has ended, as for a stream
// that was cut off. A followed file never ends.
func (f *Files) AtEnd(t *Thread, add func(to *Steps)) {
	if f.in.Watcher == nil {
		t.Reader = &endingReader{t.Reader, add}
	}
}

type endingReader struct {
	StepReader
	add func(to *Steps) // nil once it has been called
}

func (r *endingReader) Next(size int) ([]Step, int, error) {
	steps, read, err := r.StepReader.Next(size)
	if errors.Is(err, io.EOF) && r.add != nil {
		r.add((*Steps)(&steps))
		r.add = nil
	}
	return steps, read, err
}

// UnfinishedTurn is the Gap of a stream that gives tokens only at a turn's end, and was cut off before it.
func UnfinishedTurn() Step {
	return Step{Kind: Gap, Text: "the tokens of a turn that did not finish, which a stream gives only at the turn's end"}
}
