// Package audit measures a palette, or a fleet's declared colours, against the floors.
package audit

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

// Sheet is the audit of one theme at one profile.
type Sheet struct {
	Theme      string        `json:"theme"`
	Profile    string        `json:"profile"`
	Background colormath.RGB `json:"background"`
	Foreground colormath.RGB `json:"foreground"`
	AsBadges   bool          `json:"as_badges"`
	Colors     []Color       `json:"colors"`
	Tiers      []Tier        `json:"tiers"`
	Misses     []string      `json:"misses"`

	// For colours as a host draws them.
	Host      string `json:"host,omitempty"`
	HostTheme string `json:"host_theme,omitempty"`
	File      string `json:"file,omitempty"`   // a team file
	Advice    string `json:"advice,omitempty"` // how to mend the misses
	hostTitle string
}

// Color is one slot, or one declared colour.
type Color struct {
	Name          string                             `json:"name"`
	Agents        []string                           `json:"agents,omitempty"`
	Accent        colormath.RGB                      `json:"accent"`
	Fill          colormath.RGB                      `json:"badge_bg"`
	Text          colormath.RGB                      `json:"badge_fg"`
	Mark          string                             `json:"mark"`
	Contrast      float64                            `json:"contrast"`
	BadgeContrast float64                            `json:"badge_contrast"`
	Seen          map[colormath.Vision]colormath.RGB `json:"seen"`
}

// Tier is how far apart the first N colours lie.
type Tier struct {
	N int `json:"n"`
	palette.Spread
	Floor palette.Floor `json:"floor"`
	OK    bool          `json:"ok"`
}

// Worst is the closest pair in any view.
func (t Tier) Worst() palette.Pair {
	return t.Closest[slices.IndexFunc(t.Closest, func(p palette.Pair) bool { return p.Distance == t.WorstView })]
}

// profileName is the profile as --profile spells it.
func profileName(profile colorprofile.Profile) string {
	switch profile {
	case colorprofile.ANSI256:
		return "256"
	case colorprofile.ANSI:
		return "16"
	default:
		return "truecolor"
	}
}

// NewSheet lists swatches with their contrasts. names may be nil, for slot numbers.
func NewSheet(th theme.Theme, profile colorprofile.Profile, swatches []palette.Swatch, names []string) *Sheet {
	return newSheet(th, profile, swatches, names, colormath.Readable)
}

// newSheet is [NewSheet], given the least contrast of a name on the background.
func newSheet(th theme.Theme, profile colorprofile.Profile, swatches []palette.Swatch, names []string, least float64) *Sheet {
	s := &Sheet{
		Theme: text.Line(th.Name), Profile: profileName(profile), Tiers: []Tier{}, Misses: []string{},
		Background: colormath.ToRGB(th.Background), Foreground: colormath.ToRGB(th.Foreground),
	}
	for i, swatch := range swatches {
		c := Color{
			Name: strconv.Itoa(i), Accent: swatch.Accent.RGB, Fill: swatch.Fill.RGB, Text: swatch.Text.RGB, Mark: swatch.Mark,
			Contrast: roundDown(colormath.Contrast(swatch.Accent, s.Background)), BadgeContrast: roundDown(colormath.Contrast(swatch.Text, swatch.Fill)),
			Seen: map[colormath.Vision]colormath.RGB{},
		}
		if names != nil {
			c.Name = names[i]
		}
		for _, vision := range colormath.Visions() {
			c.Seen[vision] = vision.See(c.Fill)
		}
		if c.Contrast < least && !swatch.AsBadge {
			s.miss("colour %s has contrast %.2f, under %v", c.Name, c.Contrast, least)
		}
		if c.BadgeContrast < colormath.Readable {
			s.miss("the badge text of colour %s has contrast %.2f, under %v", c.Name, c.BadgeContrast, colormath.Readable)
		}
		s.Colors, s.AsBadges = append(s.Colors, c), s.AsBadges || swatch.AsBadge
	}
	return s
}

// DistinctColors leaves out those that repeat an earlier one under another mark.
func (s *Sheet) DistinctColors() []Color {
	if s.Host != "" { // which draws no marks
		return s.Colors
	}
	seen := map[colormath.RGB]bool{}
	return slices.DeleteFunc(slices.Clone(s.Colors), func(c Color) bool {
		isRepeat := seen[c.Fill]
		seen[c.Fill] = true
		return isRepeat
	})
}

// roundDown never lets 4.499 pass for 4.5.
func roundDown(v float64) float64 { return math.Floor(v*100) / 100 }

// tenths prints a distance that roundDown has cut to hundredths. A final 5 rounds
// up, as the exact distance would: %.1f alone turns 2.25 into 2.2.
func tenths(v float64) string { return fmt.Sprintf("%.1f", v+0.001) }

func (s *Sheet) miss(format string, args ...any) {
	s.Misses = append(s.Misses, fmt.Sprintf(format, args...))
}

func (s *Sheet) measure(swatches []palette.Swatch, spreadOf func([]palette.Swatch) palette.Spread, floor palette.Floor) {
	if len(swatches) < 2 {
		return
	}
	spread := spreadOf(swatches)
	tier := Tier{len(swatches), spread, floor, spread.Meets(floor)}
	tier.Separation, tier.WorstView = roundDown(tier.Separation), roundDown(tier.WorstView)
	for i := range tier.Closest {
		pair := &tier.Closest[i]
		least := floor.WorstView
		if pair.Vision == colormath.Normal {
			least = floor.Separation
		}
		pair.Distance = roundDown(pair.Distance)
		if pair.Distance < least {
			s.miss("%s and %s lie %s apart in %s vision, under %v", s.Colors[pair.A].Name, s.Colors[pair.B].Name, tenths(pair.Distance), pair.Vision, least)
		}
	}
	s.Tiers = append(s.Tiers, tier)
}

// Palette audits the progressive palette.
func Palette(p *palette.Palette) *Sheet {
	slots := p.Slots(palette.Size)
	s := NewSheet(p.Theme(), p.Profile(), slots, nil)
	for n := 4; n <= palette.Size; n *= 2 {
		s.measure(slots[:n], palette.Measure, p.Floor(n))
	}
	return s
}
