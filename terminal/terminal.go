// Package terminal asks the terminal for its colours and finds its profile.
//
//	term := terminal.Open(os.Stdout, os.Environ())
//	defer term.Close()
//	team := agenthue.NewTeam(agenthue.WithTheme(term.Theme()), agenthue.WithProfile(term.Profile()))
package terminal

import (
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/theme"
)

const (
	// patience is how long a silent terminal holds a program up.
	patience = 80 * time.Millisecond

	// lateness is how long a reply is waited for once one is to be expected: when
	// it has begun, or over SSH. To give up sooner would leave it in the prompt.
	lateness = 2 * time.Second
)

// Terminal is what is known of the terminal behind an output.
type Terminal struct {
	profile colorprofile.Profile
	theme   theme.Theme
	release func()
}

// Open asks the terminal for its background, foreground and ANSI colours. A
// silent one delays it by under 100 ms, or 2 s over SSH.
//
// Nothing is asked if out is not a terminal, if colour is off, from a background
// job, on Windows, or while typed input waits, which asking would consume.
//
// Call [Terminal.Close] before the program exits or reads the keyboard.
func Open(out io.Writer, env []string) *Terminal {
	t := &Terminal{profile: DetectProfile(out, env), theme: hintedTheme(env), release: func() {}}
	file, isFile := out.(*os.File)
	if !isFile || t.profile < colorprofile.ANSI {
		return t
	}
	wait := patience
	if lookup(env, "SSH_TTY") != "" {
		wait = lateness
	}
	var replies []byte
	replies, t.release = ask(file, wait)
	t.theme = applyReplies(t.theme, replies)
	return t
}

// Profile is [DetectProfile] of the output.
func (t *Terminal) Profile() colorprofile.Profile { return t.profile }

// Theme is the terminal's own colours, in a theme named "terminal". If it told
// none, the theme is a light one where COLORFGBG says so, and otherwise [theme.Default].
func (t *Terminal) Theme() theme.Theme { return t.theme }

// Close hands the keyboard back. Until then, a reply that comes after [Open]
// gave up is swallowed, so that it is neither shown nor read by the shell.
func (t *Terminal) Close() { t.release() }

// DetectProfile finds how many colours the output has, without asking the
// terminal. A pipe has none, and any non-empty NO_COLOR turns them off.
func DetectProfile(out io.Writer, env []string) colorprofile.Profile {
	profile := colorprofile.Detect(out, env)
	if lookup(env, "NO_COLOR") != "" {
		return min(profile, colorprofile.ASCII)
	}
	return profile
}

func hintedTheme(env []string) theme.Theme {
	hint := lookup(env, "COLORFGBG")
	if index, err := strconv.Atoi(hint[strings.LastIndex(hint, ";")+1:]); err == nil && (index == 7 || index == 15) {
		return theme.Theme{Name: "light", Background: theme.Default().ANSI[index]}.Complete()
	}
	return theme.Default()
}

func lookup(env []string, name string) (value string) {
	for _, entry := range env {
		if v, found := strings.CutPrefix(entry, name+"="); found {
			value = v
		}
	}
	return value
}
