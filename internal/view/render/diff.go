package render

import (
	"image/color"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/palette"
)

// lineDiff is every line of two texts, after a space, a minus or a plus.
func lineDiff(before, after string) string {
	before, after = withLineEnd(before), withLineEnd(after)
	unified, err := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), strings.Count(before, "\n"))
	if err != nil {
		return prefixLines("-", before) + prefixLines("+", after)
	} else if len(unified.Hunks) == 0 {
		return prefixLines(" ", before)
	}
	var diff strings.Builder
	signs := map[udiff.OpKind]string{udiff.Delete: "-", udiff.Insert: "+", udiff.Equal: " "}
	for _, hunk := range unified.Hunks {
		for _, line := range hunk.Lines {
			diff.WriteString(signs[line.Kind] + line.Content)
		}
	}
	return diff.String()
}

func withLineEnd(s string) string {
	if s == "" || strings.HasSuffix(s, "\n") {
		return s
	}
	return s + "\n"
}

func prefixLines(prefix, s string) string {
	var out strings.Builder
	for line := range strings.Lines(s) {
		out.WriteString(prefix + line)
	}
	return out.String()
}

// diffLines draws a diff or a patch, with its signs in a column of their own.
func diffLines(p *palette.Palette, diff string, width int) (lines []string) {
	tones := p.Tones()
	for line := range strings.SplitSeq(diff, "\n") {
		var tone color.Color
		sign, rest := line[:min(len(line), 1)], line[min(len(line), 1):]
		switch sign {
		case "+":
			tone = tones.Success
		case "-":
			tone = tones.Error
		case " ", "":
		default:
			sign, rest, tone = " ", line, tones.Muted // a patch's header
		}
		for _, part := range draw.Wrap(rest, width-2) {
			lines = append(lines, draw.Paint(tone, sign+" "+part))
		}
	}
	return lines
}
