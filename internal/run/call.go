package run

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/text"
)

// Hosts copy each other's tools closely, so one reading of a call serves all.

// Summarize folds a call's input to a line: its most telling argument.
func Summarize(tool, input string) string {
	const limit = 200
	if question, ok := Question(tool, input); ok {
		return text.Line(text.Clip(question, limit))
	}
	if tool == "apply_patch" {
		return text.Line(text.Clip(strings.Join(EditedFiles(tool, input), " "), limit))
	}
	best, bestRank := input, 0
	// The others are never unescaped: one may be a whole file.
	s := jsonscan.New(input)
	for key := range s.Fields {
		rank := 1
		switch key {
		case "command", "cmd", "pattern", "query", "url":
			rank = 4
		case "file_path", "filePath", "path", "notebook_path", "subject", "skill":
			rank = 3
		case "description":
			rank = 2
		}
		if raw := s.Raw(); rank > bestRank && strings.HasPrefix(raw, `"`) {
			best, bestRank = raw, rank
		}
	}
	return text.Line(text.Clip(jsonscan.Unquote(best), limit))
}

// Question is what a call asks the human to answer or approve, if it does.
func Question(tool, input string) (question string, ok bool) {
	switch tool {
	case "AskUserQuestion", "ask_user_question", "ask_user", "question", "request_user_input":
		var questions []string
		for _, q := range gjson.Get(input, "questions").Array() {
			questions = append(questions, q.Get("question").Str)
		}
		return cmp.Or(CleanText(strings.Join(questions, "\n")), "A question"), true
	case "ExitPlanMode", "exit_plan_mode", "plan_exit":
		return cmp.Or(CleanText(gjson.Get(input, "plan").Str), "A plan to approve"), true
	case "user_prompt":
		return cmp.Or(CleanText(gjson.Get(input, "message").Str), "A question"), true
	}
	return "", false
}

// EditedFiles is the files that a call writes to, as it names them. What a shell
// command writes cannot be known.
func EditedFiles(tool, input string) (paths []string) {
	switch tool {
	case "Edit", "MultiEdit", "Write", "NotebookEdit", "edit", "multiedit", "write", "replace", "write_file", "edit_file":
		s := jsonscan.New(input)
		for key := range s.Fields {
			if key == "file_path" || key == "filePath" || key == "path" || key == "notebook_path" {
				return []string{s.Text()}
			}
		}
	case "apply_patch", "patch":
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

// Patch is the text of an apply_patch call, whose input is that or an object with it.
func Patch(input string) string {
	value := gjson.Parse(input)
	return cmp.Or(value.Str, value.Get("patchText").Str, value.Get("input").Str, value.Get("patch").Str)
}
