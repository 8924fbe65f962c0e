// Package agentlog puts an agent's name, in its colour, before each line of a log:
//
//	planner | Three steps are left.
//	coder   | time=2026-05-01T09:30:00.000Z level=INFO msg="patch ready" files=2
//
// [Writer] does so for any text, such as a subprocess's output, and [Handler] for
// log/slog. All of them that write to one destination keep each line to one agent,
// and the names aligned. Colours are the team's, so give it the destination's profile, as package
// terminal finds it.
package agentlog

import (
	"bytes"
	"io"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"weak"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/draw"
)

// Longer names are shortened, so that one cannot push every line off the screen.
const widestName = 64

// An output is what the writers and handlers of one destination share.
type output struct {
	mu       sync.Mutex
	w        io.Writer
	width    int // of the column of names, which only grows
	prefixes map[agenthue.Identity]string
	buffer   []byte
	unended  *author // whose line the destination is in the middle of
}

// An author is a writer, as its output knows it.
type author struct{ isMidLine bool }

// outputs finds a destination's output while any writer or handler uses it. It is
// global because they are made one by one, and a destination such as a
// bytes.Buffer needs one lock for all.
var outputs sync.Map // of weak.Pointer[output]

func outputFor(w io.Writer) *output {
	if w == nil {
		w = io.Discard
	}
	o := &output{w: w, prefixes: map[agenthue.Identity]string{}}
	if !reflect.ValueOf(w).Comparable() {
		return o // there is no telling whether another has the same destination
	}
	for own := weak.Make(o); ; {
		stored, found := outputs.LoadOrStore(w, own)
		if !found {
			runtime.AddCleanup(o, func(w io.Writer) { outputs.CompareAndDelete(w, own) }, w)
			return o
		}
		pointer, _ := stored.(weak.Pointer[output])
		if shared := pointer.Value(); shared != nil {
			return shared
		}
		outputs.CompareAndDelete(w, stored)
	}
}

// write sends text to the destination in one call, with id's prefix before each line.
// from is nil for text that is whole lines.
func (o *output) write(team *agenthue.Team, id agenthue.Identity, text []byte, from *author) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	continues := from != nil && from == o.unended
	if from != nil && from.isMidLine && !continues {
		text = bytes.TrimPrefix(text, []byte("\n")) // whoever broke in has ended the line
	}
	if len(text) == 0 {
		return nil
	}
	prefix, out := o.prefix(team, id), o.buffer[:0]
	if o.unended != nil && !continues {
		out = append(out, '\n')
	}
	for line := range bytes.Lines(text) {
		if !continues {
			out = append(out, prefix...)
		}
		out, continues = append(out, line...), false
	}
	if cap(out) <= keptBuffer {
		o.buffer = out
	}
	if _, err := o.w.Write(out); err != nil {
		return err
	}
	o.unended = nil
	if text[len(text)-1] != '\n' {
		o.unended = from
	}
	return nil
}

// keptBuffer is the largest buffer that is kept for the next line.
const keptBuffer = 64 << 10

func (o *output) prefix(team *agenthue.Team, id agenthue.Identity) string {
	const mostCached = 1024
	// Without colour a mark would tell no more than the name does.
	name := id.Label()
	width, markedWidth := team.LabelWidths()
	if team.Palette().Profile() >= colorprofile.ANSI {
		name, width = id.BadgeLabel(), markedWidth
	}
	o.widen(width)
	prefix, cached := o.prefixes[id]
	if cached {
		return prefix
	}
	o.widen(ansi.StringWidth(name))
	if o.width > 0 {
		name = draw.Fit(name, widestName)
		prefix = id.Render(name) + strings.Repeat(" ", max(0, o.width-ansi.StringWidth(name))) + " | "
	}
	if len(o.prefixes) >= mostCached {
		clear(o.prefixes)
	}
	o.prefixes[id] = prefix
	return prefix
}

func (o *output) widen(width int) {
	width = min(width, widestName)
	if width > o.width {
		o.width = width
		clear(o.prefixes)
	}
}
