package palette

import (
	"cmp"
	"math"
	"slices"

	"github.com/agenthue/agenthue/internal/cie"
)

// At 256 colours a slot follows its truecolor self, since one agent is often on
// screen at both depths: tmux has true colour, and a host inside it may not.
const (
	widestHueGap = 29.9 // HSL degrees
	leastChroma  = 20.1
)

// solveIndexed follows the truecolor slots. It makes them badges where too few indices
// of their hues, or of the names', read as text, as on most light backgrounds.
func solveIndexed(text *space, trueColor []Swatch, effort int) (*space, []point) {
	if !trueColor[0].AsBadge && pickIndexedNames(text, target{cie.AlikeNormal, cie.AlikeAnyView, 0}) != nil {
		if points, ok := followTrueColor(text, trueColor, effort); ok {
			return text, points
		}
	}
	fills := text.asFills()
	points, _ := followTrueColor(fills, trueColor, effort)
	return fills, points
}

// followTrueColor reports whether the first eight keep their hues, and all their floors.
func followTrueColor(sp *space, trueColor []Swatch, effort int) ([]point, bool) {
	var options [][]option
	for _, s := range trueColor[:tierSize(1)] {
		options = append(options, optionsNear(sp, newPoint(s.Fill), s.Fill.Hue(), widestHueGap))
	}
	first := pickIndices(options, indexedAims.ofPair)
	if first == nil {
		first = pickIndices(options, indexedFloors.ofPair)
	}
	if first == nil && !sp.fills {
		return nil, false
	}
	points, ok := indexedTask(sp, trueColor, first, effort).solve(sp)
	return points, ok && first != nil
}

// indexedTask is the task of giving each swatch past the fixed ones an index of its hue.
func indexedTask(sp *space, swatches []Swatch, fixed []point, effort int) *task {
	t := &task{fixed: fixed, effort: effort, want: indexedAims.ofPair, need: indexedFloors.ofPair, gives: []float64{firm, firm, 1, 0.3, 0.03, 0, 0}}
	if len(swatches) > stageEnds[0] {
		t.gives = []float64{1}
	}
	for slot, s := range swatches {
		l := sp.slotLimits(slot, nil)
		l.hue, l.spread, l.fromText, l.chroma.high = s.Fill.Hue(), widestHueGap, 0, noLimits().chroma.high
		t.limits = append(t.limits, l)
	}
	return t
}

// An option is an index that could stand for a colour.
type option struct {
	point
	cost float64 // the square of its distance from that colour
}

// optionsNear lists the colourful indices within some degrees of a hue, the most like the anchor first.
func optionsNear(sp *space, anchor point, hue, degrees float64) (options []option) {
	for _, p := range sp.choices() {
		if p.views[0].C >= leastChroma && hueGap(p.Hue(), hue) <= degrees {
			options = append(options, option{p, cie.DistanceSq(&p.views[0], &anchor.views[0])})
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(a.cost, b.cost) })
	return options
}

// pickIndexedNames gives Claude Code's eight names the indices truest to them that
// meet the floor, or nil if none do.
func pickIndexedNames(sp *space, floor target) []point {
	for _, leeway := range [...]float64{indexedLeeway, 2 * indexedLeeway} {
		var options [][]option
		for _, name := range namedColors[:claudeNames] {
			options = append(options, optionsNear(sp, newPoint(direct(name.anchor(sp))), unpack(name.rgb).Hue(), name.spread+leeway))
		}
		if picked := pickIndices(options, func(_, _ int) target { return floor }); picked != nil {
			return picked
		}
	}
	return nil
}

// pickIndices takes one option from each list, at the least cost that meets the
// floors. It returns nil if there is no such choice.
func pickIndices(options [][]option, floor func(earlier, later int) target) []point {
	picker := indexPicker{floor: floor, least: math.Inf(1), chosen: make([]point, len(options)), stepsLeft: 20_000, distances: map[[2]int][2]float64{}}
	var open []openSlot
	for slot := range options {
		s := openSlot{slot: slot}
		for i := range options[slot] {
			s.options = append(s.options, &options[slot][i])
		}
		open = append(open, s)
	}
	picker.extend(open, 0)
	return picker.best
}

// An indexPicker is a branch-and-bound search.
type indexPicker struct {
	floor        func(earlier, later int) target
	chosen, best []point
	least        float64
	stepsLeft    int
	distances    map[[2]int][2]float64 // by pair of indices: for normal vision, and the worst
}

// An openSlot has the options that the choices so far leave it.
type openSlot struct {
	slot    int
	options []*option
}

func (s *indexPicker) extend(open []openSlot, cost float64) {
	bound := cost
	for _, o := range open {
		if len(o.options) == 0 {
			return
		}
		bound += o.options[0].cost
	}
	if s.stepsLeft--; bound >= s.least || s.stepsLeft < 0 {
		return
	}
	if len(open) == 0 {
		s.best, s.least = slices.Clone(s.chosen), cost
		return
	}
	// The slot with the fewest options goes first, so that dead ends show early.
	next := slices.MinFunc(open, func(a, b openSlot) int { return len(a.options) - len(b.options) })
	for _, choice := range next.options {
		if bound-next.options[0].cost+choice.cost >= s.least {
			return
		}
		s.chosen[next.slot] = choice.point
		var rest []openSlot
		for _, o := range open {
			if o.slot != next.slot {
				floor := s.floor(min(o.slot, next.slot), max(o.slot, next.slot))
				rest = append(rest, openSlot{o.slot, slices.DeleteFunc(slices.Clone(o.options), func(other *option) bool {
					return s.isTooClose(&choice.point, &other.point, floor)
				})})
			}
		}
		s.extend(rest, cost+choice.cost)
	}
}

func (s *indexPicker) isTooClose(p, q *point, floor target) bool {
	pair := [2]int{min(p.Index, q.Index), max(p.Index, q.Index)}
	d, known := s.distances[pair]
	if !known {
		d[0], d[1] = p.distance(q)
		s.distances[pair] = d
	}
	return d[0] < cie.Mul(floor.separation, safeMargin) || d[1] < cie.Mul(floor.worstView, safeMargin)
}
