// Package cast gives the agents of a run or a fleet their places in a team.
package cast

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/transcript"
)

// Cast is the team of one run.
type Cast struct {
	*agenthue.Team
	declared map[string]string // the fleet's colours, by agent name
	colors   map[string]string // of each member, "" if automatic
	arrivals []string
}

// New empties team for a run, in a project whose fleet declares these colours.
func New(team *agenthue.Team, declared map[string]string) *Cast {
	team.Reset()
	// The lead joins before any of the fleet's agents, and must not look like one.
	// To keep clear of more than the commonest colours would leave no good slots.
	const mostReserved = 8
	uses := map[string]int{}
	for _, color := range declared {
		uses[strings.ToLower(color)]++
	}
	common := slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(uses[b]-uses[a], cmp.Compare(a, b)) })
	for _, color := range common[:min(len(common), mostReserved)] {
		team.Declare("\x00"+color, color)
	}
	return &Cast{Team: team, declared: declared, colors: map[string]string{}}
}

// Meet joins an agent or updates it. A colour that the run recorded comes first,
// then the fleet's for its type or name.
func (c *Cast) Meet(p *transcript.Profile) agenthue.Identity {
	color := p.Color
	if !c.Accepts(color) {
		withoutPlugin := p.Type[strings.LastIndex(p.Type, ":")+1:]
		color = cmp.Or(c.declared[p.Type], c.declared[withoutPlugin], c.declared[p.Name])
	}
	before, known := c.colors[p.ID]
	if before != "" && color == "" {
		c.Leave(p.ID)
	}
	if c.colors[p.ID] = color; !known {
		c.arrivals = append(c.arrivals, p.ID)
	}
	// An endless log may have endless names. The oldest fall back to their hash colour.
	if len(c.arrivals) > transcript.MaxAgents {
		c.Leave(c.arrivals[0])
		delete(c.colors, c.arrivals[0])
		c.arrivals = c.arrivals[1:]
	}
	if p.Name != "" {
		return c.Join(p.ID, agenthue.WithLabel(p.Name), agenthue.WithColor(color))
	}
	return c.Join(p.ID, agenthue.WithType(p.Type), agenthue.WithColor(color))
}
