package claude

import (
	"cmp"
	"slices"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/claudetheme"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/nudge"
	"github.com/agenthue/agenthue/palette"
)

// An aim is what Claude Code's shades should reach, besides doing no worse than the person's own.
type aim struct {
	exact, rounded palette.Floor // in true colour, and as the host rounds to 256
	onBackground   float64       // contrast, where a teammate's name is text
	roundedText    float64       // contrast of a badge's text, once rounded
}

// aims are tried in turn. Rounding can turn a theme's own badge text so grey that no
// eight colours are readable with it, and the last aims then settle for no worse.
func aims(own claudetheme.Theme) []aim {
	const readable, legible = colormath.Readable, 3
	high, fair := palette.Floor{Separation: 16, WorstView: 7.5}, palette.Floor{Separation: 14, WorstView: 6}
	low, none := palette.Floor{Separation: 10, WorstView: 4}, palette.Floor{}
	noWorse := leastContrast(own.Badges(colorprofile.ANSI256))
	return []aim{
		{high, fair, readable, readable},
		{high, fair, legible, readable},
		{fair, low, legible, readable},
		{fair, none, legible, readable},
		{high, fair, legible, noWorse},
		{fair, none, 1, noWorse},
		{none, none, 1, noWorse},
	}
}

// leastContrast is that of the least readable badge, or just [colormath.Readable] if all reach it.
func leastContrast(badges []palette.Swatch) float64 {
	least := colormath.Readable
	for _, badge := range badges {
		least = min(least, colormath.Contrast(badge.Text, badge.Fill))
	}
	return least
}

// betterShades returns shades for the host's colour names that are as near to ours as they can be, given
// that the host has one colour for badges' text and may round. It is nil if none beat the person's own.
func betterShades(own claudetheme.Theme, terminal install.Terminal) []palette.Ink {
	if terminal.Profile == colorprofile.ANSI {
		return betterANSIShades(own, terminal)
	}
	if terminal.Theme.IsDark() != own.IsDark() {
		terminal.Theme = claudetheme.UsualTerminal(own.IsDark())
	}
	// Further than this, a red would be brown.
	task := nudge.Task{MaxMove: 23}
	var meanings []colormath.RGB
	ours := palette.New(terminal.Theme, colorprofile.TrueColor)
	for _, name := range host.Claude.Colors.Names {
		preference, _ := palette.ParsePreference(name)
		task.Targets = append(task.Targets, colormath.Lift(ours.Preferred(preference).Fill, own.BadgeText, colormath.Readable))
		meanings = append(meanings, preference.RGB)
	}
	for _, aim := range aims(own) {
		task.Renderings = aim.renderings(own, terminal.Profile)
		task.Admits = func(i int, c colormath.RGB, r nudge.Rendering) bool {
			text, needed := own.BadgeText, colormath.Readable
			if r.Draw != nil {
				text, needed = claudetheme.Drawn(text, colorprofile.ANSI256), aim.roundedText
			}
			return colormath.Contrast(c, text) >= needed && colormath.Contrast(c, terminal.Theme.Background) >= aim.onBackground &&
				(c == task.Targets[i] || earnsName(c, i, meanings))
		}
		var shades []palette.Ink
		for _, c := range task.Solve() {
			shades = append(shades, claudetheme.Drawn(claudetheme.Direct(c), cmp.Or(terminal.Profile, colorprofile.TrueColor)))
		}
		if shades != nil {
			return shades
		}
	}
	return nil
}

// renderings lists the ways in which the host may draw, each with a floor no lower than the person's theme reaches.
func (a aim) renderings(own claudetheme.Theme, profile colorprofile.Profile) (all []nudge.Rendering) {
	atLeast := func(floor palette.Floor, profile colorprofile.Profile) palette.Floor {
		reached := palette.Measure(own.Badges(profile))
		return palette.Floor{Separation: max(floor.Separation, reached.Separation), WorstView: max(floor.WorstView, reached.WorstView)}
	}
	if profile != colorprofile.ANSI256 {
		all = append(all, nudge.Rendering{Floor: atLeast(a.exact, colorprofile.TrueColor)})
	}
	if profile != colorprofile.TrueColor {
		round := func(c colormath.RGB) colormath.RGB {
			return claudetheme.Drawn(claudetheme.Direct(c), colorprofile.ANSI256).RGB
		}
		all = append(all, nudge.Rendering{Draw: round, Floor: atLeast(a.rounded, colorprofile.ANSI256)})
	}
	return all
}

// earnsName reports whether a colour's hue is near the i-th name's, and nearer to no other.
func earnsName(c colormath.RGB, i int, meanings []colormath.RGB) bool {
	const maxGap, minChroma = 20, 20
	gap := nudge.HueGap(c, meanings[i])
	return gap <= maxGap && nudge.Chroma(c) >= minChroma && !slices.ContainsFunc(meanings, func(other colormath.RGB) bool { return nudge.HueGap(c, other) < gap })
}

// betterANSIShades keeps to the terminal's 16 colours, and parts the names that the host draws alike.
func betterANSIShades(own claudetheme.Theme, terminal install.Terminal) []palette.Ink {
	spares := map[string][]string{"orange": {"ansi:yellow", "ansi:red"}, "purple": {"ansi:magenta", "ansi:blue"}}
	ours := own
	ours.Shades = slices.Clone(own.Shades)
	// The terminal's colours may not all be readable as it is, and then a spare need only be no worse.
	needed := leastContrast(own.Badges(colorprofile.TrueColor))
	for i, name := range host.Claude.Colors.Names {
		others := slices.Delete(slices.Clone(ours.Shades), i, i+1)
		for _, value := range spares[name] {
			spare, _ := claudetheme.ParseColor(value, terminal.Theme.ANSI)
			if slices.Contains(others, ours.Shades[i]) && !slices.Contains(others, spare) && colormath.Contrast(spare, own.BadgeText) >= needed {
				ours.Shades[i] = spare
			}
		}
	}
	if slices.Equal(ours.Shades, own.Shades) {
		return nil
	}
	return ours.Shades
}
