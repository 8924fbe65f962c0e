package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/text"
)

// Lines draws the sheet for a terminal that has a profile and a width. Without colours, only the findings are drawn.
func (s *Sheet) Lines(shown colorprofile.Profile, columns int, withColors bool) (lines []string) {
	say := func(lead, body string) { lines = append(lines, draw.Hang(lead, body, columns)...) }
	verdict := "✓ "
	if len(s.Misses) > 0 {
		verdict = "✗ "
	}
	say(verdict, s.Title())
	if withColors {
		lines = append(append(lines, s.swatchLines(shown, columns)...), "")
	}
	for _, tier := range s.Tiers {
		if tier.Separation > 0 || !tier.OK {
			say("  ", s.Describe(tier))
		}
	}
	var shared []string
	for _, c := range s.Colors {
		if len(c.Agents) > 1 {
			shared = append(shared, fmt.Sprintf("%d share %s", len(c.Agents), c.Name))
		}
	}
	if shared != nil {
		say("  ", "Colour does not part every agent: "+strings.Join(shared, ", ")+".")
	}
	if distinct := len(s.DistinctColors()); distinct < len(s.Colors) {
		lines = append(lines, fmt.Sprintf("  After %s, marks tell agents apart.", text.Count(distinct, "colour")))
	}
	for _, miss := range s.Misses {
		say("  ✗ ", miss)
	}
	if s.Advice != "" {
		say("  ", s.Advice)
	}
	return lines
}

// swatchLines draws each colour with its contrast, and as each colour-blind view sees it.
func (s *Sheet) swatchLines(shown colorprofile.Profile, columns int) (lines []string) {
	const titleWidth = 9
	cell := 6
	for _, c := range s.Colors {
		cell = max(cell, len(c.Name)+2)
	}
	if shown < colorprofile.ANSI {
		cell = max(cell, len("#rrggbb "))
	}
	// Each cell is painted on the theme's background, which may not be the terminal's.
	paint := func(fg, bg colormath.RGB, label string) string {
		label = draw.Pad(label, cell)
		if shown < colorprofile.ANSI {
			return label
		}
		return ansi.Style{}.ForegroundColor(shown.Convert(fg)).BackgroundColor(shown.Convert(bg)).Styled(label)
	}
	perRow := max(1, (columns-titleWidth-2)/cell)
	if perRow > 8 {
		perRow = min(perRow/8*8, 16)
	}
	for colors := range slices.Chunk(s.DistinctColors(), perRow) {
		row := func(title string, draws func(Color) string) {
			var line strings.Builder
			for _, c := range colors {
				line.WriteString(draws(c))
			}
			lines = append(lines, "  "+draw.Pad(title, titleWidth)+line.String())
		}
		lines = append(lines, "")
		row("colour", func(c Color) string { return paint(c.Text, c.Fill, " "+c.Name) })
		row("contrast", func(c Color) string { return paint(c.Accent, s.Background, fmt.Sprintf(" %.1f", c.Contrast)) })
		for _, vision := range colormath.Visions() {
			if shown < colorprofile.ANSI {
				row(vision.String(), func(c Color) string { return paint(c.Text, c.Fill, c.Seen[vision].String()) })
			} else if vision != colormath.Normal {
				row(vision.String(), func(c Color) string { return paint(c.Text, c.Seen[vision], "") })
			}
		}
	}
	return lines
}

// Title names the sheet.
func (s *Sheet) Title() string {
	colors := strings.Replace(s.Profile+" colours", "truecolor colours", "truecolor", 1)
	if s.File != "" {
		return fmt.Sprintf("%s, as %s draws it with the theme %s, on %s, %s", text.Line(s.File), s.hostTitle, s.HostTheme, s.Background, colors)
	}
	if s.Host != "" {
		return fmt.Sprintf("as %s draws it with the theme %s, on %s, %s", s.hostTitle, s.HostTheme, s.Background, colors)
	}
	title := fmt.Sprintf("%s on %s, %s", s.Theme, s.Background, colors)
	if s.AsBadges {
		title += "; names are drawn as badges"
	}
	return title
}

// Describe puts a tier in words.
func (s *Sheet) Describe(t Tier) string {
	near, worst := t.Closest[colormath.Normal], t.Worst()
	line := fmt.Sprintf("first %d: separation %s (%s and %s), worst view %s (%s and %s, %s)", t.N,
		tenths(t.Separation), s.Colors[near.A].Name, s.Colors[near.B].Name, tenths(t.WorstView), s.Colors[worst.A].Name, s.Colors[worst.B].Name, worst.Vision)
	if t.Floor.Separation > 0 {
		line += fmt.Sprintf("; floor %v / %v", t.Floor.Separation, t.Floor.WorstView)
	}
	return line
}
