package opencode

import (
	"slices"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A row is a message or a part, as JSON.
type row struct {
	key, created int64
	data         string
}

// A message is as it stood when it was read. The host updates it in place.
type message struct {
	row
	parts []row

	role, agent, model, finish string
	failure                    string // as JSON
	completed                  int64
	tokens                     run.Tokens
	isSummary, isValid         bool
}

func (m *message) parse() {
	s := jsonscan.New(m.data)
	m.isValid = s.IsObject()
	for key := range s.Fields {
		switch key {
		case "role":
			m.role = s.Text()
		case "agent":
			m.agent = s.Text()
		case "modelID":
			m.model = s.Text()
		case "finish":
			m.finish = s.Text()
		case "error":
			m.failure = strings.TrimPrefix(s.Raw(), "null")
		case "time":
			m.created, m.completed = scanTimes(s, "created", "completed")
		case "tokens":
			m.tokens = scanTokens(s)
		case "summary":
			m.isSummary = s.Bool()
		}
	}
	m.isValid = m.isValid && s.Valid()
}

// progress is which of a message's steps have been given, by their part's key or
// else 0. It is nil for a message that is read only once.
type progress map[milestone]bool

type milestone struct {
	key  int64
	kind merge.Kind
}

// isNew reports whether a step is yet to be given, and notes that it now is.
func (p progress) isNew(key int64, kind merge.Kind) bool {
	if p == nil {
		return true
	}
	isNew := !p[milestone{key, kind}]
	p[milestone{key, kind}] = true
	return isNew
}

// A decoder turns the messages of one session into steps.
type decoder struct {
	isLead bool
	recent int64 // a call made after this time waits for unfinished text before it

	asked    string // the last prompt
	repeated string // a prompt that the host is about to give again, having compacted

	// A command that the human runs is announced, and then filed as a reply.
	expectsShell bool
	shellAt      int64 // when that reply was created
}

// decode adds a message's steps that are ready and new, and reports whether it
// can have no more. If isFinal, it is taken as it stands.
func (d *decoder) decode(m *message, given progress, isFinal bool, to *merge.Steps) (isWhole bool) {
	switch {
	case !m.isValid:
		to.Add(damage(m.row))
		return true
	case m.role == "user":
		d.decodePrompt(m, given, to)
		return isFinal && len(m.parts) > 0 // which are written after it, one by one
	}
	return d.decodeReply(m, given, isFinal, to)
}

func damage(r row) merge.Step { return merge.Damage(int(r.key), "not a JSON object") }

// parsePart reports damage once.
func parsePart(r row, given progress, to *merge.Steps) (p part) {
	s := jsonscan.New(r.data)
	if p.scan(s); s.Valid() {
		return p
	} else if given.isNew(r.key, 0) {
		to.Add(damage(r))
	}
	return part{}
}

// defaultAgent is the primary agent that is simply called the lead.
const defaultAgent = "build"

func (d *decoder) decodePrompt(m *message, given progress, to *merge.Steps) {
	at := run.UnixMilli(m.created)
	// It may have come in the middle of the reply before.
	place := len(*to)
	for place > 0 && (*to)[place-1].Time.After(at) {
		place--
	}
	if d.isLead && given.isNew(0, merge.Revise) {
		if place == len(*to) {
			place++
		}
		name := m.agent
		if name == defaultAgent {
			name = run.LeadID
		}
		to.Add(merge.Step{Kind: merge.Revise, Time: at, Task: &merge.Task{AgentInfo: run.AgentInfo{Name: name}}})
	}
	for _, r := range m.parts {
		p := parsePart(r, given, to)
		if !given.isNew(r.key, merge.Prompt) {
			continue
		}
		switch step, ok := p.prompt(); {
		case p.isOverflow:
			d.repeated = d.asked
		case p.isSynthetic && p.text == "The following tool was executed by the user":
			d.expectsShell = true
		case !ok:
		case step.Kind == merge.Prompt && step.Text == d.repeated:
			d.repeated = ""
		default:
			if step.Kind == merge.Prompt {
				d.asked = step.Text
			}
			step.Time, step.At = at, r.key
			*to = slices.Insert(*to, place, step)
			place++
		}
	}
}

// isOver reports whether the model has stopped writing a reply.
func (m *message) isOver() bool { return m.completed > 0 || m.failure != "" }

// callSummary is how a reply's calls stand.
type callSummary struct{ anyOpen, anyRefused, anyToAnswer bool }

func (d *decoder) decodeReply(m *message, given progress, isFinal bool, to *merge.Steps) (isWhole bool) {
	if isFirstSight := given.isNew(0, merge.Say); isFirstSight {
		d.beginReply(m)
	}
	first := len(*to)
	calls := d.decodeParts(m, given, isFinal, to)
	// Calls run side by side, and return in any order.
	slices.SortStableFunc((*to)[first:], func(a, b merge.Step) int { return a.Time.Compare(b.Time) })
	ended := run.UnixMilli(m.completed)
	if m.tokens.Total() > 0 && given.isNew(0, merge.Usage) {
		to.Add(merge.Step{Kind: merge.Usage, Time: ended, Reply: &merge.Reply{Model: m.model, Tokens: m.tokens}})
	}
	switch {
	case !m.isOver() || !given.isNew(0, merge.Stop):
	case m.failure != "":
		d.repeated = ""
		*to = append(*to, failure(m.failure, m.completed, d.isLead)...)
	case endsTurn(m.finish) && !calls.anyToAnswer && (d.isLead || !m.isSummary),
		calls.anyRefused && d.isLead: // a sub-agent's caller reports how that ends
		to.Add(merge.Step{Kind: merge.Stop, Time: ended})
	}
	return isFinal || m.completed > 0 && !calls.anyOpen
}

func (d *decoder) decodeParts(m *message, given progress, isFinal bool, to *merge.Steps) (calls callSummary) {
	latest, isWriting, isShell := run.UnixMilli(m.created), false, d.shellAt > 0 && m.created == d.shellAt
	for _, r := range m.parts {
		p := parsePart(r, given, to)
		isReady := false
		switch p.kind {
		case "text":
			isWriting = p.end == 0 && !m.isOver() && !isFinal
			isReady = !isWriting && !m.isSummary && p.isSpeech()
		case "tool":
			if isWriting && r.created > d.recent {
				return calls
			}
			// A task waits until it names its agent.
			isReady = p.hasReturned() || p.status == "running" && (p.tool != "task" || p.child != "" || isFinal)
			calls = callSummary{calls.anyOpen || !p.hasReturned(), calls.anyRefused || p.isRefused(), calls.anyToAnswer || !p.isRunByProvider}
		}
		if isReady && given.isNew(r.key, merge.Call) {
			step := p.beginning()
			if isShell && p.tool == "bash" {
				step, _ = p.prompt()
			} else if step.Kind == merge.Spawn && r.created > 0 && r.created < p.start {
				step.Time = run.UnixMilli(r.created) // its agent must not seem to come first
			}
			latest = later(latest, step.Time)
			step.Time, step.At = latest, r.key
			to.Add(step)
		}
		if p.hasReturned() && !isShell && given.isNew(r.key, merge.Result) {
			step := p.result()
			step.Time, step.At = later(latest, step.Time), r.key
			to.Add(step)
		}
	}
	return calls
}

func (d *decoder) beginReply(m *message) {
	if d.expectsShell {
		d.expectsShell, d.shellAt = false, m.created
	}
	if !m.isSummary {
		d.repeated = ""
	}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
