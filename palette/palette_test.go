package palette_test

import (
	"crypto/sha256"
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/testkit/corpus"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

var claudeNames = []string{"red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan"}

func hex(s string) colormath.RGB {
	c, err := colormath.ParseHex(s)
	if err != nil {
		panic(err)
	}
	return c
}

func eachBuiltin(t *testing.T, test func(*testing.T, theme.Theme)) {
	for _, name := range theme.Names() {
		th, _ := theme.Builtin(name)
		t.Run(name, func(t *testing.T) { test(t, th) })
	}
}

func wantSpread(t *testing.T, swatches []palette.Swatch, separation, worstView float64) {
	t.Helper()
	if got := palette.Measure(swatches); got.Separation < separation || got.WorstView < worstView {
		t.Errorf("%d colours lie %.1f / %.1f apart, want %v / %v", len(swatches), got.Separation, got.WorstView, separation, worstView)
	}
}

func wantReadable(t *testing.T, swatches []palette.Swatch, background color.Color) {
	t.Helper()
	for k, s := range swatches {
		if colormath.Contrast(s.Accent, background) < 4.5 || colormath.Contrast(s.Text, s.Fill) < 4.5 {
			t.Errorf("slot %d does not read on %v: %+v", k, background, s)
		}
	}
}

func wantUnique(t *testing.T, swatches []palette.Swatch) {
	t.Helper()
	seen := map[string]bool{}
	for k, s := range swatches {
		accent, fill := "accent"+s.Accent.String()+s.Mark, "fill"+s.Fill.String()+s.Mark
		if seen[accent] || seen[fill] {
			t.Errorf("slot %d repeats a colour and mark: %+v", k, s)
		}
		seen[accent], seen[fill] = true, true
	}
}

func hueGap(a, b float64) float64 { return math.Abs(math.Remainder(a-b, 360)) }

func preferred(p *palette.Palette, names ...string) (swatches []palette.Swatch) {
	for _, name := range names {
		pref, err := palette.ParsePreference(name)
		if err != nil {
			panic(err)
		}
		swatches = append(swatches, p.Preferred(pref))
	}
	return swatches
}

func TestBuiltinThemesMeetFloorsAndLimits(t *testing.T) {
	eachBuiltin(t, func(t *testing.T, th theme.Theme) {
		slots := palette.New(th, colorprofile.TrueColor).Slots(130)
		for n, floor := range map[int][2]float64{4: {25, 11}, 8: {16, 8}, 16: {12, 6}, 32: {7.5, 3.5}, 64: {5, 2.3}} {
			wantSpread(t, slots[:n], floor[0], floor[1])
		}
		wantReadable(t, slots, th.Background)
		wantUnique(t, slots)
		if slots[64].Accent != slots[0].Accent || slots[64].Mark != "■" || slots[63].Mark != "●" {
			t.Errorf("slot 64 is %+v", slots[64])
		}
		for k, s := range slots[:64] {
			l, a, b := colormath.Lab(s.Accent)
			chroma := math.Hypot(a, b)
			if chroma < 20 || chroma > 100 || chroma > 80 && th.IsDark() || k < 4 && chroma < 30 || l < 20 || l > 92 || colormath.CIEDE2000(s.Accent, th.Foreground) < 10 {
				t.Errorf("slot %d, %s, is outside the limits", k, s.Accent)
			}
			if k >= 16 {
				continue
			}
			if hueGap(s.Accent.Hue(), th.AgentHues[k]) > 15 {
				t.Errorf("slot %d has hue %.0f", k, s.Accent.Hue())
			}
			for _, earlier := range slots[:k] {
				if colormath.CIE76(s.Accent, earlier.Accent) < 10 {
					t.Errorf("slot %d is near %s", k, earlier.Accent)
				}
			}
		}
	})
}

func TestBuiltinThemesAtFewerColours(t *testing.T) {
	eachBuiltin(t, func(t *testing.T, th theme.Theme) {
		for _, profile := range []colorprofile.Profile{colorprofile.ANSI256, colorprofile.ANSI, colorprofile.ASCII} {
			slots := palette.New(th, profile).Slots(200)
			wantReadable(t, slots, th.Background)
			wantUnique(t, slots)
			marks := map[string]bool{}
			for _, s := range slots {
				marks[s.Mark] = true
				if profile == colorprofile.ANSI && colormath.ToRGB(th.ANSI[s.Accent.Index]) != s.Accent.RGB ||
					profile == colorprofile.ANSI256 && colormath.ToRGB(s.Accent.Color()) != s.Accent.RGB {
					t.Fatalf("%v: index %d does not show %s", profile, s.Accent.Index, s.Accent)
				}
			}
			if profile == colorprofile.ANSI256 {
				wantSpread(t, slots[:8], 14, 7)
				wantSpread(t, slots[:16], 8, 4)
			}
			if profile == colorprofile.ASCII && len(marks) != len(slots) {
				t.Errorf("without colour, %d slots have %d marks", len(slots), len(marks))
			}
		}
	})
}

func wantGeneralPromises(t *testing.T, th theme.Theme) {
	t.Helper()
	slots := palette.New(th, colorprofile.TrueColor).Slots(16)
	wantReadable(t, slots, th.Background)
	wantSpread(t, slots[:8], 14, 7)
	wantSpread(t, slots, 10, 5)
	roomy := colormath.Contrast(th.Background, colormath.TextOn(th.Background)) >= 12
	for _, s := range slots {
		if colormath.CIEDE2000(s.Fill, th.Background) < 10 || roomy && s.AsBadge || s.Accent != s.Fill && !s.AsBadge {
			t.Errorf("on %v: %+v", th.Background, s)
		}
	}
}

func TestAnyBackground(t *testing.T) {
	backgrounds := []colormath.RGB{hex("#777"), hex("#ff0"), hex("#00a"), hex("#000"), hex("#fff"), hex("#c4c4c4"), hex("#363636"), hex("#757575")}
	rng := rand.New(rand.NewPCG(7, 7))
	for len(backgrounds) < 24 || len(backgrounds) < 150 && !testing.Short() {
		backgrounds = append(backgrounds, colormath.RGB{R: uint8(rng.Uint32()), G: uint8(rng.Uint32()), B: uint8(rng.Uint32())})
	}
	for i, background := range backgrounds {
		th := theme.Theme{Background: background}
		wantGeneralPromises(t, th)
		if i < 12 {
			for _, profile := range []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256, colorprofile.ANSI} {
				p := palette.New(th, profile)
				wantReadable(t, p.Slots(64), background)
				wantReadable(t, preferred(p, append(palette.ColorNames(), "#777", "#000", "#ff0")...), background)
				wantUnique(t, p.Slots(64))
			}
		}
	}
}

func TestRealTerminalSchemes(t *testing.T) {
	if testing.Short() {
		t.Skip("605 searches")
	}
	type scheme struct {
		Name, Background, Foreground string
		ANSI                         []string
	}
	for _, s := range corpus.JSON[[]scheme](t, "terminal-schemes.json") {
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			th := theme.Theme{Background: hex(s.Background), Foreground: hex(s.Foreground)}
			for i, c := range s.ANSI {
				th.ANSI[i] = hex(c)
			}
			wantGeneralPromises(t, th)
			wantReadable(t, palette.New(th, colorprofile.ANSI256).Slots(16), th.Background)
			wantIndexedPromises(t, th)
			slots := palette.New(th, colorprofile.ANSI).Slots(64)
			wantUnique(t, slots)
			if slices.ContainsFunc(th.ANSI[:], func(c color.Color) bool { return colormath.Contrast(c, th.Background) >= 4.5 }) {
				wantReadable(t, slots, th.Background)
			} else if slots[0].Fill.Index != palette.OwnText {
				t.Errorf("no colour reads, yet slot 0 is %+v", slots[0])
			}
		})
	}
}

func TestAnyHuesGiveDistinctColours(t *testing.T) {
	for _, hues := range [][]float64{{0}, {360, 0}, slices.Repeat([]float64{240}, 8), slices.Repeat([]float64{60}, 64), {math.NaN(), -20, 1e9}} {
		for _, background := range []string{"#fff", "#2e3440"} {
			th := theme.Theme{Background: hex(background), AgentHues: hues}
			wantGeneralPromises(t, th)
			wantSpread(t, palette.New(th, colorprofile.TrueColor).Slots(64), 2.5, 1)
		}
	}
	hues := []float64{0, 120, 240}
	for k, s := range palette.New(theme.Theme{AgentHues: hues}, colorprofile.TrueColor).Slots(3) {
		if hueGap(s.Accent.Hue(), hues[k]) > 15 {
			t.Errorf("slot %d has hue %.0f", k, s.Accent.Hue())
		}
	}
}

func TestNamesStayApartAndRecognisable(t *testing.T) {
	eachBuiltin(t, func(t *testing.T, th theme.Theme) {
		p := palette.New(th, colorprofile.TrueColor)
		wantSpread(t, preferred(p, claudeNames...), 14, 6)
		wantSpread(t, preferred(p, "blue", "green", "yellow", "magenta", "cyan", "red", "white", "dim"), 10, 0)
		wantReadable(t, preferred(p, palette.ColorNames()...), th.Background)
		wantRecognisable(t, p)

		indexed := palette.New(th, colorprofile.ANSI256)
		wantSpread(t, preferred(indexed, claudeNames...), 10, 0)
		wantRecognisable(t, indexed)
		if th.IsDark() {
			wantSpread(t, preferred(indexed, claudeNames...), 14, 6)
		}

		if dim := preferred(palette.New(th, colorprofile.ANSI), "dim")[0].Fill; dim.R != dim.G || dim.G != dim.B {
			t.Errorf("at 16 colours, dim is %s", dim)
		}
	})
	wantRecognisable(t, palette.New(theme.Theme{Background: hex("#ea3323")}, colorprofile.ANSI256))
}

func wantRecognisable(t *testing.T, p *palette.Palette) {
	t.Helper()
	for name, hue := range map[string]float64{"RED": 0, "Orange": 28, "yellow": 52, "green": 130, "cyan": 185, "blue": 220, "purple": 272, "pink": 330, "teal": 180} {
		if got := preferred(p, name)[0].Fill; hueGap(got.Hue(), hue) > 25 || got.R == got.G && got.G == got.B {
			t.Errorf("%s is %s at %s", name, got, p.Profile())
		}
	}
}

func TestGreysComeLastAt256Colours(t *testing.T) {
	eachBuiltin(t, func(t *testing.T, th theme.Theme) {
		first := palette.New(th, colorprofile.ANSI256).Slots(4)
		wantSpread(t, first, 20, 9)
		for k, s := range first {
			if s.Fill.R == s.Fill.G && s.Fill.G == s.Fill.B {
				t.Errorf("slot %d is %s", k, s.Fill)
			}
		}
	})
}

func TestHexMovesOnlyToRead(t *testing.T) {
	got := preferred(palette.New(theme.Default(), colorprofile.TrueColor), "#FF8800", "#000080")
	if got[0].Accent.String() != "#ff8800" || got[1].Accent.Hue() != 240 {
		t.Errorf("got %+v", got)
	}
	latte, _ := theme.Builtin("catppuccin-latte")
	if orange := preferred(palette.New(latte, colorprofile.ANSI256), "#f97316")[0].Fill; hueGap(orange.Hue(), 25) > 20 {
		t.Errorf("at 256 colours, an orange is %s", orange)
	}
}

func TestPreferredFillsStayColourfulOnMidTones(t *testing.T) {
	p := palette.New(theme.Theme{Background: hex("#3b6ea5")}, colorprofile.TrueColor)
	got := preferred(p, "success", "warning", "error", "#3b82f6")
	wantSpread(t, got, 14, 0)
	if lightness, _, _ := colormath.Lab(got[3].Fill); lightness > 75 || colormath.CIEDE2000(got[3].Fill, hex("#3b6ea5")) < 10 {
		t.Errorf("a blue near the background became %s", got[3].Fill)
	}
}

func TestFitIsAheadOfPeers(t *testing.T) {
	if testing.Short() {
		t.Skip("100 searches")
	}
	type peer struct {
		Role, Theme string
		N           int
		Separation  float64
		WorstView   float64 `json:"worst_view"`
	}
	goals := map[string]palette.Goal{"best-normal": palette.NormalVision, "best-all": palette.AllVisions}
	mean := map[[2]int]float64{}
	for _, best := range corpus.JSON[[]peer](t, "peer-palettes.json") {
		goal, isBest := goals[best.Role]
		if !isBest {
			continue
		}
		th, _ := theme.Builtin(best.Theme)
		swatches, _ := palette.Fit(th, colorprofile.TrueColor, best.N, goal)
		wantReadable(t, swatches, th.Background)
		got := palette.Measure(swatches)
		ratio := []float64{got.Separation / best.Separation, got.WorstView / best.WorstView}[goal]
		if mean[[2]int{int(goal), best.N}] += ratio / 10; ratio < 0.99 {
			t.Errorf("%+v: %.3f of the peer", best, ratio)
		}
	}
	for key, ratio := range mean {
		t.Logf("goal %d, %d colours: %.3f of the best peer", key[0], key[1], ratio)
		if ratio <= []float64{1, 1.03}[key[0]] {
			t.Error("that is not far enough ahead")
		}
	}
}

func TestFitBounds(t *testing.T) {
	for n, ok := range map[int]bool{0: false, 1: true, 2: true, 257: false} {
		if got, err := palette.Fit(theme.Theme{}, colorprofile.ANSI256, n, palette.AllVisions); (err == nil) != ok || ok && len(got) != n {
			t.Errorf("n=%d: %v, %v", n, got, err)
		}
	}
}

// CI runs this under GOAMD64=v1, GOAMD64=v3 and GOARCH=386. A change of the
// digest recolours users' agents.
func TestSameColoursOnEveryMachine(t *testing.T) {
	digest := sha256.New()
	for _, background := range []string{"#101820", "#c4c4c4", "#777777", "#ffffff"} {
		th := theme.Theme{Background: hex(background)}
		for _, profile := range []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256, colorprofile.ANSI} {
			p := palette.New(th, profile)
			fitted, _ := palette.Fit(th, profile, 5, palette.AllVisions)
			shade, _ := p.Shade(palette.Preference{Name: "green"}, []colormath.RGB{preferred(p, "green")[0].Fill.RGB})
			fmt.Fprint(digest, p.Slots(64), preferred(p, append(palette.ColorNames(), "#123456")...), fitted, shade)
		}
	}
	if got := fmt.Sprintf("%.8x", digest.Sum(nil)); got != "c90f78b6bb7cbabb" {
		t.Errorf("digest %s", got)
	}
}

func Example() {
	p := palette.New(theme.Theme{Background: color.White}, colorprofile.TrueColor)
	fmt.Println(palette.Measure(p.Slots(8)).Meets(p.Floor(8)), p.Slot(0).Mark, p.Slot(64).Mark)
	// Output: true ● ■
}
