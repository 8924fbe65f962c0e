package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/audit"
	"github.com/agenthue/agenthue/internal/view/swatches"
	"github.com/agenthue/agenthue/palette"
)

const maxSlots = 10000

func (a *app) paletteCommand() *cobra.Command {
	var n int
	var fit string
	cmd := &cobra.Command{
		Use:   "palette",
		Short: "Print the palette for a theme",
		Long: `Print the palette for a theme, as text, json, css or svg.

Slot k is the same for every -n, and the earliest slots lie furthest apart. With
--fit, all colours are solved for exactly -n agents, with no limit but contrast.`,
		Example: `  agenthue palette -n 8 --theme nord
  agenthue palette -n 12 --fit all --background ffffff --format css`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		Annotations:       formats("text json css svg"),
		RunE:              func(*cobra.Command, []string) error { return a.palette(n, fit) },
	}
	cmd.Flags().IntVarP(&n, "count", "n", 16, "how many colours")
	cmd.Flags().StringVar(&fit, "fit", "", "spread them as far as can be for this `vision`: normal or all")
	complete(cmd, "fit", fixed("normal", "all"))
	return cmd
}

func (a *app) palette(n int, fit string) error {
	if n < 1 || n > maxSlots {
		return fmt.Errorf("-n %d is outside the limit of 1 to %d", n, maxSlots)
	}
	if err := oneOf("fit", &fit, []string{"normal", "all"}); err != nil {
		return err
	}
	th, profile, show, err := a.swatchLook()
	if err != nil {
		return err
	}
	var colors []palette.Swatch
	if fit == "" {
		colors = palette.New(th, profile).Slots(n)
	} else {
		_, finish := a.progress("Solving")
		colors, err = palette.Fit(th, profile, n, map[string]palette.Goal{"normal": palette.NormalVision, "all": palette.AllVisions}[fit])
		finish()
		if err != nil {
			return err
		}
	}
	switch a.format {
	case "json":
		listed := make([]badgeColors, n)
		for i, s := range colors {
			listed[i] = colorsOf(s)
		}
		return a.printJSON(struct {
			Background colormath.RGB `json:"background"`
			Foreground colormath.RGB `json:"foreground"`
			Colors     []badgeColors `json:"colors"`
		}{colormath.ToRGB(th.Background), colormath.ToRGB(th.Foreground), listed})
	case "svg":
		return audit.WriteSVG(a.out, []*audit.Sheet{audit.NewSheet(th, profile, colors, nil)})
	case "css":
		_, _ = a.out.WriteString(swatches.CSS(colors, th))
	default:
		_, _ = a.out.WriteString(show(swatches.Text(colors, th)))
	}
	return nil
}
