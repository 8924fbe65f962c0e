// Package fleet finds, reads and edits agent definitions.
package fleet

import (
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/text"
)

// Host is a program that loads agent definitions; see docs/hosts.md.
type Host struct {
	Name  string
	Title string

	Folders     []string // in a project; new agents go in the first
	userFolders []string // under the home folder
	nested      bool     // subfolders are loaded too
	hiddenBy    string   // a file name prefix that the host skips
	naming      naming
	Suffix      string

	ColorNames []string // nil if the host has no colour field
	TakesHex   bool
	anyCase    bool
	Penalty    string // what the host does about a colour that it does not accept
	strict     bool   // the penalty is more than a missing colour

	tools toolRules
}

type naming int

const (
	byNameKey     naming = iota
	byNameOrFile         // the key is optional
	byNameOrPath         // the key is optional, and folders are part of the name
	byFile               // the key is only for display
	byTeamFileKey        // agents are keys in one YAML file
)

var claudeColors = []string{"red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan"}

var hosts = [...]Host{
	{
		Name: "claude", Title: "Claude Code", Suffix: ".md",
		Folders: []string{".claude/agents"}, nested: true,
		ColorNames: claudeColors, Penalty: "Claude Code ignores it",
		tools: toolRules{
			dispatch: []string{"Agent", "Task"}, edit: []string{"Edit", "Write", "MultiEdit", "NotebookEdit"},
			aliases: map[string]string{"Task": "Agent"}, deniedKey: "disallowedTools", memoryAdds: []string{"Write", "Edit"},
		},
	},
	{
		Name: "opencode", Title: "opencode", Suffix: ".md", naming: byNameOrPath,
		Folders: []string{".opencode/agents", ".opencode/agent"}, nested: true,
		userFolders: []string{".config/opencode/agents", ".config/opencode/agent"},
		ColorNames:  []string{"primary", "secondary", "accent", "success", "warning", "error", "info"},
		TakesHex:    true, Penalty: "opencode will not start", strict: true,
		tools: toolRules{
			style: permissions, dispatch: []string{"task"}, edit: []string{"edit"},
			aliases: map[string]string{"write": "edit", "patch": "edit"},
		},
	},
	{
		Name: "pi", Title: "pi", Suffix: ".md", naming: byNameOrFile,
		Folders: []string{".pi/agents", ".agents/agents"}, userFolders: []string{".pi/agent/agents"},
		ColorNames: slices.Concat(claudeColors, []string{
			"amber", "teal", "indigo", "gold", "neon-green", "neon-cyan", "metallic-blue",
			"violet", "rose", "lime", "gray", "grey", "fuchsia", "slate", "navy",
		}),
		TakesHex: true, anyCase: true, Penalty: "pi shows no badge",
		tools: toolRules{dispatchKeys: []string{"allowed_subagents"}, edit: []string{"edit", "write"}, deniedKey: "disallowed_tools", everything: "all"},
	},
	{
		Name: "qwen", Title: "Qwen Code", Suffix: ".md", Folders: []string{".qwen/agents"},
		ColorNames: slices.Concat(claudeColors, []string{"auto"}), Penalty: "Qwen Code ignores it",
		tools: toolRules{
			dispatch: []string{"agent", "task"}, edit: []string{"edit", "replace", "write_file"},
			aliases: map[string]string{"task": "agent", "replace": "edit"}, deniedKey: "disallowedTools",
		},
	},
	{
		Name: "gemini", Title: "Gemini CLI", Suffix: ".md", Folders: []string{".gemini/agents"}, hiddenBy: "_",
		Penalty: "the agent will not load", strict: true,
		tools: toolRules{edit: []string{"write_file", "replace"}, asList: true},
	},
	{
		Name: "copilot", Title: "GitHub Copilot", Suffix: ".agent.md", Folders: []string{".github/agents"}, naming: byFile,
		Penalty: "it has no documented effect",
		tools: toolRules{
			dispatch: []string{"agent", "agent/*", "custom-agent", "Task", "runSubagent"},
			edit:     []string{"edit", "edit/*", "editFiles", "Write", "MultiEdit"}, anyCase: true, asList: true,
		},
	},
	{
		Name: "docker-agent", Title: "docker-agent", naming: byTeamFileKey, Penalty: "the team file will not load",
		tools: toolRules{
			style: toolsets, dispatch: []string{"background_agents"}, edit: []string{"filesystem"},
			dispatchKeys: []string{"sub_agents", "handoffs"},
		},
	},
}

// HostNames lists the hosts.
func HostNames() []string {
	names := make([]string, len(hosts))
	for i := range hosts {
		names[i] = hosts[i].Name
	}
	return names
}

// HostNamed finds a host, in any letter case.
func HostNamed(name string) (*Host, error) {
	if h := host(strings.ToLower(strings.TrimSpace(name))); h != nil {
		return h, nil
	}
	return nil, text.Unknown("host", name, HostNames())
}

func host(name string) *Host {
	for i := range hosts {
		if hosts[i].Name == name {
			return &hosts[i]
		}
	}
	return nil
}

// HasColors reports whether the host has a color field.
func (h *Host) HasColors() bool { return h.ColorNames != nil }

// UsesTeamFiles reports whether the host keeps a whole team in one YAML file.
func (h *Host) UsesTeamFiles() bool { return h.naming == byTeamFileKey }

// Accepts reports whether the host takes a value, if it is written properly.
func (h *Host) Accepts(value string) bool {
	if digits, isHex := strings.CutPrefix(value, "#"); isHex {
		return h.TakesHex && len(digits) == 6 && strings.Trim(digits, "0123456789abcdefABCDEF") == ""
	}
	if h.anyCase {
		value = strings.ToLower(value)
	}
	return slices.Contains(h.ColorNames, value)
}

// Minds reports whether a colour meant for another host would go wrong on this one.
func (h *Host) Minds(value string) bool {
	return value != "" && !h.Accepts(value) && (h.strict || h.HasColors())
}

// Accepted says which values the host takes.
func (h *Host) Accepted() string {
	names := strings.Join(h.ColorNames, ", ")
	if h.TakesHex {
		return names + `, or quoted "#rrggbb"`
	}
	return names
}
