package copilot

import (
	"strings"

	"github.com/agenthue/agenthue/internal/run/merge"
)

// A history is for a followed session. On /rewind, Copilot CLI replaces the file by one without
// the abandoned turns, and a follower then reads the remaining events a second time.
type history struct {
	events  merge.LineTree
	prompts []string // the ids of the human's prompts

	isRereading bool
	kept        int // how many of the prompts have been read a second time
}

// add reports whether an event is new. For the first new one after a rewind, it also
// returns how many prompts were abandoned.
func (h *history) add(e *event) (isNew bool, abandoned int) {
	if isNew = h.events.Add(e.id); !isNew {
		if e.kind == "session.start" {
			h.isRereading, h.kept = true, 0
		} else if h.kept < len(h.prompts) && h.prompts[h.kept] == e.id {
			h.kept++
		}
	} else if h.isRereading {
		abandoned, h.prompts, h.isRereading = len(h.prompts)-h.kept, h.prompts[:h.kept], false
	}
	return isNew, abandoned
}

func (h *history) addPrompt(id string) { h.prompts = append(h.prompts, strings.Clone(id)) }
