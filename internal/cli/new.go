package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/text"
)

type newFlags struct {
	fleetFlags
	description, tools, model, color, dir string
	pin, yes                              bool
}

func (a *app) newCommand() *cobra.Command {
	var flags newFlags
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Create an agent definition that passes check",
		Long: `Create an agent definition that its host loads and that passes check. On a terminal
it asks for whatever the flags leave out. It refuses a tool that the host does not
know, and a colour against the policy unless you add --pin. It never overwrites a file.`,
		Example: `  agenthue new api-review
  agenthue new fixer --description "Mends failing tests" --tools Read,Edit --yes
  agenthue new scout --description "Looks around" --color green --pin`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.newAgent(&flags, args[0], cmd.Flags().Changed("tools"))
		},
	}
	flags.addPolicyTo(cmd)
	cmd.Flag("host").Usage = "the `name` of its host (default: the host with the most agents here)"
	cmd.Flags().StringVar(&flags.description, "description", "", "when the agent should be used, as `text`")
	cmd.Flags().StringVar(&flags.tools, "tools", "", "a `list` of its tools, with commas (default: all of the host's)")
	cmd.Flags().StringVar(&flags.model, "model", "", "its model's `name`")
	// This takes the place of the shared --color, whose three values still work.
	cmd.Flags().StringVar(&flags.color, "color", "", "its `colour` (default: the policy's); auto, always and never keep their usual meaning")
	cmd.Flags().StringVar(&flags.dir, "dir", "", "the `folder` to write in (default: where the host's agents are)")
	cmd.Flags().BoolVar(&flags.pin, "pin", false, "record a colour that differs from the rule's as a pin")
	cmd.Flags().BoolVarP(&flags.yes, "yes", "y", false, "ask nothing, and take the defaults")
	return cmd
}

// A prompter asks on standard error, line by line. Without a terminal it asks nothing.
type prompter struct {
	keyboard *bufio.Reader
	screen   io.Writer
	err      error
}

func (p *prompter) isOpen() bool { return p.keyboard != nil && p.err == nil }

func (p *prompter) ask(format string, args ...any) string {
	if !p.isOpen() {
		return ""
	}
	fmt.Fprintf(p.screen, format, args...)
	answer, err := p.keyboard.ReadString('\n')
	if err != nil {
		fmt.Fprintln(p.screen)
		p.err = errors.New("cancelled: nothing was written")
	}
	return text.Line(answer)
}

func (a *app) newAgent(flags *newFlags, name string, toolsGiven bool) error {
	if mode := flags.color; mode != "" && oneOf("color", &mode, []string{"auto", "always", "never"}) == nil {
		a.colorMode, flags.color = mode, ""
	}
	r, err := a.checkAnyFleet(policy.Options{Policy: flags.Policy, ForNew: true}, nil) // --host is the new agent's alone
	if err != nil {
		return err
	}
	h, path, err := r.PlaceNew(name, flags.Host, flags.dir)
	if err != nil {
		return err
	}
	prompt := &prompter{screen: a.Stderr}
	if !flags.yes && term.IsTerminal(a.Stdin.Fd()) && term.IsTerminal(a.Stderr.Fd()) {
		prompt.keyboard = bufio.NewReader(a.Stdin)
	}
	for strings.TrimSpace(flags.description) == "" && prompt.isOpen() {
		flags.description = prompt.ask("When should %s be used? ", name)
	}
	if !toolsGiven {
		flags.tools = prompt.ask("Its tools, with commas (Enter for all of %s's): ", h.Title)
	}
	if prompt.err != nil {
		return prompt.err
	} else if strings.TrimSpace(flags.description) == "" {
		return errors.New("an agent needs a description: give one with --description")
	}
	draft := host.Draft{Name: name, Description: flags.description, Model: flags.model, Tools: host.SplitTools(text.Line(flags.tools))}
	proposal, err := r.Propose(draft, h, path)
	if err != nil {
		return err
	}
	color, pin, err := a.chooseColor(proposal, flags, prompt)
	if err == nil {
		err = proposal.Create(color, pin)
	}
	switch {
	case err != nil:
		return err
	case a.format == "json":
		return a.printJSON(map[string]any{"name": name, "path": path, "host": h.Name, "color": finding.Optional(color), "pinned": pin})
	case color == "":
		a.printf("Wrote %s.", text.Line(path))
	default:
		a.printf("Wrote %s, in %s.", text.Line(path), a.newStyler().chip(color))
	}
	if config := proposal.Config; pin && config.Path == "" {
		a.printf("Pinned that in a new %s, which sets the policy %s for the whole fleet.", text.Line(config.File()), config.PresetName())
	} else if pin {
		a.printf("Pinned that in %s.", text.Line(config.Path))
	}
	return nil
}

func (a *app) chooseColor(p *policy.Proposal, flags *newFlags, prompt *prompter) (color string, pin bool, err error) {
	asks, style := flags.color == "" && p.Host.Colors.HasField() && prompt.isOpen(), a.newStyler()
	if asks {
		choices := p.Choices()
		for i, choice := range choices {
			choices[i] = style.chip(choice)
		}
		fmt.Fprintf(a.Stderr, "The policy suggests %s.\nIt can produce: %s\n", text.Line(p.Why()), strings.Join(choices, ", "))
	}
	for {
		choice := flags.color
		if asks {
			choice = prompt.ask("Colour (Enter for %s): ", style.chip(p.Expected))
		}
		color, pin, err = p.ValidateChoice(choice)
		if pin && !flags.pin && !strings.HasPrefix(strings.ToLower(prompt.ask("That differs from the rule. Record it as a pin? [y/N] ")), "y") {
			err = fmt.Errorf("%s differs from the expected %s: record it as a pin with --pin, or leave out --color", color, p.Why())
			if asks {
				err = fmt.Errorf("%s needs a pin", color)
			}
		}
		if prompt.err != nil {
			return "", false, prompt.err
		} else if err == nil || !asks {
			return color, pin, err
		}
		a.warn("%v", err)
	}
}
