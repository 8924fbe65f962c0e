// Package timeaxis lays a stretch of time out on columns, with its long idle
// gaps folded. The terminal's timeline and the page's share it.
package timeaxis

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// Span is a stretch of time. It is an alias of an unnamed struct, so that packages
// which do not import each other can share a slice of spans.
type Span = struct{ Start, End time.Time }

// ShortestGap is the least idle time that is ever folded.
const ShortestGap = 2 * time.Minute

// Axis maps times to columns and back.
type Axis struct {
	Columns int
	parts   []part
}

// A part is a run of columns at one scale. A fold has one column.
type part struct {
	Span
	first, columns int
	isFold         bool
}

func length(s Span) float64 { return float64(s.End.Sub(s.Start)) }

// New lays whole out on at least one column. gaps lie within it, and do not overlap.
func New(whole Span, gaps []Span, columns int) Axis {
	a := Axis{Columns: max(columns, 1)}
	// If the axis has no length, its one moment goes in the first column.
	if least := whole.Start.Add(time.Duration(a.Columns)); whole.End.Before(least) {
		whole.End = least
	}
	folds, busy := chooseFolds(whole, gaps, a.Columns)
	// Every part has one column, and the busy ones share the rest by their lengths.
	spare, from, passed, given := a.Columns-2*len(folds)-1, whole.Start, 0.0, 0
	for i, fold := range append(folds, Span{Start: whole.End}) {
		// The event at which a gap begins belongs before the fold.
		s := Span{Start: from, End: fold.Start.Add(1)}
		passed += length(s)
		share := spare
		if i < len(folds) {
			share = min(max(int(float64(spare)*passed/(max(busy, 0)+float64(len(folds)+1))+0.5), given), spare)
		}
		a.parts = append(a.parts, part{Span: s, first: given + 2*i, columns: share - given + 1})
		if i < len(folds) {
			a.parts = append(a.parts, part{Span: Span{Start: s.End, End: fold.End}, first: share + 2*i + 1, columns: 1, isFold: true})
		}
		from, given = fold.End, share
	}
	return a
}

// chooseFolds picks the gaps to fold: each is at least a sixth as long as the time that
// remains once they are all folded. It returns them in order, with that remaining time.
func chooseFolds(whole Span, gaps []Span, columns int) (folds []Span, busy float64) {
	folds = slices.DeleteFunc(slices.Clone(gaps), func(g Span) bool {
		return g.End.Sub(g.Start) < ShortestGap || g.Start.Before(whole.Start) || g.End.After(whole.End)
	})
	slices.SortStableFunc(folds, func(a, b Span) int { return cmp.Compare(length(b), length(a)) })
	busy = length(whole)
	count, left := 0, busy
	for i, gap := range folds[:min(len(folds), columns/5)] {
		left -= length(gap)
		if length(gap) >= left/6 {
			count, busy = i+1, left
		}
	}
	folds = folds[:count]
	slices.SortFunc(folds, func(a, b Span) int { return a.Start.Compare(b.Start) })
	return folds, busy
}

// Position is where a time lies, from 0 to Columns.
func (a Axis) Position(at time.Time) float64 {
	p := a.parts[max(sort.Search(len(a.parts), func(i int) bool { return a.parts[i].Start.After(at) })-1, 0)]
	fraction := float64(at.Sub(p.Start)) / max(length(p.Span), 1)
	return float64(p.first) + min(max(fraction, 0), 1)*float64(p.columns)
}

// Column is the column that holds a time, or the nearest.
func (a Axis) Column(at time.Time) int {
	return sort.Search(a.Columns-1, func(column int) bool { return a.Time(column + 1).After(at) })
}

func (a Axis) partAt(column int) part {
	return a.parts[max(sort.Search(len(a.parts), func(i int) bool { return a.parts[i].first > column })-1, 0)]
}

// Time is when a column begins. Time(Columns) is just after the axis ends.
func (a Axis) Time(column int) time.Time {
	p := a.partAt(column)
	if column >= p.first+p.columns {
		return p.End
	}
	return p.Start.Add(time.Duration(length(p.Span) * float64(max(column-p.first, 0)) / float64(p.columns)))
}

// IsFold reports whether a column stands for an idle gap.
func (a Axis) IsFold(column int) bool { return a.partAt(column).isFold }
