package cli

import (
	"context"
	"os/signal"
	"syscall"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/live"
	"github.com/agenthue/agenthue/internal/view/render"
)

type catFlags struct {
	runFlags
	follow, results bool
	agents          []string
}

func (a *app) catCommand() *cobra.Command {
	var flags catFlags
	cmd := &cobra.Command{
		Use:   "cat [PATH|ID|-]",
		Short: "Print a run in colour",
		Long: `Print a run in colour: with no argument, a pipe or this project's latest run.

It reads the runs of Claude Code, Codex, opencode, pi, Copilot CLI, Gemini CLI,
Qwen Code and docker-agent, any JSON lines, and logs whose lines begin with a name.`,
		Example: `  agenthue cat --follow
  claude -p "fix the build" --output-format stream-json --verbose | agenthue cat
  docker compose logs -f | agenthue cat --agent worker-1
  agenthue cat events.jsonl --agent-field who --text-field msg.text`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.cat(cmd.Context(), &flags, args) },
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVarP(&flags.follow, "follow", "f", false, "keep printing as the run goes on")
	cmd.Flags().BoolVar(&flags.results, "results", false, "show every tool's result, not only those that failed")
	cmd.Flags().StringSliceVar(&flags.agents, "agent", nil, "show only the agents of this `name`, id or type; may be repeated")
	return cmd
}

func (a *app) cat(ctx context.Context, flags *catFlags, args []string) error {
	request, recording, err := flags.request(&a.Process, args)
	if err != nil {
		return err
	}
	into, err := a.prepareToPrint(&flags.runFlags, &request)
	if err != nil {
		return err
	}
	defer run.SetCollector()()
	signal.Ignore(syscall.SIGPIPE) // a closed pipe then ends the command with status 0
	const unwrapped = 1 << 20
	damage := render.Damage{Warn: request.Warn}
	p := &render.Printer{
		Out: a.out, Run: into, Width: unwrapped, OnDamage: damage.Add,
		IsJSON: a.format == "json", IsCompact: request.AgentField != "", ShowsResults: flags.results, Wanted: flags.agents,
	}
	if term.IsTerminal(a.Stdout.Fd()) {
		p.Width, p.Markdown = a.width(unwrapped), &render.Markdown{}
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	request.Follow = flags.follow
	if flags.follow {
		go onceUnread(a.Stdout, stop)
	}
	target, sink := live.TargetOf(request, recording), run.Sink(p)
	if flags.follow || target.IsPipe {
		sink = live.Sharing(p, p.Run, target, a.env)
	}
	err = target.Read(ctx, sink)
	damage.Finish()
	if ctx.Err() != nil {
		return nil
	} else if err != nil {
		return err
	}
	return p.CheckWanted(request.Warn)
}
