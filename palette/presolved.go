package palette

import (
	"encoding/hex"
	"slices"
	"sync"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/theme"
)

//go:generate go test -run TestPresolvedIsTheSolversOutput -update .

// A solution is a built-in theme's palette, searched at length ahead of time.
// Colours are in hex: three bytes each, or one index at 256 colours.
type solution struct {
	theme        string
	indexed      bool
	slots, names string
	accents      string // of the slots, where those are badges
}

// findPresolved goes by the theme's colours, so that a terminal with a built-in theme's gets its palette.
func findPresolved(th theme.Theme, indexed bool) (solution, bool) {
	for _, s := range presolved {
		if s.indexed != indexed {
			continue
		}
		own, _ := theme.Builtin(s.theme)
		if colormath.ToRGB(own.Background) == colormath.ToRGB(th.Background) && colormath.ToRGB(own.Foreground) == colormath.ToRGB(th.Foreground) {
			return s, slices.Equal(th.AgentHues, own.AgentHues) && (!indexed || slices.Equal(tonesOf(th), tonesOf(own)))
		}
	}
	return solution{}, false
}

func (p *Palette) load(s solution) {
	p.builtin, p.names = true, sync.OnceValue(func() []point { return s.decode(s.names) })
	slots := p.space.swatches(nil, s.decode(s.slots))
	if s.accents != "" {
		p.space = p.space.asFills()
		for i, accent := range s.decode(s.accents) {
			slots[i].Accent, slots[i].AsBadge = accent.Ink, true
		}
	}
	markRepeats(slots)
	for stage := range p.stages {
		p.stages[stage] = func() []Swatch { return slots }
	}
}

// decode gives points without their views, which only a search needs.
func (s solution) decode(colors string) []point {
	data, _ := hex.DecodeString(colors) // generated, and held to the solver by a test
	points := make([]point, 0, Size)
	for len(data) > 0 {
		if s.indexed {
			points, data = append(points, point{Ink: indexedInk(int(data[0]))}), data[1:]
		} else {
			points, data = append(points, point{Ink: direct(colormath.RGB{R: data[0], G: data[1], B: data[2]})}), data[3:]
		}
	}
	return points
}
