package agenthue

import (
	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/palette"
)

// wantsShade reports whether m came after another agent with its preferred colour.
func (r *registry) wantsShade(m *member) bool {
	return r.shades && !r.spacing && m.nthShade == 0 && r.marks.hasColor && m.slot == noSlot && !m.isHashed && m.turn > 0
}

// findShade gives m a shade unlike every live agent's colour, if there is one. It
// avoids the declared and reserved colours too, while that leaves any.
func (r *registry) findShade(m *member) {
	if r.shadesRanOut {
		return
	}
	taken := append(r.marks.fills(), r.palette.Preferred(m.color).Fill.RGB)
	shade, found := r.palette.Shade(m.color, append(r.slots.heldFills(maxCompared), taken...))
	if !found {
		shade, found = r.palette.Shade(m.color, taken)
	}
	if found {
		m.shade = &shade
	}
	// At 16 colours a shade keeps its hue, so another hue may have one left.
	r.shadesRanOut = !found && r.palette.Profile() != colorprofile.ANSI
}

// shadeRetired gives retired agents shades under a new palette. Those that were
// live together had different turns, so each turn of a colour gets another.
func (r *registry) shadeRetired(members []*member) {
	lastTurn := map[palette.Preference]int{}
	for _, m := range members {
		lastTurn[m.color] = max(lastTurn[m.color], m.turn)
	}
	byTurn := map[palette.Preference][]colormath.RGB{}
	for color, last := range lastTurn {
		shades := []colormath.RGB{r.palette.Preferred(color).Fill.RGB}
		for len(shades) <= last {
			shade, found := r.palette.Shade(color, shades)
			if !found {
				break
			}
			shades = append(shades, shade)
		}
		byTurn[color] = shades
	}
	for _, m := range members {
		if shades := byTurn[m.color]; m.turn < len(shades) {
			m.shade = &shades[m.turn]
		}
	}
}
