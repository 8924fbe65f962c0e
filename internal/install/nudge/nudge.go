// Package nudge moves a few colours as little as it can, until they are readable
// and far enough apart in each way that a host may draw them.
package nudge

import (
	"cmp"
	"math"
	"slices"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/cie"
	"github.com/agenthue/agenthue/palette"
)

// Task is what the colours must achieve.
type Task struct {
	Targets []colormath.RGB
	Fixed   []colormath.RGB // other colours to keep clear of
	MaxMove float64         // from a target, in CIEDE2000

	// Renderings are the ways in which a colour is drawn. The first is the one kept near its target.
	Renderings []Rendering

	// Admits reports whether a colour, as drawn, may stand for the i-th target.
	Admits func(i int, drawn colormath.RGB, r Rendering) bool
}

// Rendering is one way to draw colours.
type Rendering struct {
	Draw  func(colormath.RGB) colormath.RGB // nil draws them as they are
	Floor palette.Floor
}

// Apply returns a colour as it is drawn.
func (r Rendering) Apply(c colormath.RGB) colormath.RGB {
	if r.Draw == nil {
		return c
	}
	return r.Draw(c)
}

const (
	// margin keeps a floor met whichever library measures it.
	margin = 0.05

	// maxComparisons ends a search with the best found so far, after some tenths of a second.
	maxComparisons = 400_000
)

type candidate struct {
	color colormath.RGB
	cost  float64
	seen  [][cie.Views]cie.Lab // in each rendering
}

// Solve returns a colour for each target, or nil if it finds none that will do. The result is the same on every machine.
func (t Task) Solve() []colormath.RGB {
	s := search{Task: t, bestCost: math.Inf(1), chosen: make([]colormath.RGB, len(t.Targets))}
	open := make([]choice, len(t.Targets))
	for i := range t.Targets {
		open[i] = choice{i, t.candidates(i)}
		for _, c := range t.Fixed {
			open[i].candidates = s.clearOf(t.newCandidate(c), open[i].candidates, math.Inf(1))
		}
	}
	s.extend(open, 0)
	return s.best
}

func (t Task) newCandidate(c colormath.RGB) *candidate {
	seen := make([][cie.Views]cie.Lab, len(t.Renderings))
	for i, r := range t.Renderings {
		drawn := r.Apply(c)
		for view := range cie.Views {
			seen[i][view] = cie.Decode(drawn.R, drawn.G, drawn.B).Seen(view).Lab()
		}
	}
	return &candidate{color: c, seen: seen}
}

// candidates lists the colours that may stand for a target, the nearest first.
func (t Task) candidates(i int) (all []*candidate) {
	target := t.Targets[i]
	tried := map[colormath.RGB]bool{}
	for _, r := range levels(target.R) {
		for _, g := range levels(target.G) {
			for _, b := range levels(target.B) {
				c := colormath.RGB{R: r, G: g, B: b}
				drawn := t.Renderings[0].Apply(c)
				if tried[drawn] || slices.ContainsFunc(t.Renderings, func(r Rendering) bool { return !t.Admits(i, r.Apply(c), r) }) {
					continue
				}
				tried[drawn] = true
				if move := colormath.CIEDE2000(drawn, target); move <= t.MaxMove {
					next := t.newCandidate(c)
					next.cost = cie.Sq(move)
					all = append(all, next)
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *candidate) int { return cmp.Compare(a.cost, b.cost) })
	return all
}

// levels are the values tried for a channel: its own, and four in each step of the 256-colour cube, both ends among them.
func levels(own uint8) []uint8 {
	return []uint8{own, 0, 25, 26, 43, 60, 76, 77, 94, 110, 127, 128, 145, 162, 178, 179, 196, 212, 229, 230, 255}
}

// choice is a target that has no colour yet, with the candidates that are left for it.
type choice struct {
	target     int
	candidates []*candidate
}

// search is a branch and bound for the least sum of squared distances from the targets.
type search struct {
	Task
	chosen, best []colormath.RGB
	bestCost     float64
	comparisons  int
}

func (s *search) extend(open []choice, cost float64) {
	if len(open) == 0 {
		s.best, s.bestCost = slices.Clone(s.chosen), cost
		return
	}
	// The target with the fewest candidates goes first, so that a dead end shows early.
	slices.SortStableFunc(open, func(a, b choice) int { return len(a.candidates) - len(b.candidates) })
	if len(open[0].candidates) == 0 {
		return
	}
	least := cost
	for _, other := range open[1:] {
		least += other.candidates[0].cost
	}
	for _, c := range open[0].candidates {
		spare := s.bestCost - least - c.cost
		if spare <= 0 || s.comparisons > maxComparisons {
			return
		}
		rest := slices.Clone(open[1:])
		for i, other := range rest {
			rest[i].candidates = s.clearOf(c, other.candidates, other.candidates[0].cost+spare)
		}
		s.chosen[open[0].target] = c.color
		s.extend(rest, cost+c.cost)
	}
}

// clearOf returns the candidates that cost less than limit and lie far enough from c.
func (s *search) clearOf(c *candidate, candidates []*candidate, limit float64) (kept []*candidate) {
	for _, other := range candidates {
		if other.cost >= limit {
			break
		}
		s.comparisons++
		if s.apart(c, other) {
			kept = append(kept, other)
		}
	}
	return kept
}

func (s *search) apart(a, b *candidate) bool {
	for i, r := range s.Renderings {
		for view := range cie.Views {
			floor := r.Floor.WorstView
			if view == int(colormath.Normal) {
				floor = max(floor, r.Floor.Separation)
			}
			if cie.DistanceSq(&a.seen[i][view], &b.seen[i][view]) < cie.Sq(floor+margin) {
				return false
			}
		}
	}
	return true
}

// HueGap is the angle between two colours' HSL hues, from 0 to 180.
func HueGap(a, b colormath.RGB) float64 {
	gap := math.Abs(a.Hue() - b.Hue())
	return min(gap, 360-gap)
}

// Chroma is a colour's distance from grey, in CIELAB.
func Chroma(c colormath.RGB) float64 { return cie.Decode(c.R, c.G, c.B).Lab().C }
