package runteam

import (
	"cmp"
	"strconv"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/ledger"
	"github.com/agenthue/agenthue/internal/text"
)

// Label is an agent's name, or else its type and number.
func Label(info *run.AgentInfo, entry ledger.Entry) string {
	if info.Name == "" && entry.Number > 0 {
		return text.Line(entry.Type) + " " + strconv.Itoa(entry.Number)
	}
	return cmp.Or(info.Name, entry.Type, info.Type, info.ID)
}

// number gives an entry the agent's type, and the next number of that type if the agent has no
// name. A type that a host has shown stays, or each asker would renumber the agent in turn.
// counts has the highest number of each type.
func number(entry *ledger.Entry, info *run.AgentInfo, counts map[string]int) {
	isSettled := entry.Type != "" && entry.ShimID != ""
	if info.Type != "" && info.Type != entry.Type && !isSettled {
		if entry.Number > 0 && counts[entry.Type] == entry.Number {
			counts[entry.Type]--
		}
		entry.Type, entry.Number = info.Type, 0
		if info.Name == "" && info.ID != run.LeadID {
			entry.Number = counts[info.Type] + 1
		}
	}
	if entry.Number > counts[entry.Type] {
		counts[entry.Type] = entry.Number
	}
}
