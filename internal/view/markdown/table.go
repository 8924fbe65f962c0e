package markdown

import (
	"bytes"
	"slices"

	"github.com/yuin/goldmark/v2/ast"
	extast "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/text"
)

// keepExtraCells turns a table into a code block of its lines as typed, if a row has
// more cells than the header, as after a | in code. The parser drops those cells.
func keepExtraCells(parent ast.Node, source []byte) {
	for _, node := range slices.Collect(parent.Children()) {
		switch node.(type) {
		case *ast.Blockquote, *ast.List, *ast.ListItem:
			keepExtraCells(node, source)
		case *extast.Table:
			lines, columns := typedLines(node, source), node.FirstChild().ChildCount()
			if slices.ContainsFunc(lines, func(line text.Segment) bool { return countCells(line.Bytes(source)) > columns }) {
				parent.ReplaceChild(node, ast.NewCodeBlock(ast.CodeBlockKindIndented, text.NewLinesFromSegments(lines)))
			}
		}
	}
}

// typedLines is where a table's header and rows lie.
func typedLines(table ast.Node, source []byte) (lines []text.Segment) {
	rows := []ast.Node{table.FirstChild()}
	if body := rows[0].NextSibling(); body != nil {
		rows = slices.AppendSeq(rows, body.Children())
	}
	for _, row := range rows {
		lines = append(lines, text.NewSegment(row.Pos(), row.Pos()+bytes.IndexByte(source[row.Pos():], '\n')+1))
	}
	return lines
}

func countCells(row []byte) int {
	bar := []byte("|")
	inner := bytes.TrimSuffix(bytes.TrimPrefix(bytes.TrimSpace(row), bar), bar)
	return 1 + bytes.Count(inner, bar) - bytes.Count(inner, []byte(`\|`))
}
