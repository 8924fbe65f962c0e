package transcript

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

type mail struct{ from, to, body string }

// hear takes in what an agent is told. Only the lead hears the human.
func (s *session) hear(a *agent, texts []string) {
	for _, content := range texts {
		isBrief := !a.briefed && a.call != nil
		switch a.briefed = true; {
		case isBrief, a != s.lead && isInterruption(content):
		case hasLetters(content):
			for _, l := range readLetters(content) {
				s.deliver(l, a)
			}
		case a == s.lead:
			s.emit(Event{Kind: Message, Text: content})
		default:
			s.post(cmp.Or(s.byID[a.Parent], s.theLead()), a, content, -1)
		}
	}
}

func isInterruption(content string) bool {
	return strings.HasPrefix(content, "[Request interrupted by user")
}

func (s *session) deliver(l letter, to *agent) {
	var kind string
	if strings.HasPrefix(l.body, "{") && isJSON(l.body) {
		kind = gjson.Get(l.body, "type").Str
	}
	if l.from == "system" {
		_, after, _ := strings.Cut(l.body, "teammate_terminated")
		for word := range strings.FieldsFuncSeq(after, func(r rune) bool { return strings.ContainsRune(` :",`, r) }) {
			if a := s.byName[word]; a != nil {
				s.end(a, report{status: Done})
				return
			}
		}
		return
	}
	sender := s.named(l.from)
	if sender == nil || sender == to {
		sender = s.stranger(Profile{ID: cmp.Or(l.from, "teammate"), Name: cmp.Or(l.from, "teammate"), Color: l.color})
	}
	s.revise(sender, &sender.Color, cmp.Or(sender.Color, l.color))
	switch {
	case kind == "idle_notification":
		s.emit(Event{Kind: Idle, Agent: sender.ID})
	case strings.HasPrefix(kind, "shutdown_"):
		s.post(sender, to, strings.TrimSpace("("+strings.ReplaceAll(kind, "_", " ")+") "+gjson.Get(l.body, "reason").Str), -1)
	default:
		s.post(sender, to, l.body, -1)
	}
}

func (s *session) named(name string) *agent {
	if a := cmp.Or(s.byID[name], s.byName[name]); a != nil || name != "team-lead" {
		return a
	}
	return s.theLead()
}

// post shows a message between agents, unless its other end already has: side
// is 1 for the sender's and -1 for the reader's.
func (s *session) post(from, to *agent, body string, side int) {
	key := mail{from.ID, to.ID, keep(body)}
	isRepeat := s.mail[key]*side < 0
	if s.mail[key] += side; s.mail[key] == 0 {
		delete(s.mail, key)
	} else if len(s.mail) > MaxAgents {
		clear(s.mail)
	}
	if !isRepeat {
		s.emit(Event{Kind: Message, Agent: from.ID, To: to.ID, Text: body})
	}
}

// broadcast shows a message to everyone once, and not again as each reads it.
func (s *session) broadcast(from *agent, body string) {
	for _, reader := range s.byName {
		if reader != from && !reader.status.isFinal() {
			s.mail[mail{from.ID, reader.ID, keep(body)}]++
		}
	}
	s.emit(Event{Kind: Message, Agent: from.ID, Text: body})
}

// A letter is one teammate's message to another.
type letter struct{ from, color, body string }

const letterOpening = "<teammate-message "

// hasLetters is false for a person who mentions one in the middle of a sentence.
func hasLetters(content string) bool {
	if !strings.Contains(content, letterOpening) || !strings.Contains(content, ` teammate_id="`) {
		return false
	}
	content = strings.TrimSpace(content)
	return strings.Contains("\n"+content, "\n"+letterOpening) || strings.HasSuffix(content, "</teammate-message>")
}

func readLetters(content string) (letters []letter) {
	for _, part := range strings.Split(content, letterOpening)[1:] {
		attributes, body, _ := strings.Cut(part, `">`)
		attribute := func(name string) string {
			_, rest, _ := strings.Cut(" "+attributes, " "+name+`="`)
			value, _, _ := strings.Cut(rest, `"`)
			return value
		}
		if end := strings.LastIndex(body, "</teammate-message>"); end >= 0 {
			body = body[:end]
		}
		letters = append(letters, letter{attribute("teammate_id"), attribute("color"), strings.TrimSpace(body)})
	}
	return letters
}
