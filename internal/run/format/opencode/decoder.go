package opencode

import (
	"cmp"
	"slices"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// progress is which of a message's steps have been given. A step's key is its part's,
// or 0 if it belongs to the message itself. It is nil for a message that is read only once.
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
	began  int64 // when the session was created; an earlier message was copied into it by a fork
	recent int64 // a call made after this time waits for unfinished text before it

	prompts int    // how many have been given as steps
	agent   string // the lead's, as last given

	// Version 2 can tell of a turn's end twice: in the last reply, and in an idle message.
	hasStopped, hasFailed bool

	asked    string // the last prompt
	repeated string // a prompt that the host is about to give again, having compacted

	// A command that the human runs is announced, and then filed as a reply.
	expectsShell bool
	shellAt      int64 // when that reply was created
}

// openLead makes this the lead's decoder, and returns the steps that come before its messages.
func (d *decoder) openLead(h *header) merge.Steps {
	steps := merge.Steps{h.opening()}
	d.isLead = true
	d.nameLead(h.agent, time.Time{}, &steps)
	return steps
}

// nameLead adds a step if the human has switched to another primary agent.
func (d *decoder) nameLead(agent string, at time.Time, to *merge.Steps) {
	if !d.isLead || agent == "" || agent == d.agent {
		return
	}
	if d.agent = agent; agent == defaultAgent {
		agent = run.LeadID
	}
	to.Add(merge.Step{Kind: merge.Revise, Time: at, Task: &merge.Task{AgentInfo: run.AgentInfo{Name: agent}}})
}

// decode adds a message's steps that are ready and new, and reports whether it
// can have no more. If isFinal, it is taken as it stands.
func (d *decoder) decode(m *message, given progress, isFinal bool, to *merge.Steps) (isWhole bool) {
	switch {
	case !m.isValid:
		to.Add(damage(m.row))
		return true
	case m.isV2 && m.role != "assistant":
		return d.decodeNote(m, to)
	case m.role == "user":
		d.decodePrompt(m, given, to)
		return isFinal && len(m.parts) > 0 // which are written after it, one by one
	}
	return d.decodeReply(m, given, isFinal, to)
}

func damage(r row) merge.Step { return merge.Damage(int(r.key), "not a JSON object") }

// parsePart returns an empty part for a damaged row, which it reports once.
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
	// A prompt that was typed during the reply before goes among that reply's steps.
	place := len(*to)
	for place > 0 && (*to)[place-1].Time.After(at) {
		place--
	}
	if isLast := place == len(*to); given.isNew(0, merge.Revise) {
		if d.nameLead(m.agent, at, to); isLast {
			place = len(*to)
		}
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
				d.prompts++
			}
			step.Time, step.At = at, r.key
			*to = slices.Insert(*to, place, step)
			place++
		}
	}
}

// callSummary is how a reply's calls stand.
type callSummary struct{ anyOpen, anyRefused, anyToAnswer bool }

func (d *decoder) decodeReply(m *message, given progress, isFinal bool, to *merge.Steps) (isWhole bool) {
	if isFirstSight := given.isNew(0, merge.Say); isFirstSight {
		d.beginReply(m, to)
	}
	first := len(*to)
	calls := d.decodeParts(m, given, isFinal, to)
	// Calls run side by side, and return in any order.
	slices.SortStableFunc((*to)[first:], func(a, b merge.Step) int { return a.Time.Compare(b.Time) })
	ended := run.UnixMilli(m.completed)
	if m.tokens.Total() > 0 && given.isNew(0, merge.Usage) {
		d.count(m, m.model, ended, to)
	}
	switch {
	case !m.isOver() || !given.isNew(0, merge.Stop):
	case m.failure != "":
		d.failReply(m, to)
	case endsTurn(m.finish) && !calls.anyToAnswer && (d.isLead || !m.isSummary),
		calls.anyRefused && d.isLead: // a sub-agent's caller reports how that ends
		d.hasStopped = true
		to.Add(merge.Step{Kind: merge.Stop, Time: ended})
	}
	return isFinal || m.completed > 0 && !calls.anyOpen
}

// count adds a message's tokens, unless the session that it was forked from spent them.
func (d *decoder) count(m *message, model string, at time.Time, to *merge.Steps) {
	reply := &merge.Reply{Model: model}
	if !d.isCopied(m) {
		reply.Tokens = m.tokens
	}
	to.Add(merge.Step{Kind: merge.Usage, Time: at, Reply: reply})
}

func (d *decoder) isCopied(m *message) bool { return m.created > 0 && m.created < d.began }

func (d *decoder) failReply(m *message, to *merge.Steps) {
	steps := failure(m.failure, m.completed, d.isLead)
	d.repeated, d.hasFailed = "", steps[0].Kind == merge.Fail
	// Version 2 may go on after an error. If it gives up, an idle message or the caller says so.
	if d.hasStopped = !m.isV2 || !d.hasFailed; !d.hasStopped {
		steps = steps[:1]
	}
	*to = append(*to, steps...)
}

func (d *decoder) decodeParts(m *message, given progress, isFinal bool, to *merge.Steps) (calls callSummary) {
	latest, isWriting, isShell := run.UnixMilli(m.created), false, d.shellAt > 0 && m.created == d.shellAt
	for _, r := range m.parts {
		p := parsePart(r, given, to)
		isReady := false
		switch p.kind {
		case "text":
			isWriting = !isFinal && m.isWriting(&p)
			isReady = !isWriting && !m.isSummary && p.isSpeech()
		case "tool":
			if isWriting && cmp.Or(r.created, p.start) > d.recent {
				return calls
			}
			// In version 1, a task soon names its agent. In version 2 it does so only as it returns.
			isReady = p.hasReturned() || p.status == "running" && (p.tool != "task" || p.child != "" || isFinal)
			calls = callSummary{calls.anyOpen || !p.hasReturned(), calls.anyRefused || p.isRefused(), calls.anyToAnswer || !p.isRunByProvider}
		}
		if isReady && given.isNew(r.key, merge.Call) {
			step := p.beginning()
			if isShell && p.tool == "bash" {
				step, _ = p.prompt()
				d.prompts++
			} else if step.Kind == merge.Spawn && r.created > 0 && r.created < p.start {
				step.Time = run.UnixMilli(r.created) // its agent must not seem to come first
			}
			latest = later(latest, step.Time)
			step.Time, step.At = latest, m.placeOf(r)
			to.Add(step)
		}
		if p.hasReturned() && !isShell && given.isNew(r.key, merge.Result) {
			step := p.result()
			step.Time, step.At = later(latest, step.Time), m.placeOf(r)
			to.Add(step)
		}
	}
	return calls
}

func (d *decoder) beginReply(m *message, to *merge.Steps) {
	d.hasStopped, d.hasFailed = false, false
	if m.isV2 {
		d.nameLead(m.agent, run.UnixMilli(m.created), to)
	}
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
