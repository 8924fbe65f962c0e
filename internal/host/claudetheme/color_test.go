package claudetheme

import (
	"testing"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/theme"
)

// The answers are what Claude Code 2.1.358 drew inside tmux. It ignored the values that have none.
func TestValuesAsDrawnAt256Colors(t *testing.T) {
	for value, want := range map[string]string{
		"#191a4c": "ansi256(23)", "#4d7f80": "ansi256(103)", "#b2b3e5": "ansi256(152)", "#e67273": "ansi256(210)",
		"#a8a8a8": "ansi256(248)", "#000": "ansi256(16)", "#FFF": "ansi256(231)", "rgb(128, 128, 129)": "ansi256(145)",
		"ansi256(99)": "ansi256(99)", "ansi:greenBright": "ansi:greenBright", "red": "", "#11223344": "", "": "",
	} {
		got := ""
		if c, valid := ParseColor(value, theme.Default().ANSI); valid {
			got = FormatColor(Drawn(c, colorprofile.ANSI256))
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", value, got, want)
		}
	}
}
