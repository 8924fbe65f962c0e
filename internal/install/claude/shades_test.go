package claude

import (
	"fmt"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/host/claudetheme"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

func TestShadesMeetTheirFloors(t *testing.T) {
	const exact, rounded = colorprofile.TrueColor, colorprofile.ANSI256
	type floors = map[colorprofile.Profile]palette.Floor
	high, fair := palette.Floor{Separation: 16, WorstView: 7.5}, palette.Floor{Separation: 14, WorstView: 6}
	for _, c := range []struct {
		base, terminal, badgeText string
		profile                   colorprofile.Profile
		floors                    floors
	}{
		{base: "dark", terminal: "default", floors: floors{exact: high, rounded: fair}},
		{base: "dark", terminal: "nord", floors: floors{exact: high, rounded: fair}},
		{base: "dark", terminal: "gruvbox-light", floors: floors{exact: high, rounded: fair}},
		{base: "dark", terminal: "default", badgeText: "#303446", floors: floors{exact: high, rounded: fair}},
		{base: "dark", terminal: "default", badgeText: "#ffffff", floors: floors{exact: {}, rounded: {}}},
		{base: "dark", terminal: "default", profile: rounded, floors: floors{rounded: fair}},
		{base: "dark-daltonized", terminal: "default", floors: floors{exact: high, rounded: fair}},
		{base: "light", terminal: "gruvbox-light", floors: floors{exact: fair, rounded: {}}},
		{base: "light", terminal: "default", profile: rounded, floors: floors{rounded: {Separation: 14, WorstView: 5}}},
		{base: "light-daltonized", terminal: "default", profile: exact, floors: floors{exact: high}},
	} {
		t.Run(fmt.Sprint(c.base, " on ", c.terminal, c.badgeText, " ", c.profile), func(t *testing.T) {
			t.Parallel()
			th, _ := theme.Builtin(c.terminal)
			own := claudetheme.Builtin(c.base, th.ANSI)
			if text, given := claudetheme.ParseColor(c.badgeText, th.ANSI); given {
				own.BadgeText = text
			}
			ours := own
			if ours.Shades = betterShades(own, install.Terminal{Theme: th, Profile: c.profile}); ours.Shades == nil {
				t.Fatal("found none")
			}
			for profile, floor := range c.floors {
				got, was := palette.Measure(ours.Badges(profile)), palette.Measure(own.Badges(profile))
				if !got.Meets(floor) || !got.Meets(palette.Floor{Separation: was.Separation, WorstView: was.WorstView}) {
					t.Errorf("%v: %.1f / %.1f, from %.1f / %.1f", profile, got.Separation, got.WorstView, was.Separation, was.WorstView)
				}
				needed := colormath.Readable
				if profile == rounded && c.badgeText != "" { // Rounding leaves too few colours that are readable with these.
					needed = leastContrast(own.Badges(profile))
				}
				if got := leastContrast(ours.Badges(profile)); got < needed {
					t.Errorf("%v: a badge has contrast %.2f", profile, got)
				}
			}
		})
	}
}

func TestANSIThemeKeepsToTheTerminalsColors(t *testing.T) {
	terminal := install.Terminal{Theme: theme.Default(), Profile: colorprofile.ANSI}
	indices := map[int]bool{}
	for _, shade := range betterShades(claudetheme.Builtin("dark-ansi", terminal.Theme.ANSI), terminal) {
		indices[shade.Index] = true
		if shade.Index < 0 || shade.Index > 15 {
			t.Errorf("%v is not one of the 16", shade)
		}
	}
	if len(indices) != 8 {
		t.Errorf("only %d differ", len(indices))
	}
}
