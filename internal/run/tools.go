package run

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/text"
)

// Tools names the tools of a host that edit files or ask the human.
type Tools struct {
	Edits     []string // write the file that an argument names
	Patches   []string // take a patch, which names the files
	Questions []string // ask the human, and return the answer
	Plans     []string // ask the human to approve a plan
}

// explain fills in what a Tool event's input says: its question, the files that it
// edits, and a summary. It leaves alone whatever the format has set.
func (t *Tools) explain(e *Event) {
	e.Question = CleanText(cmp.Or(e.Question, t.question(e.Tool, e.Input)))
	if e.Edits == nil {
		e.Edits = t.editedFiles(e.Tool, e.Input)
	}
	if e.Text != "" {
		return
	}
	const limit = 200
	switch {
	case e.Question != "":
		e.Text = e.Question
	case slices.Contains(t.Patches, e.Tool):
		e.Text = strings.Join(e.Edits, " ")
	default:
		e.Text = mainArgument(e.Input)
	}
	e.Text = text.Line(text.Clip(e.Text, limit))
}

// question is what a call asks the human to answer or approve, or "".
func (t *Tools) question(tool, input string) string {
	switch {
	case slices.Contains(t.Questions, tool):
		var questions []string
		for _, q := range gjson.Get(input, "questions").Array() {
			questions = append(questions, q.Get("question").Str)
		}
		questions = append(questions, cmp.Or(gjson.Get(input, "question").Str, gjson.Get(input, "message").Str))
		return cmp.Or(CleanText(strings.Join(questions, "\n")), "A question")
	case slices.Contains(t.Plans, tool):
		return cmp.Or(CleanText(gjson.Get(input, "plan").Str), CleanText(gjson.Get(input, "summary").Str), "A plan to approve")
	}
	return ""
}

// editedFiles is the files that a call writes to, as the call names them. What a
// shell command writes cannot be known.
func (t *Tools) editedFiles(tool, input string) (paths []string) {
	switch {
	case slices.Contains(t.Edits, tool):
		s := jsonscan.New(input)
		for key := range s.Fields {
			if isPathKey(key) {
				return []string{s.Text()}
			}
		}
	case slices.Contains(t.Patches, tool):
		for line := range strings.Lines(Patch(input)) {
			for _, header := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
				if path, ok := strings.CutPrefix(line, header); ok {
					paths = append(paths, strings.TrimSpace(path))
				}
			}
		}
	}
	return paths
}

// PathKeys are the keys by which a call's input names a file or folder.
func PathKeys() []string { return []string{"file_path", "filePath", "path", "notebook_path"} }

func isPathKey(key string) bool { return slices.Contains(PathKeys(), key) }

// mainArgument is the string argument that says most about a call, or else the whole input.
func mainArgument(input string) string {
	best, bestRank := input, 0
	s := jsonscan.New(input)
	for key := range s.Fields {
		rank := 1
		switch {
		case key == "command", key == "cmd", key == "pattern", key == "query", key == "url":
			rank = 4
		case isPathKey(key), key == "subject", key == "skill":
			rank = 3
		case key == "description":
			rank = 2
		}
		if raw := s.Raw(); rank > bestRank && strings.HasPrefix(raw, `"`) {
			best, bestRank = raw, rank
		}
	}
	return jsonscan.Unquote(best) // only the best is unescaped: another may hold a whole file
}

// Patch is the text of an apply_patch call, whose input is the patch or an object that holds it.
func Patch(input string) string {
	value := gjson.Parse(input)
	return cmp.Or(value.Str, value.Get("patchText").Str, value.Get("input").Str, value.Get("patch").Str)
}
