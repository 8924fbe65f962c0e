package agenthue_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/color"
	"log/slog"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/theme"
)

func TestIdentityPrintsLogsAndMarshals(t *testing.T) {
	id := agenthue.NewTeam().Join("a1f", agenthue.WithType("Explore"), agenthue.WithColor("#ff8800"))
	var logged bytes.Buffer
	slog.New(slog.NewJSONHandler(&logged, nil)).Info("", "agent", id)
	encoded, _ := json.Marshal([]agenthue.Identity{id, {}})
	const want = `[{"name":"a1f","label":"Explore 1","mark":"●","slot":-1,"accent":"#ff8800","badge_bg":"#ff8800","badge_fg":"#000000","placement":{"color":"#ff8800"},"profile":"truecolor"},null]`
	if fmt.Sprint(id) != "Explore 1" || !strings.Contains(logged.String(), `"agent":"Explore 1"`) || string(encoded) != want {
		t.Errorf("printed %v, logged %s, marshalled %s", id, &logged, encoded)
	}
	for _, bad := range []string{`[]`, `{"accent":"red"}`, `{"profile":"8"}`, `{"indices":[256,0,0]}`} {
		if json.Unmarshal([]byte(bad), new(agenthue.Identity)) == nil {
			t.Errorf("%s was accepted", bad)
		}
	}
}

func TestIdentityComesBackFromJSON(t *testing.T) {
	for _, th := range []theme.Theme{theme.Default(), builtin("catppuccin-latte"), {Background: color.Gray{Y: 0x77}}} {
		for _, profile := range profiles {
			team := agenthue.NewTeam(agenthue.WithTheme(th), agenthue.WithProfile(profile))
			team.Join("r", agenthue.WithColor("yellow"))
			team.SetOrder(names(14)...)
			for _, id := range team.Members() {
				var back agenthue.Identity
				encoded, _ := json.Marshal(id)
				err := json.Unmarshal(encoded, &back)
				if err != nil || back.Badge() != id.Badge() || back.Render("x") != id.Render("x") || back.Swatch() != id.Swatch() ||
					back.Slot() != id.Slot() || back.Name() != id.Name() || back.ColorName() != id.ColorName() || back.AccentOn(color.White) == nil {
					t.Fatalf("%s came back as %q: %v", encoded, back.Badge(), err)
				}
			}
		}
	}
}

func TestBadgeLabelIsTheBadgesText(t *testing.T) {
	for _, profile := range profiles {
		team := agenthue.NewTeam(agenthue.WithProfile(profile))
		for _, name := range names(2) {
			id := team.Join(name, agenthue.WithColor("red"))
			if got, want := ansi.Strip(id.BadgeStyle().Render(id.BadgeLabel())), ansi.Strip(id.Badge()); strings.Trim(got, " ") != strings.Trim(want, " []") {
				t.Errorf("%v: %q, want %q", profile, got, want)
			}
		}
		if got := team.Identity("agent-1").BadgeLabel(); got != "■ agent-1" {
			t.Errorf("%v: %q", profile, got)
		}
	}
}

func TestAccentOnReadsOnASecondBackground(t *testing.T) {
	for _, profile := range []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256, colorprofile.ANSI} {
		team := agenthue.NewTeam(agenthue.WithProfile(profile))
		team.SetOrder(names(16)...)
		th := team.Palette().Theme()
		for _, id := range team.Members() {
			for _, row := range []color.Color{colormath.RGB{R: 0x36, G: 0x4a, B: 0x82}, color.White, color.Gray{Y: 0x77}} {
				got := id.AccentOn(row)
				if basic, isBasic := got.(ansi.BasicColor); isBasic {
					got = th.ANSI[basic]
				} else if profile.Convert(got) != got {
					t.Errorf("%v cannot show %v", profile, got)
				}
				if colormath.Contrast(got, row) < 4.5 {
					t.Errorf("%v: %v does not read on %v", profile, got, row)
				}
			}
			if id.AccentOn(th.Background) != id.Accent() || id.AccentOn(nil) != id.Accent() {
				t.Errorf("%v: %s changed on its own background", profile, id)
			}
		}
	}
}

func TestZeroAndNilDoNotPanic(t *testing.T) {
	for _, team := range []*agenthue.Team{nil, {}, agenthue.NewTeam(nil)} {
		team.SetTheme(theme.Theme{})
		team.SetProfile(0)
		team.Declare("", "")
		team.Reserve()
		team.SetOrder("a")
		team.Retire("a")
		team.Leave("b")
		team.Reset()
		id := team.Join("a", nil)
		_, live := team.Lookup("a")
		if id.Badge() == "" || live != (team != nil) || team.Save(nil) == nil || team.Restore(nil) == nil || !team.Accepts("red") {
			t.Errorf("%q, live %v", id.Badge(), live)
		}
	}
	var id agenthue.Identity
	if got := id.String() + id.BadgeLabel() + id.Style().Render("") + id.Relabel("").Label(); got != "" || id.AccentOn(nil) == nil {
		t.Errorf("the zero identity draws %q", got)
	}
}
