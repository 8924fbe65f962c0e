package pi

import "strings"

// typedText takes out of a prompt what pi or @tintinweb/pi-subagents put around it.
func typedText(text string) string {
	if strings.HasPrefix(text, "# Parent Conversation Context\n") {
		text = afterLast(text, "\n# Your Task (below)\n")
	}
	if name, rest, ok := strings.Cut(text, `" location="`); ok && strings.HasPrefix(name, `<skill name="`) && strings.Contains(rest, "</skill>") {
		return "/skill:" + strings.TrimPrefix(name, `<skill name="`) + " " + strings.TrimSpace(afterLast(rest, "</skill>"))
	}
	return withoutFiles(text)
}

// withoutFiles puts back each @FILE of pi's command line, which pi replaces by the file's content.
func withoutFiles(text string) string {
	var typed strings.Builder
	for {
		before, rest, _ := strings.Cut(text, `<file name="`)
		name, rest, _ := strings.Cut(rest, `">`)
		_, rest, isFile := strings.Cut(rest, "</file>\n")
		if !isFile || before != "" && !strings.HasSuffix(before, "\n") || strings.Contains(name, "\n") {
			return typed.String() + text
		}
		typed.WriteString(before + "@" + name + " ")
		text = rest
	}
}

// delegatedTask takes out of a delegate's prompt what the unscoped pi-subagents 0.88
// put around it, so that it equals the task in the call.
func delegatedTask(text string) string {
	if steering, ok := strings.CutPrefix(text, "Mid-run steering from the parent orchestrator:\n\n"); ok {
		return beforeLast(steering, "\n\nIncorporate this guidance")
	}
	text = strings.TrimPrefix(text, "Task: ")
	for {
		bare := text
		switch {
		case strings.HasPrefix(text, "[Read from: "), strings.HasPrefix(text, "[Write to: "):
			_, bare, _ = strings.Cut(text, "]\n")
		case strings.HasPrefix(text, "You are a delegated subagent running from a fork"):
			_, bare, _ = strings.Cut(text, "\n\nTask:\n")
		case strings.HasPrefix(text, "You are reviving a previous subagent"):
			_, bare, _ = strings.Cut(text, "\n\nFollow-up:\n")
		}
		if bare == text || bare == "" {
			break
		}
		text = strings.TrimLeft(bare, "\n")
	}
	for _, addition := range []string{"\n\n## Acceptance Contract\n", "\n\n---\n**Output:**", "\n\n---\nCreate and maintain progress at: ", "\n\n---\nUpdate progress at: "} {
		text = beforeLast(text, addition)
	}
	return text
}

// afterLast returns what follows the last sep, or all of s if it has none.
func afterLast(s, sep string) string {
	if at := strings.LastIndex(s, sep); at >= 0 {
		return s[at+len(sep):]
	}
	return s
}

// beforeLast returns what precedes the last sep, or all of s if it has none.
func beforeLast(s, sep string) string {
	if at := strings.LastIndex(s, sep); at >= 0 {
		return s[:at]
	}
	return s
}
