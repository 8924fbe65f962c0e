package agenthue

import (
	"iter"
	"math"
	"slices"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/palette"
)

const (
	mostShades = 32 // of one colour

	// No colour is used again while one of the first slots, or of a colour's first shades, is unused and fits.
	firstSlots, firstShades = 16, 12

	// Past those, unused colours are looked for until this many have been used.
	usedBeforeReuse = 12

	// Past this many live agents with automatic colours, the first 16 slots seldom
	// hold another that keeps the floors, and later slots would only add to the crowd.
	crowd = 8
)

// A spacer chooses colours for a team [WithSpacing]. Its choice does not depend on
// whether the team is drawn in truecolor or at 256 colours: it measures at both.
type spacer struct {
	*gauge
	opposite *gauge // for when the screen turns from dark to light, or back

	live      map[choice]int             // how many agents have each
	automatic int                        // live agents in slots
	held      map[palette.Preference]int // declared, reserved and live agents' preferred colours
	freedAt   map[choice]uint64          // absent if never used
	clock     uint64
}

// noChoice is neither a slot nor a shade.
var noChoice = choice{slot: noSlot, shade: -1}

func newSpacer(p *palette.Palette) *spacer {
	return &spacer{
		gauge:    newGauge(func() *palette.Palette { return p }),
		opposite: newGauge(func() *palette.Palette { return palette.New(p.Theme().Opposite(), colorprofile.TrueColor) }),
		live:     map[choice]int{},
		held:     map[palette.Preference]int{},
		freedAt:  map[choice]uint64{},
	}
}

func (s *spacer) take(c choice) {
	s.live[c]++
	if c.slot != noSlot {
		s.automatic++
	}
}

func (s *spacer) release(c choice) {
	count(s.live, c, -1)
	if c.slot != noSlot {
		s.automatic--
	}
	if len(s.freedAt) >= maxCompared*mostShades {
		clear(s.freedAt) // a program may prefer any number of colours in its life
	}
	s.clock++
	s.freedAt[c] = s.clock
}

// count adds to a counter, which it removes at zero.
func count[K comparable](counters map[K]int, key K, by int) {
	if counters[key] += by; counters[key] == 0 {
		delete(counters, key)
	}
}

func (s *spacer) isUnused(c choice) bool { return s.live[c] == 0 && s.freedAt[c] == 0 }

func slots(n int) iter.Seq[choice] {
	return func(yield func(choice) bool) {
		for slot := range n {
			if !yield(choice{slot: slot}) {
				return
			}
		}
	}
}

// leavingRoomFor chooses as if the others were live. It gives up the last of them,
// but never the first, until the choice keeps the floors.
func (s *spacer) leavingRoomFor(others []choice, choose func() choice) choice {
	for _, other := range others {
		count(s.live, other, 1)
	}
	c := choose()
	for len(others) > 1 && (c == noChoice || !s.keepsFloors(c)) {
		count(s.live, others[len(others)-1], -1)
		others = others[:len(others)-1]
		c = choose()
	}
	for _, other := range others {
		count(s.live, other, -1)
	}
	return c
}

// chooseSlot gives noChoice if every slot is taken.
func (s *spacer) chooseSlot() choice {
	if s.automatic < crowd {
		for _, isUsable := range []func(choice) bool{s.isClearOfAll, s.isClearOfTones} {
			for _, fits := range []func(choice) bool{s.keepsFloorsOnDarkAndLight, s.keepsFloors} {
				if c, found := s.leastRecentlyUsed(slots(palette.Size), firstSlots, isUsable, fits); found {
					return c
				}
			}
		}
		if c, found := s.furthest(slots(palette.Size), s.isClearOfTones); found {
			return c
		}
	}
	for _, isUsable := range []func(choice) bool{s.isClearOfAll, s.isClearOfTones, func(choice) bool { return true }} {
		for n := firstSlots; n <= palette.Size; n *= 2 {
			if c, found := s.furthest(slots(n), isUsable); found {
				return c
			}
		}
	}
	return noChoice
}

// chooseShade gives the colour itself if every shade is taken.
func (s *spacer) chooseShade(color palette.Preference) choice {
	shades := func(yield func(choice) bool) {
		for n := range mostShades {
			if c := (choice{noSlot, color, n}); !s.exists(c) || !yield(c) {
				return
			}
		}
	}
	exact := choice{noSlot, color, 0}
	if len(s.live) >= maxCompared {
		return exact
	}
	for _, isClear := range []func(choice) bool{s.isClearOfAll, s.isClearOfTones} {
		isUsable := func(c choice) bool { return isClear(c) && s.isNearestOwnHue(c) }
		if c, found := s.leastRecentlyUsed(shades, firstShades, isUsable, s.keepsFloors); found {
			return c
		}
	}
	for c := range shades { // the nearest in hue first
		if s.isClearOfTones(c) && s.keepsFloors(c) {
			return c
		}
	}
	if c, found := s.furthest(shades, s.isClearOfTones); found {
		return c
	}
	return exact
}

// isNearestOwnHue reports whether a shade's hue is nearer its own colour's than any other held colour's.
func (s *spacer) isNearestOwnHue(c choice) bool {
	const sameHue = 20 // degrees
	gap := func(color palette.Preference) float64 {
		return math.Abs(math.Remainder(s.measure(c).hue-s.measure(choice{noSlot, color, 0}).hue, 360))
	}
	own := gap(c.color)
	for color := range s.held {
		if own > sameHue && gap(color) < own {
			return false
		}
	}
	return true
}

func (s *spacer) keepsFloors(c choice) bool { return s.live[c] == 0 && s.room(c, s.live).least() >= 1 }

// keepsFloorsOnDarkAndLight is asked only of slots. Too few shades would pass it to keep a role's hue.
func (s *spacer) keepsFloorsOnDarkAndLight(c choice) bool {
	return s.keepsFloors(c) && s.opposite.isClearOfTones(c) && s.opposite.room(c, s.live).least() >= 1
}

// leastRecentlyUsed finds a usable colour that fits: the first never used, else the one free
// longest. It looks at the first few candidates, and further only while fewer than
// usedBeforeReuse of them have been used or none fits.
func (s *spacer) leastRecentlyUsed(candidates iter.Seq[choice], few int, isUsable, fits func(choice) bool) (best choice, found bool) {
	seen, used := 0, 0
	for c := range candidates {
		if seen++; found && seen > few && used >= usedBeforeReuse {
			break
		}
		if !isUsable(c) {
			continue
		}
		if s.isUnused(c) {
			if fits(c) {
				return c, true
			}
			continue
		}
		used++
		if (!found || s.freedAt[c] < s.freedAt[best]) && fits(c) {
			best, found = c, true
		}
	}
	return best, found
}

// furthest finds the free colour with the most room. In a crowd it takes unused slots in the
// order that they were solved in: all of them until an agent retires, as a team without
// spacing does, and from then on those that keep the floors in truecolor.
func (s *spacer) furthest(candidates iter.Seq[choice], isUsable func(choice) bool) (best choice, found bool) {
	var bestRank []float64
	for c := range candidates {
		if s.live[c] > 0 || !isUsable(c) {
			continue
		}
		room := s.room(c, s.live)
		if s.automatic >= crowd && c.slot != noSlot && s.isUnused(c) && (s.clock == 0 || room.trueColor >= 1) {
			return c, true
		}
		if rank := []float64{min(1, room.least()), -float64(s.freedAt[c])}; !found || slices.Compare(rank, bestRank) > 0 {
			best, bestRank, found = c, rank, true
		}
	}
	return best, found
}

// isClearOfAll reports whether a colour is unlike the tones, and the colours that others
// have declared or reserved.
func (s *spacer) isClearOfAll(c choice) bool {
	if c.slot == noSlot && c.shade == 0 || len(s.held) > maxCompared {
		return true
	}
	for color := range s.held {
		if (c.slot != noSlot || color != c.color) && s.margin(c, choice{noSlot, color, 0}).least() < 1 {
			return false
		}
	}
	return s.isClearOfTones(c)
}
