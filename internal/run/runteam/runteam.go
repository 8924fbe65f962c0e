// Package runteam gives the agents of a run their labels and colours. Every view
// of a run goes through it, so that they all agree.
package runteam

import (
	"cmp"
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

// Run is a run's state, with a team that has each of its agents.
type Run struct {
	run.State
	Team *agenthue.Team

	fleetOf func(folder string) Fleet
	fleet   Fleet
	colors  map[string]string // of the members that prefer one
}

// Options say where a run's colours come from.
type Options struct {
	// FleetOf is called before the first agent joins. The folder is "" if it is unknown.
	FleetOf func(folder string) Fleet
}

// New empties team for a run. With nil options, colours come from the run alone.
func New(team *agenthue.Team, options *Options) *Run {
	team.Reset()
	var fleetOf func(string) Fleet
	if options != nil {
		fleetOf = options.FleetOf
	}
	return &Run{Team: team, fleetOf: fleetOf, colors: map[string]string{}}
}

// Apply folds in an event. It returns the event's agent, or nil for the human.
func (r *Run) Apply(e *run.Event) *run.Agent {
	a := r.State.Apply(e)
	if e.Kind == run.Join {
		r.join(e.Info)
	}
	return a
}

// Event makes a Run, with the next two methods, a sink that only keeps state.
func (r *Run) Event(e *run.Event) error {
	r.Apply(e)
	return nil
}

func (r *Run) Damaged(string, int, string) {}

func (r *Run) CaughtUp() error { return nil }

// DropOldest forgets the agent that joined first, which falls back to its hash colour.
func (r *Run) DropOldest() {
	id := r.State.DropOldest().ID
	r.Team.Leave(id)
	delete(r.colors, id)
}

func (r *Run) loadFleet() {
	if r.fleetOf == nil {
		return
	}
	r.fleet, r.fleetOf = r.fleetOf(r.Folder), nil
	if r.fleet != nil {
		// The lead joins before any of the fleet's agents, and must not look like one.
		// To keep clear of more than the commonest colours would leave no good slots.
		const mostReserved = 8
		common := r.fleet.Common()
		r.Team.Reserve(common[:min(len(common), mostReserved)]...)
	}
}

// join gives an agent the colour that the run recorded, or else the fleet's.
func (r *Run) join(p *run.AgentInfo) {
	r.loadFleet()
	color := p.Color
	if !r.Team.Accepts(color) {
		color = r.fleetColor(p)
	}
	if before := r.colors[p.ID]; before != "" && color == "" {
		r.Team.Leave(p.ID)
		delete(r.colors, p.ID)
	} else if color != "" {
		r.colors[p.ID] = color
	}
	label := agenthue.WithLabel(p.Name)
	if p.Name == "" {
		label = agenthue.WithType(p.Type)
	}
	r.Team.Join(p.ID, label, agenthue.WithColor(color), agenthue.WithHashKey(cmp.Or(p.Name, p.Type)))
}

func (r *Run) fleetColor(p *run.AgentInfo) string {
	withoutPlugin := p.Type[strings.LastIndex(p.Type, ":")+1:]
	for _, name := range []string{p.Type, withoutPlugin, p.Name} {
		if name != "" && r.fleet != nil {
			if color := r.fleet.Color(name); color != "" {
				return color
			}
		}
	}
	return ""
}
