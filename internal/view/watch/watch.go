// Package watch is the full-screen program behind agenthue watch.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/live"
	"github.com/agenthue/agenthue/internal/run/runteam"
	"github.com/agenthue/agenthue/theme"
)

// Options say what to show, and how.
type Options struct {
	Target *live.Target // nil for every live run on the machine
	Open   func(run.Recording) live.Target
	Env    project.Env
	Dir    string // whose project's other runs are offered; empty for none

	NewTeam  func(theme.Theme) *agenthue.Team
	Colors   *runteam.Options
	Warnings <-chan string

	Theme   theme.Theme
	Profile colorprofile.Profile

	// Adjust is set if the theme is to be the terminal's own. It is given that, at
	// the start and at each switch between light and dark.
	Adjust func(theme.Theme) theme.Theme

	// WatchTheme, if set, reports each save of the theme's file.
	WatchTheme func(ctx context.Context, apply func(theme.Theme), report func(error)) error

	ShowsTimes     bool
	Bell, Notifies bool // when an agent needs the human
}

// Watch shows the screen until the person quits or ctx ends.
func Watch(ctx context.Context, out io.Writer, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	m := newModel(ctx, options)
	defer m.close()
	if err := m.earlyFailure(); err != nil {
		return err
	}
	// Bubble Tea wakes at this rate even when nothing changes.
	const framesPerSecond = 20
	program := tea.NewProgram(m, tea.WithOutput(out), tea.WithColorProfile(max(options.Profile, colorprofile.ASCII)), tea.WithFPS(framesPerSecond), tea.WithoutSignalHandler())
	if options.WatchTheme != nil {
		apply, report := func(th theme.Theme) { program.Send(themeSaved{theme: th}) }, func(err error) { program.Send(themeSaved{err: err}) }
		if err := options.WatchTheme(ctx, apply, report); err != nil {
			return err
		}
	}
	if options.Dir != "" && options.Target != nil && !options.Target.IsPipe {
		go live.WatchProject(ctx, options.Dir, options.Env, func(r run.Recording) { program.Send(newerRun(r)) })
	}
	go forwardStops(ctx, program)
	context.AfterFunc(ctx, program.Quit)
	defer fmt.Fprint(out, ansi.ResetModeLightDark) // Bubble Tea leaves it on
	_, err := program.Run()
	return errors.Join(err, m.failure)
}

// earlyFailure gives a run a moment to prove unreadable. The screen is then never
// taken, and the terminal is asked nothing that the shell would get the answer to.
func (m *model) earlyFailure() error {
	const moment = 30 * time.Millisecond
	for deadline := time.After(moment); m.run != nil && m.failure == nil && !m.hasShown; {
		select {
		case <-m.changes:
			m.locked(func() { m.refresh() })
		case <-deadline:
			return nil
		}
	}
	return m.failure
}
