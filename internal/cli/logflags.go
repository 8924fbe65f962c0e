package cli

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/run/format/plain"
)

// logFlags say where the names are in a log that no known host wrote.
type logFlags struct{ agentField, textField, prefix string }

func (f *logFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.prefix, "prefix", "", "read a log whose lines match this `regexp`; its first group is the name")
	cmd.Flags().StringVar(&f.agentField, "agent-field", "", "read any JSON lines, with the agent's name in this `field`, such as meta.who")
	cmd.Flags().StringVar(&f.textField, "text-field", "", "with --agent-field, the `field` that holds the text")
	cmd.MarkFlagsRequiredTogether("agent-field", "text-field")
}

func (f *logFlags) options() (options plain.Options, err error) {
	options = plain.Options{AgentField: f.agentField, TextField: f.textField}
	switch {
	case f.prefix == "":
	case f.agentField != "":
		err = errors.New("--prefix is for a log and --agent-field for JSON lines: give one of them")
	default:
		if options.Prefix, err = regexp.Compile(f.prefix); err != nil {
			err = fmt.Errorf("--prefix: %w", err)
		}
	}
	return options, err
}
