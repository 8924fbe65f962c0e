// Package cli is the agenthue command's flags. What it prints is drawn elsewhere.
package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/text"
)

// Exit statuses.
const (
	fine     = 0
	findings = 1
	failure  = 2
)

// errFindings ends a command that did its job and has already said what is wrong.
var errFindings = errors.New("findings")

// Process is what a command may read and write, besides files.
type Process struct {
	Stdin, Stdout, Stderr *os.File
	Environ               []string // each NAME=VALUE
}

// env looks up a variable of the environment.
func (p *Process) env(name string) string {
	for _, entry := range p.Environ {
		if key, value, _ := strings.Cut(entry, "="); key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// environWith is a copy of the environment, in which entries override it.
func (p *Process) environWith(entries ...string) []string { return slices.Concat(p.Environ, entries) }

type app struct {
	Process
	display
	out    *bufio.Writer
	format string
}

// Main runs the command line and returns its exit status.
func Main(version string, args []string, process Process) int {
	a := &app{Process: process, out: bufio.NewWriterSize(process.Stdout, 64<<10)}
	root := a.rootCommand(version)
	a.addCommands(root)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.SetArgs(args)
	err := root.ExecuteContext(context.Background())
	err = cmp.Or(a.out.Flush(), err)
	a.releaseTerminal()
	switch {
	case err == nil, isClosedPipe(err):
		return fine
	case errors.Is(err, errFindings):
		return findings
	}
	a.warn("%v", err)
	return failure
}

// Command is the command tree, for making manuals and completions.
func Command(version string) *cobra.Command {
	a := new(app)
	root := a.rootCommand(version)
	a.addCommands(root)
	return root
}

func (a *app) rootCommand(version string) *cobra.Command {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	root := a.listCommand()
	root.Use, root.Version = "agenthue [PATH...]", cmp.Or(version, "(devel)")
	root.Short = "Give every agent in a team its own colour"
	root.Long = `Give every agent in a team its own colour: stable, readable on any terminal,
and distinct to colour-blind eyes too. With no command, list the agents here.

Exit status: 0 fine, 1 findings, 2 could not do the job.`
	root.Example = `  agenthue install               # put the colours on your host's own screen
  agenthue                       # the agents of this project, in colour
  agenthue check --policy role   # gate their color: fields
  agenthue watch --demo          # a run, full screen`
	root.SilenceErrors, root.SilenceUsage, root.SuggestionsMinimumDistance = true, true, 2
	root.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		if _, err := os.Lstat(args[0]); err != nil && !strings.ContainsAny(args[0], `./\`) {
			if likely := cmd.SuggestionsFor(args[0]); len(likely) > 0 {
				return fmt.Errorf("%q is neither a command nor a path: did you mean %q?", args[0], likely[0])
			}
			return fmt.Errorf("%q is neither a command nor a path: see agenthue --help", args[0])
		}
		return nil
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w: see %s --help", err, cmd.CommandPath())
	})
	a.addDisplayFlags(root)
	root.PersistentFlags().StringVar(&a.format, "format", "text", "`kind` of output: text or json, and more for some commands")
	_ = root.RegisterFlagCompletionFunc("format", func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		return formatsOf(cmd), cobra.ShellCompDirectiveNoFileComp
	})
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		a.format = cmp.Or(strings.TrimSpace(a.format), "text")
		return errors.Join(oneOf("format", &a.format, formatsOf(cmd)), a.checkDisplayFlags())
	}
	return root
}

func (a *app) addCommands(root *cobra.Command) {
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Your host's screen:", append(a.installCommands(), a.hereCommand(), a.shimCommand())},
		{"Agent definitions:", []*cobra.Command{a.listCommand(), a.checkCommand(), a.fixCommand(), a.explainCommand(), a.initCommand(), a.newCommand(), a.schemaCommand()}},
		{"Colours:", []*cobra.Command{a.colorCommand(), a.paletteCommand(), a.themesCommand(), a.auditCommand()}},
		{"Agents at work:", a.runCommands()},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
}

// formats annotates a command whose --format is other than text or json.
func formats(names string) map[string]string { return map[string]string{"formats": names} }

func formatsOf(cmd *cobra.Command) []string {
	return strings.Fields(cmp.Or(cmd.Annotations["formats"], "text json"))
}

// oneOf checks a flag's value, which it puts in lower case. An empty one passes.
func oneOf(flag string, value *string, known []string) error {
	*value = strings.ToLower(strings.TrimSpace(*value))
	if *value != "" && !slices.Contains(known, *value) {
		return text.Unknown("--"+flag, *value, known)
	}
	return nil
}

func complete(cmd *cobra.Command, flag string, values func() []string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return values(), cobra.ShellCompDirectiveNoFileComp
	})
}

func fixed(values ...string) func() []string { return func() []string { return values } }

// Write errors stay in the buffer, and Main reports them.
func (a *app) println(parts ...string) {
	_, _ = a.out.WriteString(strings.TrimRight(strings.Join(parts, ""), " ") + "\n")
}

func (a *app) printAll(lines []string) {
	for _, line := range lines {
		a.println(line)
	}
}

func (a *app) printf(format string, args ...any) { a.println(fmt.Sprintf(format, args...)) }

func (a *app) printJSON(value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	// JSON escapes the C0 controls only; DEL, C1 and the bidirectional controls could still reach a terminal.
	for _, r := range string(data) {
		if r >= 0x7f && r <= 0x9f || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r) {
			_, _ = fmt.Fprintf(a.out, `\u%04x`, r)
		} else {
			_, _ = a.out.WriteRune(r)
		}
	}
	a.println()
	return err
}

// warn writes to standard error, after what has been printed so far.
func (a *app) warn(format string, args ...any) {
	_ = a.out.Flush()
	fmt.Fprintln(a.Stderr, "agenthue: "+text.Clean(fmt.Sprintf(format, args...)))
}
