// Screenshot turns terminal output into an SVG picture. It reads standard input,
// or else the files named, which it draws side by side.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"html"
	"image/color"
	"io"
	"log"
	"os"
	"slices"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/theme"
)

const cellWidth, cellHeight, padding = 9, 19, 16

func main() {
	name := flag.String("theme", "default", "the built-in theme that the terminal has")
	from := flag.String("from", "", "begin at the first line that has this `text`, and draw each run of blank lines as one")
	flag.Parse()
	th, err := theme.Builtin(*name)
	if err != nil {
		log.Fatal(err)
	}
	screen, err := readScreen(flag.Args())
	if err != nil {
		log.Fatal(err)
	}
	if *from != "" {
		if screen.Lines = crop(screen.Lines, *from); len(screen.Lines) == 0 {
			log.Fatalf("no line has %q", *from)
		}
	}
	columns, lines := screen.Width(), screen.Height()
	var boxes, glyphs strings.Builder
	for y := range lines {
		for x := 0; x < columns; {
			x += drawRun(&boxes, &glyphs, screen, th, x, y)
		}
	}
	fmt.Printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="15">`+"\n"+
		`<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n"+`<g shape-rendering="crispEdges">%s</g>`+"\n%s</svg>\n",
		columns*cellWidth+2*padding, lines*cellHeight+2*padding, th.Background, &boxes, &glyphs)
}

func readScreen(paths []string) (uv.ScreenBuffer, error) {
	const gap = 3
	if len(paths) == 0 {
		paths = []string{os.Stdin.Name()}
	}
	screen := uv.NewScreenBuffer(0, 0)
	screen.Method = ansi.GraphemeWidth
	left := 0
	for _, path := range paths {
		output, err := os.ReadFile(path)
		if err != nil {
			return screen, err
		}
		styled := uv.NewStyledString(strings.TrimRight(string(output), "\n"))
		area := uv.Rect(left, 0, max(styled.UnicodeWidth(), 1), styled.Height())
		screen.Resize(area.Max.X, max(screen.Height(), area.Max.Y))
		styled.Draw(screen, area)
		left = area.Max.X + gap
	}
	return screen, nil
}

func crop(lines []uv.Line, from string) []uv.Line {
	isBlank := func(line uv.Line) bool {
		return strings.TrimSpace(line.String()) == "" && !slices.ContainsFunc(line, func(cell uv.Cell) bool { return cell.Style.Bg != nil })
	}
	first := slices.IndexFunc(lines, func(line uv.Line) bool { return strings.Contains(line.String(), from) })
	if first < 0 {
		return nil
	}
	lines = slices.CompactFunc(lines[first:], func(a, b uv.Line) bool { return isBlank(a) && isBlank(b) })
	if last := len(lines) - 1; isBlank(lines[last]) {
		return lines[:last]
	}
	return lines
}

// drawRun draws the cells from x that share a style, and returns how many. Only
// ASCII is joined up, since other glyphs' widths differ from font to font.
func drawRun(boxes, glyphs io.Writer, screen uv.ScreenBuffer, th theme.Theme, x, y int) int {
	first := screen.CellAt(x, y)
	content, cells := cmp.Or(first.Content, " "), max(first.Width, 1)
	for len(first.Content) == 1 && x+cells < screen.Width() {
		next := screen.CellAt(x+cells, y)
		if len(next.Content) != 1 || !next.Style.Equal(&first.Style) {
			break
		}
		content, cells = content+next.Content, cells+1
	}
	shown := func(c, unset color.Color) colormath.RGB {
		if basic, isBasic := c.(ansi.BasicColor); isBasic {
			c = th.ANSI[basic]
		}
		return colormath.ToRGB(cmp.Or(c, unset))
	}
	foreground, fill := shown(first.Style.Fg, th.Foreground), shown(first.Style.Bg, th.Background)
	if first.Style.Attrs&uv.AttrReverse != 0 {
		foreground, fill = fill, foreground
	}
	left, top := padding+x*cellWidth, padding+y*cellHeight
	if fill != th.Background {
		fmt.Fprintf(boxes, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`+"\n", left, top, cells*cellWidth, cellHeight, fill)
	}
	style := ""
	if first.Style.Attrs&uv.AttrBold != 0 {
		style += ` font-weight="bold"`
	}
	if first.Style.Attrs&uv.AttrFaint != 0 {
		style += ` opacity="0.6"`
	}
	if first.Style.Underline != uv.UnderlineNone {
		style += ` text-decoration="underline"`
	}
	// Browsers fold spaces, but not no-break ones.
	if words := strings.TrimSpace(content); words != "" {
		left += strings.Index(content, words) * cellWidth
		fmt.Fprintf(glyphs, `<text x="%d" y="%d" fill="%s"%s>%s</text>`+"\n", left, top+14, foreground, style, strings.ReplaceAll(html.EscapeString(words), "  ", "\u00a0\u00a0"))
	}
	return cells
}
