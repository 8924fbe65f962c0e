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

func (p *page) writeConversation() {
	p.write(p.out, `<section id="conversation" tabindex="-1">
<div class="bar"><h2>Conversation</h2>
<label class="scripted">Show <select id="filter" autocomplete="off"><option value="">everyone</option><option value="you">you</option>`)
	for _, r := range p.rows {
		p.write(p.out, `<option value="%s">%s</option>`, r.key, r.label)
	}
	p.write(p.out, `</select></label>
<button id="clear" hidden>Show everyone <kbd>Esc</kbd></button><a href="#top">Top</a></div>
<div id="about" aria-live="polite"></div>
`)
	for _, r := range p.rows {
		p.writeFacts(r)
	}
	p.writeParts(p.conversation.turns)
	p.write(p.out, "</section>\n")
}

// writeParts writes the turns in parts, of which a browser lays out only those near
// its window. All are in the document, so that the browser's search finds them.
func (p *page) writeParts(turns []*turn) {
	const turnsInPart, partsAtOnce = 40, 64
	listeners := p.listenersOf(turns)
	bodies := make([]bytes.Buffer, partsAtOnce)
	for batch := range slices.Chunk(turns, turnsInPart*partsAtOnce) {
		parts := slices.Collect(slices.Chunk(batch, turnsInPart))
		parallel.For(len(parts), func(i int, _ *struct{}) {
			keys := map[string]bool{}
			var articles bytes.Buffer
			for _, t := range parts[i] {
				keys[p.row(t.from).key], keys[listeners[t]] = true, true
				p.writeTurn(&articles, t, listeners[t])
			}
			bodies[i].Reset()
			p.write(&bodies[i], `<div class="part" data-agents="%s">%s</div>`+"\n", markup(strings.Join(slices.Sorted(maps.Keys(keys)), " ")), markup(articles.String()))
		})
		for i := range parts {
			_, _ = bodies[i].WriteTo(p.out) // out keeps the error
		}
	}
}

// listenersOf is the key of whom each turn is for, or its speaker's if it is for nobody.
// A prompt that names nobody is for the lead, or in a team with no lead for the next to act.
func (p *page) listenersOf(turns []*turn) map[*turn]string {
	listeners, next := make(map[*turn]string, len(turns)), ""
	for _, t := range slices.Backward(turns) {
		listener := cmp.Or(t.to, t.from)
		switch {
		case t.isAnswered:
			listener = t.caller
		case listener == "" && p.byID[run.LeadID] != nil:
			listener = run.LeadID
		case listener == "":
			listener = next
		}
		listeners[t], next = p.row(listener).key, cmp.Or(t.from, next)
	}
	return listeners
}

func (p *page) writeTurn(w *bytes.Buffer, t *turn, listener string) {
	class := p.row(t.from).key
	if t.isAnswered {
		class += " answers"
	}
	p.write(w, "\n"+`<article class="%s" data-agents="%s %s"><header data-at="%g">`, class, p.row(t.from).key, listener, p.scale.exactX(t.at))
	p.writeBadge(w, t.from)
	switch {
	case t.kind == run.End:
		p.writeIf(w, statusMarkup, string(t.status))
	case t.kind == run.Transfer:
		p.write(w, "calls ")
	case t.kind == run.Handoff:
		p.write(w, "hands over to ")
	case t.to != "":
		p.write(w, "to ")
	}
	if t.to != "" && t.kind != run.End {
		p.writeBadge(w, t.to)
	}
	if !t.time.IsZero() {
		p.write(w, "<time>%s</time>", p.clock(t.time))
	}
	p.write(w, "</header>")
	for _, e := range t.entries {
		p.writeEntry(w, e, t.from == "")
	}
	p.write(w, "</article>")
}

func (p *page) writeEntry(w *bytes.Buffer, e *entry, isHumans bool) {
	x := p.scale.exactX(e.at)
	switch {
	case e.call != nil:
		p.writeCall(w, e.call, x)
	case e.kind != run.Message && e.kind != run.Transfer:
		p.write(w, `<p class="plain %s" data-at="%g">%s</p>`, e.kind, x, withoutCutWord(e.text))
	default:
		drawn, text := markup(""), e.text
		if !isHumans { // whose words are shown as typed
			drawn, text = p.draw(text)
		}
		if drawn != "" {
			p.write(w, `<div class="said" dir="auto" data-at="%g">%s</div>`, x, drawn)
		} else {
			p.write(w, `<p class="said plain" dir="auto" data-at="%g">%s</p>`, x, text)
		}
	}
}

const statusMarkup = `<span class="status %s">%[1]s</span> `

func (p *page) writeCall(w *bytes.Buffer, c *call, x float64) {
	headline := p.headline(c)
	input := slices.DeleteFunc(slices.Clone(c.input), func(a argument) bool { return a.value == headline })
	hasDetails := len(input) > 0 || c.result != ""
	element := markup("p")
	if hasDetails {
		element = "details"
	}
	p.write(w, `<%s class="tool" data-at="%g`, element, x)
	if c.status == run.Failed && !c.returned.IsZero() { // the lane marks a failure where the call returned
		p.write(w, " %g", p.scale.exactX(c.returned))
	}
	p.write(w, `">`)
	if hasDetails {
		p.write(w, "<summary>")
	}
	p.write(w, "<b>%s</b> ", c.tool)
	if c.status != run.Done {
		p.writeIf(w, statusMarkup, string(c.status))
	}
	p.write(w, "%s", headline)
	if hasDetails {
		p.write(w, "</summary><dl>")
		for _, a := range input {
			p.write(w, "<dt>%s</dt><dd><pre>%s</pre></dd>", cmp.Or(a.name, "input"), p.masker.Field(a.name, a.value))
		}
		p.writeIf(w, `<dt class="result">result</dt><dd><pre>%s</pre></dd>`, c.result)
		p.write(w, "</dl>")
	}
	p.write(w, "</%s>", element)
}
