package merge

import (
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/run"
)

// count shows what a reply has used, less what its earlier lines gave [claude/tools].
func (p *applier) count(a *agentState, reply *Reply) {
	if reply == nil {
		return
	}
	p.agents.revise(a, &a.Model, reply.Model)
	own, extra := reply.Tokens, reply.Extra
	if reply.ID != "" && reply.ID == a.reply.ID {
		own, extra = own.Beyond(a.reply.Tokens), extra.Beyond(a.reply.Extra)
		a.reply.Tokens, a.reply.Extra = a.reply.Tokens.Plus(own), a.reply.Extra.Plus(extra)
	} else if own.Total() > 0 {
		a.reply = Reply{ID: strings.Clone(reply.ID), Tokens: own, Extra: extra}
	}
	switch added := own.Plus(extra); {
	case added.Total() > 0:
		p.counted, a.isCounted = p.counted.Plus(added), true
		p.agents.emit(run.Event{Kind: run.Usage, Agent: a.ID, Tokens: added, Context: a.reply.Tokens.Total()})
	case len(a.threads) == 0 && reply.Context+reply.ToolUses > 0: // only reports tell of this agent [claude/stream-depth]
		p.agents.emit(run.Event{Kind: run.Usage, Agent: a.ID, Context: reply.Context, ToolUses: reply.ToolUses})
	}
}

// countTotal shows the tokens that the host has counted beyond those of the replies
// that it wrote. Unless the lead is alone, it is not known whose they are [claude/stream-tokens].
func (p *applier) countTotal(total run.Tokens) {
	event := run.Event{Kind: run.Usage, Tokens: total.Beyond(p.counted)}
	if event.Tokens.Total() == 0 {
		return
	}
	p.counted = p.counted.Plus(event.Tokens)
	if lead := p.agents.ensureLead(); len(p.agents.all) == 1 {
		event.Agent = lead.ID
	} else if !p.hasAgentsGap {
		p.agentsGap("each sub-agent's share of the tokens, which a stream gives only as a sum")
	}
	p.agents.emit(event)
}

// showUncounted says that the totals lack the tokens of an agent that finished its
// task, but whose own lines were deleted or not copied [any host: "an agent whose file is missing"].
func (p *applier) showUncounted() {
	isUncounted := func(a *agentState) bool { return a.status == run.Done && len(a.threads) == 0 && !a.isCounted }
	if p.counted.Total() > 0 && !p.hasAgentsGap && slices.ContainsFunc(p.agents.all, isUncounted) {
		p.agentsGap("the tokens of agents whose own lines are missing")
	}
}

func (p *applier) gap(what string) {
	if !slices.Contains(p.gaps, what) {
		p.gaps = append(p.gaps, what)
		p.agents.emit(run.Event{Kind: run.Gap, Text: what})
	}
}

func (p *applier) agentsGap(what string) {
	p.hasAgentsGap = true
	p.gap(what)
}
