package agenthue

import (
	"cmp"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/palette"
)

// choose picks m's slot or preferred colour.
func (r *registry) choose(m *member, req request) {
	pref, prefers := r.assignment.preference(req.color)
	if !prefers {
		pref, prefers = r.declaredFor(cmp.Or(m.agentType, m.name))
	}
	m.turn = 0
	switch key := cmp.Or(req.hashKey, m.name); {
	case req.placed != nil:
		m.setChoice(*req.placed)
	case prefers:
		r.prefer(m, pref, req.roomFor)
	case r.assignment == Classic:
		m.setColor(classicColor(key), true)
	case r.assignment == ByHash && r.slots.isOpen(hashSlot(key)) && (!r.spacing || r.spacer.isUnused(choice{slot: hashSlot(key)})):
		m.setSlot(r.withFreeColor(hashSlot(key)))
	default:
		m.setSlot(r.nextSlot(req.roomFor))
	}
}

func (r *registry) nextSlot(roomFor []choice) int {
	// At 16 colours no floor can be kept, and it is enough to take a colour that is free.
	if r.spacing && r.palette.Profile() != colorprofile.ANSI && r.slots.hasFree() {
		if c := r.spacer.leavingRoomFor(roomFor, r.spacer.chooseSlot); c != noChoice {
			return c.slot
		}
	}
	return r.withFreeColor(r.slots.next())
}

// prefer gives m a preferred colour. With spacing, it also chooses the shade.
func (r *registry) prefer(m *member, pref palette.Preference, roomFor []choice) {
	m.setColor(pref, false)
	if r.spacing && r.shades {
		m.setChoice(r.spacer.leavingRoomFor(roomFor, func() choice { return r.spacer.chooseShade(pref) }))
	}
}

// withFreeColor is slot, unless a live agent has its colour while another is
// free. That comes about at 16 colours, where a few colours serve all slots.
func (r *registry) withFreeColor(slot int) int {
	isFree := func(slot int) bool { return !r.marks.hasAccent(r.palette.Slot(slot).Accent.RGB) }
	if r.palette.Profile() != colorprofile.ANSI || isFree(slot) {
		return slot
	}
	const ansiColors = 16
	for other := range ansiColors {
		if isFree(other) && r.slots.isOpen(other) {
			return other
		}
	}
	return slot
}
