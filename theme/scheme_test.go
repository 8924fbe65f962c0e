package theme_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/testkit/corpus"
	"github.com/agenthue/agenthue/theme"
)

func iTermColor(key, space string, r, g, b float64) string {
	return fmt.Sprintf("<key>%s Color</key>\n<dict><key>Blue Component</key><real>%v</real><key>Color Space</key><string>%s</string>"+
		"<key>Green Component</key><real>%v</real><key>Red Component</key><real>%v</real></dict>\n", key, b, space, g, r)
}

func iTerm(colors ...string) string {
	return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\"><dict>\n" + strings.Join(colors, "") + "</dict></plist>\n"
}

// Each has the background #ffffee, the foreground #112233 and the bright red #cc0000.
var schemes = map[string]string{
	"ghostty":        "# Paper: light\nfont-size = 12\nbackground = ffffee\nforeground=\"#123\"\npalette = 9=#cc0000\npalette = 200=#000000\npalette = 1=\n",
	"old Mac":        "background\u00a0#ffffee\rforeground #112233\rcolor9 #cc0000",
	"kitty":          "## name: Paper\nbackground_opacity 0.9\nbackground\t#FFFFEE\n  foreground   #112233 # ink\ncolor9 #cc0000\ncolor16 #000000\n",
	"alacritty":      "[window]\nopacity = 1\n[colors.primary] # main\nbackground = '0xffffee'\n\"foreground\" = \"#112233\" # ink\n[colors.selection]\nbackground = '#000000'\n[colors.bright]\nred = '#cc0000'\n",
	"inline TOML":    "[colors]\nprimary = { background = \"#ffffee\", foreground = \"#112233\" }\ncursor = { text = 'CellBackground' }\nbright.red = '#cc0000'\n",
	"dotted TOML":    "colors.primary = {\n  background = '#ffffee',\n  foreground = '#112233',\n}\ncolors.bright.red = '#cc0000'\n",
	"alacritty YAML": "schemes:\n  paper: &paper\n    primary: {background: 0xffffee, foreground: '#112233'}\n    bright:\n      red: #cc0000\ncolors: *paper\n",
	"base16":         "scheme: Paper\nbase00: ffffee\nbase05: 112233\nbase08: \"CC0000\"\n",
	"base16 0.11":    "system: base16\nname: Paper\npalette:\n  base00: \"#ffffee\"\n  base05: \"#112233\"\n  base08: \"#cc0000\"\n",
	"windows":        "{\n\t\"name\": \"Paper\",\n\t\"background\":\"#FFFFEE\",\n\t\"foreground\": \"#112233\",\n\t\"brightRed\": \"#CC0000\",\n\t\"selectionBackground\": \"#000000\"\n}",
	"settings.json": `// comment
{ "$schema": "https://example.com/a//b", /* two
lines */ "profiles": {"defaults": {"colorScheme": "Paper"}}, "schemes": [
	{"name": "Night \ud83c\udf19 \/", "background": "#000000"},
	{"name": "Paper", "background": "#ffffee", "foreground": "#112233", "brightRed": "#cc0000",}, // mine
]}`,
	"iterm": iTerm(iTermColor("Ansi 9", "P3", 0.7331, 0.1519, 0.1019), iTermColor("Background", "sRGB", 1, 1, 0.9333),
		iTermColor("Foreground", "Calibrated", 0.0667, 0.1333, 0.2), iTermColor("Cursor", "sRGB", 0, 0, 0)),
}

func TestTerminalSchemes(t *testing.T) {
	for name, file := range schemes {
		for _, saved := range []string{file, "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n")} {
			th, err := theme.Parse("paper", []byte(saved))
			if got := fmt.Sprint(th.Background, th.Foreground, th.ANSI[9]); err != nil || got != "#ffffee #112233 #cc0000" || !strings.EqualFold(th.Name, "paper") {
				t.Errorf("%s: %s named %q, %v", name, got, th.Name, err)
			}
		}
	}
}

func TestASchemeWithoutUsableColoursIsRefused(t *testing.T) {
	for file, want := range map[string]string{
		"theme = Nord\nfont-size = 12\n":            "t: no theme here",
		"include nord.conf\n":                       "t: no theme here",
		"colors:\n  cursor:\n    text: '#fff'\n":    "t: no theme here",
		"colors:\n  something_new: '#fff'\n":        "t: no theme here",
		`{"profiles": {}, "schemes": []}`:           "t: no theme here",
		"<svg></svg>":                               "t: no theme here",
		"foreground #000000\ncolor1 #ff0000\n":      "t: this colour scheme sets no background",
		"colors:\n  normal:\n    red: '#f00'\n":     "t: this colour scheme sets no background",
		"\nbackground = snow\n":                     `t:2: background: "snow" is not a colour`,
		"[colors.primary]\nbackground = '#12'\n":    `t:2: colors.primary.background: "#12" is not a colour`,
		"base00: '12345'\n":                         `t:1: base00: "12345" is not a colour`,
		`{"schemes": [{"name":"A"},{"name":"B"}]}`:  "t:1: profiles.defaults.colorScheme names none of the schemes here (A, B)",
		"<plist>\n<dict></plist>":                   "t:2: invalid XML",
		"bplist00":                                  "plutil -convert xml1",
		iTerm("<key>Background Color</key><dict/>"): "Background Color: its Red Component is not a number",
	} {
		if _, err := theme.Parse("t", []byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}

func TestOneRealSchemeIsTheSameInEveryFormat(t *testing.T) {
	for name, background := range map[string]string{"gruvbox-dark": "#282828", "iterm2-solarized-light": "#fdf6e3"} {
		paths, _ := filepath.Glob(filepath.Join(corpus.Path(t, "terminal-theme-files"), name+".*"))
		var themes []theme.Theme
		for _, path := range paths {
			th, err := theme.Load(path)
			th.Name, th.ANSI[7], th.ANSI[8] = "", nil, nil // the collection alters these two in some formats
			if themes = append(themes, th); err != nil || hex(th.Background) != background || !reflect.DeepEqual(th, themes[0]) {
				t.Errorf("%s: %v, %v; want %v", path, th, err, themes[0])
			}
		}
		if len(themes) != 5 {
			t.Errorf("found %d files of %s", len(themes), name)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, file := range schemes {
		f.Add([]byte(file))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if th, err := theme.Parse("t", data); err == nil && (th.Background == nil || th.Foreground == nil || th.ANSI[15] == nil) {
			t.Fatalf("incomplete theme %+v", th)
		}
	})
}
