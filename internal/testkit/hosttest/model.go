package hosttest

import (
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

const pollInterval = 50 * time.Millisecond

// Unscripted is the model's answer where the script has no step.
const Unscripted = "Understood."

// Script holds the model's answers. The last "cue-NAME" in a conversation's
// user messages picks the list, and the number of answers since picks the step.
type Script map[string][]Step

// Step is one answer of the model.
type Step struct {
	Say   string
	Calls []Call
	Fail  string // refuse the request with this message

	Until func() bool        // hold the answer back until this is true
	From  func(Request) Step // make the step from the request
}

// Call is a call of one of the host's tools.
type Call struct {
	Tool      string
	Input     map[string]any
	Namespace string // for Codex
}

// Request is what a host sent to the model.
type Request struct {
	Cue      string // empty if there is none, or the host asks for something of its own, such as a title
	Turn     int    // how many answers follow the cue
	Instance int    // numbers from 1 the conversations that share a cue, if their first answers differ
	Messages []Message
	Body     string // all of the JSON
}

// Message is a part of a conversation.
type Message struct {
	Role string // "user", "assistant" or "tool"
	Text string
}

// Find returns the first group of each match of a pattern in what the model was told, oldest first.
func (r Request) Find(pattern string) []string {
	var found []string
	for _, message := range r.Messages {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(message.Text, -1) {
			if message.Role != "assistant" {
				found = append(found, match[1])
			}
		}
	}
	return found
}

// Model answers from a script, in the APIs of Anthropic, OpenAI and Gemini.
type Model struct {
	mu       sync.Mutex
	script   Script
	requests []Request
	openings map[string][]string // for each cue, the first answer to each instance
}

// Play sets the script.
func (m *Model) Play(script Script) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.openings = script, map[string][]string{}
}

// Requests returns the requests so far, in order of arrival.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Asked returns a condition for [Step.Until]: that a step of the script has been asked for so many times.
func (m *Model) Asked(cue string, turn, times int) func() bool {
	return func() bool {
		return len(slices.DeleteFunc(m.Requests(), func(r Request) bool { return r.Cue != cue || r.Turn != turn })) >= times
	}
}

// Never is a condition for [Step.Until] that keeps an agent at work until it is stopped.
func Never() bool { return false }

// ServeHTTP answers one request of a host.
func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	api := apiAt(r.URL.Path)
	if err != nil || api == nil {
		http.NotFound(w, r)
		return
	}
	request := gjson.ParseBytes(body)
	step, serial := m.record(Request{Messages: api.messages(request), Body: string(body)})
	for step.Until != nil && !step.Until() {
		select {
		case <-r.Context().Done():
			return
		case <-time.After(pollInterval):
		}
	}
	out := response{w, serial, request.Get("model").String(), request.Get("stream").Bool() || r.URL.Query().Has("alt")}
	if step.Fail != "" {
		out.json(http.StatusBadRequest, object{"type": "error", "error": object{"code": 400, "type": "invalid_request_error", "message": step.Fail}})
		return
	}
	api.answer(out, step)
}

// record notes a request, and returns its step and its number.
func (m *Model) record(r Request) (Step, int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	answers := m.findCue(&r)
	steps, step := m.script[r.Cue], Step{Say: Unscripted}
	if r.Turn < len(steps) {
		step = steps[r.Turn]
	}
	if wantsProgressNote(r) {
		step.Until = Never // It would replace the agent's description on the screen, on a slow machine only.
	}
	r.Instance = len(m.openings[r.Cue]) + 1
	if r.Turn > 0 {
		r.Instance = slices.Index(m.openings[r.Cue], answers[0]) + 1
	}
	if step.From != nil {
		step = step.From(r)
	}
	if r.Cue != "" && r.Turn == 0 {
		m.openings[r.Cue] = append(m.openings[r.Cue], step.Say)
	}
	m.requests = append(m.requests, r)
	return step, len(m.requests)
}

// findCue sets the request's cue and turn, and returns the answers since the cue.
func (m *Model) findCue(r *Request) (answers []string) {
	if !hasTools(*r) || wantsProgressNote(*r) {
		return nil
	}
	cues, previous := regexp.MustCompile(`cue-(\w+)`), ""
	for _, message := range r.Messages {
		if message.Role == "assistant" && previous != "assistant" {
			answers = append(answers, strings.TrimSpace(message.Text))
		}
		for _, match := range cues.FindAllStringSubmatch(message.Text, -1) {
			if message.Role == "user" && m.script[match[1]] != nil {
				r.Cue, answers = match[1], nil
			}
		}
		previous = message.Role
	}
	r.Turn = len(answers)
	return answers
}

// hasTools tells an agent's turn from a request for a title.
func hasTools(r Request) bool {
	return gjson.Get(r.Body, "tools.0").Exists() || gjson.Get(r.Body, `input.#(type=="additional_tools")`).Exists()
}

// wantsProgressNote tells the request that Claude Code makes every half minute for each agent at work.
func wantsProgressNote(r Request) bool {
	return slices.ContainsFunc(r.Messages, func(m Message) bool {
		return strings.HasPrefix(m.Text, "Describe your most recent") || strings.Contains(m.Text, "<recent_steps>")
	})
}
