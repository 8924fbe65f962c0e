package hosttest

import "strings"

// Host is a host as the suite installs it. Its name is that of its command, with a 2 for a second variant.
type Host string

// Command is the name of the host's program on a world's PATH.
func (h Host) Command() string { return strings.TrimSuffix(string(h), "2") }

// The hosts that the suite installs.
const (
	Claude    Host = "claude"
	Codex     Host = "codex"
	Gemini    Host = "gemini"
	Opencode  Host = "opencode"
	Opencode2 Host = "opencode2"
	Copilot   Host = "copilot"
	Pi        Host = "pi"  // with @tintinweb/pi-subagents
	Pi2       Host = "pi2" // with the unscoped pi-subagents
	Qwen      Host = "qwen"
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

// compiler checks the Claude Code plugin against that host's own type declarations.
const compiler = "typescript@5.9.3"

func hosts() map[Host]setup {
	return map[Host]setup{
		Claude: {
			packages: []string{"@anthropic-ai/claude-code@2.1.358", compiler},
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
		Opencode:  opencodeSetup("opencode-ai@1.19.5", "opencode-linux-", `"subagent_depth": 2`),
		Opencode2: opencodeSetup("@opencode/cli@2.2.5", "@opencode/cli-linux-", `"experimental": {"subagent_depth": 2}`),
		Pi:        piSetup("@tintinweb/pi-subagents@0.19.0"),
		Pi2:       piSetup("pi-subagents@0.88.1"),
		Copilot: {
			packages: []string{"@github/copilot@1.0.102"},
			program:  "@github/copilot-linux-" + npmArch() + "/copilot",
			headless: []string{"--allow-all-tools", "-p"},
			env: map[string]string{
				"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false", "COPILOT_MODEL": "scripted",
				"COPILOT_PROVIDER_API_KEY": "${KEY}", "COPILOT_PROVIDER_BASE_URL": "${MODEL}/v1",
			},
			files: map[string]string{
				".copilot/config.json":   `{"trustedFolders": ["${PROJECT}"]}`,
				".copilot/settings.json": `{"banner": "never", "showTipsOnStartup": false}`,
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

// opencodeSetup takes the start of the name of the package with the program, and the setting that lets agents nest.
func opencodeSetup(npmPackage, buildPrefix, nesting string) setup {
	return setup{
		packages: []string{npmPackage},
		program:  buildPrefix + npmArch() + "/bin/opencode",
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
  ` + nesting + `,
  "snapshot": false
}
`},
	}
}

// piSetup takes the package of the extension that gives pi its sub-agents.
func piSetup(extension string) setup {
	return setup{
		packages: []string{"@earendil-works/pi-coding-agent@1.11.0", extension},
		program:  ".bin/pi",
		headless: []string{"-p"},
		env:      map[string]string{"PI_OFFLINE": "1", "PI_SKIP_VERSION_CHECK": "1"},
		files: map[string]string{
			".pi/agent/models.json": `{"providers": {"local": {
  "api": "openai-completions", "apiKey": "${KEY}", "baseUrl": "${MODEL}/v1", "models": [{"id": "scripted"}]
}}}`,
			".pi/agent/settings.json": `{
  "packages": ["${MODULES}/` + packageName(extension) + `"],
  "defaultProvider": "local",
  "defaultModel": "scripted",
  "defaultProjectTrust": "always",
  "enableInstallTelemetry": false
}`,
		},
	}
}

// packageName takes the version off a pinned npm package.
func packageName(pinned string) string { return pinned[:strings.LastIndexByte(pinned, '@')] }
