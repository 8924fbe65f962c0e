package widget_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"
	"pgregory.net/rapid"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/testkit/property"
	"github.com/agenthue/agenthue/theme"
	"github.com/agenthue/agenthue/widget"
)

type viewer interface {
	View(*agenthue.Team, int) string
}

func widgets(names []string, text string) map[string]viewer {
	var agents []widget.Agent
	var tabs []widget.Tab
	for i, name := range names {
		agents = append(agents, widget.Agent{
			Name: name, Parent: names[max(0, i-1-i%2)], Status: widget.Status((i + 2) % 6), Type: "Explore", Description: text, Model: "haiku",
			Tags: []string{"background"}, ToolUses: i, Tokens: 900 * i * i, Elapsed: time.Duration(i*i) * 40 * time.Second, Activity: text,
		})
		tabs = append(tabs, widget.Tab{Agent: name, Running: i == 1, Attention: i == len(names)-1})
	}
	return map[string]viewer{
		"message":       widget.Message{From: names[0], Text: text},
		"letter":        widget.Message{From: names[1], To: names[2], Text: text},
		"human":         widget.Message{Text: text},
		"tool":          widget.ToolCall{Agent: names[1], Tool: names[2], Summary: text, Failed: true},
		"handoff":       widget.Handoff{From: names[1], To: names[2]},
		"transfer":      widget.Transfer{From: names[0], To: names[2], Task: text, MaxLines: 2, Status: widget.Done, Outcome: text},
		"sidebar":       widget.Sidebar{Agents: agents, Current: names[1]},
		"short-sidebar": widget.Sidebar{Agents: agents, Current: names[2], Height: 3},
		"tabs":          widget.TabBar{Tabs: tabs, Active: 2},
		"tree":          widget.StatusTree{Agents: agents},
		"short-tree":    widget.StatusTree{Agents: agents, Height: 4},
	}
}

var cast = []string{"root", "レビュー担当", "a-very-long-name-for-an-agent 12", "🤖 bot", "writer", "idle"}

func TestGolden(t *testing.T) {
	for name, w := range widgets(cast, "Check the dates in 変更履歴.md, then say which are wrong and why.") {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			for _, look := range []struct {
				profile colorprofile.Profile
				width   int
			}{{colorprofile.ASCII, 20}, {colorprofile.ASCII, 120}, {colorprofile.TrueColor, 60}} {
				team := agenthue.NewTeam(agenthue.WithProfile(look.profile))
				team.SetOrder(cast...)
				fmt.Fprintf(&out, "-- %v, %d columns\n%s\n", look.profile, look.width, w.View(team, look.width))
			}
			golden.RequireEqual(t, out.String())
		})
	}
}

func TestAnyTextFitsAnyWidth(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "word", "supercalifragilistic", " ", "   ", "-", "\n", "\t", "代理", "👩‍💻", "🇯🇵", "e\u0301", "1️⃣", "7", "\x1b[2J", "\x1b]0;t\a", "\r", "\xff", "\x1b[1;31m"})
	phrase := rapid.Map(rapid.SliceOfN(pieces, 1, 25), func(parts []string) string { return strings.Join(parts, "") })
	property.Check(t, func(t *rapid.T) {
		names, width := rapid.SliceOfNDistinct(phrase, 3, 16, rapid.ID).Draw(t, "names"), rapid.IntRange(20, 90).Draw(t, "width")
		team := agenthue.NewTeam(agenthue.WithProfile(colorprofile.Profile(rapid.IntRange(2, 5).Draw(t, "profile"))))
		team.SetOrder(names...)
		all := widgets(names, phrase.Draw(t, "text"))
		all["styled"] = widget.Message{From: names[0], Text: phrase.Draw(t, "body"), Styled: true}
		for name, w := range all {
			for line := range strings.SplitSeq(w.View(team, width), "\n") {
				if ansi.StringWidth(line) > width || !utf8.ValidString(line) || strings.Count(line, "\u0301") != strings.Count(line, "e\u0301") ||
					strings.Contains(line, "\x1b[2J") || strings.Contains(line, "\x1b]") ||
					strings.ContainsFunc(ansi.Strip(line), unicode.IsControl) {
					t.Fatalf("%s drew %q", name, line)
				}
			}
		}
	})
}

func TestAStyledBodyKeepsItsStylesToItself(t *testing.T) {
	team := agenthue.NewTeam(agenthue.WithProfile(colorprofile.ASCII))
	team.Join("a")
	body := "\x1b[31mred runs over the end\x1b[0m\x1b[2J \x1b]8;;https://example.com\aa link\nopen"
	want := "[● a]\n│ \x1b[31mred runs over the\x1b[m\n│ \x1b[31mend\x1b[m \x1b]8;;https://example.com\aa link\x1b]8;;\a\n" +
		"│ \x1b]8;;https://example.com\aopen\x1b]8;;\a"
	if got := (widget.Message{From: "a", Text: body, Styled: true}).View(team, 20); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	long := widget.Message{Text: "\x1b[" + strings.Repeat("1;", 100) + "mx", Styled: true}
	if got := ansi.Strip(long.View(team, 20)); got != "[you]\n│ x" {
		t.Errorf("got %q", got)
	}
}

func TestZeroAndNilDoNotPanic(t *testing.T) {
	zeros := []viewer{widget.Message{}, widget.ToolCall{}, widget.Handoff{}, widget.Transfer{}, widget.Sidebar{}, widget.TabBar{}, widget.StatusTree{}}
	for _, w := range slices.AppendSeq(zeros, maps.Values(widgets(cast, "text"))) {
		for _, width := range []int{-1, 0, 1, 40} {
			if got, want := w.View(nil, width), w.View(agenthue.NewTeam(), width); got != want {
				t.Errorf("%T drew %q for a nil team, want %q", w, got, want)
			}
		}
	}
}

func TestAHiddenParentLeavesItsChildUnderTheNearestShown(t *testing.T) {
	tree := widget.StatusTree{Height: 3, Agents: []widget.Agent{
		{Name: "root", Status: widget.Running},
		{Name: "planner", Parent: "root", Status: widget.Done},
		{Name: "sub", Parent: "planner", Status: widget.Running},
		{Name: "tester", Parent: "root", Status: widget.Done},
	}}
	if got := ansi.Strip(tree.View(agenthue.NewTeam(), 40)); !strings.Contains(got, "\n└┄ ● sub") {
		t.Errorf("got\n%s", got)
	}
}

func TestWidgetsFollowTheTheme(t *testing.T) {
	team := agenthue.NewTeam()
	team.SetOrder(cast...)
	light, _ := theme.Builtin("gruvbox-light")
	for name, w := range widgets(cast, "text") {
		team.SetTheme(theme.Default())
		before := w.View(team, 60)
		team.SetTheme(light)
		if after := w.View(team, 60); name != "human" && after == before || ansi.Strip(after) != ansi.Strip(before) {
			t.Errorf("%s was %q and is %q", name, before, after)
		}
	}
}

func TestClicksFindWhatIsDrawn(t *testing.T) {
	team := agenthue.NewTeam(agenthue.WithProfile(colorprofile.ASCII))
	var bar widget.TabBar
	side := widget.Sidebar{Current: "n20", Height: 5}
	for i := range 40 {
		name := "n" + strconv.Itoa(i)
		bar.Tabs, side.Agents, bar.Active = append(bar.Tabs, widget.Tab{Agent: name}), append(side.Agents, widget.Agent{Name: name}), 20
	}
	before, _, _ := strings.Cut(bar.View(team, 50), "n21")
	if got := bar.At(team, 50, ansi.StringWidth(before)); got != 21 || bar.At(team, 50, 60) != -1 {
		t.Errorf("the click on n21 found tab %d", got)
	}
	for row, line := range strings.Split(side.View(team, 20), "\n") {
		if i := side.At(20, row); i >= 0 && !strings.HasSuffix(line, side.Agents[i].Name) || i < 0 && line != "    +36 more" {
			t.Errorf("the click on %q found agent %d", line, i)
		}
	}
}

func TestTreeClicksFindWhatIsDrawn(t *testing.T) {
	tree := widget.StatusTree{Agents: []widget.Agent{{Name: "child", Parent: "root"}, {Name: "root", Status: widget.Running, Activity: "busy"}}}
	for row, want := range map[int]int{-1: -1, 0: 1, 1: 1, 2: 0, 3: -1} {
		if got := tree.At(40, row); got != want {
			t.Errorf("row %d is agent %d, want %d", row, got, want)
		}
	}
}

func TestATreeToChooseFromKeepsTheCurrentAgentInView(t *testing.T) {
	tree := widget.StatusTree{Height: 3, Current: "d", Agents: []widget.Agent{{Name: "root"}}}
	for _, name := range strings.Fields("a b c d e f") {
		tree.Agents = append(tree.Agents, widget.Agent{Name: name, Parent: "root"})
	}
	if got := ansi.Strip(tree.View(agenthue.NewTeam(), 40)); got != "  ├─ ● c\n› ├─ ● d\n  ├─ ● e" || tree.At(40, 1) != 4 {
		t.Errorf("row 1 is agent %d in\n%s", tree.At(40, 1), got)
	}
}
