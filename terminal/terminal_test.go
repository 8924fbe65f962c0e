package terminal_test

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/terminal"
)

func TestDetectProfile(t *testing.T) {
	const tty, pipe = "TTY_FORCE=1 TERM=xterm-256color ", "TERM=xterm-256color "
	for env, want := range map[string]colorprofile.Profile{
		tty:                                   colorprofile.ANSI256,
		tty + "NO_COLOR=yes":                  colorprofile.ASCII,
		tty + "NO_COLOR= FORCE_COLOR=":        colorprofile.ANSI256,
		tty + "CLICOLOR=0":                    colorprofile.ASCII,
		tty + "CLICOLOR=0 CLICOLOR_FORCE=1":   colorprofile.ANSI256,
		tty + "FORCE_COLOR=0":                 colorprofile.ASCII,
		tty + "FORCE_COLOR=1":                 colorprofile.ANSI256,
		pipe:                                  colorprofile.NoTTY,
		pipe + "CLICOLOR=1":                   colorprofile.NoTTY,
		pipe + "CLICOLOR_FORCE=0":             colorprofile.NoTTY,
		pipe + "CLICOLOR_FORCE=yes":           colorprofile.ANSI256,
		pipe + "CLICOLOR_FORCE=1 NO_COLOR=no": colorprofile.ASCII,
		pipe + "FORCE_COLOR=always":           colorprofile.ANSI256,
		pipe + "FORCE_COLOR=false":            colorprofile.NoTTY,
		pipe + "FORCE_COLOR=3":                colorprofile.TrueColor,
		"TERM=dumb FORCE_COLOR=1":             colorprofile.ANSI,
		"TERM=xterm FORCE_COLOR=2":            colorprofile.ANSI256,
	} {
		if got := terminal.DetectProfile(io.Discard, strings.Fields(env)); got != want {
			t.Errorf("%s: %v, want %v", env, got, want)
		}
	}
}

func TestCOLORFGBG(t *testing.T) {
	for hint, dark := range map[string]bool{"0;default;15": false, "0;7": false, "15;0": true, "": true} {
		if terminal.Open(io.Discard, []string{"COLORFGBG=" + hint}).Theme().IsDark() != dark {
			t.Errorf("%q was misread", hint)
		}
	}
}

func TestZeroAndNil(t *testing.T) {
	for _, term := range []*terminal.Terminal{nil, {}, terminal.Open(nil, nil), terminal.Open((*os.File)(nil), nil)} {
		if term.Close(); term.Theme().Name != "default" || term.Profile() > colorprofile.NoTTY {
			t.Errorf("got %s at %v", term.Theme().Name, term.Profile())
		}
	}
}
