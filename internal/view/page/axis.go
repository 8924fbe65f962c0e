package page

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/draw/timeaxis"
	"github.com/agenthue/agenthue/internal/run"
)

// A scale places times across a lane, in percent.
type scale struct{ timeaxis.Axis }

// axisWidths are the lane widths, in characters, at which the axis changes its labels.
// page.css has a container query for each.
var axisWidths = [...]int{72, 54, 36, 20}

func newScale(t *run.Timeline) scale {
	return scale{timeaxis.New(timeaxis.Span{Start: t.Start, End: t.End}, t.Gaps, axisWidths[0])}
}

// x is rounded to about a pixel, so that moments on one pixel can be drawn once.
func (s scale) x(at time.Time) float64 {
	return math.Round(s.Position(at)/float64(s.Columns)*1000) / 10
}

// exactX tells apart the events that lie on one pixel.
func (s scale) exactX(at time.Time) float64 {
	return math.Round(s.Position(at)/float64(s.Columns)*1e6) / 1e4
}

func (s scale) xs(moments []time.Time) (xs []float64) {
	for _, at := range moments {
		xs = append(xs, s.x(at))
	}
	return slices.Compact(xs)
}

// writeAxis gives each label a class for each width at which there is room for it.
func (p *page) writeAxis(labels []timeaxis.Label) {
	classes := make([]string, len(labels))
	for _, width := range axisWidths {
		for _, i := range p.scale.fitting(labels, width) {
			classes[i] += " w" + strconv.Itoa(width)
		}
	}
	p.write(p.out, `<th class="lane" aria-label="Timeline"><div class="axis"><svg aria-hidden="true">`)
	for i, label := range labels {
		p.write(p.out, `<text class="%s" x="%g%%" y="20">%s</text>`, strings.TrimSpace(classes[i]), p.scale.x(label.At), label.Text)
	}
	p.write(p.out, `</svg></div></th>`)
}

// fitting is the indexes of the labels that neither touch nor overhang on an axis of
// so many characters. Those that name a day go first, since the others depend on them.
func (s scale) fitting(labels []timeaxis.Label, width int) (chosen []int) {
	bounds := func(i int) (left, right float64) {
		left = s.x(labels[i].At) / 100 * float64(width)
		return left, left + float64(len(labels[i].Text))
	}
	for _, isDated := range []bool{true, false} {
		for i, label := range labels {
			left, right := bounds(i)
			touches := func(other int) bool {
				otherLeft, otherRight := bounds(other)
				return left < otherRight+1 && otherLeft < right+1
			}
			if (i == 0 || strings.Contains(label.Text, " ")) == isDated && right <= float64(width) && !slices.ContainsFunc(chosen, touches) {
				chosen = append(chosen, i)
			}
		}
	}
	return chosen
}
