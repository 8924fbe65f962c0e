package palette

import (
	"slices"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/cie"
)

// Size is how many slots have colours of their own. Later ones repeat them with
// another mark.
const Size = 64

// Slots are solved in stages, each around the ones before, so that later slots
// cost nothing until used.
var stageEnds = [...]int{16, 32, Size}

// floors hold for the first 4, 8, 16, 32 and 64 slots.
type floors [5]target

// What is promised: separation, worst view and, on a light background, thin text.
var (
	builtinFloors = floors{{25, 11, 16}, {16, 8, 12}, {12, 6, 8}, {7.5, 3.5, 4.5}, {5, 2.3, 3}}
	generalFloors = floors{{14, 7, 0}, {14, 7, 0}, {10, 5, 0}}
	indexedFloors = floors{{14, 7, 0}, {14, 7, 0}, {8, 4, 0}}
)

// What is tried for besides.
var (
	crowdedFloors = floors{3: {4, 1.8, 0}, 4: {2.5, 1, 0}}
	indexedAims   = floors{{20, 9, 14}, {14.5, 7.2, 10}, {8.5, 4.2, 7}, {6, 2.5, 3}, {4, 1, 0}}
)

func tierSize(tier int) int { return 4 << tier }

// ofPair is the floor of the smallest team that holds both slots.
func (f *floors) ofPair(_, later int) target {
	tier := 0
	for later >= tierSize(tier) {
		tier++
	}
	return f[tier]
}

// slotTask is the task of filling the truecolor slots from len(fixed) up to end.
func slotTask(sp *space, hues []float64, fixed []point, end, effort int) *task {
	t := &task{fixed: fixed, effort: effort, want: builtinFloors.ofPair}
	switch first := len(fixed) == 0; {
	case first && sp.darkText:
		t.need, t.gives = generalFloors.ofPair, []float64{firm, firm, 0.5, 0.03, 0, 0, 0, 0, 0, 0, 0}
	case first:
		t.need, t.gives = generalFloors.ofPair, []float64{firm, 0.5, 0.03, 0, 0, 0, 0, 0, 0, 0}
	default:
		t.need, t.gives = crowdedFloors.ofPair, []float64{firm, 0.1, 0}
	}
	for slot := range end {
		l := sp.slotLimits(slot, hues)
		// A long search can also keep the first eight well away from black.
		if sp.darkText && effort > 1 && slot < tierSize(1) {
			l.light.low, l.chroma.low = 25, 30.1
		}
		t.limits = append(t.limits, l)
	}
	return t
}

// Room is the contrast that black or white reaches on the background.
const (
	ampleRoom = 12 // accents can meet the floors, if need be by passing every limit
	someRoom  = 10 // they may, within the limits
)

// solveFirstStage solves text colours where the background leaves room for
// them, and otherwise badge fills. The space that it returns says which.
func solveFirstStage(background, text colormath.RGB, hues []float64, effort int) (*space, []point) {
	if room := colormath.Contrast(background, colormath.TextOn(background)); room >= someRoom {
		accents := newSpace(background, text, false, false)
		t := slotTask(accents, hues, nil, stageEnds[0], effort)
		if room < ampleRoom {
			t.gives = t.gives[:1]
		}
		if points, ok := t.solve(accents); ok {
			return accents, t.arrange(accents, points)
		}
	}
	fills := newSpace(background, text, true, false)
	t := slotTask(fills, hues, nil, stageEnds[0], effort)
	points, _ := t.solve(fills)
	return fills, t.arrange(fills, points)
}

// solveLaterStage solves the slots after t's fixed ones. Where the colours run out, as they
// can at 256, the repeats come last.
func solveLaterStage(sp *space, t *task) []point {
	solved, _ := t.solve(sp)
	var fresh, repeats []point
	for i, p := range solved {
		if i >= len(t.fixed) && slices.ContainsFunc(fresh, func(q point) bool { return q.Ink == p.Ink }) {
			repeats = append(repeats, p)
		} else {
			fresh = append(fresh, p)
		}
	}
	return append(fresh, repeats...)
}

// arrange matters where limits gave way. It trades colours between slots that
// share a floor, so that each is nearer its hue and the dull ones come last.
func (t *task) arrange(sp *space, points []point) []point {
	misfit := func(slot, of int) float64 {
		l, p := &t.limits[slot], &points[of]
		return l.excess(p, &sp.text.views[0]) + cie.Mul(max(0, l.chroma.low-p.views[0].C), float64(len(points)-slot))
	}
	// The first four are a team of their own, whose spread no trade may spoil.
	firstFour := newSearch(sp, nil, t.limits[:tierSize(0)], 0)
	firstFour.aim(t.want)
	margin := func() float64 {
		copy(firstFour.points, points)
		return min(1, firstFour.margin())
	}
	for traded := true; traded; {
		traded = false
		for b := range points {
			for a := b - b%tierSize(1); a < b; a++ {
				if misfit(a, b)+misfit(b, a) >= misfit(a, a)+misfit(b, b)-0.01 {
					continue
				}
				before := margin()
				points[a], points[b] = points[b], points[a]
				if margin() < before {
					points[a], points[b] = points[b], points[a]
				} else {
					traded = true
				}
			}
		}
	}
	return points
}
