package widget_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"
	"pgregory.net/rapid"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/testkit/property"
	"github.com/agenthue/agenthue/widget"
)

func minute(n float64) time.Time {
	return time.Date(2026, 3, 9, 9, 0, 0, 0, time.UTC).Add(time.Duration(n * float64(time.Minute)))
}

func ExampleTimeline() {
	lanes := []widget.Lane{
		{Name: "root", Work: []widget.Span{{minute(0), minute(2)}}, Calls: []widget.Call{{At: minute(0.5), To: "coder"}}},
		{Name: "coder", Depth: 1, Status: widget.Done, Work: []widget.Span{{minute(0.5), minute(1.5)}}, Tools: []time.Time{minute(1)}},
		{Name: "tester", Status: widget.Running, Work: []widget.Span{{minute(180), minute(181)}}, Failures: []time.Time{minute(180.5)}},
	}
	fmt.Println(widget.Timeline{Lanes: lanes}.View(plainTeam(), 50))
	// Output:
	// ● root    ━━━━━━■━━━━━━━━━━━━━━━━━━┊
	// └ ■ coder       ━━━━━━┿━━━━━━✓     ┊
	// ▲ tester                           ┊━━━━━━✗━━━━━━⠋
	//           ╵09:00      ╵09:01       ┊+3h
}

func busyTimeline(names []string) widget.Timeline {
	t := widget.Timeline{Start: minute(0), End: minute(610), Gaps: []widget.Span{{minute(20), minute(600)}}}
	for i, name := range names {
		n := float64(i % 8)
		t.Lanes = append(t.Lanes, widget.Lane{
			Name: name, Depth: []int{0, 1, 2, 3, 1, 0}[i%6], Status: widget.Status((i + 2) % 8),
			Work:  []widget.Span{{minute(n), minute(n + 8)}, {minute(600), minute(602 + n)}},
			Waits: []widget.Span{{minute(603 + n), minute(603 + n)}}[:i%5/4],
			Tools: []time.Time{minute(n + 2), minute(n + 4), minute(n + 4), minute(n + 4)}, Failures: []time.Time{minute(n + 6)}[:i%2],
			Calls: []widget.Call{{At: minute(n + 1), To: names[(i+1)%len(names)]}},
		})
	}
	return t
}

func TestTimelineGolden(t *testing.T) {
	whole := busyTimeline(cast)
	scrolled := whole
	scrolled.Height, scrolled.Current, scrolled.Cursor = 4, cast[4], minute(609)
	start := time.Unix(0, 0)
	untimed := widget.Timeline{Untimed: true, Lanes: []widget.Lane{{Name: "root", Tools: []time.Time{start, start.Add(9 * time.Second), start.Add(99 * time.Second)}}}}
	var out strings.Builder
	for _, look := range []struct {
		profile colorprofile.Profile
		width   int
	}{{colorprofile.ASCII, 20}, {colorprofile.ASCII, 100}, {colorprofile.TrueColor, 60}} {
		team := agenthue.NewTeam(agenthue.WithProfile(look.profile))
		team.SetOrder(cast...)
		for _, timeline := range []widget.Timeline{whole, scrolled, untimed} {
			fmt.Fprintf(&out, "-- %v, %d columns\n%s\n", look.profile, look.width, timeline.View(team, look.width))
		}
	}
	golden.RequireEqual(t, out.String())
}

func TestTimelineFitsAnyRoom(t *testing.T) {
	name := rapid.SampledFrom([]string{"a", "代理代理代理代理代理代理代理", "👩‍💻", "x\x1b[2J\ny", "a name that is far too long for the room 7"})
	property.Check(t, func(t *rapid.T) {
		var names []string
		for i, stem := range rapid.SliceOfN(name, 1, 90).Draw(t, "names") {
			names = append(names, stem+strconv.Itoa(i))
		}
		team := agenthue.NewTeam(agenthue.WithProfile(colorprofile.Profile(rapid.IntRange(2, 5).Draw(t, "profile"))))
		team.SetOrder(names...)
		timeline, width := busyTimeline(names), rapid.IntRange(20, 120).Draw(t, "width")
		timeline.Height, timeline.Offset = rapid.IntRange(1, 30).Draw(t, "height"), rapid.IntRange(-5, 99).Draw(t, "offset")
		timeline.Current, timeline.Cursor = rapid.SampledFrom(names).Draw(t, "current"), minute(rapid.Float64Range(-9, 700).Draw(t, "cursor"))
		view := timeline.View(team, width)
		lines := strings.Split(view, "\n")
		if len(lines) > timeline.Height || strings.Count(view, "›") != 1 || strings.Contains(view, "\x1b[2J") {
			t.Fatalf("drew\n%s", view)
		}
		for _, line := range lines {
			if ansi.StringWidth(line) > width {
				t.Fatalf("drew %q", line)
			}
		}
	})
}

func TestTimelineClicksAndKeysFindWhatIsDrawn(t *testing.T) {
	const width = 90
	team := agenthue.NewTeam(agenthue.WithProfile(colorprofile.ASCII))
	timeline := busyTimeline(cast)
	timeline.Height, timeline.Offset = 4, 1
	before, _, _ := strings.Cut(strings.Split(timeline.View(team, width), "\n")[2], "✗")
	lane, at := timeline.At(team, width, ansi.StringWidth(before), 2)
	timeline.Cursor = at
	if failure := minute(9); lane != 3 || at.After(failure) || !timeline.Step(team, width, 1).After(failure) {
		t.Errorf("the click on a failure found lane %d at %v", lane, at)
	}
	if lane, at := timeline.At(team, width, 1, 0); lane != 1 || !at.IsZero() {
		t.Errorf("the click on a name found lane %d at %v", lane, at)
	}
	if lane, at := timeline.At(team, width, width-1, 3); lane != -1 || at.Before(minute(609)) {
		t.Errorf("the click on the axis found lane %d at %v", lane, at)
	}
	if got := timeline.Step(team, width, -999); !got.Equal(minute(0)) {
		t.Errorf("the cursor stopped at %v", got)
	}
}

func TestTimelineOfNothing(t *testing.T) {
	bare := widget.Timeline{Lanes: []widget.Lane{{Name: "root", Status: widget.Queued}}, Cursor: minute(0)}
	for _, timeline := range []widget.Timeline{{}, bare} {
		for _, width := range []int{-1, 0, 1, 40} {
			if view := timeline.View(nil, width); ansi.StringWidth(view) > 2*max(width, 0) || strings.Contains(view, ":") {
				t.Errorf("drew %q at %d columns", view, width)
			}
			timeline.At(nil, width, 0, 0)
			timeline.Step(nil, width, 1)
		}
	}
}
