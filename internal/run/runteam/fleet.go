package runteam

import (
	"strings"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/run"
)

// Fleet is the colours that a project's definitions and config give its agents.
type Fleet interface {
	// Color is an agent's, by its type or its name, or "".
	Color(name string) string

	// Common is the colours that most agents have, the commonest first.
	Common() []string
}

// reserve keeps automatic colours from passing for the fleet's, which may be nil.
// To keep clear of more than the commonest would leave no good slots.
func reserve(team *agenthue.Team, fleet Fleet) {
	const mostReserved = 8
	if fleet != nil {
		common := fleet.Common()
		team.Reserve(common[:min(len(common), mostReserved)]...)
	}
}

// declaredColor is the colour that the host gave an agent, or else the fleet's, or "".
func declaredColor(team *agenthue.Team, fleet Fleet, info *run.AgentInfo) string {
	if team.Accepts(info.Color) {
		return info.Color
	}
	withoutPlugin := info.Type[strings.LastIndex(info.Type, ":")+1:]
	for _, name := range []string{info.Type, withoutPlugin, info.Name} {
		if name != "" && fleet != nil {
			if color := fleet.Color(name); team.Accepts(color) {
				return color
			}
		}
	}
	return ""
}
