package agenthue

import "github.com/agenthue/agenthue/palette"

// Placement is which colour and mark an agent has, in a form that holds under every
// theme and profile. Programs that show one team can agree by passing it to [WithPlacement].
type Placement struct {
	Slot  int    `json:"slot,omitempty"`  // counts if Color is empty
	Color string `json:"color,omitempty"` // a preferred colour
	Shade int    `json:"shade,omitempty"` // of Color, in a team [WithSpacing]: see [palette.Palette.NthShade]
	Mark  int    `json:"mark,omitempty"`  // see [palette.Mark]
}

// Placement is which colour and mark the agent has.
func (id Identity) Placement() Placement { return id.get().placement }

// WithPlacement gives the agent a colour that was chosen elsewhere, whoever else has
// it. The agent gets another mark if its own is taken. An invalid placement is ignored.
func WithPlacement(p Placement) JoinOption {
	return func(r *request) {
		if c, valid := p.choice(); valid {
			r.placed, r.mark = &c, p.Mark
		}
	}
}

// WithRoomFor keeps the agent's colour clear of colours that others will have later, in a
// team [WithSpacing]. The first counts as a live agent's. The rest count, in order, as far
// as the floors allow.
func WithRoomFor(later ...Placement) JoinOption {
	return func(r *request) {
		for _, p := range later {
			if c, valid := p.choice(); valid {
				r.roomFor = append(r.roomFor, c)
			}
		}
	}
}

// A choice is a slot, or a shade of a preferred colour.
type choice struct {
	slot  int // or noSlot
	color palette.Preference
	shade int
}

func (p Placement) choice() (c choice, valid bool) {
	if p.Mark < 0 || p.Mark > maxTurn {
		return c, false
	}
	if p.Color == "" {
		return choice{slot: p.Slot}, p.Slot >= 0 && p.Slot < palette.Size
	}
	color, err := palette.ParsePreference(p.Color)
	return choice{noSlot, color, p.Shade}, err == nil && p.Shade >= 0 && p.Shade < mostShades
}

func (c choice) placement(mark int) Placement {
	if c.slot != noSlot {
		return Placement{Slot: c.slot, Mark: mark}
	}
	return Placement{Color: c.color.String(), Shade: c.shade, Mark: mark}
}

// swatch reports false for a shade that the palette lacks, and gives the colour itself.
func (c choice) swatch(p *palette.Palette) (palette.Swatch, bool) {
	if c.slot != noSlot {
		return p.Slot(c.slot), true
	}
	if s, found := p.NthShade(c.color, c.shade); found {
		return s, true
	}
	return p.Preferred(c.color), false
}
