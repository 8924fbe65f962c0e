package install_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/installtest"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

const programPath = ".local/share/agenthue/agenthue"

var codex = []*host.Host{host.Codex}

// A machine is a home, with a shell script for agenthue.
type machine struct {
	*installtest.Home
	install.Setup
	bin string // the whole PATH
}

func newMachine(t *testing.T, start files, installers ...install.Installer) *machine {
	ostest.SkipOnWindows(t, "the programs are shell scripts")
	m := &machine{Home: installtest.New(t, start), bin: t.TempDir()}
	t.Setenv("PATH", m.bin)
	m.Setup = install.Setup{Options: install.Options{Env: m.Home.Env}, Named: func(name string) install.Installer {
		for _, in := range installers {
			if in.Target().Host.Name == name {
				return in
			}
		}
		return nil
	}}
	m.upgrade("v1")
	return m
}

func (m *machine) addCommand(name, script string) string {
	path := filepath.Join(m.bin, name)
	m.Check(os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	return path
}

func (m *machine) upgrade(version string) {
	m.Self, m.Version = m.addCommand("agenthue", "echo agenthue version "+version), version
}

// printed returns what a printer prints, with "~" for the home folder.
func (m *machine) printed(write func(install.Printer)) string {
	var out strings.Builder
	p := install.Printer{Line: func(line string) { out.WriteString(line + "\n") }, Bold: strings.ToUpper, Columns: 1000}
	if m.IsDryRun {
		p.Diff = func(name string, _, _ []byte) { p.Line("diff " + name) }
	}
	write(p)
	return strings.ReplaceAll(out.String(), m.Dir, "~")
}

func (m *machine) install(hosts ...*host.Host) string {
	m.Helper()
	report, err := m.Setup.Install(m.Context(), hosts)
	m.Check(err)
	return m.printed(func(p install.Printer) { p.Install(report) })
}

func (m *machine) uninstall(hosts ...*host.Host) string {
	m.Helper()
	report, err := m.Setup.Uninstall(m.Context(), hosts)
	m.Check(err)
	return m.printed(func(p install.Printer) { p.Uninstall(report) })
}

func (m *machine) doctor(hosts ...*host.Host) string {
	m.Helper()
	all, err := m.Doctor(m.Context(), hosts)
	m.Check(err)
	return m.printed(func(p install.Printer) { p.Doctor(all) })
}

func TestWhatIsPrinted(t *testing.T) {
	m := newMachine(t, files{scriptPath: "mine"}, fake{}, fake{target: install.Target{Host: host.Qwen}}, fake{target: install.Target{Host: host.Pi}})
	expect(t, m.install(host.Codex, host.Kilo, host.Cursor), `CODEX, in ~/.codex:
  created  agenthue-install.json
  created  plugins/agenthue/shim.js.orig
  changed  plugins/agenthue/shim.js
  created  plugins/agenthue/manifest.json
  created  settings.json
  Agents have colours.
  Your version of plugins/agenthue/shim.js is kept beside it, as shim.js.orig.
KILO: nothing to set up. "agenthue fix" writes colours into its agents' definitions.
CURSOR: nothing to set up, as it has no setting for agents' colours.

The hosts run a copy of agenthue: ~/.local/share/agenthue/agenthue
It shows from the host's next start. To undo it: agenthue uninstall
`)
	expect(t, m.install(host.Codex), "CODEX: up to date.\n  Agents have colours.\n")
	expect(t, m.doctor(host.Codex, host.Cursor), "CODEX: no problem found.\nCURSOR: nothing to set up, as it has no setting for agents' colours.\n")
	expect(t, m.uninstall(host.Qwen, host.Codex, host.Pi, host.Cursor), `CODEX, in ~/.codex:
  removed  settings.json
  removed  plugins/agenthue/manifest.json
  removed  plugins/agenthue/shim.js
  removed  agenthue-install.json
CURSOR: nothing to set up, as it has no setting for agents' colours.
QWEN CODE, PI: nothing is installed.
Removed the hosts' copy of agenthue: ~/.local/share/agenthue/agenthue
`)
	for _, printed := range []string{m.install(), m.doctor()} {
		expect(t, strings.HasPrefix(printed, "Found no host."), true)
	}
}

func TestADryRunWritesNothingAndStartsNoHost(t *testing.T) {
	m := newMachine(t, nil, fake{target: install.Target{Tried: []string{"1.0.0"}}, problems: []install.Problem{{What: "Not yet."}}})
	m.addCommand("codex", "echo 2.0.0")
	m.IsDryRun = true
	expect(t, m.install(host.Codex), "CODEX, in ~/.codex:\ndiff agenthue-install.json\ndiff plugins/agenthue/shim.js\ndiff plugins/agenthue/manifest.json\ndiff settings.json\n  Agents have colours.\n")
	m.ExpectTree(files{"./": ""})
	m.IsDryRun = false
	m.install(host.Codex)
	installed := m.Tree()
	m.IsDryRun = true
	report, err := m.Setup.Uninstall(t.Context(), codex)
	m.Check(err)
	expect(t, fmt.Sprint(report.Program.Action, report.Hosts[0].Written, len(report.Hosts[0].Changes)), "removefalse 4")
	expect(t, strings.Contains(m.uninstall(host.Codex), "Removed"), false)
	m.ExpectTree(installed)
}

func TestTheProgramStaysForAHostWhoseRecordIsLost(t *testing.T) {
	m := newMachine(t, nil, fake{}, fake{target: install.Target{Host: host.Pi}})
	m.install(host.Codex, host.Pi)
	m.LoseRecords()
	m.uninstall(host.Pi)
	expect(t, m.doctor(host.Codex), "CODEX: no problem found.\n")
	expect(t, strings.Contains(m.uninstall(host.Codex), "Removed the hosts' copy"), true)
}

// A host that starts while the copy is open for writing can keep it from running.
func TestHostsStartOnlyOnceTheProgramIsCopied(t *testing.T) {
	slow := fake{target: install.Target{Tried: []string{"1.0.0"}}, add: func(*install.Plan) error {
		time.Sleep(50 * time.Millisecond) // for a host that is started too early to look
		return nil
	}}
	m := newMachine(t, nil, slow)
	m.addCommand("codex", "[ -x '"+filepath.Join(m.Dir, programPath)+"' ] && echo 2.0.0")
	expect(t, strings.Contains(m.install(host.Codex), "2.0.0 is newer"), true)
}

func TestTheProgramOutlastsItsPath(t *testing.T) {
	m := newMachine(t, nil, fake{})
	m.install(host.Codex)
	m.Check(os.Remove(m.Self))
	m.Expect(manifestPath, "runs", m.Path(programPath))
	expect(t, m.doctor(host.Codex), "CODEX: no problem found.\n")

	m.upgrade("v2")
	expect(t, m.doctor(host.Codex), "CODEX:\n  ✗ The install is out of date: the host runs agenthue version v1, and this is v2.\n    Run \"agenthue install codex\".\n")
	m.Write(programPath+".tmp", "left by a kill")
	expect(t, strings.Contains(m.install(host.Codex), "The hosts run a copy"), true)
	expect(t, m.doctor(host.Codex), "CODEX: no problem found.\n")

	m.Check(os.Chmod(m.Path(programPath), 0o600))
	expect(t, strings.Contains(m.doctor(host.Codex), "The host runs ~/"+programPath+", which is missing or does not start."), true)
	m.install(host.Codex)
	expect(t, m.doctor(host.Codex), "CODEX: no problem found.\n")

	m.Write(programPath+".tmp", "left by a kill")
	m.uninstall(host.Codex)
	m.ExpectTree(files{"./": ""})
}

func TestTheProgramStaysWhileAnyFolderUsesIt(t *testing.T) {
	m := newMachine(t, files{"data/.keep": ""}, fake{}, fake{target: install.Target{Host: host.Qwen}})
	m.Check(os.Remove(m.Path("data/.keep")))
	m.Vars["XDG_DATA_HOME"] = m.Path("data")
	m.install(host.Codex, host.Qwen)
	m.install(host.Codex)
	m.Vars["CODEX_HOME"] = m.Path("work")
	m.install(host.Codex)
	m.Expect("data/agenthue/used-by.json", "[version,folders.#]", "[1,3]")
	if got := m.uninstall(host.Codex); !strings.Contains(got, "also an install in ~/.codex\nTo undo") || strings.Contains(got, ".qwen") {
		t.Errorf("the folder out of reach is not the one named in\n%s", got)
	}
	m.uninstall(host.Qwen)
	m.Vars["CODEX_HOME"] = ""
	expect(t, m.doctor(host.Codex), "CODEX: no problem found.\n")
	m.uninstall(host.Codex)
	m.ExpectTree(files{"./": "", "data/": ""})
}

func TestAHostWithNoShimNeedsNoProgram(t *testing.T) {
	m := newMachine(t, nil, fake{target: install.Target{HasNoShim: true}, add: func(p *install.Plan) error { return p.WriteFile("~/theme.yaml", nil) }})
	expect(t, m.install(host.Codex), "CODEX, in ~/.codex:\n  created  agenthue-install.json\n  created  ~/theme.yaml\n\nIt shows from the host's next start. To undo it: agenthue uninstall\n")
	expect(t, m.doctor(host.Codex), "CODEX: no problem found.\n")
	expect(t, strings.Contains(m.uninstall(host.Codex), "copy"), false)
}

func TestAHostThatFailsIsLeftAsItWas(t *testing.T) {
	m := newMachine(t, files{settingsPath: "{agenthue"}, fake{}, fake{target: install.Target{Host: host.Qwen}})
	for _, run := range []func(context.Context, []*host.Host) (install.Report, error){m.Setup.Install, m.Setup.Uninstall} {
		report, err := run(t.Context(), []*host.Host{host.Codex, host.Qwen})
		m.Check(err)
		expect(t, strings.Contains(report.Hosts[0].Error, "settings.json"), true)
		expect(t, report.Hosts[1].Written, true)
	}
	expect(t, m.install(host.Codex), "")
	expect(t, m.uninstall(host.Codex), "")
	expect(t, strings.Contains(m.doctor(host.Codex), "    Mend that file"), true)
	m.ExpectFiles(files{settingsPath: "{agenthue"})
}

func TestNothingIsInstalledForAProgramThatDoesNotStart(t *testing.T) {
	m := newMachine(t, nil, fake{}, fake{target: install.Target{Host: host.Qwen}})
	for want, self := range map[string]string{"does not start": m.addCommand("broken", "exit 1"), "no such file": m.Path("gone")} {
		m.Self = self
		report, err := m.Setup.Install(t.Context(), []*host.Host{host.Codex, host.Qwen})
		m.Check(err)
		for _, result := range report.Hosts {
			expect(t, strings.Contains(result.Error, want) && !result.Written, true)
		}
	}
}

func TestInstallClaimsNothingThatDoctorDenies(t *testing.T) {
	m := newMachine(t, nil, fake{problems: []install.Problem{{What: "Hooks are off.", Mend: "Add this:\n  on"}}})
	const problem = "  ✗ Hooks are off.\n    Add this:\n        on\n"
	printed := m.install(host.Codex)
	if !strings.Contains(printed, problem) || !strings.Contains(printed, "agenthue doctor\nTo undo it") || strings.Contains(printed, "have colours") || strings.Contains(printed, "It shows") {
		t.Error(printed)
	}
	expect(t, m.install(host.Codex), "CODEX:\n"+problem)
	expect(t, m.doctor(host.Codex), "CODEX:\n"+problem)
}

func TestDoctorFindsAStaleInstall(t *testing.T) {
	m := newMachine(t, nil, fake{})
	const run = "\n    Run \"agenthue install codex\".\n"
	expect(t, m.doctor(host.Codex), "CODEX:\n  ✗ agenthue is not installed in ~/.codex."+run)
	m.ExpectTree(files{"./": ""})
	m.install(host.Codex)
	m.LoseRecords()
	expect(t, m.doctor(host.Codex), "CODEX: no problem found.\n")
	m.Write(scriptPath, "edited")
	m.Check(os.Remove(m.Path(programPath)))
	expect(t, m.doctor(host.Codex), "CODEX:\n  ✗ The install is out of date, or has been changed: plugins/agenthue/shim.js."+run)
}

func TestReadOnlySettingsAreAProblem(t *testing.T) {
	m := newMachine(t, files{settingsPath: "{}"}, fake{})
	m.Check(os.Chmod(m.Path(settingsPath), 0o400))
	for _, printed := range []string{m.install(host.Codex), m.doctor(host.Codex)} {
		if !strings.Contains(printed, "✗ ~/.codex/settings.json is read-only") || strings.Contains(printed, "have colours") {
			t.Error(printed)
		}
	}
}

func TestAHostNewerThanThoseTried(t *testing.T) {
	m := newMachine(t, nil, fake{target: install.Target{Command: "other", Tried: []string{"1.19.5", "3.2.5"}}})
	for output, isNewer := range map[string]bool{
		"1.19.5": false, "1.9.70": false, "0.30.0": false, "2.50.0": false, "v3.2.5 (Other)": false, "": false, "unknown": false,
		"1.19.6": true, "other-cli 1.100.0-beta": true, "3.3.0": true, "4.0.0": true,
	} {
		m.addCommand("other", "echo '"+output+"'")
		for _, printed := range []string{m.install(host.Codex), m.doctor(host.Codex)} {
			if strings.Contains(printed, "is newer than those that this agenthue was tried on (1.19.5, 3.2.5)") != isNewer {
				t.Errorf("%q: %s", output, printed)
			}
		}
	}
}

func TestWhichHostsAreFound(t *testing.T) {
	m := newMachine(t, files{".qwen/x": "", ".gemini": "a file"}, fake{target: install.Target{Command: "other"}}, fake{target: install.Target{Host: host.Pi}})
	m.addCommand("other", "")
	names := func(hosts []*host.Host) (all string) {
		for _, h := range hosts {
			all += h.Name + " "
		}
		return all
	}
	expect(t, names(m.Present()), "qwen codex ")
	expect(t, names(m.Supported()), "pi codex ")
}

func TestDoctorFindsTheOldTmuxLine(t *testing.T) {
	const old = "set -g status-left '#(agenthue here --format tmux #{q:pane_current_path}) '\n"
	m := newMachine(t, files{
		".tmux.conf":             "# " + old + "# source ~/unused.conf\nsource-file -q \"$HOME/parts/*.conf\"\n",
		"unused.conf":            old,
		"parts/bar.conf":         "source ~/parts/bar.conf\n" + old,
		".config/tmux/tmux.conf": old + "set -g status-right '#(agenthue here --format tmux --pane #{pane_id})'",
	})
	problem := func(place string) string {
		return "  ✗ ~/" + place + " passes a folder's name through a shell, so that name can run commands.\n" +
			"    Change the part that runs agenthue to this, and reload tmux's settings:\n      #(agenthue here --format tmux --pane #{pane_id})\n"
	}
	expect(t, m.doctor(), "TMUX:\n"+problem(".config/tmux/tmux.conf:1")+problem("parts/bar.conf:2"))
}

func TestInstallsTakeTurns(t *testing.T) {
	var running, overlaps atomic.Int32
	in := fake{target: install.Target{HasNoShim: true}, add: func(p *install.Plan) error {
		if running.Add(1) > 1 {
			overlaps.Add(1)
		}
		defer running.Add(-1)
		time.Sleep(5 * time.Millisecond) // for another to come in, if it can
		return fake{}.Add(p)
	}}
	h := installtest.New(t, nil)
	setup := install.Setup{Options: h.Options, Named: func(string) install.Installer { return in }}
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			for _, run := range []func(context.Context, []*host.Host) (install.Report, error){setup.Install, setup.Uninstall} {
				if report, err := run(t.Context(), codex); err != nil || report.Hosts[0].Error != "" {
					t.Error(err, report)
				}
			}
		})
	}
	all.Wait()
	expect(t, overlaps.Load(), 0)
	h.ExpectFiles(nil)
}

func TestTheLockIsNotWaitedForEver(t *testing.T) {
	h := installtest.New(t, nil)
	var setup install.Setup
	setup = install.Setup{Options: h.Options, Named: func(string) install.Installer {
		return fake{add: func(*install.Plan) error {
			ctx, cancel := context.WithCancel(t.Context())
			cancel()
			_, err := setup.Uninstall(ctx, nil)
			return err
		}}
	}}
	report, err := setup.Install(t.Context(), codex)
	h.Check(err)
	expect(t, strings.Contains(report.Hosts[0].Error, "another install or uninstall is still running"), true)

	h.Write(".local", "not a folder")
	_, err = setup.Install(t.Context(), codex)
	expectError(t, err, ".local")
	setup.Env = func(string) string { return "" }
	_, err = setup.Doctor(t.Context(), codex)
	expectError(t, err, "no home folder")
}
