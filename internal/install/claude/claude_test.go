package claude

import (
	"image/color"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/installtest"
	"github.com/agenthue/agenthue/theme"
)

type tree = map[string]string

const (
	settingsPath = ".claude/settings.json"
	themePath    = ".claude/themes/agenthue.json"
	pluginPath   = ".claude/" + pluginFolder + "/"
	red          = "overrides.red_FOR_SUBAGENTS_ONLY"

	// Most tests use a theme of 16 colours, for which the shades take no time to find.
	mine = `{"name": "Mine", "base": "dark-ansi", "extra": [1], "overrides": {"claude": "#010203"}}`
)

func newHome(t *testing.T, start tree) *installtest.Home {
	return installtest.New(t, start, Installer{})
}

// chosenFile is the file of the theme that the settings choose.
func chosenFile(h *installtest.Home) string {
	return ".claude/themes/" + strings.TrimPrefix(h.Value(settingsPath, "theme"), "custom:") + ".json"
}

func TestConformance(t *testing.T) {
	for name, start := range map[string]tree{
		"a built-in theme":   {settingsPath: "{\n  \"theme\": \"dark-ansi\"\n}\n"},
		"the person's theme": {settingsPath: `{"theme": "custom:mine"}`, ".claude/themes/mine.json": mine},
	} {
		t.Run(name, func(t *testing.T) { installtest.Conformance(t, Installer{}, start) })
	}
}

func TestAnEmptyHome(t *testing.T) {
	h := newHome(t, nil)
	h.Program = h.Path("my bin/agenthue")
	if notes := strings.Join(h.Plans(false)[0].Notes, "\n"); !strings.Contains(notes, "The plugin gives") || !strings.Contains(notes, ", up from 11.7, and for colour-blind eyes by ") {
		t.Error(notes)
	}
	h.Install()
	h.Expect(settingsPath, "theme", "custom:agenthue")
	h.Expect(themePath, "[name,base]", `["dark + agenthue","dark"]`)
	if command := h.Tree()[pluginPath+commandFile]; !strings.Contains(command, `my bin`) {
		t.Error(command)
	}
	h.Write(pluginPath+".claude-plugin/types/claude-code/index.d.ts", "written by the host")
	h.Write(pluginPath+"tsconfig.json", `{"extends": "./.claude-plugin/types/tsconfig.json"}`)
	if changes := h.Install(); changes > 0 {
		t.Errorf("a second install made %d changes", changes)
	}
	h.LoseRecords()
	h.Uninstall()
	h.ExpectFiles(nil)
	if _, isLeft := h.Tree()[pluginPath]; isLeft {
		t.Error("the plugin's folder is left")
	}
}

func TestThePersonsFilesInThePluginStay(t *testing.T) {
	start := tree{pluginPath + "tsconfig.json": `{"extends": "x", "strict": true}`, pluginPath + "hooks/register.js": "// agenthue", pluginPath + commandFile: "// agenthue"}
	h := newHome(t, start)
	h.Uninstall()
	h.ExpectFiles(start)
}

func TestEditsToOurThemeStay(t *testing.T) {
	for _, hasRecord := range []bool{true, false} {
		h := newHome(t, tree{settingsPath: `{"theme": "dark-ansi"}`})
		h.Install()
		file := chosenFile(h)
		h.Replace(file, `"red_FOR_SUBAGENTS_ONLY": "`+h.Value(file, red), `"red_FOR_SUBAGENTS_ONLY": "#ff0000`)
		if !hasRecord {
			h.LoseRecords()
		}
		h.Install()
		h.Expect(file, red, "#ff0000")
		h.Uninstall()
		h.Expect(settingsPath, "theme", "dark-ansi")
		h.Expect(file, "[@keys,"+red+"]", `[["overrides"],"#ff0000"]`)
	}
}

func TestChangeOfTheme(t *testing.T) {
	h := newHome(t, tree{settingsPath: `{"theme": "dark-ansi"}`})
	h.Install()
	h.Write(settingsPath, `{"theme": "light"}`)
	h.Profile = colorprofile.TrueColor
	h.Install()
	h.Expect(chosenFile(h), "base", "light")
	if saved, _ := install.SavedTerminal(Installer{}, h.Env); saved.Theme.IsDark() {
		t.Error("the plugin's colours are still for a dark terminal")
	}
	h.Uninstall()
	h.ExpectFiles(tree{settingsPath: `{"theme": "light"}`})
}

func TestThemesThatStay(t *testing.T) {
	for setting, why := range map[string]string{"auto": "cannot follow the terminal", "custom:gone": "was not found", "custom:agenthue-x": "was not found", "dark": "no shades were found"} {
		h := newHome(t, tree{settingsPath: `{"theme": "` + setting + `"}`})
		h.Profile = colorprofile.ANSI
		if notes := strings.Join(h.Plans(false)[0].Notes, "\n"); !strings.Contains(notes, why) {
			t.Errorf("%s: %s", setting, notes)
		}
		h.Install()
		h.Expect(settingsPath, "theme", setting)
		if _, hasThemes := h.Tree()[".claude/themes/"]; hasThemes || h.Tree()[pluginPath+"hooks/register.js"] == "" {
			t.Errorf("%s: left %q", setting, slices.Sorted(maps.Keys(h.Tree())))
		}
	}
}

func TestBuildsOnThePersonsTheme(t *testing.T) {
	for name, start := range map[string]tree{
		"a file":           {settingsPath: `{"theme": "custom:mine"}`, ".claude/themes/mine.json": mine},
		"a file named so":  {settingsPath: `{"theme": "custom:agenthue"}`, themePath: mine},
		"an older setting": {".claude.json": `{"theme": "custom:mine"}`, ".claude/themes/mine.json": mine},
		"a plugin's": {
			settingsPath: `{"theme": "custom:pack:mine"}`, ".claude/skills/p/themes/mine.json": mine,
			".claude/skills/p/.claude-plugin/plugin.json": `{"name": "pack"}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t, start)
			h.Install()
			h.Expect(chosenFile(h), "[name,base,extra,overrides.claude,overrides.orange_FOR_SUBAGENTS_ONLY]", `["Mine + agenthue","dark-ansi",[1],"#010203","ansi:yellow"]`)
			h.LoseRecords()
			h.Uninstall()
			h.ExpectFiles(start)
		})
	}
}

func TestThePersonsFileOfOurNameIsNotTaken(t *testing.T) {
	h := newHome(t, tree{themePath: mine, ".claude/themes/agenthue-notes.txt": "", ".claude/themes/agenthue-broken.json": "{"})
	before := h.Tree()
	h.Profile = colorprofile.TrueColor
	h.Install()
	h.Expect(settingsPath, "theme", "custom:agenthue-dark")
	h.Uninstall()
	h.ExpectTree(before)
}

func TestSharedSettingsKeepThePersonsTheme(t *testing.T) {
	for _, own := range []string{"dark-ansi", "custom:mine"} {
		start := tree{settingsPath: `{"theme": "` + own + `"}`, ".claude/themes/mine.json": mine}
		first, second := newHome(t, start), newHome(t, start)
		first.Install()
		second.Write(settingsPath, first.Tree()[settingsPath])
		second.Install()
		second.ExpectFiles(first.Files())
		second.Uninstall()
		second.ExpectFiles(start)
	}
}

func TestAThemeThatAnotherMachineRewroteIsStillOurs(t *testing.T) {
	start := tree{settingsPath: `{"theme": "custom:mine"}`, ".claude/themes/mine.json": mine}
	first, second := newHome(t, start), newHome(t, start)
	second.Replace(".claude/themes/mine.json", "#010203", "#040506")
	second.Program = "/elsewhere/agenthue"
	first.Install()
	second.Install()
	for _, name := range []string{chosenFile(first), pluginPath + commandFile} {
		first.Write(name, second.Tree()[name])
	}
	first.Uninstall()
	first.ExpectFiles(start)
}

func TestThePlainNameWithNoFileSuitsTheTerminal(t *testing.T) {
	for base, terminal := range map[string]*theme.Theme{"dark": nil, "light": new(theme.Theme{Background: color.White}.Complete())} {
		h := newHome(t, tree{settingsPath: `{"theme": "custom:agenthue"}`})
		h.Theme, h.Profile = terminal, colorprofile.TrueColor
		h.Install()
		h.Expect(settingsPath, "theme", "custom:agenthue")
		h.Expect(themePath, "base", base)
		h.Uninstall()
		h.Expect(settingsPath, "theme", map[string]string{"light": "light"}[base])
	}
}

func firstRelease(t *testing.T) tree {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "first-release.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	start := tree{}
	for _, file := range archive.Files {
		start[file.Name] = strings.ReplaceAll(string(file.Data), "\r\n", "\n")
	}
	return start
}

func TestAHomeOfTheFirstRelease(t *testing.T) {
	for _, steps := range []string{"", "upgrade", "lose", "lose upgrade"} {
		h := newHome(t, firstRelease(t))
		if strings.Contains(steps, "lose") {
			h.LoseRecords()
		}
		if h.Profile = colorprofile.TrueColor; strings.Contains(steps, "upgrade") {
			h.Install()
			h.Expect(settingsPath, "theme", "custom:agenthue")
			h.Expect(themePath, "base", "light")
		}
		h.Uninstall()
		h.ExpectFiles(tree{settingsPath: "{\"theme\": \"light\"}\n"})
	}
}

func TestTheFirstReleasesCopyOfACustomTheme(t *testing.T) {
	start := tree{settingsPath: `{"theme": "custom:agenthue"}`, ".claude/themes/a.json": `{"name": "Other"}`, ".claude/themes/mine.json": mine}
	start[themePath] = `{"name": "Mine + agenthue", "extra": [1], "overrides": {"red_FOR_SUBAGENTS_ONLY": "#f00", "claude": "#010203", "text": "#fff"}}`
	h := newHome(t, start)
	h.Uninstall()
	h.Expect(settingsPath, "theme", "custom:mine")
	h.Expect(themePath, "@ugly", `{"overrides":{"text":"#fff"}}`)
}

func TestRefusals(t *testing.T) {
	for want, start := range map[string]tree{
		"settings.json: line 1":           {settingsPath: `{"a": }`},
		"settings.json: it has a comment": {settingsPath: "// note\n{}"},
		"mine.json: line 1":               {settingsPath: `{"theme": "custom:mine"}`, ".claude/themes/mine.json": "{]"},
		"agenthue-dark-ansi.json: line 1": {settingsPath: `{"theme": "dark-ansi"}`, ".claude/themes/agenthue-dark-ansi.json": "{]"},
		"agenthue.json: line 1":           {settingsPath: `{"theme": "custom:agenthue"}`, themePath: "{]"},
		"register.js: not a regular":      {pluginPath + "hooks/register.js/x": ""},
	} {
		if _, err := install.Add(Installer{}, newHome(t, start).Options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCheck(t *testing.T) {
	const off, disabled = `{"disableAllHooks": true}`, `{"enabledPlugins": {"agenthue@skills-dir": false}}`
	for _, c := range []struct{ user, project, want string }{
		{`{"disableAllHooks": false, "enabledPlugins": {"other@skills-dir": false}}`, "", ""},
		{off, "{}", `Remove "disableAllHooks"`},
		{"{}", off, "settings.local.json turns the plugin off"},
		{"{}", "// ignored\n" + off, ""},
		{disabled, "{}", "claude plugin enable agenthue@skills-dir"},
		{disabled, `{"enabledPlugins": {"agenthue@skills-dir": true}}`, ""},
	} {
		h := newHome(t, tree{settingsPath: c.user, "app/.claude/settings.local.json": c.project})
		h.EnterProject("app/src")
		if got := strings.Join(h.Problems(), "\n"); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s and %s: got %q", c.user, c.project, got)
		}
	}
}

func TestOnlyTheLocalSettingsOfTheTopApplyBelowIt(t *testing.T) {
	const off = `{"disableAllHooks": true}`
	h := newHome(t, tree{"app/.claude/settings.json": off})
	h.EnterProject("app/src")
	h.ExpectProblems()
	h.Write("app/src/.claude/settings.json", "{}")
	h.Write("app/.claude/settings.local.json", off)
	h.ExpectProblems(h.Path("app/.claude/settings.local.json"))
}
