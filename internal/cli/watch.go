package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/live"
	"github.com/agenthue/agenthue/internal/view/watch"
	"github.com/agenthue/agenthue/theme"
)

type watchFlags struct {
	runFlags
	demo, all           bool
	times, bell, notify bool
}

func (a *app) watchCommand() *cobra.Command {
	var flags watchFlags
	cmd := &cobra.Command{
		Use:   "watch [PATH|ID|-]",
		Short: "Follow a run, full screen",
		Long: `Follow a run, full screen: who is working, who needs you and who did what.

With no argument it follows a pipe, or this project's latest run. Press ? for the keys.`,
		Example: `  agenthue watch --demo
  agenthue watch
  agenthue watch --all --bell
  docker agent run team.yaml --exec --json "write a haiku" 2>errors.log | agenthue watch`,
		Args:        cobra.MaximumNArgs(1),
		Annotations: formats("text"),
		RunE:        func(cmd *cobra.Command, args []string) error { return a.watch(cmd.Context(), &flags, args) },
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&flags.demo, "demo", false, "replay a small invented run")
	cmd.Flags().BoolVar(&flags.all, "all", false, "list every live run on this machine")
	cmd.Flags().BoolVar(&flags.times, "times", false, "show the time of each entry")
	cmd.Flags().BoolVar(&flags.bell, "bell", false, "ring when an agent waits for you or fails, and when the work is over")
	cmd.Flags().BoolVar(&flags.notify, "notify", false, "show a desktop notification whenever --bell would ring")
	cmd.MarkFlagsMutuallyExclusive("demo", "all")
	return cmd
}

func (a *app) watch(ctx context.Context, flags *watchFlags, args []string) error {
	warnings := make(chan string, 1)
	warn := func(warning string) {
		select {
		case warnings <- warning:
		default: // there is room to show only one
		}
	}
	options := watch.Options{
		Env: a.env, Warnings: warnings, ShowsTimes: flags.times, Bell: flags.bell, Notifies: flags.notify,
		Open: func(run run.Recording) live.Target {
			return followed(find.Request{Path: run.Path, ID: run.ID, Env: a.env}, run, warn)
		},
	}
	if err := a.chooseRun(flags, &options, args, warn); err != nil {
		return err
	}
	if !term.IsTerminal(a.Stdout.Fd()) {
		return errors.New(`watch needs a terminal: for a pipe or a file, use "agenthue cat --follow"`)
	}
	if err := errors.Join(a.chooseColors(&options), flags.assign.check()); err != nil {
		return err
	}
	options.NewTeam = func(th theme.Theme) *agenthue.Team { return flags.newTeam(th, options.Profile) }
	defer run.SetCollector()()
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	return watch.Watch(ctx, a.Stdout, options)
}

func (a *app) chooseRun(f *watchFlags, options *watch.Options, args []string, warn func(string)) (err error) {
	var target live.Target
	switch {
	case (f.demo || f.all) && len(args) > 0:
		return errors.New("--all and --demo take no run: leave out the flag or " + args[0])
	case f.demo:
		target = watch.Demo(time.Now(), time.Second/10)
		options.Target = &target
		return nil
	case !f.all:
		request, run, err := f.request(&a.Process, args)
		if err != nil {
			return err
		} else if request.Stream != nil && term.IsTerminal(a.Stdin.Fd()) {
			return errors.New("nothing is piped in, and the keyboard is for keys: name a file")
		}
		target = followed(request, run, warn)
		options.Target = &target
		options.Dir, _ = os.Getwd() // without one, no other runs are offered
	}
	options.Colors, err = f.colors(a.env, warn)
	return err
}

func followed(request find.Request, recording run.Recording, warn func(string)) live.Target {
	request.Follow, request.Warn = true, warn
	return live.TargetOf(request, recording)
}

// chooseColors does not ask the terminal: the screen does, and need not wait for the answer.
func (a *app) chooseColors(options *watch.Options) (err error) {
	options.Profile = a.profile()
	options.Theme, err = a.givenTheme(theme.Default())
	override := func(th theme.Theme) theme.Theme {
		th, _ = a.override(th) // the flags have just been checked
		return th
	}
	if !a.isThemeGiven() {
		options.Adjust = override
	}
	if file := a.themeFile(); file != "" {
		options.WatchTheme = func(ctx context.Context, apply func(theme.Theme), report func(error)) error {
			return theme.Watch(ctx, file, func(saved theme.Theme) { apply(override(saved)) }, report)
		}
	}
	return err
}
