package timeaxis_test

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/agenthue/agenthue/internal/draw/timeaxis"
	"github.com/agenthue/agenthue/internal/testkit/property"
)

var noon = time.Date(2026, 3, 9, 12, 0, 0, 0, time.UTC)

func span(from, to time.Duration) timeaxis.Span {
	return timeaxis.Span{Start: noon.Add(from), End: noon.Add(to)}
}

func TestLabels(t *testing.T) {
	const m, h = time.Minute, time.Hour
	india := noon.In(time.FixedZone("", 19800))
	for _, c := range []struct {
		name  string
		whole time.Duration
		gaps  []timeaxis.Span
		clock timeaxis.Clock
		want  string
	}{
		{"seconds", 45 * time.Second, nil, timeaxis.Clock{Origin: noon}, "0=12:00:00 13=12:00:10 26=12:00:20 40=12:00:30 "},
		{"a gap too short to matter", 2 * h, []timeaxis.Span{span(m, 6*m)}, timeaxis.Clock{Origin: noon}, "0=12:00 15=12:30 30=13:00 45=13:30 "},
		{"a night", 20*h + 10*m, []timeaxis.Span{span(10*m, 20*h)}, timeaxis.Clock{Origin: noon}, "0=12:00 15=12:05 30=+20h 45=Mar 10 08:05 "},
		{"round in the origin's zone", 4 * h, nil, timeaxis.Clock{Origin: india}, "0=17:30 7=18:00 22=19:00 37=20:00 52=21:00 "},
		{"counts", 199 * time.Second, nil, timeaxis.Clock{Origin: noon, Counts: true}, "0=#1 14=#50 29=#100 44=#150 "},
	} {
		got := ""
		for _, label := range timeaxis.New(span(0, c.whole), c.gaps, 60).Labels(c.clock) {
			got += fmt.Sprintf("%d=%s ", label.Column, label.Text)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestEveryEventHasAColumnThatIsNoFold(t *testing.T) {
	pause := rapid.SampledFrom([]time.Duration{0, 1, time.Second, 3 * time.Minute, 9 * time.Hour, 30000 * time.Hour})
	property.Check(t, func(t *rapid.T) {
		times, gaps := []time.Time{noon}, []timeaxis.Span(nil)
		for i, d := range rapid.SliceOfN(pause, 0, 40).Draw(t, "pauses") {
			times, gaps = append(times, times[i].Add(d)), append(gaps, timeaxis.Span{Start: times[i], End: times[i].Add(d)})
		}
		axis := timeaxis.New(timeaxis.Span{Start: noon, End: times[len(times)-1]}, gaps, rapid.IntRange(-1, 200).Draw(t, "columns"))
		for _, at := range times {
			if c := axis.Column(at); axis.IsFold(c) || at.Before(axis.Time(c)) || c < axis.Columns-1 && !at.Before(axis.Time(c+1)) {
				t.Fatalf("%v is in column %d, from %v to %v", at, c, axis.Time(c), axis.Time(c+1))
			}
		}
		end := 0
		for _, label := range axis.Labels(timeaxis.Clock{Origin: noon}) {
			if label.Column < end || label.Column+1+len(label.Text) > axis.Columns {
				t.Fatalf("%+v has no room", label)
			}
			end = label.Column + 1 + len(label.Text)
		}
	})
}
