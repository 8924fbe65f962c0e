package policy

import (
	"strings"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/fleet/coloring"
	"github.com/agenthue/agenthue/internal/host"
)

// Distances in CIEDE2000.
const (
	justNoticeable = 2
	alike          = 10 // nearer than this, a new colour counts as a use of an old one
	clearlyApart   = 18 // in every kind of vision
)

// A colorTable numbers the colours that one host's agents have or may get, and
// measures them in the shades that the host draws.
type colorTable struct {
	colors *host.Colors
	ids    map[string]int
	values []string
	shades [][]colormath.RGB // in each of the host's themes
}

func newColorTable(colors *host.Colors) *colorTable {
	return &colorTable{colors: colors, ids: map[string]int{}}
}

// id numbers a colour, from 0 in order of arrival.
func (t *colorTable) id(color string) int {
	color = strings.ToLower(color)
	id, known := t.ids[color]
	if !known {
		id = len(t.values)
		t.ids[color], t.values, t.shades = id, append(t.values, color), append(t.shades, t.shadesOf(color))
	}
	return id
}

// shadesOf falls back on what the colour means, for a host whose shades are not known.
func (t *colorTable) shadesOf(color string) (shades []colormath.RGB) {
	for _, theme := range t.colors.Themes {
		if shade, err := colormath.ParseHex(t.colors.Shade(theme, color)); err == nil {
			shades = append(shades, shade)
		}
	}
	if pref, known := meaning(color); known && shades == nil {
		shades = append(shades, pref.RGB)
	}
	return shades
}

// distance is between two colours in the host's default theme, for normal vision.
func (t *colorTable) distance(a, b int) float64 {
	switch {
	case a == b:
		return 0
	case t.shades[a] == nil || t.shades[b] == nil:
		return clearlyApart
	}
	return colormath.CIEDE2000(t.shades[a][0], t.shades[b][0])
}

// likeness is as [coloring.Graph] asks. It grows steeply with what a pair lacks of
// being clearly apart in its worst view, so that one bad pair outweighs several fair
// ones. The default theme counts for more than all the others.
func (t *colorTable) likeness(a, b int) (likeness int) {
	const defaultWeight = 8
	if t.distance(a, b) < justNoticeable {
		return coloring.Same
	}
	for i := range min(len(t.shades[a]), len(t.shades[b])) {
		worst := float64(clearlyApart)
		for _, vision := range colormath.Visions() {
			worst = min(worst, vision.Distance(t.shades[a][i], t.shades[b][i]))
		}
		lack := 2*clearlyApart - int(2*worst) // in halves, as whole numbers are the same everywhere
		if likeness += lack * lack * lack * lack >> 12; i == 0 {
			likeness *= defaultWeight
		}
	}
	return min(likeness, coloring.Same-1)
}
