package palette

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/cie"
)

// A point is a colour with its look in every view.
type point struct {
	Ink
	views cie.Appearance
	thin  cie.Lab // as thin text, once a search has worked that out
}

func newPoint(ink Ink) point {
	p := point{Ink: ink}
	p.see(0, cie.Views)
	return p
}

func (p *point) see(from, to int) {
	linear := cie.Decode(p.R, p.G, p.B)
	for view := from; view < to; view++ {
		p.views[view] = linear.Seen(view).Lab()
	}
}

// distance is CIEDE2000 for normal vision, and the least over all views.
func (p *point) distance(q *point) (normal, worst float64) {
	normal = cie.Distance(&p.views[0], &q.views[0])
	worst = normal
	for view := 1; view < cie.Views; view++ {
		worst = min(worst, cie.Distance(&p.views[view], &q.views[view]))
	}
	return normal, worst
}

// A fill keeps this far from the background, so that a badge has an edge.
const fillClearance = 14

// A space is the set of colours that a search may use.
type space struct {
	background, text point
	luminance        float64 // of the background
	fills            bool    // badge fills, which need not read as text
	darkText         bool    // accents on a light background, which thin strokes wash out

	// At 256 colours. The lists are made when first used, since a built-in theme needs none.
	indexed bool
	indices func() []point // all that are the same on every terminal
	choices func() []point // those that a search may use
	texts   func() []point // those that read as text

	// tones are the theme's colours for text and messages, which no agent may pass for.
	tones       []colormath.RGB
	unlikeTones func() *[256]bool
}

func newSpace(background, text colormath.RGB, fills, indexed bool, tones ...colormath.RGB) *space {
	s := &space{
		background: newPoint(direct(background)),
		text:       newPoint(direct(text)),
		luminance:  colormath.Luminance(background),
		fills:      fills,
		darkText:   !fills && colormath.TextOn(background) == colormath.RGB{},
	}
	s.indexed, s.tones = indexed, tones
	if indexed {
		s.indices = sync.OnceValue(fixedIndices)
		s.texts = sync.OnceValue(func() []point {
			return slices.DeleteFunc(slices.Clone(s.indices()), func(p point) bool { return !s.reads(p.RGB) })
		})
		s.unlikeTones = sync.OnceValue(s.findUnlikeTones)
		s.choices = sync.OnceValue(func() []point {
			return slices.DeleteFunc(slices.Clone(s.indices()), func(p point) bool { return !s.admits(p.RGB) || !s.unlikeTones()[p.Index] })
		})
	}
	return s
}

func (s *space) asFills() *space {
	return newSpace(s.background.RGB, s.text.RGB, true, s.indexed, s.tones...)
}

// findUnlikeTones tells, by index, which lie clear of each tone as it is drawn, and of
// the terminal's own text.
func (s *space) findUnlikeTones() (isUnlike *[256]bool) {
	var drawn []point
	for _, tone := range s.tones {
		drawn = append(drawn, newPoint(s.readable(tone)), s.text)
	}
	isUnlike = new([256]bool)
	for _, p := range s.indices() {
		isUnlike[p.Index] = !slices.ContainsFunc(drawn, func(tone point) bool {
			return cie.Within(&p.views[0], &tone.views[0], cie.Mul(cie.AlikeTone, safeMargin))
		})
	}
	return isUnlike
}

// fixedIndices leaves out the first 16, which differ from terminal to terminal.
func fixedIndices() []point {
	const first, count = 16, 240
	points := make([]point, count)
	for i := range points {
		points[i] = newPoint(indexedInk(first + i))
	}
	return points
}

// seeThin works out how p looks as thin text, where smoothing and blur mix a fifth
// of the background's light into each stroke. That hides the differences among dark
// colours, and hardly touches bright ones.
func (s *space) seeThin(p *point) {
	if !s.darkText {
		return
	}
	mix := func(stroke, ground float64) float64 { return cie.Mul(0.8, stroke) + cie.Mul(0.2, ground) }
	stroke, ground := cie.Decode(p.R, p.G, p.B), cie.Decode(s.background.R, s.background.G, s.background.B)
	p.thin = cie.Linear{R: mix(stroke.R, ground.R), G: mix(stroke.G, ground.G), B: mix(stroke.B, ground.B)}.Lab()
}

func indexedInk(index int) Ink { return Ink{colormath.ToRGB(ansi.IndexedColor(index)), index} }

func (s *space) reads(c colormath.RGB) bool {
	return cie.Contrast(cie.Luminance(c.R, c.G, c.B), s.luminance) >= colormath.Readable
}

// readable is the text colour most like c.
func (s *space) readable(c colormath.RGB) Ink {
	lifted := colormath.Lift(c, s.background.RGB, colormath.Readable)
	if !s.indexed {
		return direct(lifted)
	}
	ink, _ := nearest(s.texts(), lifted, nil)
	return ink
}

// accentFor is the text colour that stands for a fill. At 256 colours it is unlike the
// tones, and one that no taken swatch has, as far as there is such a colour.
func (s *space) accentFor(fill Ink, taken []Swatch) Ink {
	if s.indexed {
		free := slices.DeleteFunc(slices.Clone(s.texts()), func(p point) bool {
			return !s.unlikeTones()[p.Index] || slices.ContainsFunc(taken, func(other Swatch) bool { return other.Accent == p.Ink })
		})
		if len(free) > 0 {
			return nearestInHue(free, colormath.Lift(fill.RGB, s.background.RGB, colormath.Readable))
		}
	}
	return s.readable(fill.RGB)
}

func (s *space) admits(c colormath.RGB) bool {
	if !s.fills {
		return s.reads(c)
	}
	lab := cie.Decode(c.R, c.G, c.B).Lab()
	return cie.DistanceSq(&lab, &s.background.views[0]) >= fillClearance*fillClearance
}

// admitted is c, lightened or darkened only as far as the space demands.
func (s *space) admitted(c colormath.RGB) colormath.RGB {
	if !s.fills {
		return colormath.Lift(c, s.background.RGB, colormath.Readable)
	}
	moved := c
	for ratio := 1.25; !s.admits(moved) && ratio <= colormath.Readable; ratio += 0.25 {
		moved = colormath.Lift(c, s.background.RGB, ratio)
	}
	return moved
}

// nearestInHue is the choice most like c, where a change of hue counts for more
// than the eye would say: an orange had better be brown than red.
func nearestInHue(choices []point, c colormath.RGB) Ink {
	const freeDegrees, perDegree = 10, 2
	target := newPoint(direct(c))
	best, least := Ink{}, math.Inf(1)
	for i := range choices {
		p := &choices[i]
		cost := cie.Distance(&target.views[0], &p.views[0])
		switch {
		case isGrey(&target):
		case p.R == p.G && p.G == p.B:
			cost += anyHue
		default:
			cost += cie.Mul(perDegree, max(0, hueGap(p.Hue(), c.Hue())-freeDegrees))
		}
		if cost < least {
			best, least = p.Ink, cost
		}
	}
	return best
}

// draw picks a colour at random, of a hue within the limits.
func (s *space) draw(rng *rand.PCG, l *limits) Ink {
	if s.indexed {
		choices := s.choices()
		return choices[below(rng, len(choices))].Ink
	}
	var c colormath.RGB
	for range 12 {
		hue := int(l.hue-l.spread) + below(rng, int(l.spread+l.spread)+1)
		c = ofHue((hue+720)%360, below(rng, 256), below(rng, 256))
		if s.admits(c) {
			return direct(c)
		}
	}
	return direct(colormath.Lift(c, s.background.RGB, colormath.Readable))
}

// nudge moves each channel by up to step, or leaves the colour if no try fits.
func (s *space) nudge(rng *rand.PCG, from Ink, step int) Ink {
	if s.indexed {
		return s.draw(rng, nil)
	}
	for range 4 {
		bits := rng.Uint64()
		move := func(v uint8, shift uint) uint8 {
			return uint8(min(255, max(0, int(v)-step+int(bits>>shift&0xffff)*(2*step+1)>>16)))
		}
		if c := (colormath.RGB{R: move(from.R, 0), G: move(from.G, 16), B: move(from.B, 32)}); c != from.RGB && s.admits(c) {
			return direct(c)
		}
	}
	return from
}

// nearest is the choice that looks most like c, among those that allow accepts.
func nearest(choices []point, c colormath.RGB, allow func(Ink) bool) (Ink, bool) {
	target := cie.Decode(c.R, c.G, c.B).Lab()
	best, least := Ink{}, math.Inf(1)
	for i := range choices {
		if d := cie.DistanceSq(&target, &choices[i].views[0]); d < least && (allow == nil || allow(choices[i].Ink)) {
			best, least = choices[i].Ink, d
		}
	}
	return best, !math.IsInf(least, 1)
}

// ofHue is the colour of an HSL hue whose extreme channels are a and b.
func ofHue(hue, a, b int) colormath.RGB {
	low, high := min(a, b), max(a, b)
	channel := func(peak int) uint8 {
		away := (hue - peak + 360) % 360
		return uint8(high - (high-low)*min(60, max(0, min(away, 360-away)-60))/60)
	}
	return colormath.RGB{R: channel(0), G: channel(120), B: channel(240)}
}

func below(rng *rand.PCG, n int) int { return int(rng.Uint64() >> 32 * uint64(n) >> 32) }

func fraction(rng *rand.PCG) float64 { return cie.Mul(float64(uint32(rng.Uint64()>>40)), 1.0/(1<<24)) }
