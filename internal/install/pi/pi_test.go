package pi

import (
	"runtime"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/install/installtest"
	"github.com/agenthue/agenthue/internal/jsonedit"
)

const settings, installed = ".pi/agent/settings.json", ".pi/agent/extensions/agenthue/"

func TestConformance(t *testing.T) {
	installtest.Conformance(t, Installer{}, map[string]string{".pi/agent/extensions/mine.js": "export default () => {};\n"})
}

func TestTheExtensionKnowsTheProgram(t *testing.T) {
	h := installtest.New(t, nil, Installer{})
	const elsewhere = `C:\Program Files\"odd"\agenthue.exe`
	cases := map[string]string{elsewhere: jsonedit.Quote(elsewhere)}
	if runtime.GOOS != "windows" {
		cases[h.Path("my bin/agenthue")] = `"~/my bin/agenthue"`
	}
	for program, want := range cases {
		h.Program = program
		h.Install()
		files := h.Tree()
		if got := files[installed+"program.js"]; !strings.HasPrefix(got, "export const program = "+want+";\n") {
			t.Errorf("got %s", got)
		}
		for _, name := range []string{"index.js", "team.js", "ask.js"} {
			if files[installed+name] == "" {
				t.Errorf("%s is missing", name)
			}
		}
	}
}

func TestCheck(t *testing.T) {
	h := installtest.New(t, map[string]string{settings: `{"extensions": ["-extensions/mine.js", "+extensions/agenthue/index.js", "my-agenthue.js"]}`}, Installer{})
	h.Install()
	h.ExpectProblems()
	for _, pattern := range []string{"-extensions/agenthue/index.js", "!**/agenthue/**"} {
		h.Write(settings, `{"extensions": ["`+pattern+`"]}`)
		h.ExpectProblems("turned off")
	}
}

func TestAProjectsOwnSettingsAreChecked(t *testing.T) {
	h := installtest.New(t, nil, Installer{})
	h.EnterProject("app")
	path := h.Path(installed + "index.js")
	for _, c := range []struct {
		own, project string
		want         []string
	}{
		{"", "-" + path, []string{h.Path("app/.pi/settings.json")}},
		{"", "!**/agenthue/**", nil},
		{"", "-/src/agenthue/tools/other.js", nil},
		{"-extensions/agenthue/index.js", "+" + path, nil},
	} {
		h.Write(settings, `{"extensions": ["`+c.own+`"]}`)
		h.Write("app/.pi/settings.json", `{"extensions": [`+jsonedit.Quote(path)+", "+jsonedit.Quote(c.project)+"]}")
		h.ExpectProblems(c.want...)
	}
}
