package dockeragent

import (
	"os"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/host/dockertheme"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/installtest"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
	"github.com/agenthue/agenthue/palette"
)

type files = map[string]string

const (
	config = ".config/cagent/config.yaml"
	folder = ".cagent/themes/"
	paper  = "version: 1\nname: 'Paper: white'\ncolors:\n  background: '#eff1f5'\n  accent: '#112233'\nmarkdown:\n  link: '#445566'\n"
)

func chosen(h *installtest.Home) dockertheme.Theme {
	h.Helper()
	setting, err := dockertheme.Setting(h.Env)
	h.Check(err)
	t, err := dockertheme.Load(setting, h.Env)
	h.Check(err)
	return t
}

func TestConformance(t *testing.T) {
	for name, start := range map[string]files{
		"an empty home":       nil,
		"other settings":      {config: "version: v1\nsettings:\n    yolo: true # careful\n"},
		"the person's theme":  {config: "settings:\n  theme: paper\n", folder + "paper.yml": paper},
		"a built-in's name":   {config: "settings:\n  theme: user:nord\n", folder + "nord.yaml": paper},
		"a theme of our name": {config: "settings:\n  theme: agenthue\n", folder + "agenthue.yaml": paper},
	} {
		t.Run(name, func(t *testing.T) { installtest.Conformance(t, Installer{}, start) })
	}
}

func TestUninstallRestoresEveryByte(t *testing.T) {
	for _, content := range []string{"", "\n", "settings:\n", "settings: {}", "settings:\r\n  theme: 'default' # usual\r\n", "settings:\n  theme:\n"} {
		h := installtest.New(t, files{config: content}, Installer{})
		before := h.Tree()
		h.Install()
		if chosen(h).File == nil || h.Install() > 0 {
			t.Errorf("%q became %q", content, h.Tree()[config])
		}
		h.Uninstall()
		h.ExpectTree(before)
	}
}

func TestEightAgentsKeepTheFloors(t *testing.T) {
	for _, start := range []files{nil, {config: "settings: {theme: paper}", folder + "paper.yaml": paper}} {
		h := installtest.New(t, start, Installer{})
		own := chosen(h)
		if notes := h.Plans(false)[0].Notes; len(notes) != 1 || !strings.Contains(notes[0], ", up from 0.6.") {
			t.Error(notes)
		}
		h.Install()
		ours := chosen(h)
		for floor, profile := range map[palette.Floor]colorprofile.Profile{{Separation: 15, WorstView: 6.5}: colorprofile.TrueColor, {Separation: 13, WorstView: 6}: colorprofile.ANSI256} {
			if got := dockertheme.Measure(ours.Agents(8, profile)); !got.Meets(floor) {
				t.Errorf("%s at %v: %.1f / %.1f", ours.Name, profile, got.Separation, got.WorstView)
			}
		}
		least := colormath.Readable
		for i, agent := range ours.Agents(16, colorprofile.TrueColor) {
			least = min(least, colormath.Contrast(own.Agents(16, colorprofile.TrueColor)[i].Accent, own.Background))
			if contrast := colormath.Contrast(agent.Accent, ours.Background); contrast < least {
				t.Errorf("%s: name %d has contrast %.2f, under %.2f", ours.Name, i, contrast, least)
			}
		}
	}
}

func TestTheRestOfThePersonsThemeIsCopied(t *testing.T) {
	h := installtest.New(t, files{config: "settings: {theme: paper}", folder + "paper.yaml": paper}, Installer{})
	h.Install()
	ours := chosen(h)
	for _, want := range []string{"#112233", "#445566", "#eff1f5", `name: "Paper: white + agenthue"`} {
		if strings.Count(string(ours.File), want) != 1 {
			t.Errorf("%s is not once in\n%s", want, ours.File)
		}
	}
	h = installtest.New(t, nil, Installer{})
	h.Install()
	if file := h.Tree()[folder+"agenthue.yaml"]; !strings.Contains(file, "version: 1\nname: \"default + agenthue\"\ncolors:\n") {
		t.Error(file)
	}
}

func TestNobodyIsLeftWorseOff(t *testing.T) {
	for why, start := range map[string]files{
		"a built-in theme": {config: "settings: {theme: gruvbox-light}"},
		"a copy of newer":  {config: "settings: {theme: newer}"},
		"do better":        {config: "settings: {theme: mine}", folder + "mine.yaml": "colors:\n  agent_hues: [60, 240]\n"},
		"cannot read":      {config: "settings: {theme: mine}", folder + "mine.yaml": "colors: ["},
	} {
		h := installtest.New(t, start, Installer{})
		if notes := h.Plans(false)[0].Notes; len(notes) != 1 || !strings.Contains(notes[0], why) {
			t.Errorf("%s: %q", why, notes)
		}
		h.Install()
		h.ExpectFiles(start)
	}
}

func TestAThemeChosenLaterStays(t *testing.T) {
	h := installtest.New(t, nil, Installer{})
	h.Install()
	h.Replace(config, "agenthue", "nord")
	h.Uninstall()
	h.ExpectFiles(files{config: "settings:\n  theme: nord\n"})
}

func TestSettingsFromAnotherMachine(t *testing.T) {
	const shared = "settings:\n  a: 1\n  theme: agenthue-custom-paper\n"
	h := installtest.New(t, files{config: shared, folder + "paper.yaml": paper}, Installer{})
	h.Install()
	if h.Tree()[config] != shared || chosen(h).IsDark() {
		t.Errorf("got %q", h.Files())
	}
	h.Uninstall()
	h.ExpectFiles(files{config: "settings:\n  a: 1\n  theme: paper\n", folder + "paper.yaml": paper})
}

func TestALinkedFileStays(t *testing.T) {
	h := installtest.New(t, nil, Installer{})
	h.Install()
	h.Check(os.Rename(h.Path(config), h.Path("moved")))
	ostest.Symlink(t, h.Path("moved"), h.Path(config))
	h.Uninstall()
	h.ExpectFiles(files{config: "", "moved": ""})
}

func TestUninstallPassesOverBrokenSettings(t *testing.T) {
	if changes := installtest.New(t, files{config: "a: ["}, Installer{}).Uninstall(); changes > 0 {
		t.Errorf("made %d changes", changes)
	}
}

func TestRefusals(t *testing.T) {
	for want, start := range map[string]files{"invalid YAML": {config: "a: ["}, "write settings as a block": {config: "{a: 1}"}, "not a regular": {config + "/x": ""}} {
		if _, err := install.Add(Installer{}, installtest.New(t, start).Options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
