package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// addStreamEvent reads exec --json, which has only the lead's steps, and no times.
func (p *parser) addStreamEvent(l *line) {
	switch l.own.kind {
	case "thread.started":
		if id := l.get("thread_id").Str; id != p.streamID {
			p.streamID, p.counted = strings.Clone(id), run.Tokens{}
		}
	case "turn.started":
		p.isInTurn = true
	case "item.started", "item.completed":
		p.addStreamItem(l, l.own.kind == "item.completed")
	case "error":
		if message := l.own.text(); !strings.HasPrefix(message, "Reconnecting") {
			p.addError(message)
		}
	case "turn.completed": // Its usage is the thread's so far, also after codex exec resume.
		total := tokensOf(l.own.usage)
		p.addUsage("", total.Beyond(p.counted))
		p.counted, p.isInTurn = total, false
		p.endTurn("")
	case "turn.failed":
		p.endTurn(cmp.Or(l.get("error.message").Str, "the turn failed"))
	}
}

// endStream is called when the input ends. A turn that failed has no tokens either.
func (p *parser) endStream(to *merge.Steps) {
	if p.isInTurn {
		to.Add(merge.UnfinishedTurn())
	}
}

func (p *parser) addStreamItem(l *line, isOver bool) {
	item := &l.item
	step, isCall := itemCall(l)
	switch _, isOpen := p.open[item.id]; {
	case item.kind == "agent_message" && isOver:
		p.addSpeech(&p.assistant, merge.Say, item.text())
	case item.kind == "collab_tool_call":
		p.addStreamCollaboration(item, l.get("item"), isOver)
	case !isCall: // an item of the type "error" is only a warning
	case !isOver:
		p.await(item.id, step.Tool)
		p.out.Add(step)
	case isOpen:
		delete(p.open, item.id)
		p.addItemResult(item)
	default:
		p.addFinishedCall(step, item)
	}
}

func (p *parser) addStreamCollaboration(item *payload, fields gjson.Result, isOver bool) {
	agent := fields.Get("receiver_thread_ids.0").Str
	step := merge.Step{Call: item.id, Tool: item.tool, Text: fields.Get("prompt").Str, JSON: fields.Get("{receiver_thread_ids,prompt}").Raw}
	switch isMessage := item.tool == "send_input"; {
	case item.tool == "spawn_agent" && isOver:
		step.Kind, step.Task = merge.Spawn, &merge.Task{AgentInfo: run.AgentInfo{ID: agent, IsBackground: true}}
		p.out.Add(step)
		step = merge.Step{Kind: merge.Return, Call: item.id, Agent: agent}
		if agent == "" {
			step.Status = run.Failed
		} else {
			p.noteSubagent()
		}
		p.out.Add(step)
	case item.tool == "spawn_agent":
	case isMessage && !isOver:
		step.Kind, step.Agent, step.Text = merge.Send, agent, cmp.Or(step.Text, encryptedMessage)
		delete(p.reported, agent)
		p.out.Add(step)
	case isMessage: // its states are from before the message
		p.addItemResult(item)
		if !item.hasFailed() {
			p.out.Add(merge.Step{Kind: merge.Launch, Agent: agent, Status: run.Running})
		}
	case !isOver:
		step.Kind, step.Text = merge.Call, agent
		p.out.Add(step)
	default:
		for id, state := range fields.Get("agents_states").ForEach {
			status := statusOf(state.Get("status").Str)
			if item.tool == "close_agent" && !status.IsFinal() {
				status = run.Stopped
			}
			p.report(merge.Step{Agent: id.Str, Status: status, Text: state.Get("message").Str})
		}
		// A wait counts as failed if its agent has.
		p.out.Add(merge.Step{Kind: merge.Result, Call: item.id, JSON: fields.Get("agents_states").Raw})
	}
}
