package page

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/parallel"
	"github.com/agenthue/agenthue/internal/run"
)

func (p *page) writeConversation(turns []*turn) {
	writef(p.out, `<section id="conversation" tabindex="-1">
<div class="bar"><h2>Conversation</h2>
<label class="scripted">Show <select id="filter" autocomplete="off"><option value="">everyone</option><option value="you">you</option>`)
	for _, r := range p.rows {
		writef(p.out, `<option value="%s">%s</option>`, r.key, r.label)
	}
	writef(p.out, `</select></label>
<button id="clear" hidden>Show everyone <kbd>Esc</kbd></button><a href="#top">Top</a></div>
<div id="about" aria-live="polite"></div>
`)
	for _, r := range p.rows {
		p.writeFacts(r)
	}
	p.writeParts(turns)
	writef(p.out, "</section>\n")
}

// writeParts writes the turns in parts. A browser is slow to open a page with very
// many elements, so the parts after the first few are deferred: each is in a
// noscript element, which is mere text until the script unpacks it.
func (p *page) writeParts(turns []*turn) {
	const turnsInPart, partsAtOnce, undeferredBytes = 40, 64, 1 << 20
	markdown, written := newFormatter(), 0
	bodies := make([]bytes.Buffer, partsAtOnce)
	for batch := range slices.Chunk(turns, turnsInPart*partsAtOnce) {
		parts := slices.Collect(slices.Chunk(batch, turnsInPart))
		parallel.For(len(parts), func(i int, _ *struct{}) {
			bodies[i].Reset()
			for _, t := range parts[i] {
				p.writeTurn(&bodies[i], markdown, t)
			}
		})
		for i, part := range parts {
			keys, end := map[string]bool{}, 0.0
			for _, t := range part {
				from, to := p.keysOf(t)
				keys[from], keys[to], end = true, true, max(end, p.scale.x(t.at))
			}
			format := markup(`<div class="part" data-agents="%s" data-end="%g">%s</div>` + "\n")
			if written > undeferredBytes {
				format = `<div class="part" data-agents="%s" data-end="%g"><noscript>%s</noscript></div>` + "\n"
			}
			writef(p.out, format, strings.Join(slices.Sorted(maps.Keys(keys)), " "), end, markup(bodies[i].String()))
			written += bodies[i].Len()
		}
	}
}

// keysOf is the agents whose filters show a turn.
func (p *page) keysOf(t *turn) (from, to string) {
	return p.row(t.from).key, p.row(cmp.Or(t.to, t.from)).key
}

func (p *page) writeTurn(w *bytes.Buffer, markdown formatter, t *turn) {
	from, to := p.keysOf(t)
	writef(w, "\n"+`<article class="%s" data-agents="%[1]s %s" data-at="%g"><header>`, from, to, p.scale.x(t.at))
	p.writeBadge(w, t.from)
	switch {
	case t.kind == run.End:
		writeIf(w, statusMarkup, string(t.status))
	case t.kind == run.Transfer:
		writef(w, "calls ")
	case t.kind == run.Handoff:
		writef(w, "hands over to ")
	case t.to != "":
		writef(w, "to ")
	}
	if t.to != "" && t.kind != run.End {
		p.writeBadge(w, t.to)
	}
	if !t.time.IsZero() {
		writef(w, "<time>%s</time>", p.clock(t.time))
	}
	writef(w, "</header>")
	for _, e := range t.entries {
		switch e.kind {
		case run.Tool:
			writeCall(w, e)
		case run.Message, run.Transfer:
			writef(w, `<div class="said" dir="auto">`)
			if drawn := markdown.format(e.text); drawn != "" {
				writef(w, "%s", drawn)
			} else {
				writef(w, `<p class="plain">%s</p>`, e.text)
			}
			writef(w, "</div>")
		default:
			writef(w, `<p class="plain %s">%s</p>`, e.kind, e.text)
		}
	}
	writef(w, "</article>")
}

const statusMarkup = `<span class="status %s">%[1]s</span> `

func writeCall(w *bytes.Buffer, call *entry) {
	writeLine := func() {
		writef(w, "<b>%s</b> ", call.tool)
		if call.status != run.Done {
			writeIf(w, statusMarkup, string(call.status))
		}
		writeIf(w, "%s", call.text)
	}
	if len(call.input) == 0 && call.result == "" {
		writef(w, `<p class="tool">`)
		writeLine()
		writef(w, "</p>")
		return
	}
	writef(w, `<details class="tool"><summary>`)
	writeLine()
	writef(w, "</summary><dl>")
	for _, argument := range call.input {
		writef(w, "<dt>%s</dt><dd><pre>%s</pre></dd>", cmp.Or(argument.name, "input"), argument.value)
	}
	writeIf(w, `<dt class="result">result</dt><dd><pre>%s</pre></dd>`, call.result)
	writef(w, "</dl></details>")
}
