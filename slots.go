package agenthue

import (
	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/cie"
	"github.com/agenthue/agenthue/palette"
)

// How a slot's colour stands to the held colours.
type clash int

const (
	apart      clash = iota
	confusable       // alike to colour-blind eyes
	alike
)

const firstTier = 8

// A slotTable knows which automatic colours are in use, and which lie too near
// a held one: a preferred, declared or reserved colour, or a shade.
type slotTable struct {
	turns   [palette.Size]pool   // a slot's second user takes turn 1, and so on
	freedAt [palette.Size]uint64 // 0 if never used
	clock   uint64

	palette  *palette.Palette
	held     map[palette.Swatch]int // how many hold each
	measured []measuredSlot         // only as far as needed, since later slots may not be solved yet
}

type measuredSlot struct {
	swatch     palette.Swatch
	appearance cie.Appearance // of the fill
	clashes    [alike + 1]int // how many held colours clash so
}

// hold counts one more holder of a colour, or with by = -1 one fewer.
func (s *slotTable) hold(swatch palette.Swatch, by int) {
	before := s.held[swatch]
	count(s.held, swatch, by)
	if before == 0 || before+by == 0 {
		tally(s.measured, swatch, by)
	}
}

func tally(slots []measuredSlot, held palette.Swatch, by int) {
	appearance := appearanceOf(held.Fill.RGB)
	for i := range slots {
		slot, level := &slots[i], apart
		// At 16 colours a badge borrows its accent from a slot.
		borrowed := held.AsBadge && !slot.swatch.AsBadge && colormath.CIEDE2000(held.Accent, slot.swatch.Accent) < cie.AlikeNormal
		if borrowed || cie.Within(&slot.appearance[0], &appearance[0], cie.AlikeNormal) {
			level = alike
		} else if slot.appearance.Alike(&appearance, 1) {
			level = confusable
		}
		slot.clashes[level] += by
	}
}

// heldFills lists the held colours, or none if there are more than limit.
func (s *slotTable) heldFills(limit int) (fills []colormath.RGB) {
	if len(s.held) > limit {
		return nil
	}
	for swatch := range s.held {
		fills = append(fills, swatch.Fill.RGB)
	}
	return fills
}

func (s *slotTable) clash(slot int) clash {
	if len(s.held) == 0 {
		return apart
	}
	if known := len(s.measured); known <= slot {
		for k := known; k <= slot; k++ {
			swatch := s.palette.Slot(k)
			s.measured = append(s.measured, measuredSlot{swatch: swatch, appearance: appearanceOf(swatch.Fill.RGB)})
		}
		for held := range s.held {
			tally(s.measured[known:], held, 1)
		}
	}
	for level := alike; level > apart; level-- {
		if s.measured[slot].clashes[level] > 0 {
			return level
		}
	}
	return apart
}

func (s *slotTable) isOpen(slot int) bool { return s.turns[slot].size == 0 && s.clash(slot) != alike }

func (s *slotTable) hasFree() bool {
	for slot := range s.turns {
		if s.turns[slot].size == 0 {
			return true
		}
	}
	return false
}

// next follows [ByOrder]. It takes a slot near a held colour only when no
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

// clearOfHeld is the first open slot among the wished ones, or else the best that
// is unlike every held colour, even if it must be shared.
func (s *slotTable) clearOfHeld(wished ...int) int {
	for _, slot := range wished {
		if s.isOpen(slot) {
			return slot
		}
	}
	if slot := s.next(); s.clash(slot) != alike {
		return slot
	}
	best := wished[0]
	for slot := range s.turns {
		if s.clash(slot) != alike && (s.clash(best) == alike || s.turns[slot].size < s.turns[best].size) {
			best = slot
		}
	}
	return best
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
