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

// colorTables makes each host's table when it is first asked for.
type colorTables map[*host.Host]*colorTable

func (tables colorTables) of(h *host.Host) *colorTable {
	if tables[h] == nil {
		tables[h] = newColorTable(&h.Colors)
	}
	return tables[h]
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

// shadesOf is a colour as each of the host's themes draws it. If those are not known, it is the colour's own value.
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

// areSame reports whether two colours are too close to tell apart. No colour is the same as none.
func (t *colorTable) areSame(a, b string) bool {
	return a != "" && b != "" && t.distance(t.id(a), t.id(b)) < justNoticeable
}

// likeness scores two colours for [coloring.Graph]. It grows with the fourth power of how
// far they fall short of clearlyApart in their worst view, so that one bad pair
// outweighs several fair ones. The default theme counts for more than all the others.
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

// room is how far apart two colours lie in the host's default theme, in tenths, which
// are the same on every machine. Colour-blind views are weighted as audit's floors weigh them.
func (t *colorTable) room(a, b int) int {
	const colorBlindWeight = 14.0 / 6
	room := t.distance(a, b)
	if t.shades[a] != nil && t.shades[b] != nil {
		for _, vision := range colormath.Visions() {
			room = min(room, colorBlindWeight*vision.Distance(t.shades[a][0], t.shades[b][0]))
		}
	}
	return int(10 * room)
}
