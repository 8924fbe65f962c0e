package cli

import (
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/view/render"
)

func (a *app) runsCommand() *cobra.Command {
	var all bool
	var most int
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "List this project's runs, the newest first",
		Long: `List this project's runs from every host, the newest first. Other commands take
a run's id, or the start of it, in place of a path.`,
		Example: `  agenthue runs
  agenthue runs --all -n 200 --format json`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.runs(all, most) },
	}
	cmd.Flags().BoolVar(&all, "all", false, "list the runs of every project")
	cmd.Flags().IntVarP(&most, "number", "n", 50, "the most runs to list")
	return cmd
}

func (a *app) runs(all bool, most int) error {
	if most < 1 {
		return errors.New("-n must be 1 or more")
	}
	search := find.Search{Env: a.env, OnUnreadable: func(store run.Recording) {
		a.warn("runs may be missing: %v", find.Unreadable(store))
	}}
	if !all {
		var err error
		if search.Dir, err = os.Getwd(); err != nil {
			return err
		}
	}
	listed := find.First(most, search.Runs())
	if a.format == "json" {
		return a.printJSON(render.RunsJSON(listed))
	}
	switch {
	case len(listed) == 0 && all:
		a.warn("found no run of any host")
	case len(listed) == 0:
		a.warn("found no run of this project: see agenthue runs --all")
	}
	th, profile, err := a.look()
	if err != nil {
		return err
	}
	const pipeWidth = 160
	table := render.RunTable{Runs: listed, ShowsFolders: all, Home: project.Env(a.env).Home(), Now: time.Now()}
	a.printAll(table.Rows(agenthue.NewTeam(agenthue.WithTheme(th), agenthue.WithProfile(profile)), a.width(pipeWidth)))
	return nil
}
