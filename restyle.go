package agenthue

import (
	"slices"

	"github.com/agenthue/agenthue/palette"
)

// A change is what differs between the palette that some members were assigned
// under and the one that they come to.
type change struct {
	colors  bool // shades are found afresh, and an agent that was moved may go back
	profile bool // so are marks, which may no longer be needed

	// separate moves automatic colours away from the preferred ones.
	separate bool
}

// withoutMembers is a registry for p that has only r's declared and reserved colours.
func (r *registry) withoutMembers(p *palette.Palette) *registry {
	next := newRegistry(r.rules, p)
	for agentType, pref := range r.declarations() {
		next.declare(agentType, pref)
	}
	for pref := range r.reserved {
		next.reserve(pref)
	}
	return next
}

// restyled is r under another palette. It takes r's members over.
func (r *registry) restyled(p *palette.Palette) *registry {
	const compared = 16 // the slots that every palette has solved
	next := r.withoutMembers(p)
	next.slots.freedAt, next.slots.clock = r.slots.freedAt, r.slots.clock
	if r.spacing {
		next.spacer.freedAt, next.spacer.clock = r.spacer.freedAt, r.spacer.clock
	}
	newProfile := p.Profile() != r.palette.Profile()
	newColors := newProfile || !slices.Equal(p.Slots(compared), r.palette.Slots(compared))
	next.adopt(r.inOrder(), change{colors: newColors, profile: newProfile, separate: !r.spacing})
	return next
}

// adopt takes in members that were assigned elsewhere, in the order that they joined.
func (r *registry) adopt(members []*member, c change) {
	var live, retired []*member
	for _, m := range members {
		r.enrol(m)
		if c.colors || !r.shades || r.spacing {
			m.shade = nil
		}
		if m.retired {
			retired = append(retired, m)
		} else {
			live = append(live, m)
		}
	}
	r.adoptLive(live, c)
	if c.colors {
		r.shadeRetired(slices.DeleteFunc(slices.Clone(retired), func(m *member) bool { return !r.wantsShade(m) }))
	}
	for _, m := range retired {
		r.publish(m)
	}
}

// adoptLive settles preferred colours first, since they cannot move, then the
// slots that stay, then those that move, and last the shades, which fit anywhere.
func (r *registry) adoptLive(members []*member, c change) {
	show := func(m *member) {
		if c.profile {
			m.mark = markByTurn
		}
		r.show(m, m.mark)
	}
	for _, m := range members {
		if m.slot == noSlot {
			r.takeColor(m)
		}
	}
	var moving, shaded []*member
	for _, m := range members {
		switch {
		case c.colors && r.wantsShade(m):
			shaded = append(shaded, m)
		case m.slot == noSlot:
			show(m)
		case c.separate && (r.slots.clash(m.slot) == alike || c.colors && m.slot != m.home):
			moving = append(moving, m)
		default:
			r.takeColor(m)
			show(m)
		}
	}
	for _, m := range moving {
		m.slot, m.turn = r.withFreeColor(r.slots.clearOfHeld(m.home, m.slot)), 0
		r.takeColor(m)
		show(m)
	}
	for _, m := range shaded {
		r.findShade(m)
		show(m)
	}
}
