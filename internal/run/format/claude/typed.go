package claude

import (
	"strings"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// typed is what the human typed or pasted, out of the host's record of it.
func typed(content string) string {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(strings.TrimSpace(content), prefix) }
	switch {
	case !strings.Contains(content, "<"):
		return content
	case hasPrefix("<command-") && strings.Contains(content, "<command-name>"):
		return merge.Between(content, "command-name") + " " + withoutWrappers(merge.Between(content, "command-args"))
	case hasPrefix("<bash-input>"):
		return "! " + merge.Between(content, "bash-input")
	case hasPrefix("<user-memory-input>"):
		return "# " + merge.Between(content, "user-memory-input")
	case hasPrefix("<local-command-"), hasPrefix("<bash-std"):
		return ""
	}
	return withoutWrappers(content)
}

// withoutWrappers keeps pasted text as it is, without its tags, and drops the context
// that the host, an editor, a browser or a hook has put around the human's words.
func withoutWrappers(content string) string {
	var parts []string
	for content != "" {
		before, pasted, after := cutPaste(content)
		for _, part := range []string{withoutContext(before), pasted} {
			if part != "" {
				parts = append(parts, part)
			}
		}
		content = after
	}
	return strings.Join(parts, "\n\n")
}

func withoutContext(words string) string {
	for _, tag := range []string{
		"system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "browser_instruction",
		"launch-selected-element", "preview-annotation-context", "user-prompt-submit-hook", "uploaded_files",
	} {
		words = merge.WithoutTag(words, tag)
	}
	return run.TrimText(words)
}

// cutPaste cuts a text around its first <pasted_content id="…">. That tag has a line
// of its own, and the closing one repeats the id, since pasted text may hold such tags.
func cutPaste(content string) (before, pasted, after string) {
	const name = "pasted_content"
	before, rest, _ := strings.Cut("\n"+content, "\n<"+name)
	attributes, rest, _ := strings.Cut(rest, ">")
	pasted, after, found := strings.Cut(rest, "</"+name+attributes+">")
	if !found {
		return content, "", ""
	}
	return before, strings.Trim(pasted, "\r\n"), after
}
