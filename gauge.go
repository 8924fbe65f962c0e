package agenthue

import (
	"image/color"
	"math"
	"slices"
	"sync"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/cie"
	"github.com/agenthue/agenthue/palette"
)

// The floors between two slots in a team [WithSpacing]. Each floor is raised by the
// factor safety, so that it still holds when another library measures it.
const (
	slotSeparation, slotWorstView = 14, 7
	safety                        = 1.001
)

// A gauge measures a theme's colours in truecolor and at 256 colours, and remembers the results.
// At 16 colours it measures the terminal's own.
type gauge struct {
	depths  func() [2]*palette.Palette
	colors  map[choice]*measured
	margins map[[2]choice]margin
}

// measured is a colour's fill at both depths.
type measured struct {
	trueColor, indexed cie.Appearance
	hue                float64 // in truecolor
	exists, isLikeTone bool
}

// A margin is distance as a ratio to its floor, so 1 or more keeps the floor.
type margin struct{ trueColor, indexed float64 }

func (m margin) least() float64 { return min(m.trueColor, m.indexed) }

// newGauge calls solve when the first colour is measured.
func newGauge(solve func() *palette.Palette) *gauge {
	depths := sync.OnceValue(func() [2]*palette.Palette {
		p := solve()
		if p.Profile() == colorprofile.ANSI {
			return [2]*palette.Palette{p, p}
		}
		return [2]*palette.Palette{p.WithProfile(colorprofile.TrueColor), p.WithProfile(colorprofile.ANSI256)}
	})
	return &gauge{depths, map[choice]*measured{}, map[[2]choice]margin{}}
}

func (g *gauge) measure(c choice) *measured {
	if m := g.colors[c]; m != nil {
		return m
	}
	if len(g.colors) >= maxCompared*mostShades {
		clear(g.colors)
	}
	trueColor, exists := c.swatch(g.depths()[0])
	indexed, _ := c.swatch(g.depths()[1])
	m := &measured{trueColor: appearanceOf(trueColor.Fill.RGB), indexed: appearanceOf(indexed.Fill.RGB), hue: trueColor.Fill.Hue(), exists: exists}
	// At 256 colours the palette has no colour that is like a tone.
	tones := g.depths()[0].Tones()
	m.isLikeTone = slices.ContainsFunc([]color.Color{tones.Text, tones.Muted, tones.Warning, tones.Error}, func(tone color.Color) bool {
		return tone != nil && colormath.CIEDE2000(tone, trueColor.Fill) < cie.AlikeTone*safety
	})
	g.colors[c] = m
	return m
}

func (g *gauge) exists(c choice) bool { return g.measure(c).exists }

// isClearOfTones reports whether a colour is unlike the theme's text, warnings and
// errors. One that an agent asked for counts as clear.
func (g *gauge) isClearOfTones(c choice) bool {
	return c.slot == noSlot && c.shade == 0 || !g.measure(c).isLikeTone
}

// room is the least margin between a colour and the live ones.
func (g *gauge) room(c choice, live map[choice]int) margin {
	room := margin{math.Inf(1), math.Inf(1)}
	for other := range live {
		m := g.margin(c, other)
		room = margin{min(room.trueColor, m.trueColor), min(room.indexed, m.indexed)}
	}
	return room
}

func (g *gauge) margin(a, b choice) margin {
	if m, known := g.margins[[2]choice{a, b}]; known {
		return m
	}
	if len(g.margins) >= maxCompared*palette.Size {
		clear(g.margins)
	}
	separation, worstView := float64(cie.AlikeNormal), float64(cie.AlikeAnyView)
	if a.slot != noSlot && b.slot != noSlot {
		separation, worstView = slotSeparation, slotWorstView
	}
	ratio := func(p, q *cie.Appearance) float64 {
		least := cie.Distance(&p[0], &q[0]) / separation
		for view := 1; view < cie.Views; view++ {
			least = min(least, cie.Distance(&p[view], &q[view])/worstView)
		}
		return least / safety
	}
	p, q := g.measure(a), g.measure(b)
	m := margin{ratio(&p.trueColor, &q.trueColor), ratio(&p.indexed, &q.indexed)}
	g.margins[[2]choice{a, b}] = m
	return m
}
