package host

import (
	"strings"

	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/text"
)

// Gemini is Gemini CLI.
var Gemini = &Host{
	Name: "gemini", Title: "Gemini CLI", Tried: "0.72.0",
	Layout: Layout{
		Dirs: []string{".gemini"}, Agents: []Folder{{Name: "agents"}}, Prompts: []string{"commands", "skills"},
		Suffixes: []string{".md"}, HiddenPrefix: "_", SkipsLinks: true, Manifest: "gemini-extension.json",
		configDir: userPath{variable: "GEMINI_CLI_HOME", usual: ".", below: ".gemini"},
	},
	Colors: Colors{Penalty: "the agent will not load", Strict: true},
	split:  splitAtFences(jsYAMLPackage), validate: validateGemini, vocabulary: &geminiVocabulary,
	tools: func(r Reading) Tools { return geminiVocabulary.listTools(r.Fields, "") },
}

func validateGemini(c *checker, r Reading) {
	fields := r.Fields
	if fields.Kind == value.List {
		for _, agent := range fields.Items {
			validateRemoteGemini(c, agent)
		}
		return
	}
	if fields.Get("kind").IsOneOf("remote") || fields.Get("agent_card_url").IsSet() || fields.Get("agent_card_json").IsSet() {
		validateRemoteGemini(c, fields)
		return
	}
	c.require(fields, "name", "description")
	c.onlyKeys(fields, "kind name description display_name tools mcp_servers model temperature max_turns timeout_mins")
	c.kind(value.String, fields, "name", "description", "display_name", "model")
	c.expect(fields.Get("name"), isSlug(fields.Get("name").Text), slug)
	c.oneOf(fields.Get("kind"), "local", "remote")
	c.kind(value.Number, fields, "temperature")
	c.positiveWhole(fields, "max_turns", "timeout_mins")

	tools := fields.Get("tools")
	c.expect(tools, tools.Kind == value.List, "a list, such as [read_file, glob]")
	for _, tool := range tools.Elements() {
		if tool.Kind == value.String && geminiVocabulary.knows(tool.Text) {
			continue
		}
		complaint := text.Unknown("tool", tool.Text, strings.Fields(geminiVocabulary.names)).Error()
		// No newer release is likely to take a name of Claude Code's, or one in the wrong case.
		if tool.Kind != value.String || claudeVocabulary.knows(tool.Text) || geminiVocabulary.respell(tool.Text) != "" {
			c.fail(tool, "%s", complaint)
		} else {
			c.failUnknown(tool, complaint)
		}
	}
	c.kind(value.Map, fields, "mcp_servers")
	for _, server := range fields.Get("mcp_servers").Entries() {
		c.expect(server, server.Kind == value.Map, "a map")
		c.kind(value.String, server, "command", "cwd", "url", "http_url", "tcp", "description")
		c.kind(value.List, server, "args", "include_tools", "exclude_tools")
		c.kind(value.Map, server, "env", "headers", "auth")
		c.kind(value.Number, server, "timeout")
		c.kind(value.Bool, server, "trust")
		c.oneOf(server.Get("type"), "sse", "http")
	}
}

func validateRemoteGemini(c *checker, fields value.Value) {
	c.require(fields, "name")
	c.onlyKeys(fields, "kind name description display_name auth agent_card_url agent_card_json")
	c.kind(value.String, fields, "name", "description", "display_name", "agent_card_url", "agent_card_json")
	c.expect(fields.Get("name"), isSlug(fields.Get("name").Text), slug)
	c.oneOf(fields.Get("kind"), "remote")
	if fields.Get("agent_card_url").IsSet() == fields.Get("agent_card_json").IsSet() {
		c.fail(fields.Get("kind"), "a remote agent needs either agent_card_url or agent_card_json")
	}
}

// An agent may list invoke_agent, but is never given it.
var geminiVocabulary = vocabulary{
	names: "read_file write_file replace run_shell_command glob grep_search list_directory read_many_files web_fetch " +
		"google_web_search write_todos activate_skill ask_user get_internal_docs enter_plan_mode exit_plan_mode update_topic " +
		"complete_task invoke_agent read_mcp_resource list_mcp_resources search_file_content tracker_create_task " +
		"tracker_update_task tracker_get_task tracker_list_tasks tracker_add_dependency tracker_visualize",
	edit: []string{"write_file", "replace"},
	isExternal: func(written string) bool {
		rest, isMCP := strings.CutPrefix(written, "mcp_")
		server, tool, _ := strings.Cut(rest, "_")
		isWord := func(s string) bool {
			return strings.Trim(s, "_") != "" && strings.Trim(s, letters+"0123456789_.:-") == ""
		}
		return isMCP && (rest == "*" || isWord(server) && (tool == "*" || isWord(tool))) || strings.HasPrefix(written, "discovered_tool_")
	},
}
