package install_test

import (
	"slices"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/installtest"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

func TestShimsHaveThePaletteThatCatHas(t *testing.T) {
	h := installtest.New(t, nil, fake{})
	h.Install()
	if _, isSaved := install.SavedTerminal(fake{}, h.Env); isSaved {
		t.Error("a terminal is saved although none is known")
	}
	own := theme.Theme{Background: colormath.RGB{B: 60}, AgentHues: []float64{10, 100, 200}}
	own.ANSI[1], own.ANSI[15] = colormath.RGB{R: 200, G: 90}, colormath.RGB{R: 1}
	latte, _ := theme.Builtin("catppuccin-latte")
	for _, th := range []theme.Theme{own.Complete(), latte} {
		for _, profile := range []colorprofile.Profile{colorprofile.ANSI, colorprofile.ANSI256, colorprofile.TrueColor} {
			h.Theme, h.Profile = &th, profile
			h.Install()
			h.Theme, h.Profile = nil, colorprofile.Unknown
			expect(t, h.Install(), 0)
			saved, isSaved := install.SavedTerminal(fake{}, h.Env)
			if !isSaved || saved.Theme.ANSI != th.ANSI || saved.Theme.Error != th.Error ||
				!slices.Equal(palette.New(saved.Theme, saved.Profile).Slots(8), palette.New(th, profile).Slots(8)) {
				t.Errorf("%s at %v has other colours once saved", th.Name, profile)
			}
		}
	}
}

func TestWhatIsSolvedFor(t *testing.T) {
	var got install.Terminal
	var darkHost, isDark bool
	h := installtest.New(t, nil, fake{add: func(p *install.Plan) error {
		got, isDark = p.RecordTerminal(darkHost), p.IsDark()
		return nil
	}})
	nord, _ := theme.Builtin("nord")
	latte, _ := theme.Builtin("catppuccin-latte")
	const unknown, fixed = colorprofile.Unknown, colorprofile.ANSI256
	for _, c := range []struct {
		why                  string
		theme                *theme.Theme
		profile, wantProfile colorprofile.Profile
		darkHost, wantDark   bool
		background           string
	}{
		{"nothing is known", nil, unknown, unknown, true, true, "#1c1c22"},
		{"the terminal answers", &nord, fixed, fixed, true, true, "#2e3440"},
		{"in a script, the last time counts", nil, unknown, fixed, true, true, "#2e3440"},
		{"a flag beats the last time", nil, colorprofile.ANSI, colorprofile.ANSI, true, true, "#2e3440"},
		{"the host has turned light", nil, unknown, unknown, false, true, "#ffffff"},
		{"it is still light", nil, unknown, unknown, false, false, "#ffffff"},
		{"a light terminal answers", &latte, unknown, unknown, true, false, "#eff1f5"},
	} {
		h.Theme, h.Profile, darkHost = c.theme, c.profile, c.darkHost
		h.Install()
		if background := colormath.ToRGB(got.Theme.Background).String(); background != c.background || got.Profile != c.wantProfile || isDark != c.wantDark {
			t.Errorf("%s: got %s, %v, dark %v", c.why, background, got.Profile, isDark)
		}
	}
}

func TestAProfileAloneIsSaved(t *testing.T) {
	h := installtest.New(t, nil, fake{})
	h.Profile = colorprofile.ANSI256
	h.Install()
	saved, _ := install.SavedTerminal(fake{}, h.Env)
	expect(t, saved.Profile, colorprofile.ANSI256)
}
