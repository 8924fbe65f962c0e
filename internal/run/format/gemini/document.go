package gemini

import (
	"cmp"
	"io"
	"os"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/lines"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A document is a session of an older version: one object, with its messages in a list.
type document struct {
	in     *run.Input
	parser parser
	isRead bool
}

func (d *document) Next(int) ([]merge.Step, int, error) {
	if d.isRead {
		return nil, 0, io.EOF
	}
	d.isRead = true
	var steps merge.Steps
	text, err := run.ReadDocument(d.in.Lines)
	d.parser.Parse(text, &steps)
	return steps, len(text), cmp.Or(err, io.EOF)
}

func describeDocument(recording *run.Recording, p merge.Parser) bool {
	if _, err := os.Stat(recording.Path + "l"); err == nil {
		return false // it was resumed, and so copied to lines
	}
	file, err := fileio.Open(recording.Path)
	if err != nil {
		return false
	}
	defer file.Close()
	var steps merge.Steps
	text, _ := run.ReadDocument(lines.NewReader(file))
	p.Parse(text, &steps)
	for _, step := range steps {
		if step.Kind == merge.Prompt && !run.IsCommand(step.Text) {
			recording.Title = run.Brief(step.Text)
			return true
		}
	}
	return false
}
