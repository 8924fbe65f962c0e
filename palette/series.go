package palette

import (
	"slices"
	"sync"

	"github.com/agenthue/agenthue/colormath"
)

// NthShade is one of a fixed series of shades of a preferred colour, where the 0th is
// the colour itself. In truecolor each is the [Palette.Shade] that is free of those before
// it. At 256 colours each is the unused index most like its truecolor one, so that an
// agent has one hue at both depths. It reports false past the end of the series.
func (p *Palette) NthShade(pref Preference, n int) (Swatch, bool) {
	p = p.orDefault()
	if n <= 0 {
		return p.Preferred(pref), true
	}
	p.series.Lock()
	defer p.series.Unlock()
	s := p.series.of(pref)
	if len(s.swatches) == 0 {
		s.swatches = []Swatch{p.Preferred(pref)}
	}
	for len(s.swatches) <= n && !s.hasEnded {
		if next, found := p.nextShade(pref, s.swatches); found {
			s.swatches = append(s.swatches, next)
		} else {
			s.hasEnded = true
		}
	}
	if n >= len(s.swatches) {
		return Swatch{}, false
	}
	return s.swatches[n], true
}

func (p *Palette) nextShade(pref Preference, earlier []Swatch) (Swatch, bool) {
	taken := make([]colormath.RGB, len(earlier))
	for i, s := range earlier {
		taken[i] = s.Fill.RGB
	}
	if !p.space.indexed {
		shade, found := p.Shade(pref, taken)
		return p.Preferred(Preference{RGB: shade}), found
	}
	exact, found := p.otherDepth().NthShade(pref, len(earlier))
	free := slices.DeleteFunc(slices.Clone(p.space.choices()), func(c point) bool { return slices.Contains(taken, c.RGB) })
	if !found || len(free) == 0 {
		return Swatch{}, false
	}
	return p.space.swatch(nearestInHue(free, exact.Fill.RGB), earlier), true
}

// A seriesCache holds the shades that NthShade has found so far.
type seriesCache struct {
	sync.Mutex
	byColor map[Preference]*shadeSeries
}

type shadeSeries struct {
	swatches []Swatch
	hasEnded bool
}

func (c *seriesCache) of(pref Preference) *shadeSeries {
	const mostColors = 256
	if c.byColor[pref] == nil {
		if c.byColor == nil || len(c.byColor) >= mostColors {
			c.byColor = map[Preference]*shadeSeries{}
		}
		c.byColor[pref] = new(shadeSeries)
	}
	return c.byColor[pref]
}
