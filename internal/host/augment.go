package host

import (
	"strings"

	"github.com/agenthue/agenthue/internal/text"
)

// Augment is Augment's command line, Auggie.
var Augment = &Host{
	Name: "augment", Title: "Augment",
	Layout: Layout{
		Dirs: []string{".augment"}, Agents: []Folder{{Name: "agents"}}, Prompts: []string{"commands", "skills"},
		Suffixes: []string{".md"}, configDir: userPath{usual: ".augment"},
	},
	Colors: Colors{
		// Its manual asks for the name of an ANSI colour, and gives purple as an example.
		Names:   []string{"red", "green", "yellow", "blue", "magenta", "cyan", "white", "black", "gray", "grey", "purple"},
		Choices: []string{"blue", "yellow", "green", "magenta", "cyan", "red"},
		mayTake: isBrightANSIName,
		Penalty: "it has no documented effect",
	},
	validate:   func(c *checker, r Reading) { c.require(r.Fields, "name") },
	tools:      func(r Reading) Tools { return augmentVocabulary.listTools(r.Fields, "disabled_tools") },
	vocabulary: &augmentVocabulary,
}

// isBrightANSIName takes each usual spelling, such as blueBright and bright-blue.
func isBrightANSIName(name string) bool {
	before, after, isBright := strings.Cut(strings.ToLower(name), "bright")
	return isBright && text.HasWord("black red green yellow blue magenta cyan white", strings.Trim(before+after, "-_ "))
}

var augmentVocabulary = vocabulary{
	names: "view codebase-retrieval str-replace-editor save-file remove-files launch-process github-api web-fetch web-search",
	edit:  []string{"str-replace-editor", "save-file", "remove-files"},
}
