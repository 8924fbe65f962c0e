package opencode

import (
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/install/installtest"
)

const config = ".config/opencode/"

func TestConformance(t *testing.T) {
	installtest.Conformance(t, Installer{}, map[string]string{config + "tui.json": `{"plugin": ["./mine.tsx"]}`})
}

func TestVersion1IsToldOfThePlugin(t *testing.T) {
	for _, name := range []string{"tui.json", "tui.jsonc"} {
		h := installtest.New(t, map[string]string{config + name: `{"plugin": ["mine"]}`}, Installer{})
		h.Install()
		h.Expect(config+name, "plugin.0", "mine")
		files := h.Tree()
		if plugin := strings.TrimPrefix(h.Value(config+name, "plugin.1"), "./"); plugin == "" || files[config+plugin] == "" || files[config+"plugins/agenthue.js"] == "" {
			t.Errorf("%s names %q, among %q", name, plugin, files)
		}
	}
}

func TestVersion2sCopyOfTheSettingGoesWithThePlugin(t *testing.T) {
	h := installtest.New(t, nil, Installer{})
	h.Install()
	h.Write(config+"cli.json", `{"plugins": ["mine", `+h.Value(config+"tui.json", "plugin.0|@tostr")+`]}`)
	if changes := h.Install(); changes != 0 {
		t.Errorf("a second install makes %d changes", changes)
	}
	h.Uninstall()
	h.Expect(config+"cli.json", "plugins", `["mine"]`)
}

func TestConfigDirIsFollowed(t *testing.T) {
	h := installtest.New(t, nil, Installer{})
	empty := h.Tree()
	h.Install()
	h.Vars["OPENCODE_CONFIG_DIR"] = h.Path("mine")
	h.Install()
	h.Expect("mine/tui.json", "plugin.0", screenPlugin)
	h.Uninstall()
	h.ExpectTree(empty)
}

func TestCheck(t *testing.T) {
	h := installtest.New(t, nil, Installer{})
	h.Install()
	h.ExpectProblems()
	h.Vars["OPENCODE_PURE"] = "1"
	h.Replace(config+"tui.json", `"plugin"`, `"plugin_enabled": {"agenthue": false}, "plugin"`)
	h.Write(config+"cli.json", `{"plugins": ["-agenthue"]}`)
	h.ExpectProblems("OPENCODE_PURE", "The plugin is turned off.", "turned off in version 2")
}

func TestThePluginIsTurnedOffElsewhere(t *testing.T) {
	const dialogsFile = ".local/state/opencode/kv.json"
	for _, name := range []string{dialogsFile, "app/tui.json", "app/src/tui.jsonc", "app/.opencode/tui.jsonc"} {
		h := installtest.New(t, map[string]string{name: `{"plugin_enabled": {"agenthue": false}}`}, Installer{})
		h.EnterProject("app/src")
		h.ExpectProblems(h.Path(name))
		h.Write(dialogsFile, `{"plugin_enabled": {"agenthue": true}}`)
		h.ExpectProblems()
	}
}
