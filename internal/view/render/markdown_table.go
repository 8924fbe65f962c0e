package render

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/v2/ast"
	extast "github.com/yuin/goldmark/v2/extension/ast"

	"github.com/agenthue/agenthue/internal/draw"
)

const columnRule = " │ "

type tableCell struct {
	text      string
	alignment extast.Alignment
}

// cells is a table's rows, the header first.
func (d *markdownText) cells(parent ast.Node) (rows [][]tableCell) {
	for node := range parent.Children() {
		var style ansi.Style
		switch node.(type) {
		case *extast.TableBody:
			rows = append(rows, d.cells(node)...)
			continue
		case *extast.TableHeader:
			style = style.Bold()
		}
		var row []tableCell
		for child := range node.Children() {
			if cell, ok := child.(*extast.TableCell); ok {
				row = append(row, tableCell{d.inlines(cell, style), cell.Alignment})
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// table wraps the cells of the widest columns until all fit.
func (d *markdownText) table(table *extast.Table, width int) (lines []string) {
	const narrowestColumn = 8
	rows := d.cells(table)
	widths, room := make([]int, len(rows[0])), width-ansi.StringWidth(columnRule)*(len(rows[0])-1)
	if room < len(widths) {
		return d.records(rows, width)
	}
	for column := range widths {
		for _, row := range rows {
			widths[column] = max(widths[column], min(ansi.StringWidth(row[column].text), width), 1)
		}
		room -= widths[column]
	}
	isWrapped := room < 0
	for ; room < 0; room++ {
		widest := slices.Index(widths, slices.Max(widths))
		widths[widest]--
		if widths[widest] < narrowestColumn {
			return d.records(rows, width)
		}
	}
	dashes := make([]string, len(widths))
	for column := range dashes {
		dashes[column] = strings.Repeat("─", widths[column])
	}
	rule := draw.Paint(d.tones.Rule, strings.Join(dashes, "─┼─"))
	for i, row := range rows {
		if d.budget < 0 {
			return nil
		}
		if i == 1 || i > 1 && isWrapped {
			lines = append(lines, rule)
			d.spend(len(rule))
		}
		lines = append(lines, d.tableRow(row, widths)...)
	}
	return lines
}

func (d *markdownText) tableRow(row []tableCell, widths []int) []string {
	cells, height := make([][]string, len(widths)), 1
	for column := range cells {
		cells[column] = draw.WrapStyled(row[column].text, widths[column])
		height = max(height, len(cells[column]))
	}
	lines, parts := make([]string, height), make([]string, len(widths))
	for i := range lines {
		for column, cell := range cells {
			part := ""
			if i < len(cell) {
				part = cell[i]
			}
			switch spare := max(0, widths[column]-ansi.StringWidth(part)); row[column].alignment {
			case extast.AlignRight:
				part = strings.Repeat(" ", spare) + part
			case extast.AlignCenter:
				part = strings.Repeat(" ", spare/2) + part
			default:
			}
			parts[column] = draw.Pad(part, widths[column])
		}
		lines[i] = strings.TrimRight(strings.Join(parts, draw.Paint(d.tones.Rule, columnRule)), " ")
		if !d.spend(len(lines[i])) {
			return nil
		}
	}
	return lines
}

// records draws a table that has too many columns to fit, with a line for each cell.
func (d *markdownText) records(rows [][]tableCell, width int) (lines []string) {
	for i, row := range rows[min(1, len(rows)-1):] {
		if i > 0 {
			lines = append(lines, "")
		}
		for column, header := range rows[0] {
			if !d.spend(len(header.text)) {
				return nil
			}
			lines = append(lines, draw.WrapStyled(header.text+": "+row[column].text, width)...)
		}
	}
	return lines
}
