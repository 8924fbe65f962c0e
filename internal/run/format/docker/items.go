package docker

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
)

const maxDepth = 100

var (
	errTooDeep = errors.New("sessions are nested deeper than the limit of 100 levels")
	errChanged = errors.New("the run has changed since it was read")
)

// A message is an item of a session, saved or stored. An error is one whose role is "error".
type message struct {
	role, agent, model string
	content            run.Content
	created            time.Time
	tokens             run.Tokens
	calls              []call
	answers            string // the id of a call
	isError            bool
	isImplicit         bool
	origin             run.Origin // Part is 0 for the content, or else counts the calls
}

func (m *message) scan(s *jsonscan.Scanner) {
	for key := range s.Fields {
		switch key {
		case "role":
			m.role = s.Text()
		case "content", "multi_content", "message":
			if raw := s.Raw(); len(m.content) <= len(`""`) && raw != "null" {
				m.content = run.Content(raw)
			}
		case "agent_name":
			m.agent = s.Text()
		case "model":
			m.model = s.Text()
		case "created_at":
			m.created = run.ParseTime(s.Text())
		case "usage":
			m.tokens = scanTokens(s)
		case "tool_calls":
			for range s.Items {
				if s.IsObject() {
					m.calls = append(m.calls, scanCall(s))
				}
			}
		case "tool_call_id":
			m.answers = s.Text()
		case "is_error":
			m.isError = s.Bool()
		}
	}
}

func scanTokens(s *jsonscan.Scanner) (tokens run.Tokens) {
	for key := range s.Fields {
		switch key {
		case "input_tokens":
			tokens.Input = s.Int()
		case "output_tokens":
			tokens.Output = s.Int()
		case "cached_input_tokens":
			tokens.CacheRead = s.Int()
		case "cached_write_tokens":
			tokens.CacheWrite = s.Int()
		}
	}
	return tokens
}

// words is a message's text, without any files that the host added to the human's.
func (m *message) words() string {
	if m.role == "user" {
		return typed(m.content.Decode())
	}
	return m.content.Decode()
}

// typed cuts the attached files off a prompt.
func typed(prompt string) string {
	if !strings.HasSuffix(strings.TrimSpace(prompt), "</attached_file>") {
		return prompt
	}
	words, _, _ := strings.Cut("\n"+prompt, "\n<attached_file path=")
	return strings.TrimPrefix(words, "\n")
}

// isDraft reports whether this is a reply as it is stored while it streams.
func (m *message) isDraft() bool {
	return m.role == "assistant" && m.created.IsZero() && m.model == "" && m.tokens.Total() == 0 && len(m.calls) == 0
}

// A conversation takes in the messages of one session, in order.
type conversation struct {
	*team
	depth int

	// Of a sub-session:
	caller, brief string
	isLinked      bool
	task          *call // nil if the caller runs the session itself, as for a skill
	failure       string
}

// enter begins a sub-session, which is recorded only once it has ended.
func (c *conversation) enter() (*conversation, error) {
	if c.depth == maxDepth {
		return nil, errTooDeep
	}
	return &conversation{team: c.team, depth: c.depth + 1, caller: cmp.Or(c.current, defaultAgent)}, nil
}

// leave ends a sub-session. A transfer's result comes next, and ends its agent.
func (c *conversation) leave() {
	if c.task == nil || c.task.tool == transferTool {
		return
	}
	if c.failure != "" {
		c.end(c.task, run.Failed, c.failure)
	}
	c.end(c.task, run.Done, "")
	c.current = c.caller
}

// link starts a sub-session's agent, which only its first reply names.
func (c *conversation) link(agent string) {
	if c.depth == 0 || c.isLinked || agent == "" {
		return
	}
	c.isLinked, c.task = true, c.callOf(agent, c.brief)
	if c.task == nil && agent != c.caller {
		c.task = &call{from: c.caller, to: agent, task: merge.Between(c.brief, "task")}
	}
	if c.task != nil {
		c.task.hasOwnWords = true
		c.begin(c.task)
	}
}

func (c *conversation) add(m *message) {
	if m.role == "assistant" || m.role == "error" {
		c.link(m.agent) // at the time of its brief
	}
	c.setTime(m.created)
	switch {
	case m.role == "system" && c.brief == "":
		c.brief = m.content.Decode()
	case m.isImplicit:
	case m.role == "user" && c.depth == 0:
		c.emit(run.Event{Kind: run.Message, Text: m.words(), Origin: m.origin})
		if c.current != "" {
			c.emit(run.Event{Kind: run.Busy, Agent: c.current})
		}
	case m.role == "tool":
		c.result(m.answers, m.content, m.isError, m.origin)
	case m.role == "error":
		c.failure = m.content.Decode()
		c.fail(m.agent, c.failure)
	case m.role == "assistant":
		c.reply(m)
	}
}

func (c *conversation) reply(m *message) {
	agent := c.act(m.agent)
	c.failure = ""
	c.describe(agent, "", m.model)
	c.emit(run.Event{Kind: run.Message, Agent: agent, Text: m.content.Decode(), Origin: m.origin})
	// A message's time has no fraction of a second.
	if isCopied := !m.created.IsZero() && m.created.Before(c.began.Truncate(time.Second)); !isCopied {
		c.count(agent, m.tokens, 0)
	}
	for i, made := range m.calls {
		made.origin = m.origin
		made.origin.Part = uint32(i + 1)
		c.call(agent, made)
	}
	if len(m.calls) == 0 && c.depth == 0 {
		c.endTurn(agent)
	}
}
