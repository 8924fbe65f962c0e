package page

import (
	"io"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/renderer/html"
	mdtext "github.com/yuin/goldmark/v2/text"

	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/internal/view/markdown"
)

// A formatter turns an agent's Markdown into HTML that refers to nothing. It has no
// parser for HTML, so a tag in a message is text like any other, and is not dropped.
type formatter struct {
	parser   *markdown.Parser
	renderer html.Renderer
}

func newFormatter() formatter {
	return formatter{
		markdown.NewParser(),
		html.New(
			html.WithHardWraps(),
			html.WithExtensions(extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
			html.WithNodeRendererDecorator(ast.KindLink, asText),
			html.WithNodeRendererDecorator(ast.KindImage, asText),
			html.WithNodeRendererDecorator(ast.KindCodeBlock, withInfo),
			html.WithNodeRendererDecorator(ast.KindListItem, withTypedNumber),
			html.WithNodeRendererDecorator(ast.KindHeading, belowOurHeadings)),
	}
}

// format returns "" for a message that is better shown as typed.
func (f formatter) format(message string) markup {
	document, source := f.parser.Parse(message)
	if document == nil {
		return ""
	}
	var drawn strings.Builder
	_ = f.renderer.Render(&drawn, source, document)             // a builder takes every write
	return markup(strings.Map(withoutControls, drawn.String())) // an entity may have named a control character
}

// withoutControls is for strings.Map. To remove a whole escape sequence could remove markup.
func withoutControls(r rune) rune {
	if r != '\n' && r != '\t' && (unicode.IsControl(r) || text.IsOverride(r)) {
		return -1
	}
	return r
}

// asText draws a link or an image as its words, and then its address.
func asText(html.NodeRenderer) html.NodeRenderer {
	return html.NodeRendererFunc(func(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
		if !entering {
			writef(w, ` <span class="address">(%s)</span>`, markdown.Address(node, source))
		}
		return ast.WalkContinue, nil
	})
}

// withInfo shows what follows a code fence, such as the language.
func withInfo(next html.NodeRenderer) html.NodeRenderer {
	return html.NodeRendererFunc(func(w io.Writer, source []byte, node ast.Node, entering bool, rc renderer.Context) (ast.WalkStatus, error) {
		if info := node.(*ast.CodeBlock).Info.Value(source); entering && info != "" {
			writef(w, `<p class="info">%s</p>`, info)
		}
		return next.Render(w, source, node, entering, rc)
	})
}

func withTypedNumber(next html.NodeRenderer) html.NodeRenderer {
	return html.NodeRendererFunc(func(w io.Writer, source []byte, node ast.Node, entering bool, rc renderer.Context) (ast.WalkStatus, error) {
		if number := markdown.Number(node, source); entering && number != "" {
			node.SetAttribute("value", mdtext.NewMultiLineValueFromString(number, mdtext.IdentityDecoder))
		}
		return next.Render(w, source, node, entering, rc)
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
