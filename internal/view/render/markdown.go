package render

import (
	"strconv"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	extast "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/palette"
)

// Markdown draws Markdown for a terminal. It uses no hue, since colour says who
// is speaking. Line breaks stay where they were typed, HTML is shown as text, and
// a link shows where it leads. The zero value is ready to use.
type Markdown struct{ parser parser.Parser }

// Lines draws clean text in lines of at most width.
func (m *Markdown) Lines(p *palette.Palette, source string, width int) []string {
	if IsTooCostly(source) {
		return draw.Wrap(source, width)
	}
	if m.parser == nil {
		m.parser = parser.New(parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewTaskListItemParser()))
	}
	d := &markdownText{source: []byte(source), palette: p, tones: p.Tones()}
	if lines := d.blocks(m.parser.Parse(d.source), width, true); len(lines) > 0 {
		return lines
	}
	return draw.Wrap(source, width)
}

// IsTooCostly reports whether Markdown could take quadratic time to parse or to
// lay out: a table's short rows are filled up with cells, and blocks nest without end.
func IsTooCostly(markdown string) bool {
	const longest, mostCells, deepest = 64 << 10, 100_000, 200
	columns, rows := 0, 0
	for line := range strings.Lines(markdown) {
		markers := line[:len(line)-len(strings.TrimLeft(line, "> \t-*+.)0123456789"))]
		if strings.Count(markers, ">")+len(strings.Fields(markers)) > deepest {
			return true
		}
		columns, rows = max(columns, strings.Count(line, "|")), rows+1
	}
	return len(markdown) > longest || columns*rows > mostCells
}

// A markdownText is one text that is being drawn.
type markdownText struct {
	source  []byte
	palette *palette.Palette
	tones   palette.Tones
}

func (d *markdownText) blocks(parent ast.Node, width int, isSpaced bool) (lines []string) {
	for node := range parent.Children() {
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
		return codeBlock(d.palette, n.Value.Str(d.source), width)
	case *ast.HTMLBlock:
		return draw.Wrap(strings.TrimRight(n.Value.Str(d.source), "\n"), width)
	case *ast.LinkReferenceDefinition:
		return draw.Wrap("["+n.Label.Value(d.source)+"]: "+n.Destination.Value(d.source), width)
	case *ast.ThematicBreak:
		return []string{draw.Paint(d.tones.Rule, strings.Repeat("─", max(width, 0)))}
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
	if inner < narrowest {
		return d.blocks(node, width, isSpaced)
	}
	lines := d.blocks(node, inner, isSpaced)
	if len(lines) == 0 {
		return []string{first}
	}
	for i := range lines {
		lines[i], first = first+lines[i], rest
	}
	return lines
}

func (d *markdownText) list(list *ast.List, width int) (lines []string) {
	number, digits := list.Start, len(strconv.Itoa(list.Start+list.ChildCount()-1))
	for item := range list.Children() {
		marker := "• "
		if list.IsOrdered() {
			marker = strconv.Itoa(number) + ". "
			marker, number = strings.Repeat(" ", digits+2-len(marker))+marker, number+1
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
	const mostAttributes = 8 // emphasis can nest without end
	style = style[:min(len(style), mostAttributes):min(len(style), mostAttributes)]
	var out strings.Builder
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
			out.WriteString(d.inlines(n, style.Italic(true)))
		case *ast.Strong:
			out.WriteString(d.inlines(n, style.Bold()))
		case *extast.Strikethrough:
			out.WriteString(d.struck(n, style))
		case *ast.Link:
			out.WriteString(d.link(n, n.Destination.Value(d.source), style))
		case *ast.Image:
			out.WriteString(d.link(n, n.Destination.Value(d.source), style))
		case *ast.AutoLink:
			out.WriteString(d.styled(style.Underline(true), n.Label.Value(d.source)))
		case *ast.RawHTML:
			out.WriteString(d.styled(style, n.Value.Value(d.source)))
		}
	}
	return out.String()
}

// struck keeps its tildes where it cannot be drawn, or the text would say the opposite.
func (d *markdownText) struck(node ast.Node, style ansi.Style) string {
	if d.palette.Profile() == colorprofile.NoTTY {
		return "~~" + d.inlines(node, style) + "~~"
	}
	return d.inlines(node, style.Strikethrough(true))
}

func (d *markdownText) link(node ast.Node, target string, style ansi.Style) string {
	label := d.inlines(node, style.Underline(true))
	target = text.Line(target)
	if target == "" || target == ansi.Strip(label) {
		return label
	}
	return label + draw.Paint(d.tones.Muted, " ("+target+")")
}

// styled cleans s again, since an entity such as &#27; has been decoded by now.
func (d *markdownText) styled(style ansi.Style, s string) string {
	return Styled(d.palette, style, text.Clean(s))
}
