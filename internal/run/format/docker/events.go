package docker

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/format/lines"
)

// An event is a line of "run --exec --json".
type event struct {
	kind, agent, session, time string
	text                       string // a fragment, the human's message, an error or a title
	call                       call
	output                     run.Content
	isError                    bool

	from, to    string
	isSwitching bool

	description, model string
	members, usage     string // as JSON
}

func (e *event) parse(line string) (isValid bool) {
	s := jsonscan.New(line)
	for key := range s.Fields {
		switch key {
		case "type":
			e.kind = s.Text()
		case "agent_name":
			e.agent = s.Text()
		case "session_id":
			e.session = s.Text()
		case "timestamp":
			e.time = s.Text()
		case "content", "message", "error", "title":
			e.text = s.Text()
		case "tool_call":
			if e.kind != "partial_tool_call" {
				e.call = scanCall(s)
			}
		case "tool_call_id":
			e.call.id = s.Text()
		case "response":
			e.output = run.Content(s.Raw())
		case "result":
			for key := range s.Fields {
				e.isError = e.isError || key == "isError" && s.Bool()
			}
		case "from_agent":
			e.from = s.Text()
		case "to_agent":
			e.to = s.Text()
		case "switching":
			e.isSwitching = s.Bool()
		case "description":
			e.description = s.Text()
		case "model":
			e.model = s.Text()
		case "available_agents":
			e.members = s.Raw()
		case "usage":
			e.usage = s.Raw()
		}
	}
	return s.Valid()
}

// A draft is a message whose fragments are still coming.
type draft struct {
	agent, session string
	began          time.Time
	text           strings.Builder
}

type eventReader struct {
	*team
	bodies       run.BodyReader // nil for a pipe
	drafts       []*draft
	isIdentified bool
	confirmed    string // the call that was shown when the human was asked to allow it
}

func readEvents(ctx context.Context, in *run.Input, t *team) error {
	t.out.Open(run.Recording{IsStream: true})
	t.isStream = true
	r := &eventReader{team: t}
	if in.IsFile {
		r.bodies = eventFile(in.Path)
	}
	defer r.flush("", "")
	return in.EachObject(ctx, t.out, r.read)
}

func (r *eventReader) read(line string, offset int64) (isValid bool) {
	var e event
	if !e.parse(line) {
		return false
	}
	switch e.kind {
	case "agent_choice":
		r.draftOf(&e).text.WriteString(e.text)
	case "agent_info":
		r.describe(e.agent, e.description, e.model)
	case "team_info":
		for _, m := range gjson.Parse(e.members).Array() {
			r.describe(m.Get("name").Str, m.Get("description").Str, strings.TrimPrefix(m.Get("provider").Str+"/"+m.Get("model").Str, "/"))
		}
	case "session_title":
		r.setTitle(e.text)
	case "message_added", "user_message", "stream_started", "stream_stopped", "token_usage", "error",
		"tool_call", "tool_call_confirmation", "tool_call_response", "agent_switching":
		r.identify(e.session)
		r.flush(e.agent, e.session)
		r.setTime(run.ParseTime(e.time))
		r.apply(&e, run.Origin{Bodies: r.bodies, At: offset})
	}
	return true
}

// identify takes the first session that a stream names as the run.
func (r *eventReader) identify(session string) {
	if !r.isIdentified && session != "" {
		r.isIdentified = true
		r.out.Open(run.Recording{ID: strings.Clone(session)})
	}
}

func (r *eventReader) apply(e *event, origin run.Origin) {
	switch e.kind {
	case "user_message":
		r.emit(run.Event{Kind: run.Message, Text: typed(e.text), Origin: origin})
	case "stream_started":
		if e.agent != r.current {
			r.forward(e.agent)
		}
		r.emit(run.Event{Kind: run.Busy, Agent: r.act(e.agent)})
	case "stream_stopped":
		if len(r.calls) == 0 {
			r.endTurn(e.agent)
		}
	case "token_usage":
		// The session's own figures are the size of its context, not a sum.
		usage := gjson.Parse(e.usage)
		context := usage.Get("input_tokens").Int() + usage.Get("output_tokens").Int()
		r.count(cmp.Or(e.agent, r.current, defaultAgent), scanTokens(jsonscan.New(usage.Get("last_message").Raw)), int(context))
	case "error":
		r.fail(e.agent, e.text)
	case "agent_switching":
		if e.isSwitching {
			r.forward(e.to)
		} else {
			r.flush(e.from, "")
		}
	case "tool_call", "tool_call_confirmation":
		if e.call.id == "" || e.call.id != r.confirmed {
			e.call.origin = origin
			r.call(e.agent, e.call)
		}
		if r.confirmed = ""; e.kind == "tool_call_confirmation" {
			r.confirmed = e.call.id
		}
	case "tool_call_response":
		r.confirmed = ""
		if at := r.open(e.call.id); at >= 0 && r.calls[at].hasBegun {
			r.flush(r.calls[at].to, "")
		} else if at < 0 && e.call.tool != "" { // a call that is denied has only its response
			r.call(e.agent, e.call)
		}
		r.result(e.call.id, e.output, e.isError, origin)
	}
}

// forward starts an agent that has been called, whose own events follow.
func (r *eventReader) forward(agent string) {
	if c := r.callOf(agent, ""); c != nil {
		c.hasOwnWords = true
		r.begin(c)
	}
}

func (r *eventReader) draftOf(e *event) *draft {
	for _, d := range r.drafts {
		if d.agent == e.agent && d.session == e.session {
			return d
		}
	}
	// One session has one speaker at a time.
	r.flushWhere(func(d *draft) bool { return d.session == e.session })
	r.setTime(run.ParseTime(e.time))
	d := &draft{agent: e.agent, session: e.session, began: r.now}
	r.drafts = append(r.drafts, d)
	r.emit(run.Event{Kind: run.Busy, Agent: r.act(e.agent)})
	return d
}

// flush shows the drafts of an agent and a session, where "" is any.
func (r *eventReader) flush(agent, session string) {
	r.flushWhere(func(d *draft) bool {
		return (agent == "" || d.agent == "" || agent == d.agent) && (session == "" || d.session == "" || session == d.session)
	})
}

func (r *eventReader) flushWhere(isWhole func(*draft) bool) {
	r.drafts = slices.DeleteFunc(r.drafts, func(d *draft) bool {
		if !isWhole(d) {
			return false
		}
		r.emit(run.Event{Kind: run.Message, Agent: cmp.Or(d.agent, r.current), Text: d.text.String(), Time: d.began})
		return true
	})
}

// An eventFile finds a body at its line's offset.
type eventFile string

func (path eventFile) Body(at int64, _ uint32) (string, error) {
	line, err := lines.At(string(path), at)
	if err != nil {
		return "", err
	}
	var e event
	e.parse(line)
	switch e.kind {
	case "tool_call", "tool_call_confirmation":
		return e.call.input, nil
	case "tool_call_response":
		return e.output.Text(), nil
	case "user_message":
		return run.CleanText(typed(e.text)), nil
	}
	return "", errChanged
}
