package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/run"
)

// apply turns a step into events. subject is the agent that it reports on.
func (s *session) apply(t *thread, step *Step, subject *agentState) {
	switch step.Kind {
	case damage:
		s.out.Sink.Damaged(t.Path, step.Serial, step.Text)
	case unreadable:
		s.out.Err = cmp.Or(s.out.Err, s.leadErr)
	case Folder:
		s.emit(run.Event{Kind: run.Folder, Text: step.Text})
	case Title:
		s.emit(run.Event{Kind: run.Title, Text: run.Brief(step.Text)})
	case Gap:
		s.emit(run.Event{Kind: run.Gap, Text: step.Text})
	case Revise:
		s.reviseLead(step.Task)
	case Launch:
		s.launch(t, step)
	case Report:
		if t.agent != nil && t.agent != subject {
			s.notePrompt(t.agent) // news of its own sub-agent wakes it
		}
		s.report(subject, step)
	default:
		t.hasActed = t.hasActed || step.isAction()
		a := s.speaker(t, step)
		isRepeat := step.Serial != 0 && step.Serial <= a.serial
		if !isRepeat {
			a.serial = max(a.serial, step.Serial)
			s.applyOwn(t, a, step, subject)
		}
	}
}

// applyOwn applies a step that the agent itself hears or does.
func (s *session) applyOwn(t *thread, a *agentState, step *Step, subject *agentState) {
	switch step.Kind {
	case Prompt:
		s.prompt(t, a, step)
	case Say:
		s.say(t, a, step)
	case Call:
		s.noteAction(a)
		a.spokeLast = false
		s.call(t, a, step)
	case Spawn:
		s.noteAction(a)
		a.spokeLast = false
		s.spawn(t, a, step)
	case Send:
		s.noteAction(a)
		s.send(t, a, step)
	case Receive:
		s.receive(t, a, step)
	case Result:
		s.result(t, a, step)
	case Return:
		s.callReturned(a, subject, step)
	case Usage:
		s.count(a, step.Reply)
	case Fail:
		s.noteAction(a)
		s.fail(a, step.Text)
	case Stop:
		s.stop(a, step)
	case Rewind:
		s.emit(run.Event{Kind: run.Rewind, Agent: a.ID, Text: step.Text})
	case Ask:
		s.emit(run.Event{Kind: run.Ask, Agent: a.ID, Call: step.Call, Text: step.Text})
	case Answered:
		s.emit(run.Event{Kind: run.Answered, Agent: a.ID, Call: step.Call})
	}
}

// reviseLead changes the lead's name or colour. It does not make the lead join,
// since the run's folder must be known first.
func (s *session) reviseLead(change *Task) {
	profile := &s.Lead.AgentInfo
	if s.lead != nil {
		profile = &s.lead.AgentInfo
	}
	before := *profile
	profile.Name = cmp.Or(run.Brief(change.Name), profile.Name)
	profile.Color = cmp.Or(run.Brief(change.Color), profile.Color)
	if profile.Color == "default" {
		profile.Color = ""
	}
	if s.lead != nil && *profile != before {
		s.out.Join(*profile)
	}
}

func (s *session) origin(t *thread, step *Step) run.Origin {
	if t.Bodies == nil {
		return run.Origin{}
	}
	return run.Origin{Bodies: t.Bodies, At: step.At, Part: step.part()}
}

func (s *session) say(t *thread, a *agentState, step *Step) {
	start := startOf(step.Text)
	if start == "" {
		return
	}
	s.noteAction(a)
	a.lastSaid, a.spokeLast = start, true
	if at := slices.Index(a.relayed, start); at >= 0 {
		a.relayed = slices.Delete(a.relayed, at, at+1)
		return
	}
	s.emit(run.Event{Kind: run.Message, Agent: a.ID, Text: step.Text, Origin: s.origin(t, step)})
}

// startOf is enough of a text to know it again.
func startOf(text string) string {
	text = strings.TrimSpace(text)
	return strings.Clone(text[:min(len(text), 200)])
}

func (s *session) call(t *thread, a *agentState, step *Step) {
	a.await(openCall{id: step.Call, tool: step.Tool})
	event := run.Event{Kind: run.Tool, Agent: a.ID, Call: step.Call, Tool: step.Tool, Input: step.JSON, Text: step.Text}
	if step.Kind == Call {
		event.Origin = s.origin(t, step)
	}
	s.emit(event)
}

// await remembers a call until its result comes.
func (a *agentState) await(c openCall) {
	const mostOpen = 256 // some hosts never record a result
	if len(a.open) == mostOpen {
		a.open = slices.Delete(a.open, 0, 1)
	}
	both := c.id + c.tool // one copy, out of the block that they were read in
	c.id, c.tool = both[:len(c.id)], both[len(c.id):]
	a.open = append(a.open, c)
}

func (s *session) result(t *thread, a *agentState, step *Step) {
	status := cmp.Or(step.Status, run.Done)
	var c openCall
	if at := slices.IndexFunc(a.open, func(c openCall) bool { return c.id == step.Call }); at >= 0 {
		c = a.open[at]
		a.open = slices.Delete(a.open, at, at+1)
	}
	wasShown := c.tool != "" && !c.isHidden
	if !wasShown && status == run.Done {
		return
	}
	s.emit(run.Event{
		Kind: run.Result, Agent: a.ID, Call: step.Call, Tool: c.tool, Status: status,
		Output: run.Content(step.JSON), Origin: s.origin(t, step),
	})
}

// count shows what a reply has used, less what its earlier lines gave.
func (s *session) count(a *agentState, reply *Reply) {
	if reply == nil {
		return
	}
	s.revise(a, &a.Model, reply.Model)
	added := reply.Tokens
	if reply.ID != "" && reply.ID == a.reply.ID {
		added = added.Beyond(a.reply.Tokens)
		a.reply.Tokens = a.reply.Tokens.Plus(added)
	} else if added.Total() > 0 {
		a.reply = Reply{ID: strings.Clone(reply.ID), Tokens: added}
	}
	event := run.Event{Kind: run.Usage, Agent: a.ID, Tokens: added, Context: a.reply.Tokens.Total()}
	if added.Total() == 0 {
		if len(a.threads) > 0 {
			return
		}
		event.Context, event.ToolUses = reply.Context, reply.ToolUses // only a report tells of this agent
	}
	if event.Context+event.ToolUses > 0 {
		s.emit(event)
	}
}

func (s *session) fail(a *agentState, why string) {
	if !a.hasFailed {
		a.hasFailed = true
		s.emit(run.Event{Kind: run.Error, Agent: a.ID, Text: cmp.Or(run.ErrorText(why), "an error")})
	}
}
