package agenthue

import (
	"cmp"
	"strconv"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/palette"
)

// A member is what a live or retired agent was assigned.
type member struct {
	name, agentType, label string
	joined                 uint64
	number                 int // among its type, from 0
	retired                bool

	slot     int // or noSlot, and then color counts
	home     int // the slot that it joined in, which a theme may have moved it from
	color    palette.Preference
	isHashed bool // color is the classic hash's choice, not a preference
	nthShade int  // of color, with spacing
	turn     int  // among those with the same slot or colour

	// Under the current palette:
	shade *colormath.RGB // shown in place of color, if not nil
	mark  int
	group *colorGroup // nil unless live
}

const noSlot = -1

func (m *member) setSlot(slot int) { m.slot, m.home = slot, slot }

func (m *member) setColor(color palette.Preference, isHashed bool) {
	m.setSlot(noSlot)
	m.color, m.isHashed, m.turn, m.nthShade, m.shade = color, isHashed, 0, 0, nil
}

func (m *member) choice() choice {
	if m.slot != noSlot {
		return choice{slot: m.slot}
	}
	return choice{noSlot, m.color, m.nthShade}
}

func (m *member) setChoice(c choice) {
	m.setColor(c.color, false)
	m.setSlot(c.slot)
	m.nthShade = c.shade
}

func (m *member) isShade() bool { return m.shade != nil || m.nthShade > 0 }

func (m *member) shownLabel() string {
	if m.label == "" && m.agentType != "" {
		return text.Line(m.agentType) + " " + strconv.Itoa(m.number+1)
	}
	return text.Line(cmp.Or(m.label, m.name))
}

func (m *member) swatch(p *palette.Palette) palette.Swatch {
	if m.slot == noSlot && m.shade != nil {
		return p.Preferred(palette.Preference{RGB: *m.shade})
	}
	swatch, _ := m.choice().swatch(p)
	return swatch
}

func (m *member) identity(p *palette.Palette, swatch palette.Swatch) Identity {
	l := look{
		name: m.name, label: m.shownLabel(), colorName: m.color.Name, slot: m.slot, retired: m.retired,
		swatch: swatch, profile: p.Profile(), palette: p, placement: m.choice().placement(m.mark),
	}
	if m.slot != noSlot {
		l.slot += m.turn * palette.Size
	}
	return newIdentity(l)
}
