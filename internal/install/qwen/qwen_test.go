package qwen

import (
	"testing"

	"github.com/agenthue/agenthue/internal/install/installtest"
)

const settings = ".qwen/settings.json"

func TestConformance(t *testing.T) {
	installtest.Conformance(t, Installer{}, map[string]string{settings: `{"ui": {"statusLine": {"type":"command","command":"date"}}}`})
}

func TestInstall(t *testing.T) {
	h := installtest.New(t, nil, Installer{})
	h.Install()
	h.Expect(settings, "hooks|@keys", `["SubagentStart","PermissionRequest","PreToolUse","PostToolBatch","SubagentStop","Stop","SessionEnd"]`)
	h.Expect(settings, "hooks.Stop.0.hooks.0.timeout", "2")
	h.Expect(settings, "ui.statusLine.respectUserColors", "true")
	h.ExpectProblems()
	h.Replace(settings, `"hooks"`, `"disableAllHooks": true, "hooks"`)
	h.ExpectProblems("Hooks are turned off")
}

func TestTheFootersContextFigureStaysAsItWas(t *testing.T) {
	for own, want := range map[string]string{
		`{"type": "preset"}`: "true",
		`{"type": "preset", "items": ["context-remaining"]}`:  "true",
		`{"type": "preset", "items": ["model"]}`:              "",
		`{"type": "preset", "hideContextIndicator": false}`:   "",
		`{"type": "command", "hideContextIndicator": true}`:   "true",
		`{"type": "command", "items": ["context-remaining"]}`: "",
	} {
		h := installtest.New(t, map[string]string{settings: `{"ui": {"statusLine": ` + own + `}}`}, Installer{})
		h.Install()
		h.Expect(settings, "ui.statusLine.hideContextIndicator", want)
	}
}

func TestALineThatWeCannotDrawStays(t *testing.T) {
	const own = `{"type": "preset", "items": ["run-state", "model", "pull-request-number"]}`
	h := installtest.New(t, map[string]string{settings: `{"ui": {"statusLine": ` + own + `}}`}, Installer{})
	h.Install()
	h.Expect(settings, "ui.statusLine", own)
	h.Expect(settings, "hooks.Stop.#", "1")
	h.ExpectProblems("can show run-state and pull-request-number")
}

func TestAProjectsOwnSettingsAreChecked(t *testing.T) {
	h := installtest.New(t, map[string]string{"app/" + settings: `{"ui": {"statusLine": {"type": "command", "command": "date"}}}`}, Installer{})
	h.Install()
	t.Chdir(h.Dir) // where the project's settings are the person's
	h.ExpectProblems()
	t.Chdir(h.Path("app"))
	h.ExpectProblems("status line of its own")
	h.Write("app/"+settings, `{"disableAllHooks": true}`)
	h.ExpectProblems(h.Path("app/" + settings))
}
