package audit

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/text"
)

const (
	margin, gutter       = 24, 64
	cellWidth, rowHeight = 66, 22
	perRow               = 16
	sheetWidth           = 2*margin + gutter + perRow*cellWidth
)

// WriteSVG draws the sheets, one under another, each on its own background.
func WriteSVG(w io.Writer, sheets []*Sheet) error {
	var body strings.Builder
	height := 0
	for _, s := range sheets {
		c := canvas{sheet: s, y: margin}
		c.draw()
		fmt.Fprintf(&body, "<g transform=\"translate(0 %d)\">\n<rect width=\"%d\" height=\"%d\" fill=\"%s\"/>\n%s</g>\n", height, sheetWidth, c.y, s.Background, &c.out)
		height += c.y
	}
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="12">`+"\n%s</svg>\n", sheetWidth, height, &body)
	return err
}

type canvas struct {
	sheet *Sheet
	out   strings.Builder
	y     int
}

func (c *canvas) text(x int, fill colormath.RGB, anchor, s string) {
	fmt.Fprintf(&c.out, `<text x="%d" y="%d" fill="%s" text-anchor="%s">`, x, c.y+15, fill, anchor)
	_ = xml.EscapeText(&c.out, []byte(s)) // a Builder does not fail
	c.out.WriteString("</text>\n")
}

func (c *canvas) line(s string) {
	c.text(margin, colormath.Lift(c.sheet.Foreground, c.sheet.Background, colormath.Readable), "start", s)
	c.y += rowHeight
}

func (c *canvas) row(title string, colors []Color, cell func(x int, color Color)) {
	for i, color := range colors {
		cell(margin+gutter+i*cellWidth, color)
	}
	c.line(title)
}

func (c *canvas) box(x int, fill colormath.RGB) {
	fmt.Fprintf(&c.out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"3\" fill=\"%s\"/>\n", x+1, c.y+1, cellWidth-2, rowHeight-2, fill)
}

func (c *canvas) draw() {
	s := c.sheet
	c.line(s.Title())
	c.y += rowHeight / 2
	for start := 0; start < len(s.Colors); start += perRow {
		colors := s.Colors[start:min(start+perRow, len(s.Colors))]
		c.row("text", colors, func(x int, color Color) { c.text(x+cellWidth/2, color.Accent, "middle", color.Accent.String()) })
		c.row("contrast", colors, func(x int, color Color) {
			c.text(x+cellWidth/2, colormath.Muted(s.Foreground, s.Background), "middle", fmt.Sprintf("%.1f", color.Contrast))
		})
		c.row("badge", colors, func(x int, color Color) {
			label := text.Clip(color.Name, 7)
			if color.Mark != "●" {
				label = color.Mark + " " + label
			}
			c.box(x, color.Fill)
			c.text(x+cellWidth/2, color.Text, "middle", label)
		})
		for _, vision := range colormath.Visions()[1:] {
			c.row(vision.String(), colors, func(x int, color Color) { c.box(x, color.Seen[vision]) })
		}
		c.y += rowHeight / 2
	}
	for _, tier := range s.Tiers {
		c.line(s.Describe(tier))
	}
	for _, miss := range s.Misses {
		c.line("✗ " + miss)
	}
	if s.Advice != "" {
		c.line(s.Advice)
	}
	c.y += margin
}
