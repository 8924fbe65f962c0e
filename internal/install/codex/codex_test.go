package codex

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/install/installtest"
	"github.com/agenthue/agenthue/internal/jsonedit"
)

const (
	hooksPath, configPath = ".codex/hooks.json", ".codex/config.toml"

	ownHooks = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}`
)

func TestConformance(t *testing.T) {
	installtest.Conformance(t, Installer{}, map[string]string{hooksPath: ownHooks})
}

// Codex knows a trusted hook by its index, so the person's own must keep theirs.
func TestOurHooksComeLast(t *testing.T) {
	h := installtest.New(t, map[string]string{hooksPath: ownHooks}, Installer{})
	if notes := strings.Join(h.Plans(false)[0].Notes, " "); !strings.Contains(notes, "trust") {
		t.Errorf("the notes are %q", notes)
	}
	h.Install()
	h.Expect(hooksPath, "hooks|@keys", `["Stop","SessionStart","UserPromptSubmit","PermissionRequest","PostToolUse","SubagentStart","SubagentStop","Interrupt","SessionEnd"]`)
	h.Expect(hooksPath, "hooks.Stop.#.hooks.0.timeout", "[3]")
	h.Expect(hooksPath, "hooks.Stop.0.hooks.0.command", "say done")
}

// The hash is one that Codex 0.177.4 stored.
func TestHash(t *testing.T) {
	got := hash(snakeCase("PermissionRequest"), gjson.Parse(`{"type": "command", "command": "AGENTHUE_HOST_PID=$PPID ~/.local/share/agenthue/agenthue shim codex 2>/dev/null || true", "timeout": 3}`))
	if want := "sha256:c2ffb1115c5996802052297442acc460b09016621d6058f1916598cfe5ac105f"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// trust is what Codex writes once the person trusts the last hook of each event.
func trust(h *installtest.Home, file string) (config string) {
	for event, groups := range gjson.Get(h.Tree()[hooksPath], "hooks").ForEach {
		last := len(groups.Array()) - 1
		key := jsonedit.Quote(fmt.Sprintf("%s:%s:%d:0", file, snakeCase(event.Str), last))
		config += fmt.Sprintf("[hooks.state.%s]\ntrusted_hash = %q\n", key, hash(snakeCase(event.Str), groups.Array()[last].Get("hooks.0")))
	}
	return config
}

func TestCheck(t *testing.T) {
	h := installtest.New(t, map[string]string{hooksPath: ownHooks}, Installer{})
	h.Install()
	trusted := trust(h, h.Path(hooksPath))
	for _, c := range []struct {
		config string
		want   []string
	}{
		{"", []string{"not yet trusted"}},
		{trusted, nil},
		{"\ufeff" + trusted, nil},
		{trust(h, h.Path("project/.codex/hooks.json")), []string{"not yet trusted"}},
		{strings.Replace(trusted, "sha256:", "sha256:0", 1), []string{"not yet trusted"}},
		{strings.Replace(trusted, "trusted_hash", "enabled = false\ntrusted_hash", 1), []string{"Some of agenthue's hooks are turned off"}},
		{"features.hooks = false\n" + trusted, []string{"Hooks are turned off"}},
		{"features.codex_hooks = false\n" + trusted, []string{"Hooks are turned off"}},
		{"features = {hooks = true, codex_hooks = false}\n" + trusted, nil},
		{"[features", []string{"config.toml cannot be read"}},
	} {
		h.Write(configPath, c.config)
		h.ExpectProblems(c.want...)
	}
}

func TestTheNearestOfAProjectsSettingsDecides(t *testing.T) {
	h := installtest.New(t, map[string]string{"app/" + configPath: "features.hooks = false"}, Installer{})
	h.Install()
	h.Write(configPath, "features.hooks = true\n"+trust(h, h.Path(hooksPath)))
	h.EnterProject("app/src")
	h.ExpectProblems(h.Path("app/"+configPath) + `. Remove "hooks"`)
	h.Write("app/src/"+configPath, "features.hooks = true")
	h.ExpectProblems()
}

func TestCodexLoadsOnlyPlainJSON(t *testing.T) {
	for _, own := range []string{"\ufeff" + ownHooks, "// mine\n" + ownHooks, `{"hooks": {},}`} {
		h := installtest.New(t, map[string]string{hooksPath: own}, Installer{})
		h.Install()
		h.ExpectProblems("Codex loads none of its hooks")
	}
}
