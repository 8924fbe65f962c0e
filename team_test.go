package agenthue_test

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"pgregory.net/rapid"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/testkit/corpus"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
	"github.com/agenthue/agenthue/internal/testkit/property"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

func names(n int) []string {
	list := make([]string, n)
	for i := range list {
		list[i] = "agent-" + strconv.Itoa(i)
	}
	return list
}

func builtin(name string) theme.Theme {
	th, err := theme.Builtin(name)
	if err != nil {
		panic(err)
	}
	return th
}

func badges(team *agenthue.Team) (all string) {
	for _, id := range team.Members() {
		all += id.Badge()
	}
	return all
}

var profiles = []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256, colorprofile.ANSI, colorprofile.ASCII}

func TestTheIthNameHasSlotI(t *testing.T) {
	for _, profile := range profiles {
		team := agenthue.NewTeam(agenthue.WithProfile(profile), agenthue.WithTheme(builtin("gruvbox-light")))
		team.Join("gone")
		team.Reset()
		team.SetOrder(names(10000)...)
		for i, id := range team.Members() {
			if want := team.Palette().Slot(i); id.Slot() != i || id.Swatch() != want {
				t.Fatalf("%v: agent %d has slot %d, %+v; want %+v", profile, i, id.Slot(), id.Swatch(), want)
			}
		}
	}
}

func TestOrderTakesTheUnusedThenTheLongestFree(t *testing.T) {
	team := agenthue.NewTeam()
	team.SetOrder(names(6)...)
	team.Leave("agent-4")
	team.Leave("agent-1")
	for i, want := range []int{6, 7, 4, 1, 8} {
		if got := team.Join("new-" + strconv.Itoa(i)).Slot(); got != want {
			t.Errorf("newcomer %d got slot %d, want %d", i, got, want)
		}
	}
}

func TestChurnKeepsThePromises(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		profile := rapid.SampledFrom(profiles).Draw(t, "profile")
		assignment := agenthue.Assignment(rapid.IntRange(0, 2).Draw(t, "assignment"))
		shades := rapid.SampledFrom([]agenthue.Option{nil, agenthue.WithShades()}).Draw(t, "shades")
		team := agenthue.NewTeam(agenthue.WithProfile(profile), agenthue.WithAssignment(assignment), shades)
		live := map[string]agenthue.Identity{}
		name := rapid.SampledFrom(names(30))
		t.Repeat(map[string]func(*rapid.T){
			"join": func(t *rapid.T) {
				if n := name.Draw(t, "name"); live[n].Name() == "" {
					color := rapid.SampledFrom([]string{"", "", "nonsense", "red", "#f00", "magenta"}).Draw(t, "color")
					live[n] = team.Join(n, agenthue.WithColor(color))
				} else {
					team.Join(n)
				}
			},
			"leave": func(t *rapid.T) {
				n := name.Draw(t, "name")
				team.Leave(n)
				delete(live, n)
			},
			"retire": func(t *rapid.T) {
				n := name.Draw(t, "name")
				team.Retire(n)
				delete(live, n)
			},
			"reorder": func(t *rapid.T) {
				order := rapid.SliceOfN(name, 0, 5).Draw(t, "order")
				team.SetOrder(order...)
				for _, n := range order {
					if live[n].Name() == "" {
						live[n] = team.Identity(n)
					}
				}
			},
			"restyle": func(t *rapid.T) {
				team.SetTheme(builtin(rapid.SampledFrom([]string{"default", "gruvbox-light"}).Draw(t, "theme")))
				for n := range live {
					live[n] = team.Identity(n)
				}
			},
			"restart": func(t *rapid.T) {
				var saved bytes.Buffer
				if err := errors.Join(team.Save(&saved), team.Restore(&saved)); err != nil {
					t.Fatal(err)
				}
			},
			"": func(t *rapid.T) {
				taken := map[string]bool{}
				for n, was := range live {
					id := team.Identity(n)
					look, slot := fmt.Sprint(id.Accent(), id.Mark()), strconv.Itoa(id.Slot())
					if id.Badge() != was.Badge() || taken[look] || id.Slot() >= 0 && taken[slot] {
						t.Fatalf("%s was %q and is %q, slot %s", n, was.Badge(), id.Badge(), slot)
					}
					taken[look], taken[slot] = true, true
				}
			},
		})
	})
}

func TestNoColourIsSharedWhileOneIsFreeAt16Colours(t *testing.T) {
	light, _ := theme.Builtin("gruvbox-light")
	for _, assignment := range []agenthue.Assignment{agenthue.ByOrder, agenthue.ByHash} {
		team := agenthue.NewTeam(agenthue.WithTheme(light), agenthue.WithProfile(colorprofile.ANSI), agenthue.WithAssignment(assignment))
		root := team.Join("root")
		for _, name := range names(40) {
			if team.Join(name).Accent() == root.Accent() {
				t.Fatalf("%s has root's colour", name)
			}
			team.Leave(name)
		}
	}
}

func TestALiveAgentTakesItsNewTypesColour(t *testing.T) {
	team := agenthue.NewTeam()
	team.Declare("reviewer", "green")
	team.SetOrder("x")
	if got := team.Join("x", agenthue.WithType("reviewer")).ColorName(); got != "green" {
		t.Errorf("got %q", got)
	}
}

func TestSaveRefusesANameThatWouldNotComeBack(t *testing.T) {
	team := agenthue.NewTeam()
	team.Join("a\xff")
	if team.Save(new(bytes.Buffer)) == nil {
		t.Error("it was saved")
	}
}

func TestASmallTeamKeepsTheBestSlots(t *testing.T) {
	team, all := agenthue.NewTeam(), names(500)
	for i, name := range all {
		if i >= 8 {
			team.Leave(all[i-8])
		}
		if slot := team.Join(name).Slot(); slot >= 8 {
			t.Fatalf("%s got slot %d", name, slot)
		}
	}
}

func TestAutomaticColoursKeepClearOfDeclaredOnes(t *testing.T) {
	for _, assignment := range []agenthue.Assignment{agenthue.ByOrder, agenthue.ByHash} {
		team := agenthue.NewTeam(agenthue.WithAssignment(assignment))
		team.Join("copycat", agenthue.WithColor(team.Palette().Slot(0).Accent.String()))
		team.Declare("reviewer", "Green")
		team.SetTheme(theme.Default())
		team.SetOrder(names(30)...)
		reviewer := team.Join("r", agenthue.WithType("reviewer"))
		for _, name := range names(30) {
			for _, declared := range []agenthue.Identity{team.Identity("copycat"), reviewer} {
				if d := colormath.CIEDE2000(team.Identity(name).Accent(), declared.Accent()); d < 10 {
					t.Errorf("%s lies %.1f from %s", name, d, declared.Name())
				}
			}
		}
	}
}

func TestHashAgreesWithLookupsCollisionsAside(t *testing.T) {
	team, stranger := agenthue.NewTeam(agenthue.WithAssignment(agenthue.ByHash)), agenthue.NewTeam()
	team.SetOrder(names(14)...)
	claimed, homes := map[int]bool{}, ""
	for _, name := range names(14) {
		home := stranger.Identity(name).Slot()
		if got := team.Identity(name).Slot(); (got == home) == claimed[home] {
			t.Errorf("%s has slot %d; its own is %d", name, got, home)
		}
		claimed[home] = true
		homes += strconv.FormatInt(int64(home), 16)
	}
	if homes != "541bd93dfe9ed4" || len(stranger.Members()) != 0 {
		t.Errorf("the hash changed to %s, or a lookup stored something", homes)
	}
}

func TestClassic(t *testing.T) {
	team := agenthue.NewTeam(agenthue.WithAssignment(agenthue.Classic))
	for color, want := range map[string]string{"": "green", "DIM": "dim", "purple": "green", "#ff0000": "green"} {
		if got := team.Join("a", agenthue.WithColor(color)).ColorName(); got != want {
			t.Errorf("preferring %q gave %s", color, got)
		}
		team.Leave("a")
	}
	for _, v := range corpus.JSON[[]struct{ ID, Color string }](t, "hash-vectors.json") {
		if team.Identity(v.ID).ColorName() != v.Color || team.Join(v.ID).ColorName() != v.Color {
			t.Errorf("%q is %s, want %s", v.ID, team.Identity(v.ID).ColorName(), v.Color)
		}
	}
}

func TestBadges(t *testing.T) {
	for profile, want := range map[colorprofile.Profile]string{
		colorprofile.TrueColor: "\x1b[38;2;0;0;0;48;2;255;136;0;1m a b \x1b[m",
		colorprofile.ANSI256:   "\x1b[38;5;16;48;5;208;1m a b \x1b[m",
		colorprofile.ANSI:      "\x1b[30;43m ● a b \x1b[m",
		colorprofile.NoTTY:     "[● a b]",
	} {
		id := agenthue.NewTeam(agenthue.WithProfile(profile)).Join("a\x1b[2J\nb", agenthue.WithColor("#f80"))
		if id.Badge() != want {
			t.Errorf("%v: %q, want %q", profile, id.Badge(), want)
		}
	}
	if zero := (agenthue.Identity{}); zero.Badge() != "" || zero.Render("x") != "x" {
		t.Error("the zero identity draws something")
	}
}

// Version 1 of the format, as released. It must keep opening.
const savedV1 = `{"version":1,"agents":[{"name":"b","label":"Bee","slot":1},` +
	`{"name":"r2","type":"reviewer","number":1,"color":"green","turn":1},{"name":"h","color":"#ff8800"}]}`

func TestRestore(t *testing.T) {
	team := agenthue.NewTeam(agenthue.WithProfile(colorprofile.TrueColor))
	for _, bad := range []string{"", "{", `{"version":2}`, `{"version":1,"agents":[{"slot":64}]}`, `{"version":1,"agents":[{"color":"x"}]}`,
		`{"version":1,"agents":[{"slot":1},{"slot":2}]}`, `{"version":1,"agents":[{"slot":1,"turn":-1}]}`} {
		if team.Join("stays"); team.Restore(strings.NewReader(bad)) == nil || len(team.Members()) != 1 {
			t.Errorf("%q was accepted, or changed the team", bad)
		}
	}
	if err := team.Restore(strings.NewReader(savedV1)); err != nil {
		t.Fatal(err)
	}
	if b, r := team.Identity("b"), team.Identity("r2"); b.Slot() != 1 || b.Label() != "Bee" || r.Label()+r.Mark()+r.ColorName() != "reviewer 2■green" {
		t.Errorf("restored %q and %q", b.Badge(), r.Badge())
	}

	team.SetOrder(names(70)...)
	team.Leave("agent-5")
	team.Leave("agent-2")
	var saved bytes.Buffer
	again := agenthue.NewTeam()
	if err := team.Save(&saved); err != nil {
		t.Fatal(err)
	}
	if err := again.Restore(&saved); err != nil {
		t.Fatal(err)
	}
	team.Join("late")
	again.Join("late")
	for _, id := range team.Members() {
		if got := again.Identity(id.Name()); got.Badge() != id.Badge() {
			t.Errorf("%q came back as %q", id.Badge(), got.Badge())
		}
	}
}

func TestLookupsSeeWholeIdentitiesDuringChange(t *testing.T) {
	themes, steady := []theme.Theme{builtin("nord"), builtin("gruvbox-light")}, names(6)
	team := agenthue.NewTeam(agenthue.WithTheme(themes[0]))
	team.SetOrder(steady...)
	valid := map[string]palette.Swatch{}
	for _, th := range themes {
		team.SetTheme(th)
		for _, id := range team.Members() {
			valid[id.Name()+id.Badge()] = id.Swatch()
		}
	}
	var readers sync.WaitGroup
	done := make(chan struct{})
	for range 4 {
		readers.Go(func() {
			for i := 0; ; i++ {
				name := steady[i%len(steady)]
				if id := team.Identity(name); id.Slot() != i%len(steady) || valid[name+id.Badge()] != id.Swatch() {
					t.Errorf("saw %q in slot %d", id.Badge(), id.Slot())
					return
				}
				select {
				case <-done:
					return
				default:
				}
			}
		})
	}
	for i := range 300 {
		team.SetTheme(themes[i%2])
		team.SetOrder("visitor", steady[i%6], steady[5-i%6])
		team.Leave("visitor")
	}
	close(done)
	readers.Wait()
}

func TestLookupsAndChurnLeaveMemoryFlat(t *testing.T) {
	team := agenthue.NewTeam()
	team.SetOrder(names(100)...)
	if allocations := testing.AllocsPerRun(100, func() { _ = team.Identity("agent-7").Badge() }); allocations != 0 {
		t.Errorf("a lookup allocates %v times", allocations)
	}
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heap()
	for i := range 50000 {
		name := "visitor-" + strconv.Itoa(i)
		team.Identity("unknown-" + name)
		team.Join(name, agenthue.WithType(name), agenthue.WithColor([]string{"", "", "", fmt.Sprintf("#%06x", i*331)}[i%4]))
		team.Leave(name)
	}
	if grown := heap() - before; grown > 100<<10 || len(team.Members()) != 100 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
}

func TestTheRootPackageStaysLight(t *testing.T) {
	ostest.SkipUnderWine(t, "it has no go command")
	deps, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil || bytes.Contains(deps, []byte("bubbletea")) || bytes.Contains(deps, []byte("cobra")) {
		t.Errorf("%v\n%s", err, deps)
	}
}
