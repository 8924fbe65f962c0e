package opencode

import (
	"cmp"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/sqlite"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A runIndex implements [sqlite.RunIndex].
type runIndex struct {
	db      *sqlite.DB
	layouts []layout // known once Runs has been called
}

func (index *runIndex) Runs(c *sqlite.Conn, isWanted func(string) bool) (runs []run.Recording) {
	index.layouts = layoutsOf(c)
	places := map[string]int{}
	for _, l := range index.layouts {
		for _, found := range l.runs(c, isWanted) {
			found.Format = Format{index}
			if at, isCopied := places[found.ID]; !isCopied {
				places[found.ID], runs = len(runs), append(runs, found)
			} else if found.Updated.After(runs[at].Updated) {
				runs[at] = found
			}
		}
	}
	return runs
}

func (index *runIndex) Describe(recording *run.Recording) bool {
	stored := &storedRun{db: index.db, id: recording.ID}
	var h header
	err := index.db.Read(func(c *sqlite.Conn) { stored.layout, h = latestLayout(c, index.layouts, stored.id) })
	if err != nil || h.id == "" {
		return false
	}
	asked, isSpokenIn := firstWords(stored.newReader(h))
	recording.Title = cmp.Or(h.name(), asked)
	return isSpokenIn
}

// firstWords is what a session opens with. A command, such as "! ls", counts only
// if the model answers it.
func firstWords(session merge.StepReader) (words string, isSpokenIn bool) {
	const oneMessage = 1
	command := ""
	for err := error(nil); err == nil; {
		var steps []merge.Step
		steps, _, err = session.Next(oneMessage)
		for _, step := range steps {
			switch said := run.Brief(step.Text); {
			case step.Kind == merge.Prompt && (said == "" || run.IsCommand(said)):
				command = said
			case step.Kind == merge.Prompt:
				return said, true
			case step.Kind == merge.Say || step.Kind == merge.Call || step.Kind == merge.Spawn:
				return cmp.Or(command, said, step.Tool), true
			}
		}
	}
	return command, false
}
