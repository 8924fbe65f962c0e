package page

import (
	"bytes"
	"io"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"

	"github.com/agenthue/agenthue/internal/view/render"
)

// markdown turns a message into HTML that refers to nothing. It has no parser for
// HTML, so a tag in a message is text like any other, and is not dropped.
type markdown struct {
	parser   parser.Parser
	renderer html.Renderer
}

func newMarkdown() markdown {
	return markdown{
		parser.New(
			parser.WithDefaultParsers(false),
			parser.WithBlockParsers(
				util.Prioritized(parser.NewThematicBreakParser(), 200),
				util.Prioritized(parser.NewListParser(), 300),
				util.Prioritized(parser.NewListItemParser(), 400),
				util.Prioritized(parser.NewCodeBlockParser(), 500),
				util.Prioritized(parser.NewATXHeadingParser(), 600),
				util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
				util.Prioritized(parser.NewBlockquoteParser(), 800),
				util.Prioritized(parser.NewParagraphParser(), 1000)),
			parser.WithInlineParsers(
				util.Prioritized(parser.NewCodeSpanParser(), 100),
				util.Prioritized(parser.NewLinkParser(), 200),
				util.Prioritized(parser.NewEmphasisParser(), 500)),
			parser.WithExtensions(extension.NewTableParser())),
		html.New(
			html.WithHardWraps(),
			html.WithExtensions(extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
			html.WithNodeRendererDecorator(ast.KindLink, asText),
			html.WithNodeRendererDecorator(ast.KindImage, asText),
			html.WithNodeRendererDecorator(ast.KindHeading, belowOurHeadings)),
	}
}

func (m markdown) write(w *bytes.Buffer, message string) {
	if render.IsTooCostly(message) {
		writef(w, `<p class="plain">%s</p>`, message)
		return
	}
	var drawn bytes.Buffer
	source := []byte(message)
	_ = m.renderer.Render(&drawn, source, m.parser.Parse(source)) // a buffer takes every write
	w.WriteString(strings.Map(withoutControls, drawn.String()))   // an entity may have named a control character
}

// withoutControls is for strings.Map. To remove a whole escape sequence could remove markup.
func withoutControls(r rune) rune {
	if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) && r >= '\u202a') {
		return -1
	}
	return r
}

// asText draws a link or an image as its words, and then its address.
func asText(html.NodeRenderer) html.NodeRenderer {
	return html.NodeRendererFunc(func(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
		if entering {
			return ast.WalkContinue, nil
		}
		address := ""
		switch node := node.(type) {
		case *ast.Link:
			address = node.Destination.Value(source)
		case *ast.Image:
			address = node.Destination.Value(source)
		}
		writef(w, ` <span class="address">(%s)</span>`, address)
		return ast.WalkContinue, nil
	})
}

// belowOurHeadings keeps a message's headings out of the top of the page's outline.
func belowOurHeadings(next html.NodeRenderer) html.NodeRenderer {
	return html.NodeRendererFunc(func(w io.Writer, source []byte, node ast.Node, entering bool, rc renderer.Context) (ast.WalkStatus, error) {
		if heading := node.(*ast.Heading); entering {
			heading.Level = min(heading.Level+2, 6)
		}
		return next.Render(w, source, node, entering, rc)
	})
}
