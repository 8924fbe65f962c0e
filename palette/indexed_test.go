package palette_test

import (
	"image/color"
	"math"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

func wantIndexedPromises(t *testing.T, th theme.Theme) {
	t.Helper()
	p := palette.New(th, colorprofile.ANSI256)
	slots, trueColor := p.Slots(16), p.WithProfile(colorprofile.TrueColor).Slots(8)
	wantSpread(t, slots[:8], 14, 7)
	wantSpread(t, slots, 8, 4)
	for k, want := range trueColor {
		if _, a, b := colormath.Lab(slots[k].Fill); math.Hypot(a, b) < 20 || hueGap(slots[k].Fill.Hue(), want.Fill.Hue()) > 30 {
			t.Errorf("on %v, slot %d is %s, and %s in truecolor", th.Background, k, slots[k].Fill, want.Fill)
		}
	}
	for _, s := range append(slots, preferred(p, claudeNames...)...) {
		for _, tone := range []color.Color{p.Tones().Text, p.Tones().Muted, p.Tones().Warning, p.Tones().Error} {
			if colormath.CIEDE2000(s.Fill, tone) < 7 {
				t.Errorf("on %v, %s passes for the tone %v", th.Background, s.Fill, tone)
			}
		}
	}
}

func TestSlotsAt256ColoursFollowTruecolorAndAvoidTheTones(t *testing.T) {
	eachBuiltin(t, func(t *testing.T, th theme.Theme) {
		wantIndexedPromises(t, th)
		if p := palette.New(th, colorprofile.ANSI256); p.Slot(0).AsBadge == th.IsDark() {
			t.Errorf("as badges: %v", p.Slot(0).AsBadge)
		}
	})
	for _, background := range []string{"#000", "#fff", "#300a24", "#fdf6e3", "#777777"} {
		wantIndexedPromises(t, theme.Theme{Background: hex(background)})
	}
}

func TestWithProfileAndWithThemeEqualNew(t *testing.T) {
	th, warmer := theme.Default(), theme.Default()
	warmer.Warning = palette.New(th, colorprofile.ANSI256).Slot(3).Fill
	profiles := []colorprofile.Profile{colorprofile.NoTTY, colorprofile.ANSI, colorprofile.ANSI256, colorprofile.TrueColor}
	for _, from := range profiles {
		for _, to := range profiles {
			got, want := palette.New(th, from).WithTheme(warmer).WithProfile(to), palette.New(warmer, to)
			if got.Slot(3) != want.Slot(3) || got.Tones() != want.Tones() || got.Profile() != to {
				t.Errorf("from %v to %v: slot 3 is %v, want %v", from, to, got.Slot(3), want.Slot(3))
			}
		}
	}
}

func TestAShadeHasOneHueAtBothDepths(t *testing.T) {
	eachBuiltin(t, func(t *testing.T, th theme.Theme) {
		p := palette.New(th, colorprofile.TrueColor)
		for _, name := range claudeNames {
			pref, _ := palette.ParsePreference(name)
			for n := range 6 {
				exact, _ := p.NthShade(pref, n)
				if indexed, found := p.WithProfile(colorprofile.ANSI256).NthShade(pref, n); !found || hueGap(indexed.Fill.Hue(), exact.Fill.Hue()) > 30 {
					t.Errorf("shade %d of %s is %s and %s", n, name, exact.Fill, indexed.Fill)
				}
			}
		}
	})
}
