package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/runteam"
)

func (a *app) runCommands() []*cobra.Command {
	return []*cobra.Command{a.runsCommand(), a.catCommand(), a.watchCommand(), a.reportCommand(), a.statusCommand(), a.jumpCommand()}
}

// runFlags are shared by the commands that show a run.
type runFlags struct {
	logFlags
	assign assignFlag
	fleet  []string
}

func (f *runFlags) addTo(cmd *cobra.Command) {
	f.logFlags.addTo(cmd)
	f.addColorsTo(cmd)
}

func (f *runFlags) addColorsTo(cmd *cobra.Command) {
	f.assign.addTo(cmd, "order")
	cmd.Flags().StringArrayVar(&f.fleet, "fleet", nil, "take declared colours from this `path` (default: the fleet of the run's project, then yours)")
}

// request is the run that args name: with none, what is piped in, or else the
// project's latest. run is set if it was found among the hosts' own.
func (f *runFlags) request(p *Process, args []string) (r find.Request, run run.Recording, err error) {
	r = find.Request{Env: p.env}
	if r.Options, err = f.options(); err != nil {
		return r, run, err
	}
	stdin, _ := p.Stdin.Stat()
	isPiped := stdin != nil && stdin.Mode()&os.ModeCharDevice == 0
	switch {
	case len(args) > 0 && args[0] != "-":
		run, err = find.Locate(args[0], p.env)
	case len(args) > 0 || isPiped:
		run.Path, r.Stream = "standard input", p.Stdin
	default:
		run, err = latestRun(p.env)
	}
	r.Path, r.ID = run.Path, run.ID
	return r, run, errors.Join(err, f.assign.check())
}

// prepareToPrint sends a request's warnings to standard error, and returns an empty run to read it into.
func (a *app) prepareToPrint(flags *runFlags, request *find.Request) (*runteam.Run, error) {
	th, profile, err := a.look()
	if err != nil {
		return nil, err
	}
	if request.Stream != nil && term.IsTerminal(a.Stdin.Fd()) {
		a.releaseTerminal()
	}
	request.Warn = func(warning string) { a.warn("%s", warning) }
	colors, err := flags.colors(a.env, request.Warn)
	if err != nil {
		return nil, err
	}
	return runteam.New(flags.newTeam(th, profile), colors), nil
}

func latestRun(env func(string) string) (run.Recording, error) {
	here, err := os.Getwd()
	if err != nil {
		return run.Recording{}, err
	}
	latest, err := find.Latest(here, env)
	if errors.Is(err, find.ErrNoRun) {
		err = fmt.Errorf("%w: see %q, name a file, pipe one in, or try %q", err, "agenthue runs --all", "agenthue watch --demo")
	}
	return latest, err
}
