package merge

import (
	"cmp"
	"strings"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/lines"
)

// Describe fills in a recording's folder and title from the opening of its file. It
// reports whether anything has been said. A command, such as /clear, is the title
// only if the model answers it.
func Describe(recording *run.Recording, parser Parser) bool {
	const limit = 16 << 20
	var steps Steps
	asked, name := "", ""
	for line := range lines.Head(recording.Path, limit) {
		steps = steps[:0]
		if !parser.Parse(line, &steps) {
			continue
		}
		for _, step := range steps {
			switch step.Kind { //nolint:exhaustive // the others say nothing of what the run is about
			case Folder:
				recording.Folder = cmp.Or(recording.Folder, strings.Clone(step.Text))
			case Title:
				name = run.Brief(step.Text)
			case Prompt:
				asked = run.Brief(step.Text)
				if asked != "" && !run.IsCommand(asked) {
					recording.Title = cmp.Or(name, asked)
					return true
				}
			case Say, Call, Spawn, Report:
				recording.Title = cmp.Or(name, asked, run.Brief(step.Text), step.Tool)
				return true
			}
		}
	}
	recording.Title = cmp.Or(name, asked)
	return false
}
