package install_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/installtest"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

type files = map[string]string

// plan returns the one plan of a home with one installer.
func plan(h *installtest.Home, uninstall bool) *install.Plan { return h.Plans(uninstall)[0] }

// summary lists changes as "action name".
func summary(changes []install.Change) string {
	var all []string
	for _, c := range changes {
		all = append(all, c.Action()+" "+filepath.Base(c.Path))
	}
	return strings.Join(all, ", ")
}

func expect[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestConformance(t *testing.T) {
	for name, start := range map[string]files{
		"an empty home": nil,
		"own settings":  {settingsPath: "{\n  // Mine.\n  \"ui\": {\"line\": \"date\"},\n  \"hooks\": {\"start\": [\n    1,\n  ]},\n}\n"},
	} {
		t.Run(name, func(t *testing.T) { installtest.Conformance(t, fake{}, start) })
	}
}

func TestUninstallRestoresEveryByte(t *testing.T) {
	for name, content := range map[string]string{
		"no bytes":      "",
		"blank":         "\ufeff \r\n",
		"empty object":  "{ }",
		"empty members": `{"ui":{},"hooks":{"start":[]}}`,
		"Windows":       "\ufeff{\r\n\t\"model\": \"x\"\r\n}\r\n",
		"repeated keys": `{"ui": 1, "ui": {"line": "a", "line": "\u0062"}}`,
		"null":          `{"ui": {"line": null}}`,
	} {
		t.Run(name, func(t *testing.T) {
			h := installtest.New(t, files{settingsPath: content}, fake{})
			before := h.Tree()
			h.Install()
			expect(t, strings.Count(h.Tree()[settingsPath], "/bin/agenthue"), 2)
			expect(t, h.Install(), 0)
			h.Program = "/opt/agenthue"
			h.Install()
			expect(t, strings.Count(h.Tree()[settingsPath], "agenthue"), 2)
			h.Uninstall()
			h.ExpectTree(before)
		})
	}
}

func TestNewKeysFollowTheLayout(t *testing.T) {
	for before, want := range map[string]string{
		`{}`:               `{"ui": {"line": "/a shim; "}, "hooks": {"start": [{"run": "/a", "wait": 1}]}}`,
		"{\n\t\"a\": 1\n}": "{\n\t\"a\": 1,\n\t\"ui\": {\n\t\t\"line\": \"/a shim; \"\n\t},\n\t\"hooks\": {\n\t\t\"start\": [\n\t\t\t{\"run\": \"/a\", \"wait\": 1}\n\t\t]\n\t}\n}",
	} {
		h := installtest.New(t, files{settingsPath: before}, fake{})
		h.Program = "/a"
		h.Install()
		expect(t, h.Tree()[settingsPath], want)
	}
}

func TestANewFileBeginsAsTheInstallerSays(t *testing.T) {
	h := installtest.New(t, nil, fake{add: func(p *install.Plan) error {
		s, err := p.Open("other.json")
		s.Start = "{\n \"schema\": 1\n}"
		s.Set([]string{"a", "b", "c"}, "2")
		return err
	}})
	h.Install()
	expect(t, h.Tree()[folder+"other.json"], "{\n \"schema\": 1,\n \"a\": {\n  \"b\": {\"c\": 2}\n }\n}")
	h.Uninstall()
	h.ExpectTree(files{"./": ""})
}

func TestFoldersMadeForTheRecordAloneAreRemoved(t *testing.T) {
	h := installtest.New(t, nil, fake{target: install.Target{Host: host.Pi}, add: func(*install.Plan) error { return nil }})
	expect(t, h.Install(), 1)
	h.Uninstall()
	h.ExpectTree(files{"./": ""})
}

func TestOrderOfSteps(t *testing.T) {
	h := installtest.New(t, files{settingsPath: "{}"}, fake{})
	// The record comes before what it can undo, and a setting after the files that it names.
	expect(t, summary(plan(h, false).Steps()), "create agenthue-install.json, create shim.js, create manifest.json, change settings.json")
	h.Install()
	h.Program = "/opt/agenthue"
	expect(t, summary(plan(h, false).Steps()), "change agenthue-install.json, change shim.js, change manifest.json, change settings.json, change agenthue-install.json")
	h.Install()
	h.Expect(recordPath, "earlier", "")
	expect(t, summary(plan(h, true).Steps()), "change settings.json, remove manifest.json, remove shim.js, remove agenthue-install.json")
	h.Check(os.Remove(h.Path(scriptPath)))
	h.Check(os.Remove(h.Path(manifestPath)))
	expect(t, summary(plan(h, false).Steps()), "create shim.js, create manifest.json")
}

// What the fake cannot recognise is undone only if the record of the install before is kept.
func TestAnUpgradeThatIsCutShortForgetsNothing(t *testing.T) {
	in := fake{add: func(p *install.Plan) error {
		s, err := p.Open("other.json")
		s.Set([]string{"key"}, `"`+p.Program+`"`)
		s.Append([]string{"list"}, `"`+p.Program+`"`)
		return errors.Join(err, p.WriteFile("same.txt", []byte(p.Program)), p.WriteFile("in"+p.Program+".txt", []byte("x")))
	}}
	installtest.CutAtEachStep(t, in, files{folder + "other.json": `{"key": 1}`}, func(h *installtest.Home) bool {
		h.Install()
		h.Program = "/opt/new"
		return false
	})
}

func TestLaterChangesToSettingsStay(t *testing.T) {
	h := installtest.New(t, nil, fake{})
	h.Install()
	h.Replace(settingsPath, `"wait": 1}`, `"wait": 1}, "mine"`)
	expect(t, h.Install(), 0) // Our item keeps its place.
	h.Replace(settingsPath, `"/bin/agenthue shim; "`, `"date"`)
	expect(t, strings.Join(plan(h, true).Remarks, ""), "settings.json stays, with your own changes to it.")
	h.Install()
	expect(t, len(plan(h, false).Remarks), 0)
	h.Expect(settingsPath, "ui.line", "/bin/agenthue shim; date")
	h.Uninstall()
	h.Expect(settingsPath, "@ugly", `{"ui":{"line":"date"},"hooks":{"start":["mine"]}}`)
}

func TestAnItemThatWasDeletedComesBack(t *testing.T) {
	h := installtest.New(t, files{settingsPath: `{"hooks": {"start": [1]}}`}, fake{})
	h.Install()
	h.Replace(settingsPath, `, {"run": "/bin/agenthue", "wait": 1}`, "")
	h.Install()
	h.Expect(settingsPath, "hooks.start.#", "2")
	expect(t, len(plan(h, true).Remarks), 0)
}

func TestACopyOfOurItemIsRemoved(t *testing.T) {
	h := installtest.New(t, nil, fake{})
	h.Install()
	h.Replace(settingsPath, `"wait": 1}`, `"wait": 1}, "/old/agenthue"`)
	h.Install()
	h.Expect(settingsPath, "hooks.start.#", "1")
}

func TestSettingsThatTheHostWroteBackAreStillOurs(t *testing.T) {
	h := installtest.New(t, files{folder + "other.json": "{}"}, fake{add: func(p *install.Plan) error {
		s, err := p.Open("other.json")
		s.Append([]string{"list"}, `{"a": "<", "b": 2}`)
		return err
	}})
	h.Install()
	h.Write(folder+"other.json", `{"list":[{"b":2,"a":"\u003c"}]}`)
	expect(t, h.Install(), 0)
	h.Uninstall()
	expect(t, h.Tree()[folder+"other.json"], "{}")
}

func TestSharedSettingsThatAreRightAreNotRewritten(t *testing.T) {
	const shared = `{"hooks":{"start":[{"run":"/bin/agenthue","wait":1}]},"ui":{"line":"/bin/agenthue shim; "},"a":1}`
	h := installtest.New(t, files{settingsPath: shared}, fake{})
	h.Install()
	expect(t, h.Tree()[settingsPath], shared)
	h.Uninstall()
	expect(t, h.Tree()[settingsPath], `{"a":1}`)
}

func TestSettingsAreFollowedToTheirOtherEnding(t *testing.T) {
	for from, to := range map[string]string{"other.json": "other.jsonc", "other.jsonc": "other.json"} {
		h := installtest.New(t, files{folder + from: `{"key": 1}`}, fake{add: func(p *install.Plan) error {
			s, err := p.Open(from)
			s.Set([]string{"key"}, "2")
			return err
		}})
		h.Install()
		h.Write(folder+to, `{"key": 2}`)
		expect(t, summary(plan(h, true).Changes), "change "+from+", remove agenthue-install.json")
		h.Check(os.Remove(h.Path(folder + from)))
		h.Uninstall()
		h.ExpectFiles(files{folder + to: `{"key": 1}`})
	}
}

func TestUninstallKeepsAFileThatThePersonEdited(t *testing.T) {
	for _, name := range []string{scriptPath, manifestPath} {
		h := installtest.New(t, nil, fake{})
		h.Install()
		h.Replace(name, "/bin/agenthue", "/mine/agenthue")
		edited := h.Tree()[name]
		expect(t, strings.Join(plan(h, true).Remarks, ""), strings.TrimPrefix(name, folder)+" stays, as you have changed it.")
		h.Uninstall()
		h.ExpectFiles(files{name: edited})
	}
}

func TestWithNoRecordOnlyWhatIsPlainlyOursGoes(t *testing.T) {
	h := installtest.New(t, files{folder + "plugins/keep": ""}, fake{})
	h.Install()
	h.LoseRecords()
	installed := h.Files()
	h.Replace(scriptPath, "run", "mine")
	h.Write(manifestPath, "{}")
	expect(t, strings.Join(plan(h, true).Remarks, ""), "plugins/agenthue/shim.js stays, as you have changed it.")
	expect(t, summary(plan(h, true).Changes), "remove settings.json")

	// Git may change line ends, and a kill may leave a file empty.
	h.Write(scriptPath, strings.ReplaceAll(installed[scriptPath], "\n", "\r\n"))
	h.Write(manifestPath, "")
	h.Uninstall()
	h.ExpectTree(files{"./": "", folder: "", folder + "plugins/": "", folder + "plugins/keep": ""})
}

func TestInstallSetsAsideThePersonsFile(t *testing.T) {
	h := installtest.New(t, files{scriptPath: "first"}, fake{})
	expect(t, strings.Join(plan(h, false).Remarks, ""), "Your version of plugins/agenthue/shim.js is kept beside it, as shim.js.orig.")
	for _, content := range []string{"first", "second", "first", "third"} {
		h.Write(scriptPath, content)
		h.Install()
	}
	h.Uninstall()
	h.ExpectFiles(files{scriptPath + ".orig": "first", scriptPath + "-2.orig": "second", scriptPath + "-3.orig": "third"})
}

func TestScriptsAndYAMLEndInAChecksum(t *testing.T) {
	h := installtest.New(t, nil, fake{add: func(p *install.Plan) error {
		return errors.Join(p.WriteFile("a.tsx", []byte("a")), p.WriteFile("~/a.yaml", []byte("a\r\n")), p.WriteFile("a.json", []byte("a")))
	}})
	h.Install()
	const sum = " agenthue checksum: 87428fc522803d31\n" // of "a\n"
	h.ExpectFiles(files{folder + "a.tsx": "a\n//" + sum, "a.yaml": "a\n#" + sum, folder + "a.json": "a"})
	h.Uninstall()
	h.ExpectTree(files{"./": ""})
}

func TestFiles(t *testing.T) {
	got := install.Files(fstest.MapFS{"files/a/b.js": {Data: []byte("b")}, "other": {}}, "files")
	expect(t, len(got), 1)
	expect(t, string(got["a/b.js"]), "b")
}

func TestLinksAndPermissionsStay(t *testing.T) {
	ostest.SkipOnWindows(t, "files have no such modes")
	h := installtest.New(t, files{"dotfiles/settings.json": "{}", folder + "x": ""}, fake{})
	ostest.Symlink(t, "../dotfiles/settings.json", h.Path(settingsPath))
	h.Install()
	h.Expect("dotfiles/settings.json", "hooks.start.#", "1")
	h.Uninstall()
	file, err := os.Stat(h.Path(settingsPath))
	h.Check(err)
	expect(t, file.Mode(), 0o600)
	expect(t, h.Tree()["dotfiles/settings.json"], "{}")
}

func TestAFileThatWeMadeStaysOnceItIsALink(t *testing.T) {
	h := installtest.New(t, nil, fake{})
	h.Install()
	h.Check(os.Rename(h.Path(settingsPath), h.Path("moved.json")))
	ostest.Symlink(t, h.Path("moved.json"), h.Path(settingsPath))
	h.Uninstall()
	h.ExpectFiles(files{settingsPath: "{\n}\n", "moved.json": "{\n}\n"})
}

func TestRefusals(t *testing.T) {
	for want, start := range map[string]files{
		"settings.json: line 1":            {settingsPath: `{"agenthue": }`},
		"settings.json: not a JSON object": {settingsPath: `["agenthue"]`},
		"settings.json: not a regular":     {settingsPath + "/x": ""},
		"shim.js: not a regular":           {scriptPath + "/x": ""},
		"install.json: not a regular":      {recordPath + "/x": ""},
		"version 3, from a later agenthue": {recordPath: `{"version": 3}`},
		`"ui" is not an object`:            {settingsPath: `{"ui": true}`},
		`"hooks" is not an object`:         {settingsPath: `{"hooks": true}`},
		`"hooks.start" is not a list`:      {settingsPath: `{"hooks": {"start": {}}}`},
	} {
		h := installtest.New(t, start)
		_, err := install.Add(fake{}, h.Options)
		expectError(t, err, want)
		if _, err := install.Remove(fake{}, h.Env); !strings.HasPrefix(want, `"`) {
			expectError(t, err, want)
		}
	}
	_, err := install.Add(fake{}, install.Options{Env: func(string) string { return "" }})
	expectError(t, err, "no home folder")
}

func TestUninstallPassesOverBrokenSettingsThatHaveNothingOfOurs(t *testing.T) {
	h := installtest.New(t, files{settingsPath: "{"}, fake{})
	expect(t, h.Uninstall(), 0)
	h.Write(settingsPath, "{}")
	h.Install()
	h.Write(settingsPath, "{")
	_, err := install.Remove(fake{}, h.Env)
	expectError(t, err, "settings.json: line")
}

func TestFilesThatCannotBeReplacedAreRefused(t *testing.T) {
	h := installtest.New(t, files{"other": "{}", folder + "x": ""})
	ostest.Symlink(t, "nowhere", h.Path(settingsPath))
	_, err := install.Add(fake{}, h.Options)
	expectError(t, err, "a link to a file that is not there")
	ostest.Symlink(t, "nowhere", h.Path(folder+"plugins"))
	_, err = install.Add(fake{}, h.Options)
	expectError(t, err, "plugins: it is a link to a file that is not there")
	h.Check(os.Remove(h.Path(folder + "plugins")))

	ostest.SkipOnWindows(t, "hard links are not counted")
	h.Check(errors.Join(os.Remove(h.Path(settingsPath)), os.Link(h.Path("other"), h.Path(settingsPath))))
	_, err = install.Add(fake{}, h.Options)
	expectError(t, err, "hard links")
}

func TestAFileMadeMeanwhileIsNotCalledALink(t *testing.T) {
	h := installtest.New(t, nil)
	_, err := install.Add(fake{add: func(p *install.Plan) error {
		defer h.Write(folder+"a.js", "")
		return p.WriteFile("a.js", nil)
	}}, h.Options)
	expectError(t, err, "changed after it was read")
}

func TestADamagedRecordStopsNothing(t *testing.T) {
	const empty = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
	for _, record := range []string{
		"", `{"version": 1, "fil`, `{"files": {"x": "` + empty + `"}}`,
		`{"version": 1, "files": {"../outside": "` + empty + `"}}`,
		`{"version": 2, "earlier": {"version": 1, "files": {"../outside": "` + empty + `"}}}`,
		`{"version": 1, "edits": {"settings.json": {"keys": [{"path": [], "value": ""}]}}}`,
		`{"version": 1, "edits": {"x": {"objects": [[]]}}}`,
		`{"version": 1, "files": {"x": "` + empty + `"}, "folders": 1}`,
	} {
		h := installtest.New(t, files{"outside": "", folder + "x": ""}, fake{})
		before := h.Files()
		h.Install()
		h.Write(recordPath, record)
		h.Install()
		h.Write(recordPath, record)
		h.Uninstall()
		h.ExpectFiles(before)
		if _, isLeft := h.Tree()[recordPath]; isLeft {
			t.Errorf("%q is left", record)
		}
	}
}

func TestFailedInstallLeavesNothing(t *testing.T) {
	h := installtest.New(t, files{settingsPath: "{}"}, fake{})
	p := plan(h, false)
	h.Write(settingsPath, `{"written": "meanwhile"}`)
	before := h.Tree()
	expectError(t, p.Apply(), "settings.json: it changed")
	h.ExpectTree(before)
}

func TestWhatAKilledWriteLeftIsRemoved(t *testing.T) {
	h := installtest.New(t, files{folder + "mine.tmp": "", folder + "plugins/x": ""}, fake{})
	before := h.Tree()
	h.Install()
	h.Write(folder+".agenthue-1.tmp", "")
	h.Write(folder+"plugins/agenthue/.agenthue-2.tmp", "")
	h.Install()
	expect(t, slices.ContainsFunc(slices.Collect(maps.Keys(h.Tree())), func(name string) bool { return strings.Contains(name, ".agenthue-") }), false)
	h.LoseRecords()
	h.Write(folder+"plugins/agenthue/.agenthue-3.tmp", "")
	h.Uninstall()
	h.ExpectTree(before)
}

func TestReadOnlySettingsAreLeftToThePerson(t *testing.T) {
	in := fake{add: func(p *install.Plan) error {
		s, err := p.Open("other.json")
		s.Set([]string{"theme"}, `"ours"`)
		return errors.Join(err, p.WriteFile("ours.js", []byte("theme")), p.WriteFile("plugin.js", []byte("plugin")))
	}}
	const name, own, edited = folder + "other.json", "{\r\n\"a\": \"plugin\",\r\n\"theme\": \"mine\"\r\n}", "{\r\n\"a\": \"plugin\",\r\n\"theme\": \"ours\"\r\n}"
	h := installtest.New(t, nil, in)
	provide := func(content string) {
		_ = os.Chmod(h.Path(name), 0o600) // It may not be there yet.
		h.Write(name, content)
		h.Check(os.Chmod(h.Path(name), 0o400))
	}
	provide(own)
	p := plan(h, false)
	expect(t, summary(p.Changes), "create agenthue-install.json, create ours.js, create plugin.js")
	expect(t, p.ByHand[0], install.Problem{
		What: h.Path(name) + " is read-only, so agenthue cannot change it.",
		Mend: "Make this change where the file comes from:\n-\"theme\": \"mine\"\n+\"theme\": \"ours\"",
	})
	h.Install()
	provide(edited)
	expect(t, len(plan(h, false).ByHand), 0)

	// The theme stays for as long as the settings name it.
	p = plan(h, true)
	expect(t, summary(p.Changes)+"; "+strings.Join(p.Remarks, ""), "remove plugin.js; ours.js stays while your settings name it.")
	h.Uninstall()
	expect(t, len(plan(h, true).ByHand), 1)
	provide(own)
	h.Uninstall()
	h.ExpectTree(files{"./": "", folder: "", name: own})
}

func TestUninstallLooksInEveryFolder(t *testing.T) {
	in := fake{target: install.Target{Folders: func(env project.Env) []string {
		return []string{filepath.Join(env.Home(), env("FOLDER")), filepath.Join(env.Home(), "usual")}
	}}}
	h := installtest.New(t, nil, in)
	h.Vars["FOLDER"] = "other"
	expect(t, plan(h, true).Folder, h.Path("other"))
	h.Vars["FOLDER"] = "usual"
	h.Install()
	expect(t, len(h.Plans(true)), 1)
	h.Vars["FOLDER"] = "other"
	expect(t, plan(h, true).Folder, h.Path("usual"))
	h.Install()
	h.Expect("other/settings.json", "hooks.start.#", "1")
	h.Uninstall()
	h.ExpectTree(files{"./": ""})
}
