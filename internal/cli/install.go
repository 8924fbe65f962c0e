package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/installers"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/theme"
)

func (a *app) installCommands() []*cobra.Command {
	return []*cobra.Command{a.installCommand(), a.uninstallCommand()}
}

func (a *app) installCommand() *cobra.Command {
	return hostsCommand(a.install, &cobra.Command{
		Use:   "install [HOST...]",
		Short: "Put the colours on your host's own screen",
		Long: `Set up each host that is found, or those named. Claude Code gets a theme and a
plugin, and opencode gets colours for its built-in agents.

Only our keys change. Run it again after an upgrade or a change of theme, and
undo it with "agenthue uninstall". The colours suit this terminal, unless
--theme or --background says otherwise.`,
		Example: `  agenthue install
  agenthue install --diff
  agenthue install claude --background ffffff`,
	})
}

func (a *app) uninstallCommand() *cobra.Command {
	return hostsCommand(a.uninstall, &cobra.Command{
		Use:   "uninstall [HOST...]",
		Short: "Undo install",
		Long:  `Undo "agenthue install" for every host, or those named. What you have changed since stays.`,
	})
}

// hostsCommand completes a command that takes hosts' names and --diff.
func hostsCommand(run func(named []*host.Host, diff bool) error, cmd *cobra.Command) *cobra.Command {
	diff := cmd.Flags().Bool("diff", false, "write nothing, and show the changes")
	cmd.ValidArgsFunction = func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return host.Names(), cobra.ShellCompDirectiveNoFileComp
	}
	cmd.RunE = func(_ *cobra.Command, names []string) error {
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
		return run(named, *diff)
	}
	return cmd
}

func (a *app) install(hosts []*host.Host, diff bool) error {
	options, err := a.installOptions()
	if err != nil {
		return err
	}
	if hosts == nil {
		hosts = slices.DeleteFunc(host.All(), func(h *host.Host) bool { return !install.IsPresent(h, a.env) })
	}
	plan := func(in install.Installer) ([]*install.Plan, error) {
		p, err := install.Add(in, options)
		return []*install.Plan{p}, err
	}
	changed, err := a.applyPlans(hosts, plan, diff, "up to date")
	switch {
	case a.format != "text":
	case len(hosts) == 0:
		a.println(`Found no host. To set one up all the same, name it: "agenthue install claude".`)
	case changed && !diff:
		a.println("\n", `It shows from the host's next start. To undo it: agenthue uninstall`)
	}
	return err
}

func (a *app) uninstall(hosts []*host.Host, diff bool) error {
	if hosts == nil {
		hosts = slices.DeleteFunc(host.All(), func(h *host.Host) bool { return installers.Named(h.Name) == nil })
	}
	plan := func(in install.Installer) ([]*install.Plan, error) { return install.Remove(in, a.env) }
	_, err := a.applyPlans(hosts, plan, diff, "nothing is installed")
	return err
}

func (a *app) installOptions() (o install.Options, err error) {
	o = install.Options{Env: a.env}
	if a.profileName != "" {
		o.Profile = a.askedProfile()
	}
	base := a.askTerminal()
	th, err := a.givenTheme(base)
	if err != nil {
		return o, err
	}
	if a.isThemeGiven() || a.foreground != "" || base.Name != theme.Default().Name {
		o.Theme = &th
	}
	o.Program, err = programPath()
	return o, err
}

// programPath prefers this program's name on the PATH, which a package manager keeps across upgrades.
func programPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	onPath, err := exec.LookPath("agenthue")
	selfInfo, selfErr := os.Stat(self)
	onPathInfo, onPathErr := os.Stat(onPath)
	if errors.Join(err, selfErr, onPathErr) == nil && os.SameFile(selfInfo, onPathInfo) {
		return onPath, nil
	}
	return self, nil
}

// hostResult is what install or uninstall did for a host, or would do.
type hostResult struct {
	Host    string       `json:"host"`
	Folder  string       `json:"folder,omitempty"`
	Changes []fileChange `json:"changes"`
	Written bool         `json:"written"`
	Notes   []string     `json:"notes"`
	Error   string       `json:"error,omitempty"`
}

type fileChange struct {
	Path   string `json:"path"`
	Action string `json:"action"`
}

// applyPlans goes on to the next host when one fails, and reports whether any has changes.
func (a *app) applyPlans(hosts []*host.Host, planFor func(install.Installer) ([]*install.Plan, error), diff bool, idle string) (changed bool, err error) {
	results, failed := []hostResult{}, 0
	for _, h := range hosts {
		result := hostResult{Host: h.Name, Changes: []fileChange{}, Notes: []string{}}
		plans, err := []*install.Plan{install.Nothing(h)}, error(nil)
		if in := installers.Named(h.Name); in != nil {
			plans, err = planFor(in)
		}
		for _, plan := range plans {
			if err == nil && !diff {
				err = plan.Apply()
			}
		}
		if err != nil {
			failed++
			result.Error = err.Error()
			a.warn("%s is left as it was: %s", h.Title, text.Line(err.Error()))
			plans = nil
		}
		for _, plan := range plans {
			for _, problem := range plan.ByHand {
				plan.Note("%s %s", problem.What, problem.Mend)
			}
			for _, c := range plan.Changes {
				result.Changes = append(result.Changes, fileChange{c.Path, c.Action()})
			}
			result.Folder, result.Notes, result.Written = plan.Folder, append(result.Notes, plan.Notes...), !diff && plan.Changes != nil
			changed = changed || plan.Changes != nil
			if a.format == "text" {
				a.printPlan(plan, diff, idle)
			}
		}
		results = append(results, result)
	}
	if a.format == "json" {
		err = a.printJSON(map[string]any{"hosts": results})
	}
	if failed > 0 {
		err = fmt.Errorf("could not change %s", text.Count(failed, "host"))
	}
	return changed, err
}

func (a *app) printPlan(plan *install.Plan, diff bool, idle string) {
	style := a.newStyler()
	title, columns := style.bold(plan.Host.Title), min(a.width(100), 100)
	switch {
	case installers.Named(plan.Host.Name) == nil:
		a.println(title, ": ", strings.Join(plan.Notes, " "))
		return
	case plan.Changes == nil:
		a.println(title, ": ", idle, ".")
	default:
		a.println(title, ", in ", text.Line(plan.Folder), ":")
	}
	for _, c := range plan.Changes {
		name, _ := filepath.Rel(plan.Folder, c.Path)
		if diff {
			a.printDiff(style, name, c.Before, c.After)
		} else {
			a.println("  ", draw.Pad(c.Action()+"d", len("created  ")), text.Line(name))
		}
	}
	for _, note := range plan.Notes {
		a.printHanging("  ", note, columns)
	}
}
