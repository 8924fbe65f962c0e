package render

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	extast "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/internal/view/markdown"
	"github.com/agenthue/agenthue/palette"
)

// Markdown draws Markdown for a terminal. It uses no hue, since colour says who
// is speaking. Line breaks stay where they were typed, HTML is shown as text, and
// a link shows where it leads. The zero value is ready to use.
type Markdown struct{ parser *markdown.Parser }

// Layout may add this many bytes for each byte of a text, beyond a free allowance.
const layoutPerByte, freeLayout = 8, 16 << 10

// Lines draws clean text in lines of at most width. A text that would grow too much
// is shown as typed.
func (m *Markdown) Lines(p *palette.Palette, said string, width int) []string {
	if m.parser == nil {
		m.parser = markdown.NewParser(
			parser.WithBlockParsers(util.Prioritized(parser.NewHTMLBlockParser(), 900)),
			parser.WithInlineParsers(util.Prioritized(parser.NewAutoLinkParser(), 300)),
			parser.WithExtensions(extension.NewStrikethroughParser(), extension.NewTaskListItemParser()))
	}
	if document, source := m.parser.Parse(said); document != nil {
		d := &markdownText{source: source, palette: p, tones: p.Tones(), budget: freeLayout + layoutPerByte*len(source)}
		if lines := d.blocks(document, width, true); len(lines) > 0 && d.budget >= 0 {
			return lines
		}
	}
	return draw.Wrap(said, width)
}

// A markdownText is one text that is being drawn.
type markdownText struct {
	source  []byte
	palette *palette.Palette
	tones   palette.Tones
	budget  int // how many more bytes of padding, rules and markers may be drawn
}

// spend takes bytes from the budget, and reports whether it had enough. Once it has
// not, nothing more needs drawing, since the text will be shown as typed.
func (d *markdownText) spend(bytes int) bool {
	d.budget -= bytes
	return d.budget >= 0
}

func (d *markdownText) blocks(parent ast.Node, width int, isSpaced bool) (lines []string) {
	for node := range parent.Children() {
		if d.budget < 0 {
			return nil
		}
		block := d.block(node, width)
		if isSpaced && len(lines) > 0 && len(block) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, block...)
	}
	return lines
}

func (d *markdownText) block(node ast.Node, width int) []string {
	switch n := node.(type) {
	case *ast.Heading:
		style, hashes := ansi.Style{}.Bold(), ""
		if n.Level <= 2 {
			style = style.Underline(true)
		}
		if d.palette.Profile() == colorprofile.NoTTY {
			hashes = strings.Repeat("#", n.Level) + " "
		}
		return draw.WrapStyled(hashes+d.inlines(n, style), width)
	case *ast.CodeBlock:
		return d.code(n, width)
	case *ast.HTMLBlock:
		return draw.Wrap(strings.TrimRight(n.Value.Str(d.source), "\n"), width)
	case *ast.ThematicBreak:
		rule := draw.Paint(d.tones.Rule, strings.Repeat("─", max(width, 0)))
		d.spend(len(rule))
		return []string{rule}
	case *ast.Blockquote:
		bar := draw.Paint(d.tones.Muted, "▎ ")
		return d.indented(n, bar, bar, width, true)
	case *ast.List:
		return d.list(n, width)
	case *extast.Table:
		return d.table(n, width)
	}
	return draw.WrapStyled(d.inlines(node, nil), width)
}

// indented draws a node's blocks with first before the first line and rest before the others.
func (d *markdownText) indented(node ast.Node, first, rest string, width int, isSpaced bool) []string {
	const narrowest = 10
	inner := width - ansi.StringWidth(first)
	if inner < narrowest { // the marker, which may be a number, takes a line of its own
		return append(draw.WrapStyled(first, width), d.blocks(node, width, isSpaced)...)
	}
	lines := d.blocks(node, inner, isSpaced)
	if len(lines) == 0 || !d.spend(len(lines)*len(rest)) {
		return []string{first}
	}
	for i := range lines {
		lines[i], first = first+lines[i], rest
	}
	return lines
}

// code sets code on a tint, or else indents it. A fence's info, such as the language, stands above.
func (d *markdownText) code(block *ast.CodeBlock, width int) (lines []string) {
	if info := block.Info.Value(d.source); info != "" {
		lines = draw.WrapStyled(draw.Paint(d.tones.Muted, text.Line(info)), width)
	}
	style, code := tint(d.palette), draw.Wrap(strings.TrimRight(block.Value.Str(d.source), "\n"), width-2)
	widest := 0
	for _, line := range code {
		widest = max(widest, ansi.StringWidth(line))
	}
	for _, line := range code {
		drawn := "  " + line
		if style != nil {
			drawn = style.Styled(" " + draw.Pad(line, widest+1))
		}
		if lines = append(lines, drawn); !d.spend(len(drawn) - len(line)) {
			return nil
		}
	}
	return lines
}

func (d *markdownText) list(list *ast.List, width int) (lines []string) {
	digits := 0
	for item := range list.Children() {
		digits = max(digits, len(markdown.Number(item, d.source)))
	}
	for item := range list.Children() {
		marker := "• "
		if list.IsOrdered() {
			marker = fmt.Sprintf("%*s. ", digits, markdown.Number(item, d.source))
		}
		if status, isTask := extension.TaskStatusOf(item); isTask && status == extension.TaskStatusActive {
			marker = strings.TrimPrefix(marker, "• ") + "[ ] "
		} else if isTask {
			marker = strings.TrimPrefix(marker, "• ") + "[✓] "
		}
		if !list.IsTight && len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, d.indented(item, draw.Paint(d.tones.Muted, marker), strings.Repeat(" ", ansi.StringWidth(marker)), width, !list.IsTight)...)
	}
	return lines
}

func (d *markdownText) inlines(parent ast.Node, style ansi.Style) string {
	var out strings.Builder
	d.writeInlines(&out, parent, style)
	return out.String()
}

func (d *markdownText) writeInlines(out *strings.Builder, parent ast.Node, style ansi.Style) {
	const mostAttributes = 8 // emphasis can nest without end
	style = style[:min(len(style), mostAttributes):min(len(style), mostAttributes)]
	for node := range parent.Children() {
		switch n := node.(type) {
		case *ast.Text:
			out.WriteString(d.styled(style, n.Value.Value(d.source)))
			if n.SoftLineBreak() || n.HardLineBreak() {
				out.WriteByte('\n')
			}
		case *ast.CodeSpan:
			if code, tinted := n.Value.Value(d.source), tint(d.palette); tinted != nil {
				out.WriteString(d.styled(append(style, tinted...), code))
			} else {
				out.WriteString(d.styled(style, "`"+code+"`"))
			}
		case *ast.Emphasis:
			d.writeInlines(out, n, style.Italic(true))
		case *ast.Strong:
			d.writeInlines(out, n, style.Bold())
		case *extast.Strikethrough:
			d.writeStruck(out, n, style)
		case *ast.Link, *ast.Image:
			d.writeLink(out, n, style)
		case *ast.AutoLink:
			out.WriteString(d.styled(style.Underline(true), n.Label.Value(d.source)))
		}
	}
}

// writeStruck keeps the tildes where a line cannot be drawn, or the text would say the opposite.
func (d *markdownText) writeStruck(out *strings.Builder, node ast.Node, style ansi.Style) {
	tildes := ""
	if d.palette.Profile() == colorprofile.NoTTY {
		tildes = "~~"
	}
	out.WriteString(tildes)
	d.writeInlines(out, node, style.Strikethrough(true))
	out.WriteString(tildes)
}

// writeLink writes a link's words, and then its address unless the words are the address.
func (d *markdownText) writeLink(out *strings.Builder, node ast.Node, style ansi.Style) {
	start, address := out.Len(), text.Line(markdown.Address(node, d.source))
	d.writeInlines(out, node, style.Underline(true))
	if address != "" && out.String()[start:] != d.styled(style.Underline(true), address) {
		out.WriteString(draw.Paint(d.tones.Muted, " ("+address+")"))
	}
}

// styled cleans s again, since an entity such as &#27; has been decoded by now.
func (d *markdownText) styled(style ansi.Style, s string) string {
	drawn := Styled(d.palette, style, text.Clean(s))
	d.spend(len(drawn) - len(s))
	return drawn
}
