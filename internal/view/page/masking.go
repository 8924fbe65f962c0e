package page

import (
	"html"
	"strings"

	"github.com/agenthue/agenthue/internal/parallel"
)

// learnCredentials shows the masker the whole conversation first, since an agent may
// repeat a password without saying that it is one.
func (p *page) learnCredentials() {
	turns := p.conversation.turns
	parallel.For(len(turns), func(i int, _ *struct{}) {
		for _, e := range turns[i].entries {
			p.masker.Learn("", e.text)
			if e.call != nil {
				p.masker.Learn("", e.call.subject)
				p.masker.Learn("", e.call.result)
				for _, a := range e.call.input {
					p.masker.Learn(a.name, a.value)
				}
			}
		}
	})
}

// withoutCutWord drops the last word of a text that was cut short on its way here. What is
// left of a credential may have lost its form.
func withoutCutWord(s string) string {
	const shortestCut = 150 // a shorter text was typed with its ellipsis
	kept, isCut := strings.CutSuffix(strings.TrimSuffix(s, "?"), "…")
	if !isCut || len(s) < shortestCut {
		return s
	}
	return strings.TrimRightFunc(kept, func(r rune) bool { return ' ' < r && r <= '~' }) + s[len(kept):]
}

// draw masks and formats an agent's Markdown. If drawing would put together a credential
// that emphasis or an escape had split, it returns only text, to be shown as it is.
func (p *page) draw(message string) (drawn markup, text string) {
	masked := p.masker.Text(message)
	if drawn = p.formatter.format(masked); drawn == "" {
		return "", masked
	}
	if strings.ContainsAny(masked, "*_`\\&") {
		if text, isChanged := p.masker.Rejoined(textOf(drawn)); isChanged {
			return "", text
		}
	}
	return drawn, ""
}

// textOf is what a browser shows of the formatter's HTML.
func textOf(drawn markup) string {
	var text strings.Builder
	for piece := range strings.SplitSeq(string(drawn), "<") {
		_, between, _ := strings.Cut(piece, ">")
		text.WriteString(between)
	}
	return strings.TrimSpace(html.UnescapeString(text.String()))
}
