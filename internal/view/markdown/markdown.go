// Package markdown parses what agents say, for the terminal and for the page. What
// it parses can be drawn with every word, at a cost in proportion to its length.
package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
)

// A Parser may be used on several goroutines at once.
type Parser struct{ parser parser.Parser }

// NewParser knows tables, and all of CommonMark but HTML, autolinks and link
// references. Options can add more.
//
// A link reference stays text, since drawing one repeats its definition: a message
// of 64 KB can then print hundreds of megabytes.
func NewParser(options ...parser.Option) *Parser {
	return &Parser{parser.New(append([]parser.Option{
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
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
		parser.WithExtensions(extension.NewTableParser()),
	}, options...)...)}
}

// Parse returns a text's document, and the source that its nodes refer to. The
// document is nil if the text is too costly to parse, and should be shown as typed.
func (p *Parser) Parse(text string) (document ast.Node, source []byte) {
	source = []byte(text + "\n") // with no line end, the parser can lose the last letter after a fence
	if isTooCostly(source[:len(text)]) {
		return nil, nil
	}
	document = p.parser.Parse(source)
	keepExtraCells(document, source)
	return document, source
}

// Number is an ordered list item's number as it was typed. CommonMark keeps only the first item's.
func Number(item ast.Node, source []byte) string {
	line := bytes.TrimLeft(source[max(item.Pos(), 0):], " \t")
	return string(line[:len(line)-len(bytes.TrimLeft(line, "0123456789"))])
}

// Address is where a link or an image leads, and its title if it has one.
func Address(node ast.Node, source []byte) string {
	var destination, title string
	switch n := node.(type) {
	case *ast.Link:
		destination, title = n.Destination.Value(source), n.Title.Value(source)
	case *ast.Image:
		destination, title = n.Destination.Value(source), n.Title.Value(source)
	}
	if title != "" {
		title = `"` + title + `"`
	}
	return strings.TrimSpace(destination + " " + title)
}
