package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/v2/util"
)

// isTooCostly reports whether parsing could take far more time or memory than the
// text's length suggests.
func isTooCostly(source []byte) bool {
	const longest, deepest, linkStepsPerByte = 64 << 10, 32, 256
	return len(source) > longest || depth(source) > deepest || tableCells(source) > len(source) || linkSteps(source) > linkStepsPerByte*len(source)
}

// depth is the most quotes and lists that any line opens.
func depth(source []byte) (most int) {
	for line := range bytes.Lines(source) {
		markers := line[:len(line)-len(bytes.TrimLeft(line, "> \t-*+.)0123456789"))]
		most = max(most, bytes.Count(markers, []byte(">"))+len(bytes.Fields(markers)))
	}
	return most
}

// tableCells estimates how many cells the parser makes. It fills short rows with empty ones.
func tableCells(source []byte) (cells int) {
	columns := 0
	for line := range bytes.Lines(source) {
		if util.IsBlank(line) {
			columns = 0
		} else if isDelimiterRow := len(bytes.Trim(line, "> \t\n|:-")) == 0; isDelimiterRow {
			columns = max(columns, bytes.Count(line, []byte("|")))
		}
		cells += columns
	}
	return cells
}

// linkSteps estimates the parser's work on brackets. For each line between a pair, it
// goes through the lines of the paragraph.
func linkSteps(source []byte) (steps int) {
	var opened []int // the line of each open bracket
	lines, spanned := 0, 0
	for line := range bytes.Lines(source) {
		if lines++; util.IsBlank(line) {
			steps, opened, lines, spanned = steps+lines*spanned, opened[:0], 0, 0
		}
		for _, c := range line {
			if c == '[' {
				opened = append(opened, lines)
			} else if last := len(opened) - 1; c == ']' && last >= 0 {
				opened, spanned = opened[:last], spanned+1+lines-opened[last]
			}
		}
	}
	return steps + lines*spanned
}
