package legend

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/theme"
)

// In pixels. A monospace character is about 0.6 of the font's size wide.
const (
	fontSize, charWidth = 13, 8
	margin, rowHeight   = 16, 28
	badgeHeight         = 22
)

// SVG is a badge and a description for each agent, on the theme's background.
func SVG(entries []Entry, th theme.Theme) string {
	const longestName, longestDescription = 40, 64
	var marks, names, descriptions int
	for _, e := range entries {
		marks = max(marks, ansi.StringWidth(e.ID.Mark()))
		names = max(names, ansi.StringWidth(draw.Line(e.Name, longestName)))
		descriptions = max(descriptions, ansi.StringWidth(draw.Line(e.Description, longestDescription)))
	}
	badgeX := margin + (marks+1)*charWidth
	textX := badgeX + (names+4)*charWidth
	width, height := textX+descriptions*charWidth+margin, 2*margin+len(entries)*rowHeight-(rowHeight-badgeHeight)

	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" `+
		`font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="%d">`+"\n<title>Agents and their colours</title>\n", width, height, fontSize)
	fmt.Fprintf(&out, "<rect width=\"%d\" height=\"%d\" rx=\"8\" fill=\"%s\"/>\n", width, height, colormath.ToRGB(th.Background))
	foreground := colormath.Lift(th.Foreground, th.Background, colormath.Readable)
	for i, e := range entries {
		y, s, name := margin+i*rowHeight, e.ID.Swatch(), draw.Line(e.Name, longestName)
		write := func(x int, fill colormath.RGB, content string) {
			fmt.Fprintf(&out, `<text x="%d" y="%d" fill="%s">`, x, y+15, fill)
			_ = xml.EscapeText(&out, []byte(content)) // a Builder does not fail
			out.WriteString("</text>\n")
		}
		fmt.Fprintf(&out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"4\" fill=\"%s\"/>\n", badgeX, y, (ansi.StringWidth(name)+2)*charWidth, badgeHeight, s.Fill.RGB)
		write(margin, s.Accent.RGB, e.ID.Mark())
		write(badgeX+charWidth, s.Text.RGB, name)
		write(textX, foreground, draw.Line(e.Description, longestDescription))
	}
	return out.String() + "</svg>\n"
}
