package project

import (
	"slices"
	"testing"
)

const composed, decomposed = "caf\u00e9", "cafe\u0301"

func TestSame(t *testing.T) {
	for _, c := range []struct {
		a, b string
		on   []System
	}{
		{"/src/app", "/src/./lib/../app/", []System{Linux, MacOS, Windows}},
		{"/Users/me/Projects", "/Users/me/projects", []System{MacOS, Windows}},
		{"/src/" + composed, "/src/" + decomposed, []System{MacOS}},
		{"/src/CAF\u00c9", "/src/" + decomposed, []System{MacOS}},
		{"c--Work-App", "C--Work-App", []System{MacOS, Windows}},
		{`c:\Work\App`, `C:/Work/App/`, []System{Windows}},
		{`\\?\C:\Work`, `C:\Work`, []System{Windows}},
		{`\\?\UNC\server\share\app`, `\\server\share\app`, []System{Windows}},
		{`\\server\share`, `\server\share`, nil},
		{"/src/cafe", "/src/" + composed, nil},
		{`C:\Work`, `D:\Work`, nil},
		{"", ".", nil},
	} {
		for _, system := range []System{Linux, MacOS, Windows} {
			if got := system.Same(c.a, c.b); got != slices.Contains(c.on, system) {
				t.Errorf("%s: Same(%q, %q) = %v", system, c.a, c.b, got)
			}
		}
	}
}

func TestInside(t *testing.T) {
	for _, c := range []struct {
		system          System
		dir, path, want string
	}{
		{Linux, "/src", "/src/app/a.md", "app/a.md"},
		{Linux, "/src/", "/src", "."},
		{Linux, "/", "/", "."},
		{Linux, "/", "/src", "src"},
		{Linux, "/src", "/src2", ""},
		{Linux, "/src", "/src/../etc", ""},
		{Linux, "/src", "/Src/app", ""},
		{Linux, "/src", `/src/a\b`, `a\b`},
		{Linux, "", "/src", ""},
		{Linux, "/", "", ""},
		{MacOS, "/SRC/" + composed, "/src/" + decomposed + "/Deep/" + decomposed, "Deep/" + decomposed},
		{Windows, `c:\work`, `\\?\C:\Work\App/Lib`, `App\Lib`},
		{Windows, `C:\`, `c:\Work`, "Work"},
		{Windows, `C:\`, `D:\Work`, ""},
		{Windows, `\\server\share`, `\\?\UNC\Server\share\App`, "App"},
	} {
		if got, ok := c.system.Inside(c.dir, c.path); got != c.want || ok != (c.want != "") {
			t.Errorf("%+v: got %q, %v", c, got, ok)
		}
	}
}

func TestSpellings(t *testing.T) {
	if got := slices.Concat(Spellings(decomposed), Spellings("app")); !slices.Equal(got, []string{decomposed, composed, "app"}) {
		t.Errorf("got %+q", got)
	}
}
