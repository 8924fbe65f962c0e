package policy

import (
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/palette"
)

func isPortable(c color.Color) bool {
	return min(colormath.Contrast(c, color.Black), colormath.Contrast(c, color.White)) >= portableContrast
}

// TestPortableColors starts from a blue, and adds each time the colour furthest from
// those before. Distance in the worst view counts double, as it is the scarcer.
func TestPortableColors(t *testing.T) {
	const step, leastChroma, mostChroma = 15, 28, 85
	var candidates []colormath.RGB
	for i := range 18 * 18 * 18 {
		c := colormath.RGB{R: uint8(i / 324 * step), G: uint8(i / 18 % 18 * step), B: uint8(i % 18 * step)}
		if _, a, b := colormath.Lab(c); isPortable(c) && math.Hypot(a, b) >= leastChroma && math.Hypot(a, b) <= mostChroma {
			candidates = append(candidates, c)
		}
	}
	room := slices.Repeat([]float64{math.Inf(1)}, len(candidates))
	var solved []string
	for last := (colormath.RGB{R: 0x3c, G: 0x87, B: 0xff}); len(solved) < palette.Size; {
		solved = append(solved, last.String())
		for i, c := range candidates {
			for _, vision := range colormath.Visions() {
				distance := vision.Distance(c, last)
				if vision != colormath.Normal {
					distance *= 2
				}
				room[i] = min(room[i], distance)
			}
		}
		last = candidates[slices.Index(room, slices.Max(room))]
	}
	if !slices.Equal(solved, hexChoices(nil)) {
		t.Errorf("portableColors should be %s", strings.Join(solved, " "))
	}
}

func TestEveryNameBecomesPortableHex(t *testing.T) {
	for _, name := range append(palette.ColorNames(), "aqua", "black", "light yellow", "gren") {
		if written := nearestAccepted(&host.Opencode.Colors, name, nil); written != name {
			if c, err := colormath.ParseHex(written); err != nil || !isPortable(c) {
				t.Errorf("%s is written as %q", name, written)
			}
		}
	}
}
