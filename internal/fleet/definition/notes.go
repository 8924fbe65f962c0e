package definition

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agenthue/agenthue/internal/text"
)

// IsDocumentation reports whether a Markdown file's name, without its suffix, is
// that of a README, a SKILL or the like.
func IsDocumentation(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(path.Base(name)), ".")
	return slices.Contains([]string{"readme", "skill", "contributing", "changelog", "license"}, stem)
}

// isNotes reports whether a file with no frontmatter was written for people, and is no
// agent's prompt. Some names say so. Otherwise it must not address the model, and must
// open with a heading, have its name in capitals, or lie in a plugin.
func isNotes(f File, data []byte) bool {
	data = bytes.TrimSpace(text.TrimBOM(data))
	if looksLikeFrontmatter(data) || bytes.HasPrefix(data, []byte(fence)) { // frontmatter that the host missed
		return false
	}
	stem := path.Base(f.PathName)
	words := strings.FieldsFunc(strings.ToLower(stem), isNoLetter)
	if slices.Contains([]string{"AGENTS", "CLAUDE", "GEMINI"}, stem) || len(words) > 0 && slices.Contains([]string{"notes", "todo", "index"}, words[len(words)-1]) {
		return true
	}
	isInCapitals := stem == strings.ToUpper(stem) && stem != strings.ToLower(stem)
	return !addressesModel(data) && (bytes.HasPrefix(data, []byte("#")) || isInCapitals || f.Bundled)
}

// addressesModel reports whether some line opens with "You" or "Your", as those of a prompt do.
func addressesModel(data []byte) bool {
	for line := range bytes.Lines(data) {
		if bytes.HasPrefix(bytes.TrimLeftFunc(line, isNoLetter), []byte("You")) {
			return true
		}
	}
	return false
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }
