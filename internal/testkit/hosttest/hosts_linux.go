package hosttest

// Host is the name of a host's command.
type Host string

// The hosts that the suite installs.
const (
	Claude   Host = "claude"
	Codex    Host = "codex"
	Gemini   Host = "gemini"
	Opencode Host = "opencode"
	Pi       Host = "pi"
	Qwen     Host = "qwen"
)

// setup says how to install a host, and how to point it at the scripted model.
// In env and files, ${HOME}, ${PROJECT}, ${MODEL}, ${KEY} and ${MODULES} are replaced.
type setup struct {
	packages []string          // from npm, pinned
	program  string            // below node_modules
	headless []string          // the arguments before a prompt, to answer it and exit
	env      map[string]string // beyond what every world has
	files    map[string]string // below the home folder
}

func hosts() map[Host]setup {
	return map[Host]setup{
		Claude: {
			packages: []string{"@anthropic-ai/claude-code@2.1.358"},
			program:  "@anthropic-ai/claude-code-linux-" + npmArch() + "/claude",
			headless: []string{"-p"},
			env: map[string]string{
				"ANTHROPIC_API_KEY": "${KEY}", "ANTHROPIC_BASE_URL": "${MODEL}",
				"CLAUDE_CONFIG_DIR": "${HOME}/.claude", "CLAUDE_CODE_TMPDIR": "${HOME}/../tmp",
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION": "false",
			},
			files: map[string]string{
				".claude/.claude.json": `{
  "hasCompletedOnboarding": true,
  "hasSeenAutoDefaultNudge": true,
  "projects": {"${PROJECT}": {"hasTrustDialogAccepted": true}},
  "customApiKeyResponses": {"approved": ["${KEY}"]}
}`,
				".claude/settings.json": `{
  "permissions": {"defaultMode": "default", "allow": ["Read", "SendMessage", "Workflow"]}
}
`,
			},
		},
		Codex: {
			packages: []string{"@openai/codex@0.177.4"},
			program:  ".bin/codex",
			headless: []string{"exec"},
			env:      map[string]string{"SCRIPTED_KEY": "${KEY}"},
			files: map[string]string{".codex/config.toml": `model = "scripted"
model_provider = "scripted"
model_providers.scripted = {name = "Scripted", wire_api = "responses", base_url = "${MODEL}/v1", env_key = "SCRIPTED_KEY"}
projects."${PROJECT}".trust_level = "trusted"
sandbox_mode = "read-only"
approval_policy = "never"
agents.max_depth = 2
analytics.enabled = false
check_for_update_on_startup = false
features = {apps = false, plugins = false, remote_plugin = false, shell_snapshot = false, daemon_auto_start = false, enable_request_compression = false, api_key_model_discovery = false}
`},
		},
		Gemini: {
			packages: []string{"@google/gemini-cli@0.72.0"},
			program:  ".bin/gemini",
			headless: []string{"-p"},
			env:      map[string]string{"GEMINI_API_KEY": "${KEY}", "GOOGLE_GEMINI_BASE_URL": "${MODEL}"},
			files: map[string]string{
				".gemini/trustedFolders.json": `{"${PROJECT}": "TRUST_FOLDER"}`,
				".gemini/settings.json": `{
  "model": {"name": "gemini-2.5-flash"},
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}`,
			},
		},
		Opencode: {
			packages: []string{"opencode-ai@1.19.5"},
			program:  "opencode-linux-" + npmArch() + "/bin/opencode",
			headless: []string{"run"},
			env: map[string]string{
				"OPENCODE_DISABLE_AUTOUPDATE": "1", "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1", "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
				"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS": "true",
			},
			files: map[string]string{".config/opencode/opencode.json": `{
  "$schema": "https://opencode.ai/config.json",
  "model": "local/scripted",
  "enabled_providers": ["local"],
  "provider": {
    "local": {
      "npm": "@ai-sdk/openai-compatible",
      "models": {"scripted": {"name": "Scripted"}},
      "options": {"apiKey": "${KEY}", "baseURL": "${MODEL}/v1"}
    }
  },
  "subagent_depth": 2,
  "snapshot": false
}
`},
		},
		Pi: {
			packages: []string{"@earendil-works/pi-coding-agent@1.11.0", "@tintinweb/pi-subagents@0.19.0"},
			program:  ".bin/pi",
			headless: []string{"-p"},
			env:      map[string]string{"PI_OFFLINE": "1", "PI_SKIP_VERSION_CHECK": "1"},
			files: map[string]string{
				".pi/agent/models.json": `{"providers": {"local": {
  "api": "openai-completions", "apiKey": "${KEY}", "baseUrl": "${MODEL}/v1", "models": [{"id": "scripted"}]
}}}`,
				".pi/agent/settings.json": `{
  "packages": ["${MODULES}/@tintinweb/pi-subagents"],
  "defaultProvider": "local",
  "defaultModel": "scripted",
  "defaultProjectTrust": "always",
  "enableInstallTelemetry": false
}`,
			},
		},
		Qwen: {
			packages: []string{"@qwen-code/qwen-code@0.24.4"},
			program:  ".bin/qwen",
			headless: []string{"--yolo", "-p"},
			env:      map[string]string{"OPENAI_API_KEY": "${KEY}", "OPENAI_BASE_URL": "${MODEL}/v1"},
			files: map[string]string{".qwen/settings.json": `{
  "$version": 4,
  "model": {"name": "scripted"},
  "security": {"auth": {"selectedType": "openai"}},
  "memory": {"enableManagedAutoMemory": false},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false}
}`},
		},
	}
}
