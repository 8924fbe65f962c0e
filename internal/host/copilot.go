package host

import (
	"slices"
	"strings"
)

// Copilot is GitHub Copilot.
var Copilot = &Host{
	Name: "copilot", Title: "GitHub Copilot",
	Layout: Layout{
		Dirs: []string{".github"}, Agents: []Folder{{Name: "agents"}}, Prompts: []string{"prompts", "skills"},
		Suffixes: []string{".agent.md", ".md"}, Naming: ByFile,
		configDir: userPath{variable: "COPILOT_HOME", usual: ".copilot"},
	},
	Colors: Colors{Penalty: "it has no documented effect"},
	split:  splitAtFences(jsYAMLPackage), tools: copilotTools, vocabulary: &copilotVocabulary,
}

// Copilot's editors and command line each have further tools, with names such as edit/createFile.
var copilotVocabulary = vocabulary{
	names:    "read edit search execute agent web todo shell bash powershell grep glob write multiedit task",
	dispatch: []string{"agent", "agent/*", "custom-agent", "task", "runsubagent"},
	edit:     []string{"edit", "edit/*", "editfiles", "write", "multiedit"},

	canonical:  strings.ToLower,
	isExternal: func(written string) bool { return strings.Contains(written, "/") },
}

func copilotTools(r Reading) Tools {
	fields := r.Fields
	t := copilotVocabulary.listTools(fields, "")
	t.Dispatches = slices.DeleteFunc(splitAtCommas(fields.Get("agents")), func(name string) bool { return name == "*" })
	for _, handoff := range fields.Get("handoffs").Elements() {
		t.Dispatches = append(t.Dispatches, handoff.Get("agent").Text)
	}
	return t
}
