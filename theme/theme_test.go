package theme_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/testkit/corpus"
	"github.com/agenthue/agenthue/theme"
)

func hex(c color.Color) string { return colormath.ToRGB(c).String() }

func mainColors(t theme.Theme) string {
	return fmt.Sprint(t.Background, t.Foreground, t.Muted, t.Success, t.Warning, t.Error)
}

func TestBuiltinsMatchTheirSource(t *testing.T) {
	for _, want := range corpus.JSON[[]map[string]string](t, "themes.json") {
		got, err := theme.Builtin(want["name"])
		colors := strings.Join([]string{want["background"], want["foreground"], want["text_muted"], want["success"], want["warning"], want["error"]}, " ")
		if err != nil || mainColors(got) != colors {
			t.Errorf("%s: %s, %v; want %s", want["name"], mainColors(got), err, colors)
		}
	}
	for _, name := range []string{"default", "nord", "gruvbox-light"} {
		want, _ := theme.Builtin(name)
		got, err := theme.Load(corpus.Path(t, "theme-files/docker-agent/"+name+".yaml"))
		if err != nil || mainColors(got) != mainColors(want) {
			t.Errorf("%s.yaml: %s, %v", name, mainColors(got), err)
		}
	}
}

func TestAWhiteBackgroundIsEnough(t *testing.T) {
	for _, file := range []string{
		"colors:\n  background: \"#ffffff\"\n",
		"\ufeffColors:\r\n  Background: ' #FFF '\r\n",
		"colors:\n  background: #ffffff\n",
		"colors:\n  background: #ffffff # paper\n  text_primary: # later\n  new_in_some_release: x\n",
		"colors: {background: 231}",
	} {
		got, err := theme.Parse("paper.yaml", []byte(file))
		if err != nil || hex(got.Background) != "#ffffff" || got.Name != "paper" || got.IsDark() {
			t.Fatalf("%q: %+v, %v", file, got, err)
		}
		for _, c := range []color.Color{got.Foreground, got.Muted, got.Success, got.Warning, got.Error} {
			if colormath.Contrast(c, got.Background) < colormath.Readable {
				t.Errorf("%s does not read on white", c)
			}
		}
	}
}

func TestFaultsGiveFileLineAndCause(t *testing.T) {
	for file, want := range map[string]string{
		"colors:\n  background: blurple":                            `t.yaml:2: background: "blurple" is not a colour`,
		"colors:\n  background: #12345":                             `t.yaml:2: background: "#12345" is not a colour`,
		"colors:\n  background: 000000":                             `t.yaml:2: background: "000000" is not a colour`,
		"colors:\n  accent: [1]":                                    `t.yaml:2: accent: "" is not a colour`,
		"colors:\n  agent_hues:\n  - 10\n  - 361":                   `t.yaml:4: agent_hues: "361" is not a hue`,
		"colors:\n  agent_hues: [NaN]":                              `t.yaml:2: agent_hues: "NaN" is not a hue`,
		"agent_hues: [" + strings.Repeat("1,", 65) + "]":            `t.yaml:1: agent_hues has 65 entries`,
		"colors:\n  backgrond: '#fff'":                              `t.yaml:2: unknown key "backgrond": did you mean "background"?`,
		"colours:\n  background: '#fff'":                            `t.yaml:1: unknown key "colours": did you mean "colors"?`,
		"background: '#fff'":                                        `t.yaml:1: "background" belongs under colors:`,
		"colors:\n  error: '#f00'\n  error: '#e00'":                 `t.yaml:3: "error" is already set on line 2`,
		"version: 2\ncolors: {background: '#fff'}":                  `t.yaml:1: theme format version "2"`,
		"colors:\n  background: 'x\n":                               `t.yaml:3: invalid YAML`,
		"":                                                          `t.yaml: no theme here`,
		"x: " + strings.Repeat("[", 200) + strings.Repeat("]", 200): `t.yaml:1: nested deeper than the limit of 100`,
		"x: " + strings.Repeat("[", 20000):                          `t.yaml:1: nested deeper than the limit of 100`,
	} {
		if _, err := theme.Parse("t.yaml", []byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", file, err, want)
		}
	}
}

func TestWatchSurvivesRenamesAndBrokenSaves(t *testing.T) {
	path := filepath.Join(t.TempDir(), "theme.yaml")
	save := func(to, background string) {
		if err := os.WriteFile(to, []byte("colors: {background: '"+background+"'}"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save(path, "#000000")
	seen := make(chan string, 100)
	err := theme.Watch(t.Context(), path, func(th theme.Theme) { seen <- hex(th.Background) }, func(err error) { seen <- err.Error() })
	if err != nil {
		t.Fatal(err)
	}
	for i, background := range []string{"#111111", "#222222", "broken", "#333333", "theme.yaml:", "#444444"} {
		switch {
		case background == "theme.yaml:": // the whole folder goes, and comes back empty
			if err := errors.Join(os.RemoveAll(filepath.Dir(path)), os.Mkdir(filepath.Dir(path), 0o700)); err != nil {
				t.Fatal(err)
			}
		case i%2 == 0:
			save(path, background)
		default:
			save(path+".new", background)
			if err := os.Rename(path+".new", path); err != nil {
				t.Fatal(err)
			}
		}
		for got := ""; !strings.Contains(got, background); {
			select {
			case got = <-seen:
			case <-time.After(10 * time.Second):
				t.Fatalf("the save of %s went unseen", background)
			}
		}
	}
}

func TestErrorsExposeTheirLine(t *testing.T) {
	_, err := theme.Parse("t.yaml", []byte("colors:\n  background: '#fff'\n  error: red\n  success: x"))
	if fault, ok := errors.AsType[*theme.Error](err); !ok || fault.Path != "t.yaml" || fault.Line != 3 {
		t.Errorf("got %#v", err)
	}
	missing := filepath.Join(t.TempDir(), "none")
	_, err = theme.Load(missing)
	for _, err := range []error{err, theme.Watch(t.Context(), missing, nil, nil)} {
		if fault, ok := errors.AsType[*theme.Error](err); !ok || fault.Path != missing || !errors.Is(err, os.ErrNotExist) {
			t.Errorf("got %#v", err)
		}
	}
}

func TestAThemeComesBackFromJSON(t *testing.T) {
	for _, th := range []theme.Theme{{}, theme.Default(), {Background: color.White}} {
		var back theme.Theme
		encoded, _ := json.Marshal(th)
		if err := json.Unmarshal(encoded, &back); err != nil || (back.Muted == nil) != (th.Muted == nil) ||
			hex(back.Background) != hex(th.Background) || !reflect.DeepEqual(back.Complete().ANSI, th.Complete().ANSI) || !slices.Equal(back.AgentHues, th.AgentHues) {
			t.Errorf("%s came back as %+v: %v", encoded, back, err)
		}
	}
}
