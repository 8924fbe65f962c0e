package policy

import (
	"cmp"
	"fmt"
	"image/color"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/fleet/coloring"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/testkit/fleettest"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

// expected lists the agents' expected colours.
func expected(r *Result) string {
	var colors []string
	for _, v := range r.Verdicts {
		colors = append(colors, v.Expected)
	}
	return strings.Join(colors, " ")
}

func TestAMissingColorIsTheLeastUsed(t *testing.T) {
	for _, test := range []struct {
		files files
		want  string
	}{
		{files{claude + "a.md": "@", claude + "b.md": "@color: blue", claude + "c.md": "@", pi + "d.md": "@color: orange"}, "yellow blue pink orange"},
		{files{"a/" + claude + "a.md": "@color: blue", "b/" + claude + "b.md": "@"}, "blue orange"},
		{files{settings: "exempt: [a, g]", claude + "a.md": "@color: blue", claude + "b.md": "@", gemini + "g.md": "@color: red"}, "blue orange "},
	} {
		fleettest.Enter(t, test.files)
		expect(t, []string{expected(mustCheck(t, Options{}))}, test.want)
	}
	// Every colour is in use somewhere. Its own folder counts first, and then its agents folder.
	all := files{"a/" + claude + "x/new.md": "@", "a/" + claude + "x/blue.md": "@color: blue", "a/" + claude + "y/orange.md": "@color: orange"}
	for _, color := range host.Claude.Colors.Choices[2:] {
		all["b/"+claude+color+"1.md"], all["b/"+claude+color+"2.md"] = "@color: "+color, "@color: "+color
	}
	fleettest.Enter(t, all)
	expect(t, []string{expected(mustCheck(t, Options{}))}, "blue green orange …")
}

func TestAMissingColorKeepsClearOfCoworkers(t *testing.T) {
	team := files{claude + "lead.md": "@tools: Agent(blue, orange, green, pink, cyan, yellow, purple)", claude + "z1.md": "@color: red", claude + "z2.md": "@color: red"}
	for _, color := range strings.Fields("blue orange green pink cyan yellow purple") {
		team[claude+color+".md"] = "@color: " + color
	}
	fleettest.Enter(t, team)
	r := mustCheck(t, Options{})
	lead, _ := r.Named("lead")
	expect(t, []string{lead[0].Why()}, "red (distinct: it stands apart from the agents it works with)")

	fleettest.Enter(t, files{claude + "lead.md": "@|Ask the coder.", claude + "coder.md": "@color: blue", claude + "z.md": "@color: blue; tools: Agent(y)", claude + "y.md": "@color: blue"})
	expect(t, []string{expected(mustCheck(t, Options{}))}, "blue orange blue blue")
}

func TestSpread(t *testing.T) {
	const fixed, either = "red red", "either"
	for name, test := range map[string]struct {
		config string
		paths  []string
		folder string
		want   string
	}{
		"free":                 {want: either},
		"the first is pinned":  {config: "pins: {a: red}", want: "red …e…"},
		"the second is exempt": {config: "exempt: [b]", want: "…e… red"},
		"only one is named":    {paths: []string{claude + "b.md"}, want: "…e…"},
		"both are pinned":      {config: "pins: {a: red, b: red}", want: fixed},
		"the pair is accepted": {config: "share: [a, b]", want: fixed},
		"the host is a guess":  {folder: "agents/", want: fixed},
		"the config is broken": {config: "pins: {nobody: red}", want: fixed},
	} {
		t.Run(name, func(t *testing.T) {
			folder := cmp.Or(test.folder, claude)
			fleettest.Enter(t, files{settings: test.config, folder + "a.md": "@color: red; tools: Agent(b)", folder + "b.md": "@color: red"})
			before, spread := mustCheck(t, Options{Paths: test.paths}), mustCheck(t, Options{Paths: test.paths, Spread: true})
			if test.want != either {
				expect(t, []string{expected(spread)}, test.want)
			}
			helps, changes := test.want != fixed, len(spread.Fix(false, nil))
			if before.SpreadHelps() != helps || changes != map[bool]int{true: 1}[helps] {
				t.Errorf("recommended: %v; changed %d", before.SpreadHelps(), changes)
			}
			if left := len(mustCheck(t, Options{}).SharedColors()); left != spread.StillShared() || helps && left > 0 {
				t.Errorf("%d are left, and it says %d", left, spread.StillShared())
			}
		})
	}
}

func TestSpreadCountsColorsThatOnlyLookTheSame(t *testing.T) {
	fleettest.Enter(t, files{
		settings:          `pins: {a: "#ff0000", b: "#fe0000"}`,
		opencode + "a.md": `@color: "#ff0000"; permission: {task: {b: allow}}`,
		opencode + "b.md": `@color: "#fe0000"`,
	})
	if found, left := len(mustCheck(t, Options{}).SharedColors()), mustCheck(t, Options{Spread: true}).StillShared(); found != 1 || left != 1 {
		t.Errorf("check finds %d, and fix says that %d are left", found, left)
	}
}

func TestSpreadGivesNoWayToAColorThatIsNeverWritten(t *testing.T) {
	fleettest.Enter(t, files{settings: "severity: {invalid-color: off}", claude + "a.md": "@color: cyan; tools: Agent(b)", claude + "b.md": "@color: teal"})
	expect(t, describeRepairs(mustCheck(t, Options{Spread: true}).Fix(true, nil)))
}

// crowd is a fleet in which many commands each name a few agents.
func crowd(folder string, agents, commands int, random *rand.Rand, fields ...string) files {
	all := files{}
	for i := range agents {
		all[fmt.Sprintf("%sa-%d.md", folder, i)] = "@" + fields[random.IntN(len(fields))]
	}
	for i := range commands {
		for range 2 + random.IntN(6) {
			all[path.Join(folder, fmt.Sprintf("../commands/c%d.md", i))] += fmt.Sprintf("a-%d ", random.IntN(agents))
		}
	}
	return all
}

func TestSpreadSettlesInOneRun(t *testing.T) {
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 1))
		if seed == 0 {
			fleettest.Enter(t, crowd(opencode, 20, 10, random, "", "color: '#418bff'", "color: '#ff0000'"))
		} else {
			fleettest.Enter(t, crowd(claude, 60, 70, random, "", "color: blue", "color: red", "color: teal"))
		}
		before, first := len(mustCheck(t, Options{}).SharedColors()), mustCheck(t, Options{Spread: true})
		first.Fix(false, nil)
		after := mustCheck(t, Options{})
		if again := mustCheck(t, Options{Spread: true}).Fix(true, nil); len(again) > 0 || after.SpreadHelps() {
			t.Errorf("seed %d: a second run changes %d", seed, len(again))
		}
		if left := len(after.Findings()); left >= before || left != first.StillShared() || seed == 0 && left > 0 {
			t.Errorf("seed %d: from %d findings to %d, of which it foresaw %d", seed, before, left, first.StillShared())
		}
	}
}

// expectApart holds hex to the floors of audit for that many colours.
func expectApart(t *testing.T, hexes []string) {
	t.Helper()
	apart, inWorstView := 5.0, 2.3
	if len(hexes) <= 8 {
		apart, inWorstView = 14, 6
	} else if len(hexes) <= 16 {
		apart, inWorstView = 10, 5
	}
	for i, hex := range hexes {
		a, _ := colormath.ParseHex(hex)
		for _, other := range hexes[:i] {
			b, _ := colormath.ParseHex(other)
			for _, vision := range colormath.Visions() {
				if vision.Distance(a, b) < inWorstView || colormath.CIEDE2000(a, b) < apart {
					t.Fatalf("of %d, %s and %s are too close", len(hexes), hex, other)
				}
			}
		}
	}
}

func TestWrittenHexIsReadableAndApart(t *testing.T) {
	all := hexPalette(nil)
	var common []string
	for _, name := range host.Claude.Colors.Names {
		common = append(common, nearestAccepted(&host.Opencode.Colors, name, nil))
	}
	for _, hexes := range [][]string{all[:8], all[:16], all, common} {
		expectApart(t, hexes)
	}
	for _, name := range append(palette.ColorNames(), "aqua", "black", "light yellow", "gren") {
		if written := nearestAccepted(&host.Opencode.Colors, name, nil); written != name {
			all = append(all, written)
		}
	}
	for _, hex := range all {
		c, err := colormath.ParseHex(hex)
		if err != nil || colormath.Contrast(c, colormath.RGB{R: 30, G: 30, B: 30}) < 4.5 || colormath.Contrast(c, color.White) < 3 {
			t.Errorf("%q is not readable", hex)
		}
	}
}

func TestEachAgentGetsHexOfItsOwn(t *testing.T) {
	for _, size := range []int{1, 5, 8, 13, 25, 48} {
		fleettest.Enter(t, crowd(opencode, size, size/3, rand.New(rand.NewPCG(1, 1)), ""))
		expectApart(t, strings.Fields(expected(mustCheck(t, Options{}))))
	}
	fleettest.Enter(t, crowd(opencode, 50, 0, rand.New(rand.NewPCG(1, 1)), ""))
	if used := slices.Compact(slices.Sorted(strings.FieldsSeq(expected(mustCheck(t, Options{}))))); len(used) != 48 {
		t.Errorf("50 agents get %d colours", len(used))
	}
}

func TestASmallClaudeFleetStaysApartInTheHostsOwnShades(t *testing.T) {
	colors := &host.Claude.Colors
	for seed := range uint64(24) {
		fleettest.Enter(t, crowd(claude, 2+int(seed%3), int(seed%4), rand.New(rand.NewPCG(seed, 1)), ""))
		var shades []string
		for name := range strings.FieldsSeq(expected(mustCheck(t, Options{}))) {
			shades = append(shades, colors.Shade(colors.Themes[0], name))
		}
		expectApart(t, slices.Compact(slices.Sorted(slices.Values(shades))))
	}
}

func TestHexKeepsClearOfTheFleetsOwn(t *testing.T) {
	fleettest.Enter(t, files{opencode + "a.md": "@color: '#4488ff'", opencode + "b.md": "@color: '#a0905a'", opencode + "c.md": "@", opencode + "d.md": "@", opencode + "e.md": "@"})
	expectApart(t, strings.Fields(expected(mustCheck(t, Options{}))))
	first := hexPalette(nil)
	fleettest.Enter(t, files{opencode + "a.md": "@", opencode + "b.md": "@color: '" + first[0] + "'", opencode + "c.md": "@"})
	expect(t, strings.Fields(expected(mustCheck(t, Options{}))), first[1], first[0], first[2])
}

func TestEightAgentsStayApartBesideANamedColor(t *testing.T) {
	for folder, names := range map[string][]string{opencode: {"red", "green"}, pi: {"blue"}} {
		all := crowd(folder, 8-len(names), 0, rand.New(rand.NewPCG(1, 1)), "")
		for _, name := range names {
			all[folder+name+".md"] = "@color: " + name
		}
		fleettest.Enter(t, all)
		var shades []string
		for _, v := range mustCheck(t, Options{}).Verdicts {
			shades = append(shades, v.Host.Colors.Shade(v.Host.Colors.Themes[0], v.Expected))
		}
		expectApart(t, shades)
	}
}

func TestHexIsReadableOnAGivenBackground(t *testing.T) {
	fleettest.Enter(t, files{settings: "background: '#ffffff'", opencode + "a.md": "@", opencode + "b.md": "@color: yellow", opencode + "c.md": "@"})
	gray := colormath.RGB{R: 0x55, G: 0x55, B: 0x55}
	for background, options := range map[color.Color]Options{color.White: {}, gray: {Theme: &theme.Theme{Background: gray}}} {
		for _, v := range mustCheck(t, options).Verdicts {
			if c, err := colormath.ParseHex(v.Expected); err != nil || colormath.Contrast(c, background) < 4.5 {
				t.Errorf("%q on %v", v.Expected, background)
			}
		}
	}
}

func TestLikeness(t *testing.T) {
	likeness := func(h *host.Host, a, b string) int {
		table := newColorTable(&h.Colors)
		return table.likeness(table.id(a), table.id(b))
	}
	near, fair, far := likeness(host.Claude, "green", "orange"), likeness(host.Claude, "blue", "green"), likeness(host.Pi, "#000000", "#ffffff")
	if far != 0 || fair <= far || near <= fair || near >= coloring.Same {
		t.Error(near, fair, far)
	}
	if likeness(host.Pi, "gray", "GREY") != coloring.Same || likeness(host.Augment, "gray", "grey") != coloring.Same || likeness(host.Qwen, "auto", "auto") != coloring.Same {
		t.Error("two names for one shade are not the same")
	}
	if likeness(host.Pi, "#ff0000", "#f00000") == coloring.Same || likeness(host.Qwen, "auto", "red") != 0 {
		t.Error("a close pair, or a name with no shade, is misjudged")
	}
}

func TestCoworkers(t *testing.T) {
	fleettest.Enter(t, files{
		claude + "a.md": "@name: zed; color: red; tools: Agent(me)", claude + "me.md": "@color: red|Ask `b`, as a coder would.",
		claude + "b.md": "@color: blue", claude + "coder.md": "@color: red",
	})
	r := mustCheck(t, Options{})
	me, _ := r.Named("me")
	var got []string
	for _, other := range r.Coworkers(me[0]) {
		got = append(got, fmt.Sprint(other.Name, " ", other.SharesColor, " ", other.How))
	}
	expect(t, got, "b false .claude/agents/me.md:7 names both", "zed true .claude/agents/a.md lets zed dispatch me")
}
