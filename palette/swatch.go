package palette

import (
	"image/color"
	"slices"
	"strconv"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/colormath"
)

// Ink is a colour as the terminal shows it, and how to ask for it.
type Ink struct {
	colormath.RGB
	Index int // in the terminal's palette, or -1 for a direct colour, or OwnText
}

// OwnText is the Index of the terminal's own text colour. It is used at 16 colours,
// where none of those would read.
const OwnText = -2

func direct(c colormath.RGB) Ink { return Ink{c, -1} }

// UnmarshalText reads #rrggbb or #rgb as a direct colour. An ink marshals as the
// colour that it shows, without its index.
func (i *Ink) UnmarshalText(text []byte) error {
	i.Index = -1
	return i.RGB.UnmarshalText(text)
}

// Color is the ink in the form that Lip Gloss writes to the terminal unchanged.
// It is nil for [OwnText].
func (i Ink) Color() color.Color {
	switch {
	case i.Index == OwnText:
		return nil
	case i.Index < 0:
		return color.RGBA{R: i.R, G: i.G, B: i.B, A: 0xff}
	case i.Index < 16:
		return ansi.BasicColor(i.Index)
	default:
		return ansi.IndexedColor(i.Index)
	}
}

// Swatch is the colours of one agent.
type Swatch struct {
	Accent Ink // for text on the background
	Fill   Ink // the badge's background
	Text   Ink // the badge's text
	Mark   string

	// AsBadge says that the accent does not tell this agent apart, so its name
	// should be drawn as a badge.
	AsBadge bool

	// Reverse says that Text is the terminal's background, which only reverse
	// video can ask for.
	Reverse bool
}

var shapes = [...]string{"●", "■", "▲", "◆", "▼", "★", "○", "□", "△", "◇", "▽", "☆"}

// Mark tells apart the agents that share a colour: ●, ■, ▲ and so on for turn
// 0, 1, 2, and with a number once the twelve shapes run out.
func Mark(turn int) string {
	turn = max(turn, 0)
	shape := shapes[turn%len(shapes)]
	if turn < len(shapes) {
		return shape
	}
	return shape + strconv.Itoa(turn/len(shapes)+1)
}

// swatch adds the badge's text and the accent to a solved colour.
func (s *space) swatch(ink Ink, taken []Swatch) Swatch {
	swatch := Swatch{Accent: ink, Fill: ink, Text: direct(colormath.TextOn(ink.RGB)), Mark: Mark(0), AsBadge: s.fills}
	if s.indexed {
		const black, white = 16, 231
		swatch.Text.Index = white
		if swatch.Text.RGB == (colormath.RGB{}) {
			swatch.Text.Index = black
		}
	}
	if s.fills {
		swatch.Accent = s.accentFor(ink, taken)
	}
	return swatch
}

func (s *space) swatches(earlier []Swatch, points []point) []Swatch {
	all := slices.Clone(earlier)
	for _, p := range points[len(earlier):] {
		all = append(all, s.swatch(p.Ink, all))
	}
	return all
}

// markRepeats gives each swatch the next mark of its accent.
func markRepeats(swatches []Swatch) []Swatch {
	turns := map[colormath.RGB]int{}
	for i := range swatches {
		swatches[i].Mark = Mark(turns[swatches[i].Accent.RGB])
		turns[swatches[i].Accent.RGB]++
	}
	return swatches
}
