package run

// sharedTools serves a reader that has not called [Emitter.Open].
func sharedTools() *Tools {
	return &Tools{
		Edits:     []string{"Edit", "MultiEdit", "Write", "NotebookEdit", "edit", "multiedit", "write", "replace", "write_file", "edit_file"},
		Patches:   []string{"apply_patch", "patch"},
		Questions: []string{"AskUserQuestion", "ask_user_question", "ask_user", "question", "request_user_input", "user_prompt"},
		Plans:     []string{"ExitPlanMode", "exit_plan_mode", "plan_exit"},
	}
}

// Summarize folds a call's input to a line. An [Emitter] does so for an event with no Text.
func Summarize(tool, input string) string {
	e := Event{Tool: tool, Input: input}
	sharedTools().explain(&e)
	return e.Text
}

// EditedFiles is the files that a call writes to. An [Emitter] puts them in the event's Edits.
func EditedFiles(tool, input string) []string { return sharedTools().editedFiles(tool, input) }
