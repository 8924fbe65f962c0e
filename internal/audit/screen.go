package audit

import (
	"slices"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/claudetheme"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

// Settings say where to find a person's own settings for a host.
type Settings struct {
	Env          project.Env
	Project      string
	FixesProfile bool // keep the palette's profile, even where the host would round
}

// A screen is where declared colours are seen: in a host, or else in agenthue.
type screen struct {
	host      *host.Host
	hostTheme string
	terminal  theme.Theme
	profile   colorprofile.Profile
	draw      func(palette.Preference) palette.Swatch
	floor     func(colors int) palette.Floor
	advice    string
}

const installAdvice = `"agenthue install" mends this for each person who runs it, as "agenthue audit --user" then shows.`

func screenOf(h *host.Host, p *palette.Palette, settings *Settings) (screen, error) {
	sc := screen{host: h, terminal: p.Theme(), profile: p.Profile(), floor: floorFor}
	if sc.profile != colorprofile.TrueColor {
		sc.floor = func(int) palette.Floor { return palette.Floor{} }
	}
	if h == nil || sc.profile == colorprofile.ANSI { // How hosts get by with 16 colours is not known.
		sc.host, sc.draw = nil, func(pref palette.Preference) palette.Swatch {
			if pref.Name == "" && sc.profile == colorprofile.TrueColor {
				return exactly(pref.RGB, sc.profile)
			}
			return p.Preferred(pref)
		}
		return sc, nil
	}
	if h == host.Claude {
		return claudeScreen(sc, settings)
	}
	asBadges := h == host.Pi
	return namesScreen(sc, asBadges), nil
}

// namesScreen is that of a host which has fixed shades for its colour names, and draws hex as it is written.
func namesScreen(sc screen, asBadges bool) screen {
	colors := sc.host.Colors
	own := colors.Themes[max(0, slices.IndexFunc(colors.Themes, func(t host.Theme) bool { return t.Dark == sc.terminal.IsDark() }))]
	sc.hostTheme, sc.draw = own.Name, func(pref palette.Preference) palette.Swatch {
		shade, _ := colormath.ParseHex(colors.Shade(own, pref.String()))
		swatch := exactly(shade, sc.profile)
		swatch.AsBadge = asBadges
		return swatch
	}
	return sc
}

// floorFor is what install brings Claude Code's eight names to, and less for more colours.
func floorFor(colors int) palette.Floor {
	switch {
	case colors <= 8:
		return palette.Floor{Separation: 14, WorstView: 6}
	case colors <= 16:
		return palette.Floor{Separation: 10, WorstView: 5}
	}
	return palette.Floor{Separation: 5, WorstView: 2.3}
}

// exactly is a colour that is not made readable, only fitted to the profile.
func exactly(c colormath.RGB, profile colorprofile.Profile) palette.Swatch {
	fill := claudetheme.Direct(colormath.ToRGB(profile.Convert(c)))
	return palette.Swatch{Accent: fill, Fill: fill, Text: claudetheme.Direct(colormath.TextOn(fill)), Mark: palette.Mark(0)}
}

// contrast is the least that a name may have. A host draws the same hex on dark and on light,
// and no colour is readable on both, so on light it need only be legible.
func (sc screen) contrast() float64 {
	const legible = 3
	if sc.host != nil && sc.host.Colors.TakesHex && !sc.terminal.IsDark() {
		return legible
	}
	return colormath.Readable
}
