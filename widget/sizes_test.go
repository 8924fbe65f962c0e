package widget_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/testkit/property"
	"github.com/agenthue/agenthue/widget"
)

// A Bubble Tea program passes widths such as -4 before it knows its size.
func TestEveryWidgetKeepsToAnyWidthAndHeight(t *testing.T) {
	size := rapid.OneOf(rapid.IntRange(-8, 24), rapid.IntRange(-300, 300), rapid.SampledFrom([]int{math.MinInt, math.MaxInt}))
	start := time.Date(2026, 5, 1, 9, 0, 0, 0, time.UTC)
	property.Check(t, func(t *rapid.T) {
		width, height, at := size.Draw(t, "width"), size.Draw(t, "height"), size.Draw(t, "place")
		team := agenthue.NewTeam(agenthue.WithProfile(colorprofile.Profile(rapid.IntRange(2, 5).Draw(t, "profile"))))
		team.SetOrder(cast...)
		all, current := widgets(cast, "Check the dates in 変更履歴.md, then say which are wrong."), rapid.SampledFrom(append(cast[:3:3], "")).Draw(t, "current")
		agents, tabs := all["tree"].(widget.StatusTree).Agents, all["tabs"].(widget.TabBar).Tabs
		timeline := widget.Timeline{Height: height, Offset: at, Current: current, Frame: at}
		for i, name := range cast {
			from := start.Add(time.Duration(i*i) * time.Hour)
			timeline.Lanes = append(timeline.Lanes, widget.Lane{Name: name, Depth: i % 3, Status: widget.Status(i), Work: []widget.Span{{Start: from, End: from.Add(time.Minute)}}})
		}
		tree := widget.StatusTree{Agents: agents, Height: height, Current: current, Frame: at}
		sidebar, bar := widget.Sidebar{Agents: agents, Height: height, Current: current, Frame: at}, widget.TabBar{Tabs: tabs, Active: at, Frame: at}
		tall := map[string]viewer{"tall tree": tree, "tall sidebar": sidebar, "timeline": timeline}
		all["any tab"], all["cut transfer"] = bar, widget.Transfer{From: cast[0], To: cast[1], Task: "one two three four five six seven", MaxLines: height}
		for name, w := range tall {
			all[name] = w
		}
		for name, w := range all {
			view := w.View(team, width)
			if width <= 0 && view != "" {
				t.Fatalf("%s drew %q", name, view)
			}
			lines := strings.Split(view, "\n")
			if tall[name] != nil && height > 0 && len(lines) > height {
				t.Fatalf("%s drew %d lines", name, len(lines))
			}
			for _, line := range lines {
				if ansi.StringWidth(line) > max(width, 0) {
					t.Fatalf("%s drew %q", name, line)
				}
			}
		}
		lane, _ := timeline.At(team, width, at, height)
		for _, clicked := range []int{tree.At(width, at), sidebar.At(width, at), bar.At(team, width, at), lane} {
			if clicked < -1 || clicked >= len(cast) {
				t.Fatalf("a click found agent %d", clicked)
			}
		}
	})
}
