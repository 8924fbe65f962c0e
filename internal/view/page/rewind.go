package page

import (
	"slices"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/text"
)

// rewind drops the turns that the human abandoned, and leaves a note in their place.
func (c *Conversation) rewind(e *run.Event, at time.Time) {
	dropped := min(max(e.Turns, 1), len(c.prompts))
	note := "Rewound: " + text.Count(dropped, "turn") + " left out."
	switch {
	case e.Turns == run.NoTurns:
		note = "Rewound."
		c.dropUncalled()
	case dropped == 0:
		note = "Rewound."
	case e.Turns == 0:
		note = "Rewound. The run does not say how far, so only the last turn is left out."
		c.dropFrom(len(c.prompts) - 1)
	default:
		c.dropFrom(len(c.prompts) - dropped)
	}
	c.add(e, &entry{kind: run.Rewind, text: note, at: at})
}

// dropFrom drops a prompt, and all that came after it.
func (c *Conversation) dropFrom(prompt int) {
	kept := c.prompts[prompt]
	for _, t := range c.turns[kept:] {
		c.abandon(t)
	}
	c.turns, c.prompts, c.hasRewound = c.turns[:kept], c.prompts[:prompt], true
	clear(c.latest)
}

// dropUncalled drops the work of the agents that were given a task with no call since the
// lead last spoke. A host that deletes the lead's rewound turns keeps its sub-agents'.
func (c *Conversation) dropUncalled() {
	kept := len(c.turns)
	for kept > 0 {
		if t := c.turns[kept-1]; t.from == "" || t.from == run.LeadID && !t.isUncalled {
			break
		}
		kept--
	}
	isDropped := map[string]bool{}
	since := slices.DeleteFunc(c.turns[kept:], func(t *turn) bool {
		if t.kind == run.Transfer && (t.isUncalled || isDropped[t.from]) {
			isDropped[t.to] = true
			c.abandon(t)
			return true
		}
		return isDropped[t.from]
	})
	c.turns, c.hasRewound = c.turns[:kept+len(since)], true
}

// abandon notes the agent that a dropped turn started, if it started one.
func (c *Conversation) abandon(t *turn) {
	if t.isFirstTask {
		c.abandoned[t.to], c.isAtRewoundTask[t.to] = true, true
	}
}

// noteAddressee follows who works on a rewound task: an agent stops doing so when it is
// given another, and passes it on to the agents that it starts.
func (c *Conversation) noteAddressee(e *run.Event) {
	switch {
	case !c.isAtRewoundTask[e.Agent]:
		delete(c.isAtRewoundTask, e.To)
	case e.Kind == run.Transfer && !c.tasked[e.To]:
		to := strings.Clone(e.To)
		c.abandoned[to], c.isAtRewoundTask[to] = true, true
	}
}

// isStartOfFirstRequest reports whether a title is the first request, whole or cut short.
// Codex 0.177.4 names a run so, and keeps the name after a rewind.
func (c *Conversation) isStartOfFirstRequest(title string) bool {
	start, isCut := strings.CutSuffix(title, "…")
	return title == c.opening || isCut && strings.HasPrefix(c.opening, start)
}

// firstRequest is the first prompt that was not rewound and is no command, or "".
func (c *Conversation) firstRequest() string {
	for _, at := range c.prompts {
		if entries := c.turns[at].entries; len(entries) > 0 && !run.IsCommand(entries[0].text) {
			return entries[0].text
		}
	}
	return ""
}
