package copilot

import "strings"

// withoutPasteTags shortens each tag that stands for a long paste, which Copilot CLI saves
// to a file: <pasted_content file="…" size="69.2 KB" lines="3000" />.
func withoutPasteTags(text string) string {
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(text, `<pasted_content file="`)
		attributes, after, isTag := strings.Cut(rest, `" />`)
		_, count, hasCount := strings.Cut(attributes, ` lines="`)
		if !isTag || !hasCount || strings.Contains(attributes, "\n") {
			return kept.String() + text
		}
		kept.WriteString(before + "(pasted lines: " + count + ")")
		text = after
	}
}
