package definition

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/text"
)

// isProjectFile wants capitals, since in lower case each is also a likely name for an agent or a command.
func isProjectFile(stem string) bool {
	return stem == "CONTRIBUTING" || stem == "CHANGELOG" || stem == "LICENSE"
}

// IsDocumentation reports whether a Markdown file's name, without its suffix, is
// that of a README, a SKILL or the like.
func IsDocumentation(name string) bool {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	return strings.EqualFold(stem, "readme") || strings.EqualFold(stem, "skill") || isProjectFile(stem)
}

// isNotes reports whether a file with no frontmatter was written for people, and is no
// agent's prompt. Some names settle that. Otherwise it must not address the model, and must
// open with a heading, have a name in capitals or one like design-notes, or lie in a plugin.
func isNotes(f File, data []byte) bool {
	data = bytes.TrimSpace(text.TrimBOM(data))
	if looksLikeFrontmatter(data) || bytes.HasPrefix(data, []byte(fence)) { // frontmatter that the host missed
		return false
	}
	stem := path.Base(f.PathName)
	upper := strings.ToUpper(stem)
	isNotesName := func(word string) bool {
		return slices.Contains([]string{"NOTES", "TODO", "INDEX"}, word) || isProjectFile(word)
	}
	if slices.Contains([]string{"AGENTS", "CLAUDE", "GEMINI"}, stem) || isNotesName(upper) {
		return true
	}
	isInCapitals := stem == upper && stem != strings.ToLower(stem)
	return !addressesModel(data) && (bytes.HasPrefix(data, []byte("#")) || isInCapitals || f.Bundled || slices.ContainsFunc(strings.FieldsFunc(upper, isNoLetter), isNotesName))
}

// isPage reports whether a file has the frontmatter of a web page or a notebook, with
// no field of a definition, and does not address the model.
func isPage(fields value.Value, data []byte) bool {
	isOfDefinition := func(field value.Value) bool { return isDefinitionKey(strings.ToLower(field.Key)) }
	return (fields.Get("title").IsSet() || fields.Get("date").IsSet()) && !slices.ContainsFunc(fields.Entries(), isOfDefinition) && !addressesModel(data)
}

// addressesModel reports whether some line opens as those of a prompt do: "You review",
// "Your task" or "Act as", but not "You can" or "Your PR", which a guide says to its reader.
func addressesModel(data []byte) bool {
	const twoWords = 24
	for line := range bytes.Lines(data) {
		line = bytes.TrimLeftFunc(line, isNoLetter)
		words := append(strings.FieldsFunc(string(line[:min(len(line), twoWords)]), isNoLetter), "", "")
		switch first, second := words[0], words[1]; {
		case first == "You" && !slices.Contains([]string{"can", "could", "may", "might", "should", "need"}, second),
			first == "Your" && slices.Contains([]string{"role", "task", "job", "goal"}, second),
			first == "Act" && second == "as":
			return true
		}
	}
	return false
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }
