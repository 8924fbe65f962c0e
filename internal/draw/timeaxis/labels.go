package timeaxis

import (
	"slices"
	"strconv"
	"time"
)

// Label is a text that begins at a column of an axis.
type Label struct {
	Column int
	At     time.Time
	Text   string
	IsFold bool // Text is how long the gap was
}

// Clock formats the times of an axis.
type Clock struct {
	// Origin is the start of the axis. Times are shown in its location.
	Origin time.Time

	// Counts is for a run without times. Each step counts as a second, and is shown as #1, #2 and so on.
	Counts bool
}

// Format gives a time to the second, or to the minute.
func (c Clock) Format(at time.Time, seconds bool) string {
	at = at.In(c.Origin.Location())
	switch {
	case c.Counts:
		return "#" + strconv.Itoa(int(at.Sub(c.Origin)/time.Second)+1)
	case seconds:
		return at.Format(time.TimeOnly)
	}
	return at.Format("15:04")
}

// Labels is the folds and round times that fit without touching, in order. A
// label takes a column for each character, and one before them for its tick.
// The given labels are placed first, and are among the result.
func (a Axis) Labels(clock Clock, given ...Label) []Label {
	labels := slices.Clone(given)
	add := func(l Label) bool {
		fits := l.Column+len(l.Text) < a.Columns && !slices.ContainsFunc(labels, func(other Label) bool {
			return l.Column < other.Column+len(other.Text)+2 && other.Column < l.Column+len(l.Text)+2
		})
		if fits {
			labels = append(labels, l)
		}
		return fits
	}
	step, day := a.step(clock), clock.Origin.Format("Jan 2 ")
	addTime := func(column int, at time.Time) {
		text, date := clock.Format(at, step < time.Minute), at.In(clock.Origin.Location()).Format("Jan 2 ")
		if date != day && !clock.Counts {
			text = date + text
		}
		if add(Label{Column: column, At: at, Text: text}) {
			day = date
		}
	}
	addTime(0, clock.Origin)
	for _, p := range a.parts {
		if p.isFold {
			add(Label{Column: p.first, At: p.Start, Text: "+" + roughly(p.End.Sub(p.Start)), IsFold: true})
		}
	}
	for _, p := range a.parts {
		for at := clock.roundAfter(p.Start, step); !p.isFold && at.Before(p.End); at = at.Add(step) {
			addTime(a.Column(at), at)
		}
	}
	slices.SortFunc(labels, func(a, b Label) int { return a.Column - b.Column })
	return labels
}

// roundAfter is the first multiple of step on the clock that is later than at.
func (c Clock) roundAfter(at time.Time, step time.Duration) time.Time {
	if c.Counts {
		beforeFirst := c.Origin.Add(-time.Second)
		return beforeFirst.Add(at.Sub(beforeFirst).Truncate(step)).Add(step)
	}
	_, offset := at.In(c.Origin.Location()).Zone()
	shift := time.Duration(offset) * time.Second
	return at.Add(shift).Truncate(step).Add(step - shift)
}

// step is a round length of time that leaves room for a label.
func (a Axis) step(clock Clock) time.Duration {
	const labelColumns, day, longest = 12, 24 * 3600, 1 << 32
	busy, columns := 0.0, 0
	for _, p := range a.parts {
		if !p.isFold {
			busy, columns = busy+p.End.Sub(p.Start).Seconds(), columns+p.columns
		}
	}
	least, unit := min(busy*labelColumns/float64(columns), longest/4), int64(1)
	if !clock.Counts {
		for _, seconds := range [...]time.Duration{1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 2 * 3600, 3 * 3600, 6 * 3600, 12 * 3600} {
			if float64(seconds) >= least {
				return seconds * time.Second
			}
		}
		unit = day
	}
	for ; ; unit *= 10 {
		for _, seconds := range [...]int64{unit, 2 * unit, 5 * unit} {
			if float64(seconds) >= least {
				return time.Duration(seconds) * time.Second
			}
		}
	}
}

// roughly is a gap's length in its largest fitting unit: "12m", "3h" or "2d".
func roughly(d time.Duration) string {
	switch minutes := int(d.Minutes() + 0.5); {
	case minutes < 100:
		return strconv.Itoa(minutes) + "m"
	case minutes < 48*60:
		return strconv.Itoa((minutes+30)/60) + "h"
	default:
		return strconv.Itoa((minutes+12*60)/(24*60)) + "d"
	}
}
