package agenthue_test

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

func spacedTeam(options ...agenthue.Option) *agenthue.Team {
	return agenthue.NewTeam(append(options, agenthue.WithSpacing(), agenthue.WithShades())...)
}

// work joins agents with colours drawn from colors, of whom at most atOnce are live
// beside the lead. It calls joined with each and those that were live, and returns them all.
func work(team *agenthue.Team, seed uint64, agents, atOnce int, colors []string, joined func(id agenthue.Identity, live []agenthue.Identity)) (all []agenthue.Identity) {
	team.Reserve(colors...)
	chance, live := rand.New(rand.NewPCG(seed, 1)), []agenthue.Identity{team.Join("lead")}
	for len(all) < agents {
		if len(live) > atOnce || len(live) > 1 && chance.IntN(10) < 3 {
			i := 1 + chance.IntN(len(live)-1)
			team.Retire(live[i].Name())
			live = slices.Delete(live, i, i+1)
			continue
		}
		id := team.Join(strconv.Itoa(len(all)), agenthue.WithColor(colors[chance.IntN(len(colors))]))
		if joined != nil {
			joined(id, live)
		}
		live, all = append(live, id), append(all, id)
	}
	return all
}

func spacingThemes() []theme.Theme {
	themes := []theme.Theme{{Name: "white", Background: color.White}, {Name: "black", Background: color.Black}}
	for _, name := range theme.Names() {
		th, _ := theme.Builtin(name)
		themes = append(themes, th)
	}
	return themes
}

func placements(ids []agenthue.Identity) (all []agenthue.Placement) {
	for _, id := range ids {
		all = append(all, id.Placement())
	}
	return all
}

func TestSpacedAgentsKeepTheFloorsAtBothDepths(t *testing.T) {
	teams := [][]string{{""}, {"green"}, {"green", "blue", "orange", ""}, {"red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan", ""}}
	for _, th := range spacingThemes() {
		t.Run(th.Name, func(t *testing.T) {
			t.Parallel()
			trueColor := palette.New(th, colorprofile.TrueColor)
			for seed, colors := range slices.Concat(teams, teams) {
				var chosen [2][]agenthue.Placement
				for i, p := range []*palette.Palette{trueColor, trueColor.WithProfile(colorprofile.ANSI256)} {
					chosen[i] = placements(work(spacedTeam(agenthue.WithPalette(p)), uint64(seed), 300, 5, colors, func(id agenthue.Identity, live []agenthue.Identity) {
						wantClear(t, p, id, live)
					}))
				}
				if !slices.Equal(chosen[0], chosen[1]) {
					t.Errorf("%q: the choices differ between truecolor and 256 colours", colors)
				}
			}
		})
	}
}

func wantClear(t *testing.T, p *palette.Palette, id agenthue.Identity, live []agenthue.Identity) {
	for _, other := range live {
		floor := palette.Floor{Separation: 10, WorstView: 4}
		if id.Slot() >= 0 && other.Slot() >= 0 {
			floor = palette.Floor{Separation: 14, WorstView: 7}
		}
		if got := palette.Measure([]palette.Swatch{id.Swatch(), other.Swatch()}); !got.Meets(floor) {
			t.Fatalf("at %v, %+v and %+v lie %.1f / %.1f apart", p.Profile(), id.Placement(), other.Placement(), got.Separation, got.WorstView)
		}
	}
	if isAsDeclared := id.Slot() < 0 && id.Placement().Shade == 0; isAsDeclared && p.Profile() == colorprofile.TrueColor {
		return
	}
	for _, tone := range []color.Color{p.Tones().Text, p.Tones().Muted, p.Tones().Warning, p.Tones().Error} {
		if colormath.CIEDE2000(tone, id.BadgeFill()) < 7 {
			t.Fatalf("at %v, %+v passes for the tone %v", p.Profile(), id.Placement(), tone)
		}
	}
}

func TestADozenSpacedAgentsHaveADozenColours(t *testing.T) {
	for _, th := range spacingThemes() {
		for _, declared := range []string{"", "green"} {
			distinct := map[agenthue.Placement]bool{}
			for _, p := range placements(work(spacedTeam(agenthue.WithTheme(th)), 1, 12, 3, []string{declared}, nil)) {
				distinct[p] = true
			}
			if len(distinct) < 11 {
				t.Errorf("on %s, 12 agents that prefer %q have %d colours", th.Name, declared, len(distinct))
			}
		}
	}
}

func TestASpacedTeamTakesTheColourFreeLongest(t *testing.T) {
	team := spacedTeam()
	var slots []int
	for i := range 48 {
		slots = append(slots, team.Join(strconv.Itoa(i)).Slot())
		team.Retire(strconv.Itoa(i))
	}
	for i, slot := range slots {
		if slot != i%16 {
			t.Fatalf("got the slots %v", slots)
		}
	}
}

func TestASpacedCrowdKeepsThePalettesFloors(t *testing.T) {
	for _, profile := range []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256} {
		team := spacedTeam(agenthue.WithProfile(profile))
		work(team, 1, 300, 11, []string{""}, func(id agenthue.Identity, live []agenthue.Identity) {
			for _, other := range live {
				if got := palette.Measure([]palette.Swatch{id.Swatch(), other.Swatch()}); !got.Meets(team.Palette().Floor(16)) {
					t.Fatalf("at %v, slots %d and %d lie %.1f / %.1f apart", profile, id.Slot(), other.Slot(), got.Separation, got.WorstView)
				}
			}
		})
		looks := map[string]bool{}
		for i := range 200 {
			id := team.Join(fmt.Sprint("more", i))
			looks[id.Swatch().Fill.String()+id.Mark()] = true
		}
		if len(looks) != 200 {
			t.Errorf("at %v, 200 live agents have %d looks", profile, len(looks))
		}
	}
}

func TestASpacedAgentKeepsItsColourForGood(t *testing.T) {
	for _, declared := range []string{"", "green"} {
		team := spacedTeam()
		all := work(team, 1, 100, 5, []string{declared}, nil)
		light, _ := theme.Builtin("gruvbox-light")
		team.SetTheme(light)
		team.SetTheme(theme.Default())
		looks := map[string]bool{}
		for _, was := range all {
			id := team.Join(was.Name()) // everyone comes back at once
			if id.Swatch().Fill != was.Swatch().Fill || id.Label() != was.Label() {
				t.Errorf("%+v came back as %+v", was.Placement(), id.Placement())
			}
			looks[id.Swatch().Fill.String()+id.Mark()] = true
		}
		if len(looks) != len(all) {
			t.Errorf("%d agents have %d colours and marks", len(all), len(looks))
		}
	}
}

func TestARestoredSpacedTeamGoesOnAsItWouldHave(t *testing.T) {
	team, restored := spacedTeam(), spacedTeam()
	work(team, 1, 60, 4, []string{"", "green"}, nil)
	var saved bytes.Buffer
	if err := errors.Join(team.Save(&saved), restored.Restore(&saved)); err != nil {
		t.Fatal(err)
	}
	for i := range 66 {
		name, option := strconv.Itoa(i), agenthue.WithColor([]string{"", "green"}[i%2])
		if i >= 60 {
			team.Join(name, option)
			restored.Join(name, option)
		}
		if got, want := restored.Identity(name), team.Identity(name); got.Badge() != want.Badge() {
			t.Errorf("agent %d is %+v, want %+v", i, got.Placement(), want.Placement())
		}
	}
}

func TestAPlacementGivesTheSameColourInAnotherTeam(t *testing.T) {
	other := agenthue.NewTeam()
	for _, id := range work(spacedTeam(), 1, 40, 4, []string{"", "#ff8800"}, nil) {
		if got := other.Join(id.Name(), agenthue.WithPlacement(id.Placement())); got.Swatch().Fill != id.Swatch().Fill {
			t.Errorf("%+v is drawn in %v, want %v", id.Placement(), got.Swatch().Fill, id.Swatch().Fill)
		}
	}
	for _, invalid := range []agenthue.Placement{{Slot: -1}, {Slot: 64}, {Slot: 3, Mark: -1}, {Color: "nope"}, {Color: "red", Shade: 1 << 30}} {
		if got := agenthue.NewTeam().Join("a", agenthue.WithPlacement(invalid)); got.Slot() != 0 {
			t.Errorf("%+v gave slot %d", invalid, got.Slot())
		}
	}
}

func TestAShadeSeldomTakesAnotherRolesHue(t *testing.T) {
	for _, th := range spacingThemes() {
		team, strays := spacedTeam(agenthue.WithTheme(th)), 0
		for _, id := range work(team, 1, 300, 4, []string{"green", "blue", "orange"}, nil) {
			role := map[string]float64{"green": 135, "blue": 220, "orange": 28}[id.ColorName()]
			if math.Abs(math.Remainder(id.Swatch().Fill.Hue()-role, 360)) > 80 {
				strays++
			}
		}
		if strays > 3 {
			t.Errorf("on %s, %d of 300 shades lie over 80° from their role", th.Name, strays)
		}
	}
}

func TestARolesFirstInstanceHasItsDeclaredColourAmongAutomaticOnes(t *testing.T) {
	for _, th := range spacingThemes() {
		for _, role := range []string{"red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan"} {
			team := spacedTeam(agenthue.WithTheme(th))
			team.Reserve(role)
			team.SetOrder("lead", "a", "b", "c", "d")
			if got := team.Join("first", agenthue.WithColor(role)).Placement(); got.Shade != 0 {
				t.Errorf("on %s, the first %s agent is %+v", th.Name, role, got)
			}
		}
	}
}

func TestRoomIsLeftForLaterColoursAsFarAsTheFloorsAllow(t *testing.T) {
	var later []agenthue.Placement
	for slot := 1; slot < palette.Size; slot++ {
		later = append(later, agenthue.Placement{Slot: slot})
	}
	team := spacedTeam()
	live := []agenthue.Identity{team.Join("lead")}
	id := team.Join("early", agenthue.WithRoomFor(later...))
	for i, p := range later[:5] {
		live = append(live, team.Join(strconv.Itoa(i), agenthue.WithPlacement(p)))
	}
	wantClear(t, team.Palette(), id, live)
}

func TestARetiredAgentCanBeRelabelledWithoutComingBack(t *testing.T) {
	team := spacedTeam()
	was := team.Join("old")
	team.Retire("old")
	team.Join("new", agenthue.WithPlacement(was.Placement()))
	if id := team.Join("old", agenthue.WithLabel("Plan 1"), agenthue.StayRetired()); !id.Retired() || id.Label() != "Plan 1" || id.Swatch() != was.Swatch() {
		t.Errorf("%+v became %s, %+v", was.Placement(), id, id.Placement())
	}
}

// So the names in a log, which never end, have the colours that "agenthue color --assign order" gives.
func TestUntilAnAgentRetiresSpacingTakesTheSlotsInOrder(t *testing.T) {
	for _, name := range []string{"default", "catppuccin-latte"} {
		th, _ := theme.Builtin(name)
		team := spacedTeam(agenthue.WithTheme(th))
		for i := range 32 {
			if got := team.Join(strconv.Itoa(i)).Slot(); got != i {
				t.Fatalf("on %s, agent %d has slot %d", name, i, got)
			}
		}
	}
}

func TestAutomaticColoursKeepTheFloorsWhenTheScreenTurnsLightOrDark(t *testing.T) {
	for _, th := range spacingThemes() {
		t.Run(th.Name, func(t *testing.T) {
			t.Parallel()
			opposite := palette.New(th.Opposite(), colorprofile.TrueColor)
			for _, p := range []*palette.Palette{opposite, opposite.WithProfile(colorprofile.ANSI256)} {
				work(spacedTeam(agenthue.WithTheme(th)), 1, 1000, 5, []string{""}, func(id agenthue.Identity, live []agenthue.Identity) {
					turned := spacedTeam(agenthue.WithPalette(p))
					for _, other := range live {
						turned.Join(other.Name(), agenthue.WithPlacement(other.Placement()))
					}
					others := turned.Members()
					wantClear(t, p, turned.Join(id.Name(), agenthue.WithPlacement(id.Placement())), others)
				})
			}
		})
	}
}

func TestARetiredAgentTakesAPlacementsMarkOnlyWithANewColour(t *testing.T) {
	for given, want := range map[agenthue.Placement]agenthue.Placement{{Slot: 3, Mark: 2}: {Slot: 3, Mark: 2}, {Slot: 0, Mark: 2}: {}} {
		team := spacedTeam()
		team.Join("old")
		team.Retire("old")
		if id := team.Join("old", agenthue.WithPlacement(given), agenthue.StayRetired()); !id.Retired() || id.Placement() != want {
			t.Errorf("given %+v: got %+v, want %+v", given, id.Placement(), want)
		}
	}
}
