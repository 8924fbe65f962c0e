package agenthue

import (
	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/palette"
)

// How a slot's colour stands to the preferred colours in use.
type clash int

const (
	apart      clash = iota
	confusable       // alike to colour-blind eyes
	alike
)

const firstTier = 8

// A slotTable knows which automatic colours are in use, and which lie too near
// a preferred one.
type slotTable struct {
	turns   [palette.Size]pool   // a slot's second user takes turn 1, and so on
	freedAt [palette.Size]uint64 // 0 if never used
	clock   uint64

	palette   *palette.Palette
	preferred map[palette.Preference]int // how many agents and types hold each
	clashes   [][alike + 1]int           // for the slots measured so far: later ones may not be solved yet
}

func (s *slotTable) setPalette(p *palette.Palette) { s.palette, s.clashes = p, nil }

// hold counts one more user of a preferred colour, or with by = -1 one fewer.
func (s *slotTable) hold(pref palette.Preference, by int) {
	before := s.preferred[pref]
	if s.preferred[pref] += by; before+by == 0 {
		delete(s.preferred, pref)
	}
	if before == 0 || before+by == 0 {
		for slot := range s.clashes {
			s.clashes[slot][s.measure(slot, pref)] += by
		}
	}
}

func (s *slotTable) measure(slot int, pref palette.Preference) clash {
	a, b := s.palette.Slot(slot).Fill.RGB, s.palette.Preferred(pref).Fill.RGB
	if colormath.CIEDE2000(a, b) < 10 {
		return alike
	}
	for _, vision := range colormath.Visions()[1:] {
		if vision.Distance(a, b) < 4 {
			return confusable
		}
	}
	return apart
}

func (s *slotTable) clash(slot int) clash {
	if len(s.preferred) == 0 {
		return apart
	}
	for len(s.clashes) <= slot {
		var counts [alike + 1]int
		for pref := range s.preferred {
			counts[s.measure(len(s.clashes), pref)]++
		}
		s.clashes = append(s.clashes, counts)
	}
	for level := alike; level > apart; level-- {
		if s.clashes[slot][level] > 0 {
			return level
		}
	}
	return apart
}

func (s *slotTable) isOpen(slot int) bool { return s.turns[slot].size == 0 && s.clash(slot) != alike }

// next follows [ByOrder]. It takes a slot near a preferred colour only when no
// other is free, and shares one only when none is.
func (s *slotTable) next() int {
	least := 0
	for slot := range s.turns {
		if s.turns[slot].size < s.turns[least].size {
			least = slot
		}
	}
	if s.turns[least].size > 0 {
		return least
	}
	for _, tolerated := range [...][]clash{{apart, confusable}, {alike}} {
		for tier := firstTier; tier <= palette.Size; tier *= 2 {
			for _, level := range tolerated {
				if slot := s.freeLongest(tier, level); slot >= 0 {
					return slot
				}
			}
		}
	}
	return least
}

func (s *slotTable) freeLongest(among int, level clash) int {
	best := -1
	for slot := range among {
		if s.turns[slot].size == 0 && (best < 0 || s.freedAt[slot] < s.freedAt[best]) && s.clash(slot) == level {
			best = slot
		}
	}
	return best
}

func (s *slotTable) release(slot, turn int) {
	s.turns[slot].release(turn)
	s.clock++
	s.freedAt[slot] = s.clock
}
