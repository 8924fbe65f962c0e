package cli

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/cast"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/internal/transcript"
)

func (a *app) catCommand() *cobra.Command {
	var flags runFlags
	var follow bool
	var agents []string
	cmd := &cobra.Command{
		Use:   "cat [PATH|-]",
		Short: "Print a run in colour",
		Long: `Print a run in colour. It reads Claude Code, docker-agent and pi runs, any JSON
lines, and logs whose lines begin "name | ", "[name] " or "name: ". With no
path it reads a pipe, or else this project's latest run.`,
		Example: `  agenthue cat --follow
  claude -p "fix the build" --output-format stream-json --verbose | agenthue cat
  docker compose logs -f | agenthue cat --agent worker-1
  agenthue cat events.jsonl --agent-field who --text-field msg.text`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.cat(cmd.Context(), &flags, args, follow, agents)
		},
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "wait for the run to go on")
	cmd.Flags().StringSliceVar(&agents, "agent", nil, "show only the agents of this `name`, id or type; may be repeated")
	return cmd
}

func (a *app) cat(ctx context.Context, flags *runFlags, args []string, follow bool, agents []string) error {
	in, err := flags.input(args)
	if err != nil {
		return err
	}
	th, profile, err := a.look()
	if err != nil {
		return err
	}
	if in.Stream != nil && term.IsTerminal(os.Stdin.Fd()) {
		a.releaseTerminal()
	}
	declared, warning, err := flags.declaredColors()
	if err != nil {
		return err
	} else if warning != "" {
		a.warn("%s", warning)
	}
	// The live heap is tiny, so the collector would run every 4 MB. An untouched
	// ballast takes no memory and, unlike GOGC, does not multiply a huge line's.
	defer runtime.KeepAlive(make([]byte, 8<<20))
	signal.Ignore(syscall.SIGPIPE) // a closed pipe then ends the command with status 0
	team, _ := flags.assign.newTeam("order", th, profile)
	const unwrapped = 1 << 20
	p := &printer{app: a, cast: cast.New(team, declared), wanted: agents, found: map[string]bool{}, speakers: map[string]*speaker{}, width: unwrapped, isCompact: in.AgentField != ""}
	if term.IsTerminal(os.Stdout.Fd()) {
		p.width = width(unwrapped)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if in.Follow = follow; follow {
		go onceUnread(os.Stdout, stop)
	}
	if err = transcript.Read(ctx, in, p); p.damaged > 0 {
		a.warn("skipped %s", text.Count(p.damaged, "damaged line"))
	}
	if ctx.Err() != nil {
		return nil
	}
	if unmet := slices.DeleteFunc(slices.Clone(agents), func(name string) bool { return p.found[name] }); err == nil && len(unmet) > 0 {
		var labels []string
		for _, id := range team.Members() {
			labels = append(labels, id.Label())
		}
		if err = text.Unknown("agent", unmet[0], labels); len(unmet) < len(agents) {
			a.warn("%v", err)
			return nil
		}
	}
	return err
}
