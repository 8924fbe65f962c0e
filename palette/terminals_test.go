package palette_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/lucasb-eyer/go-colorful"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

// thinText is the separation once a fifth of the background's light is in each accent.
func thinText(swatches []palette.Swatch, background color.Color) float64 {
	ground, _ := colorful.MakeColor(background)
	var strokes []colorful.Color
	least := math.Inf(1)
	for _, s := range swatches {
		accent, _ := colorful.MakeColor(s.Accent)
		stroke := accent.BlendLinearRgb(ground, 0.2)
		for _, other := range strokes {
			least = min(least, 100*stroke.DistanceCIEDE2000(other))
		}
		strokes = append(strokes, stroke)
	}
	return least
}

func TestThinTextStaysApartOnLightBackgrounds(t *testing.T) {
	check := func(th theme.Theme, first8, first16 float64) {
		slots := palette.New(th, colorprofile.TrueColor).Slots(16)
		if a, b := thinText(slots[:8], th.Background), thinText(slots, th.Background); a < first8 || b < first16 {
			t.Errorf("on %v: %.1f and %.1f, want %v and %v", th.Background, a, b, first8, first16)
		}
	}
	eachBuiltin(t, func(_ *testing.T, th theme.Theme) { check(th, 12, 8) })
	for _, background := range []string{"#fff", "#fafafa", "#fdf6e3", "#e8e8f0"} {
		check(theme.Theme{Background: hex(background)}, 10, 7)
	}
}

// The digest is that of the first release. At 256 colours, slots follow the truecolor ones.
func TestSlotsOnDarkBackgroundsNeverChange(t *testing.T) {
	digest := sha256.New()
	themes := []theme.Theme{{Background: hex("#000")}, {Background: hex("#101820")}, {Background: hex("#3b6ea5")}}
	for _, name := range theme.Names() {
		if th, _ := theme.Builtin(name); th.IsDark() {
			themes = append(themes, th)
		}
	}
	for _, th := range themes {
		for _, profile := range []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI} {
			fmt.Fprint(digest, palette.New(th, profile).Slots(64))
		}
	}
	if got := fmt.Sprintf("%.8x", digest.Sum(nil)); got != "1b43f5ad40634e6d" {
		t.Errorf("digest %s", got)
	}
}

func scheme(colors string) theme.Theme {
	fields := strings.Fields(colors)
	th := theme.Theme{Background: hex("#" + fields[0]), Foreground: hex("#" + fields[1])}
	for i := range th.ANSI {
		th.ANSI[i] = hex("#" + fields[2+i%8])
	}
	return th
}

func TestANameKeepsItsHueAt16Colours(t *testing.T) {
	// Only its red and its grey read as text.
	pale := scheme("eff1f5 4c4f69 bcc0cc d20f39 40a02b df8e1d 1e66f5 ea76cb 179299 5c5f77")
	p := palette.New(pale, colorprofile.ANSI)
	for name, index := range map[string]int{"red": 1, "green": 2, "#22cc44": 2, "yellow": 3, "blue": 4, "purple": 5, "cyan": 6} {
		s := preferred(p, name)[0]
		if s.Fill.Index != index || s.AsBadge != (name != "red") || colormath.Contrast(s.Text, s.Fill) < 2.5 {
			t.Errorf("%s is %+v, with index %d", name, s, s.Fill.Index)
		}
		if colormath.Contrast(s.Accent, pale.Background) < 4.5 || s.AsBadge && s.Accent.Index != 7 {
			t.Errorf("%s has the accent %s", name, s.Accent)
		}
	}
	if p.Tones().Success != nil {
		t.Errorf("success is drawn in %v, though no green reads", p.Tones().Success)
	}
}

func TestASchemeWithNoReadablePairFallsBackOnItsOwnText(t *testing.T) {
	faint := scheme("f0ecd8 505c64 8a9488 e08080 98b078 c0a068 80b8b0 d098b8 80c090 b0b0a0")
	p := palette.New(faint, colorprofile.ANSI)
	all := append(p.Slots(20), preferred(p, claudeNames...)...)
	wantReadable(t, all, faint.Background)
	wantUnique(t, all[:20])
	for _, s := range all {
		if s.Accent.Color() != nil || !s.Reverse {
			t.Errorf("got %+v", s)
		}
	}
}

func TestZeroAndNilAreTheDefaultPalette(t *testing.T) {
	want := palette.New(theme.Default(), colorprofile.TrueColor)
	describe := func(p *palette.Palette) string {
		shade, _ := p.Shade(palette.Preference{}, nil)
		return fmt.Sprint(p.Theme(), p.Profile(), p.Slot(1), p.Slots(2), p.Preferred(palette.Preference{}), p.Tones(), p.Floor(0),
			p.AccentOn(palette.Swatch{}, color.White), p.WithTheme(theme.Default()).Slot(0), shade)
	}
	for _, p := range []*palette.Palette{nil, {}} {
		if describe(p) != describe(want) {
			t.Errorf("got %s", describe(p))
		}
	}
}

func TestWhatMarshalsUnmarshals(t *testing.T) {
	type all struct {
		Swatch     palette.Swatch
		Preference palette.Preference
		Closest    palette.Pair
	}
	p := palette.New(theme.Default(), colorprofile.TrueColor)
	teal, _ := palette.ParsePreference("teal")
	want, got := all{p.Slot(3), teal, palette.Measure(p.Slots(4)).Closest[2]}, all{}
	encoded, _ := json.Marshal(want)
	if err := json.Unmarshal(encoded, &got); err != nil || got != want {
		t.Errorf("%s came back as %+v: %v", encoded, got, err)
	}
}
