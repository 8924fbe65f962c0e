// Package terminal asks the terminal for its colours and finds its profile.
//
//	term := terminal.Open(os.Stdout, os.Environ())
//	defer term.Close()
//	team := agenthue.NewTeam(agenthue.WithTheme(term.Theme()), agenthue.WithProfile(term.Profile()))
package terminal

import (
	"io"
	"os"
	"time"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/internal/termquery"
	"github.com/agenthue/agenthue/theme"
)

const (
	// usualWait is how long a silent terminal holds a program up.
	usualWait = time.Second

	// longestWait is the same over SSH. Elsewhere, a reply that comes by then is
	// still kept from the shell.
	longestWait = 2 * time.Second
)

// Terminal is what is known of the terminal behind an output. A zero or nil
// Terminal has the default theme and an unknown profile.
type Terminal struct {
	profile colorprofile.Profile
	theme   theme.Theme
	release func()
}

// Open asks the terminal for its background, foreground and ANSI colours, and
// returns as soon as it has answered. One that answers nothing at all, which is
// rare, delays it by a second, or two over SSH.
//
// Nothing is asked if out is not a terminal, if colour is off, under TERM=dumb or
// CI, from a background job, or while typed input waits, which asking would
// consume. Windows Terminal answers from version 1.22 on.
//
// Call [Terminal.Close] before the program exits or reads the keyboard.
func Open(out io.Writer, env []string) *Terminal {
	t := &Terminal{profile: DetectProfile(out, env), theme: termquery.Hinted(lookup(env, "COLORFGBG"))}
	file, _ := out.(*os.File)
	if file == nil || t.profile < colorprofile.ANSI || lookup(env, "TERM") == "dumb" || isOn(lookup(env, "CI")) {
		return t
	}
	wait := usualWait
	if lookup(env, "SSH_TTY") != "" {
		wait = longestWait
	}
	var replies []byte
	replies, t.release = ask(file, wait)
	if told := termquery.Parse(string(replies)); told.Background != nil {
		t.theme = termquery.Apply(t.theme, told)
	}
	return t
}

// Profile is [DetectProfile] of the output.
func (t *Terminal) Profile() colorprofile.Profile {
	if t == nil {
		return colorprofile.Unknown
	}
	return t.profile
}

// Theme is the terminal's own colours, in a theme named "terminal". If it told
// none, the theme is a light one where COLORFGBG says so, and otherwise [theme.Default].
func (t *Terminal) Theme() theme.Theme {
	if t == nil || t.theme.Background == nil {
		return theme.Default()
	}
	return t.theme
}

// Close hands the keyboard back. Until then, a reply that comes after [Open]
// gave up is swallowed, so that it is neither shown nor read by the shell.
func (t *Terminal) Close() {
	if t != nil && t.release != nil {
		t.release()
	}
}
