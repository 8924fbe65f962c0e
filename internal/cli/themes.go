package cli

import (
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/view/swatches"
	"github.com/agenthue/agenthue/theme"
)

func (a *app) themesCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "themes",
		Short:             "List the built-in themes",
		Example:           "  agenthue themes\n  agenthue themes --format json",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(*cobra.Command, []string) error { return a.themes() },
	}
}

func (a *app) themes() error {
	type listedTheme struct {
		Name       string        `json:"name"`
		Dark       bool          `json:"dark"`
		Background colormath.RGB `json:"background"`
		Foreground colormath.RGB `json:"foreground"`
	}
	var listed []listedTheme
	profile := a.profile()
	for _, name := range theme.Names() {
		th, _ := theme.Builtin(name)
		listed = append(listed, listedTheme{name, th.IsDark(), colormath.ToRGB(th.Background), colormath.ToRGB(th.Foreground)})
		if a.format == "text" {
			a.println(swatches.Theme(th, profile, a.width(80)))
		}
	}
	if a.format == "json" {
		return a.printJSON(map[string]any{"themes": listed})
	}
	return nil
}
