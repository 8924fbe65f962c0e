package host

import (
	"strings"

	"github.com/agenthue/agenthue/internal/host/value"
)

// Codex is OpenAI's Codex.
var Codex = &Host{
	Name: "codex", Title: "Codex", Tried: "0.177.4",
	Layout: Layout{
		Dirs: []string{".codex"}, Agents: []Folder{{Name: "agents", Nested: true}}, Prompts: []string{"prompts", "skills"},
		Suffixes: []string{".toml"}, RoleFile: "config.toml", ReadRoles: codexRoles,
		configDir: userPath{variable: "CODEX_HOME", usual: ".codex"},
	},
	Colors:   Colors{Penalty: "the agent will not load", Strict: true},
	validate: validateCodex,
	// It lists no tools. Whether it may start agents is for the user's settings to say.
	tools: func(r Reading) Tools {
		if r.Fields.Get("sandbox_mode").IsOneOf("read-only") {
			return Tools{Inherits: true}
		}
		return Tools{Inherits: true, Can: Abilities{Edit: "apply_patch, inherited"}}
	},
	draft: func(d Draft) ([]value.Value, error) {
		return []value.Value{textField("model", d.Model), textField("developer_instructions", d.Prompt())}, nil
	},
}

// codexRoles reads the tables [agents.NAME]. The other keys of [agents], such as max_depth, are settings.
func codexRoles(settings value.Value) (roles []Role, fault *Fault) {
	var c checker
	for _, table := range settings.Get("agents").Entries() {
		if table.Kind != value.Map {
			continue
		}
		c.kind(value.String, table, "description", "config_file")
		fields := value.Value{Kind: value.Map, Line: table.Line, Items: []value.Value{textField("name", table.Key)}}
		if description := table.Get("description"); description.IsSet() {
			fields.Items = append(fields.Items, textField("description", description.Text))
		}
		roles = append(roles, Role{Fields: fields, File: table.Get("config_file")})
	}
	return roles, c.fault
}

func validateCodex(c *checker, r Reading) {
	fields, texts := r.Fields, []string{"name", "description", "developer_instructions"}
	c.require(fields, "name", "description")
	if !r.IsDeclared {
		c.require(fields, "developer_instructions")
	}
	c.kind(value.String, fields, append(texts, "model", "model_reasoning_effort")...)
	for _, key := range texts {
		c.expect(fields.Get(key), strings.TrimSpace(fields.Get(key).Text) != "", "more than white space")
	}
	c.onlyKeys(fields, codexKeys)
	c.kind(value.Map, fields, "tools", "skills", "mcp_servers")
	c.oneOf(fields.Get("sandbox_mode"), "read-only", "workspace-write", "danger-full-access")
	nicknames := fields.Get("nickname_candidates")
	c.expect(nicknames, nicknames.Kind == value.List && len(nicknames.Items) > 0, "a list of at least one name")
}

// A role's file may hold any key of Codex's own settings, and no other.
const codexKeys = `name description nickname_candidates agents allow_login_shell allow_symlinked_codex_home analytics approval_policy
approvals_reviewer apps apps_mcp_product_sku audio auto_review background_terminal_max_timeout browser_use chatgpt_base_url
check_for_update_on_startup cli_auth_credentials_store cloud code_mode compact_prompt computer_use daybreak
default_permissions desktop developer_instructions disable_paste_burst experimental_compact_prompt_file
experimental_realtime_start_instructions experimental_realtime_webrtc_call_base_url experimental_realtime_ws_backend_prompt
experimental_realtime_ws_base_url experimental_realtime_ws_model experimental_realtime_ws_startup_context
experimental_thread_store experimental_thread_store_endpoint experimental_use_unified_exec_tool features feedback file_opener
forced_chatgpt_workspace_id forced_login_method ghost_snapshot goals hide_agent_reasoning history hooks
include_apps_instructions include_collaboration_mode_instructions include_environment_context
include_environment_context_time include_permissions_instructions instructions js_repl_node_module_dirs js_repl_node_path
log_dir marketplaces mcp_enterprise_managed_auth mcp_oauth_callback_port mcp_oauth_callback_url mcp_oauth_credentials_store
mcp_optional_startup_grace_ms mcp_servers memories model model_auto_compact_token_limit model_auto_compact_token_limit_scope
model_catalog_json model_context_window model_instructions_file model_post_turn_compact_threshold_percent model_provider
model_providers model_reasoning_effort model_reasoning_summary model_verbosity notice notify openai_base_url orchestrator
oss_provider otel permissions personality plan_mode_reasoning_effort plugins profile profiles project_doc_fallback_filenames
project_doc_max_bytes project_root_markers projects realtime responses responses_api_metadata review_model rollout_trace
sandbox_mode sandbox_workspace_write service_tier shell_environment_policy show_raw_agent_reasoning skills sqlite_home
suppress_unstable_features_warning thread_unload_delay_secs tool_output_token_limit tool_suggest tools tui web_search windows`
