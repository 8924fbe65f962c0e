package policy

import (
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

// A definition is seen on other people's screens. So hex that is written for no
// particular background must be readable on opencode's default theme, and reach
// lightContrast on white, which is its light theme's background.
const lightContrast = 3 // what WCAG 2 asks of large text

// darkBackground is the lightest background in opencode's default theme, that of its prompt.
func darkBackground() colormath.RGB { return colormath.RGB{R: 0x1e, G: 0x1e, B: 0x1e} }

// portableColors meet both contrasts. They were found by simulated annealing, so that
// the first 8, the first 16 and all 48 each lie as far apart as audit demands of so many.
const portableColors = `
#418bff #de52e6 #a4945a #ee6200 #319c18 #9c7b94 #629483 #ff3994 #299ca4 #cd73ac #9c73c5 #ac8b73 #8394bd #b4737b #bd8339 #7b8b5a
#ff5a5a #bd734a #a48310 #de7383 #ac7b73 #8b83e6 #ff39c5 #bd62ff #08a48b #6aa400 #bd839c #52944a #d5626a #39947b #109cd5 #6a94c5
#ee5aac #f6416a #ac739c #4a946a #d552b4 #c5738b #ac83cd #ff3152 #6a83cd #4a94ac #10a452 #b483b4 #ee6a39 #629c9c #7b9431 #e65a83`

// portableShade is the hex for one of the eight common names, or "". Lifted one by one
// to the two contrasts, some would look alike to colour-blind eyes, so they were solved together.
func portableShade(name string) string {
	return map[string]string{
		"red": "#ee4a4a", "blue": "#418bff", "green": "#399c4a", "yellow": "#ac9400",
		"purple": "#ac6ad5", "orange": "#c5836a", "pink": "#f65aac", "cyan": "#08a4b4",
	}[name]
}

// hexForName is what to write for a named colour whose own value is c. It keeps the
// hue, and is readable on the background or, if that is nil, meets both contrasts.
func hexForName(name string, c colormath.RGB, background *theme.Theme) string {
	switch {
	case background != nil:
		return colormath.Lift(c, background.Background, colormath.Readable).String()
	case portableShade(name) != "":
		return portableShade(name)
	}
	return colormath.Lift(colormath.Lift(c, color.White, lightContrast), darkBackground(), colormath.Readable).String()
}

// isHexFor reports whether hex meets a rule for a name that the host lacks. Three values
// do: the name's own, the nearest to it that is visible on both black and white, and the
// one that fix writes when no background is given.
func isHexFor(colors *host.Colors, hex, name string) bool {
	pref, known := meaning(name)
	if !known || pref.Name == "" || colors.Accepts(name) {
		return false
	}
	visible := colormath.Lift(colormath.Lift(pref.RGB, color.White, lightContrast), color.Black, lightContrast)
	return slices.Contains([]string{pref.RGB.String(), visible.String(), hexForName(name, pref.RGB, nil)}, strings.ToLower(hex))
}

// hexPalette is the colours for agents whose host takes hex. The earliest lie furthest apart.
func hexPalette(background *theme.Theme) (colors []string) {
	if background == nil {
		return strings.Fields(portableColors)
	}
	for _, swatch := range palette.New(*background, colorprofile.TrueColor).Slots(palette.Size) {
		colors = append(colors, colormath.Lift(swatch.Accent.RGB, background.Background, colormath.Readable).String())
	}
	return colors
}

// hexChoices are the colours of a palette that a fleet has already, and as many more as
// it needs. Those are the palette's earliest, unless the fleet has colours of its own:
// then they are the ones furthest from all that it has. Colours are numbered by t.
func (t *colorTable) hexChoices(palette, taken []int, needed int) (choices []int) {
	var free []int
	for _, color := range palette {
		if slices.Contains(taken, color) {
			choices = append(choices, color)
		} else if !slices.Contains(free, color) {
			free = append(free, color)
		}
	}
	if needed = min(needed, len(free)); containsAll(palette, taken) {
		return append(choices, free[:needed]...)
	}
	return append(choices, t.furthest(free, taken, needed)...)
}

// furthest picks count of the free colours, to lie as far as it can from the taken ones and
// from each other. It tries each colour as the first, then adds the furthest one by one.
func (t *colorTable) furthest(free, taken []int, count int) (best []int) {
	fromTaken, between := slices.Repeat([]int{math.MaxInt}, len(free)), make([][]int, len(free))
	for i, color := range free {
		for _, other := range free[:i] {
			between[i] = append(between[i], t.room(color, other))
		}
		between[i] = append(between[i], -1) // from itself, so that it is never picked twice
		for _, other := range taken {
			fromTaken[i] = min(fromTaken[i], t.room(color, other))
		}
	}
	widest := -1
	for first := range free {
		var picked []int
		room, least := slices.Clone(fromTaken), math.MaxInt
		for next := first; len(picked) < count && room[next] > widest; next = slices.Index(room, slices.Max(room)) {
			picked, least = append(picked, free[next]), min(least, room[next])
			for i := range free {
				room[i] = min(room[i], between[max(i, next)][min(i, next)])
			}
		}
		if len(picked) == count && least > widest {
			best, widest = picked, least
		}
	}
	return best
}
