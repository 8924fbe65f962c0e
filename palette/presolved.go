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
	background, text uint32
	indexed          bool
	slots, names     string
}

func findPresolved(background, text colormath.RGB, hues []float64, indexed bool) (solution, bool) {
	for _, s := range presolved {
		if unpack(s.background) == background && unpack(s.text) == text && s.indexed == indexed {
			return s, slices.Equal(hues, theme.Default().AgentHues)
		}
	}
	return solution{}, false
}

func (p *Palette) load(s solution) {
	p.names = sync.OnceValue(func() []point { return s.decode(s.names) })
	slots := markRepeats(p.space.swatches(nil, s.decode(s.slots)))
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
