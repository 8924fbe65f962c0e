package cli

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/live"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/internal/view/page"
	"github.com/agenthue/agenthue/internal/view/render"
	"github.com/agenthue/agenthue/internal/view/report"
)

type reportFlags struct {
	runFlags
	full, results bool
}

func (a *app) reportCommand() *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "report [PATH|ID|-]",
		Short: "Sum up a run: who did what, and when",
		Long: `Sum up a run on one screen: its timeline, and each agent's status, time, calls,
tokens and edited files. With no argument it reads a pipe, or this project's latest run.

--format html writes a page to send to someone, with the conversation too.`,
		Example: `  agenthue report
  agenthue report --format html > run.html
  agenthue report --format json | jq .overlaps`,
		Args:        cobra.MaximumNArgs(1),
		Annotations: formats("text json html"),
		RunE:        func(cmd *cobra.Command, args []string) error { return a.report(cmd.Context(), &flags, args) },
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&flags.full, "full", false, "list every agent and file, even if the text is then longer than the screen")
	cmd.Flags().BoolVar(&flags.results, "results", false, "put tools' whole inputs and results on the page")
	return cmd
}

func (a *app) report(ctx context.Context, flags *reportFlags, args []string) error {
	request, recording, err := flags.request(&a.Process, args)
	if err != nil {
		return err
	}
	if a.format == "html" && term.IsTerminal(a.Stdout.Fd()) {
		return errors.New("a page is for a browser: add > run.html to write it to a file")
	}
	into, err := a.prepareToPrint(&flags.runFlags, &request)
	if err != nil {
		return err
	}
	defer run.SetCollector()()
	damage := render.Damage{Warn: request.Warn}
	r := &report.Report{Run: into, OnDamage: damage.Add}
	conversation := &page.Conversation{HasResults: flags.results, Homes: []string{project.Env(a.env).Home(), project.Env(a.env).RealHome()}}
	if a.format == "html" {
		r.OnEvent = conversation.Add
	}
	target := live.TargetOf(request, recording)
	err = target.Read(ctx, r)
	damage.Finish()
	if err != nil {
		return err
	}
	r.Conclude(target.SignsOnceRead(&r.State, a.env))
	switch a.format {
	case "json":
		return a.printJSON(r.JSON())
	case "html":
		page.Write(a.out, r, conversation)
		if masked := conversation.Masked(); masked > 0 {
			a.warn("masked %s; read the page before you send it", text.Count(masked, "credential"))
		}
		return nil
	}
	const pipeWidth = 120
	a.printAll(r.Lines(a.width(pipeWidth), a.reportHeight(flags.full)))
	return nil
}

// reportHeight is how many lines the text may take, or 0 for any number.
func (a *app) reportHeight(isFull bool) int {
	const forPrompt, pipeHeight = 1, 60
	if isFull {
		return 0
	}
	_, rows, _ := term.GetSize(a.Stdout.Fd())
	if rows <= 0 {
		rows, _ = strconv.Atoi(a.env("LINES"))
	}
	return max(cmp.Or(rows, pipeHeight)-forPrompt, report.LeastHeight)
}
