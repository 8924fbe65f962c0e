package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/installers"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/theme"
)

func (a *app) installCommands() []*cobra.Command {
	return []*cobra.Command{a.installCommand(), a.uninstallCommand(), a.doctorCommand()}
}

func (a *app) installCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install [HOST...]",
		Short: "Put the colours on your host's own screen",
		Long: `Put the colours on the screen of each host that is found, or of those named.

It adds a few files and settings, and leaves the rest as it is. Run it again
after you upgrade agenthue or change your theme. "agenthue uninstall" undoes it,
and "agenthue doctor" says why a host shows no colours.`,
		Example: `  agenthue install
  agenthue install --diff                       # show the changes, and write nothing
  agenthue install claude --background ffffff   # for a white terminal`,
	}
	diff := addDiffFlag(cmd)
	return a.withHosts(cmd, func(ctx context.Context, setup install.Setup, hosts []*host.Host) (err error) {
		if setup.Theme, err = a.knownTheme(); err != nil {
			return err
		}
		if setup.IsDryRun = *diff; hosts == nil {
			hosts = setup.Present()
		}
		report, err := setup.Install(ctx, hosts)
		if err != nil {
			return err
		}
		return a.printReport(report, install.Printer.Install, *diff)
	})
}

func (a *app) uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall [HOST...]",
		Short: "Undo install",
		Long:  `Undo "agenthue install" for every host, or for those named. What you have changed since stays.`,
	}
	diff := addDiffFlag(cmd)
	return a.withHosts(cmd, func(ctx context.Context, setup install.Setup, hosts []*host.Host) error {
		if setup.IsDryRun = *diff; hosts == nil {
			hosts = setup.Supported()
		}
		report, err := setup.Uninstall(ctx, hosts)
		if len(report.Hosts) == 0 {
			return err
		}
		return errors.Join(a.printReport(report, install.Printer.Uninstall, *diff), err)
	})
}

func (a *app) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor [HOST...]",
		Short: "Say why a host shows no colours",
		Long: `Say why a host shows no colours, and how to mend that. It looks at each host that
is found, or at those named, and changes nothing. The exit status is 1 if there
is a problem.`,
	}
	return a.withHosts(cmd, func(ctx context.Context, setup install.Setup, hosts []*host.Host) error {
		if hosts == nil {
			hosts = setup.Present()
		}
		all, err := setup.Doctor(ctx, hosts)
		switch {
		case err != nil:
			return err
		case a.format == "json":
			err = a.printJSON(map[string]any{"hosts": all})
		default:
			a.installPrinter(false).Doctor(all)
		}
		if err == nil && slices.ContainsFunc(all, func(d install.Diagnosis) bool { return len(d.Problems) > 0 }) {
			return errFindings
		}
		return err
	})
}

func addDiffFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("diff", false, "write nothing, and show the changes")
}

// withHosts completes a command whose arguments are hosts' names.
func (a *app) withHosts(cmd *cobra.Command, run func(context.Context, install.Setup, []*host.Host) error) *cobra.Command {
	cmd.ValidArgsFunction = func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return host.Names(), cobra.ShellCompDirectiveNoFileComp
	}
	cmd.RunE = func(cmd *cobra.Command, names []string) (err error) {
		var named []*host.Host
		for _, name := range names {
			h, err := host.Named(name)
			if err != nil {
				return err
			}
			if !slices.Contains(named, h) {
				named = append(named, h)
			}
		}
		setup := install.Setup{Options: install.Options{Env: a.env}, Named: installers.Named, Version: cmd.Root().Version, Environ: a.Environ}
		if a.profileName != "" {
			setup.Profile = a.askedProfile()
		}
		if setup.Self, err = os.Executable(); err != nil {
			return err
		}
		return run(cmd.Context(), setup, named)
	}
	return cmd
}

// knownTheme is the theme that the flags or the terminal give, or nil if neither says anything.
func (a *app) knownTheme() (*theme.Theme, error) {
	base := a.askTerminal()
	th, err := a.givenTheme(base)
	if err != nil || !a.isThemeGiven() && a.foreground == "" && base.Name == theme.Default().Name {
		return nil, err
	}
	return &th, nil
}

func (a *app) installPrinter(diff bool) install.Printer {
	style := a.newStyler()
	p := install.Printer{Line: func(line string) { a.println(line) }, Bold: style.bold, Columns: min(a.width(100), 100)}
	if diff {
		p.Diff = func(name string, before, after []byte) { a.printDiff(style, name, before, after) }
	}
	return p
}

// printReport also warns of each host that was left as it was, and then fails.
func (a *app) printReport(report install.Report, asText func(install.Printer, install.Report), diff bool) (err error) {
	if a.format == "json" {
		err = a.printJSON(report)
	} else {
		asText(a.installPrinter(diff), report)
	}
	failed := 0
	for _, result := range report.Hosts {
		if result.Error != "" {
			failed++
			a.warn("%s is left as it was: %s", result.Title, text.Line(result.Error))
		}
	}
	if failed > 0 {
		return fmt.Errorf("could not change %s", text.Count(failed, "host"))
	}
	return err
}
