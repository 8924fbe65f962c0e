package host

import (
	"slices"

	"github.com/agenthue/agenthue/internal/host/value"
)

// Kiro is Kiro. Its editor reads Markdown, and its command line JSON.
var Kiro = &Host{
	Name: "kiro", Title: "Kiro",
	Layout: Layout{
		Dirs: []string{".kiro"}, Agents: []Folder{{Name: "agents"}}, Prompts: []string{"prompts", "skills"},
		Suffixes: []string{".md", ".json"}, configDir: userPath{usual: ".kiro"},
	},
	Colors:     Colors{Penalty: "it has no documented effect"},
	vocabulary: &kiroVocabulary,
	// An agent that lists no tools has none.
	tools: func(r Reading) Tools {
		listed := splitAtCommas(r.Fields.Get("tools"))
		return kiroVocabulary.tools(grant{listed: listed, inherits: slices.Contains(listed, "@builtin")}, r.Fields.Get("tools"))
	},
	draft: func(d Draft) ([]value.Value, error) {
		if len(d.Tools) == 0 {
			d.Tools = []string{"*"}
		}
		return []value.Value{textField("model", d.Model), listField("tools", d.Tools)}, nil
	},
}

var kiroVocabulary = vocabulary{
	names:    "read write shell web subagent grep glob fs_read fs_write execute_bash use_subagent",
	dispatch: []string{"subagent", "use_subagent"}, edit: []string{"write", "fs_write"},
	isExternal: hasPrefix("@"),
}
