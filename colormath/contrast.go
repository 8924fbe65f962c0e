package colormath

import (
	"image/color"
	"sort"

	"github.com/agenthue/agenthue/internal/cie"
)

// Readable is the contrast that WCAG 2 level AA asks of text. Black or white
// reaches it on every background.
const Readable = 4.5

// Luminance is WCAG 2 relative luminance, from 0 for black to 1 for white.
func Luminance(c color.Color) float64 {
	rgb := ToRGB(c)
	return cie.Luminance(rgb.R, rgb.G, rgb.B)
}

// Contrast is the WCAG 2 contrast ratio, from 1 to 21.
func Contrast(a, b color.Color) float64 { return cie.Contrast(Luminance(a), Luminance(b)) }

// TextOn is black or white, whichever reads better on the fill.
func TextOn(fill color.Color) RGB {
	if y := Luminance(fill); cie.Contrast(y, 0) >= cie.Contrast(y, 1) {
		return RGB{}
	}
	return RGB{255, 255, 255}
}

// Lift lightens or darkens c, keeping its HSL hue and saturation, just far
// enough to reach the contrast ratio on the background. Where nothing reaches
// it, the result is [TextOn] the background.
func Lift(c, background color.Color, ratio float64) RGB {
	from, ground := ToRGB(c), Luminance(background)
	reads := func(c RGB) bool { return cie.Contrast(cie.Luminance(c.R, c.G, c.B), ground) >= ratio }
	if reads(from) {
		return from
	}
	const white = 2 * 255
	level := int(max(from.R, from.G, from.B)) + int(min(from.R, from.G, from.B))
	best, fewest := TextOn(background), white+1
	for _, way := range [...]struct{ step, room int }{{1, white - level}, {-1, level}} {
		// Contrast may dip as the colour crosses the background's luminance,
		// but once it is enough it stays so.
		steps := sort.Search(way.room+1, func(n int) bool { return reads(from.atLevel(level + n*way.step)) })
		if steps <= way.room && steps < fewest {
			best, fewest = from.atLevel(level+steps*way.step), steps
		}
	}
	return best
}

// atLevel sets HSL lightness, as the sum of the highest and lowest channels.
func (c RGB) atLevel(level int) RGB {
	old := int(max(c.R, c.G, c.B)) + int(min(c.R, c.G, c.B))
	oldRoom, room := max(1, min(old, 510-old)), min(level, 510-level)
	channel := func(v uint8) uint8 {
		return uint8((level*oldRoom + (2*int(v)-old)*room + oldRoom) / (2 * oldRoom))
	}
	return RGB{channel(c.R), channel(c.G), channel(c.B)}
}

// Muted is text faded towards the background as far as stays [Readable].
func Muted(text, background color.Color) RGB {
	return Lift(Mix(text, background, 45), background, Readable)
}

// Mix moves percent of the way from a to b, in sRGB.
func Mix(a, b color.Color, percent int) RGB {
	p, q := ToRGB(a), ToRGB(b)
	percent = min(max(percent, 0), 100)
	channel := func(x, y uint8) uint8 { return uint8((int(x)*(100-percent) + int(y)*percent + 50) / 100) }
	return RGB{channel(p.R, q.R), channel(p.G, q.G), channel(p.B, q.B)}
}
