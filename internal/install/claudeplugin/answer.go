package claudeplugin

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/here"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/runteam"
)

// The host shows an agent a moment before it writes the call that started it.
const (
	writeDelay   = 2 * time.Second // the longest that is waited for
	pollInterval = 40 * time.Millisecond
)

// Question is what the plugin writes to the command. It asks about a folder, or else about the session's agents.
type Question struct {
	Folder     string      `json:"folder"`
	Transcript string      `json:"transcriptPath"`
	Agents     []LiveAgent `json:"agents"`
}

// LiveAgent is an agent that the host is running, or was a moment ago.
type LiveAgent struct {
	ID         string  `json:"id"`
	TeammateID string  `json:"teammateId"`
	Type       string  `json:"type"`
	Name       string  `json:"name"`
	Started    float64 `json:"startTime"` // in milliseconds since 1970
}

// Answer returns the folder's badge, or else every agent's, under both its id and that of the call
// that started it. Given a team and fleets as cat has them, the colours are cat's.
func (q Question) Answer(ctx context.Context, team *agenthue.Team, fleetOf func(string) runteam.Fleet, env project.Env) (map[string]Badge, error) {
	if q.Folder != "" {
		folder, err := here.Find(q.Folder, env)
		if err != nil {
			return nil, err
		}
		return map[string]Badge{q.Folder: newBadge(here.Identity(folder, here.Use(folder, env), team), nil)}, nil
	}
	slices.SortStableFunc(q.Agents, func(a, b LiveAgent) int { return cmp.Compare(a.Started, b.Started) })
	s := q.readSession(ctx, team, fleetOf, env)
	// Agents that are still not on disk join as the reader will have them join: after the lead and the rest.
	if s.Agent(run.LeadID) == nil {
		s.join(run.AgentInfo{ID: run.LeadID, Name: run.LeadID})
	}
	for _, live := range q.Agents {
		if s.idOf(live) == "" {
			s.join(run.AgentInfo{ID: live.ID, Type: live.Type, Name: live.Name})
		}
		s.aliases[live.ID] = s.idOf(live)
	}
	badges := map[string]Badge{}
	agents := slices.DeleteFunc(team.Members(), func(id agenthue.Identity) bool { return id.Name() == run.LeadID })
	for _, id := range agents {
		badges[id.Name()] = newBadge(id, agents)
	}
	for alias, id := range s.aliases {
		if badge, found := badges[id]; found {
			badges[alias] = badge
		}
	}
	return badges, nil
}

// readSession reads the transcript again and again, until it has the calls of the agents that have just started.
// To follow it would be cheaper, but could join agents of different files in another order than cat does.
func (q Question) readSession(ctx context.Context, team *agenthue.Team, fleetOf func(string) runteam.Fleet, env project.Env) *session {
	var folder string
	fleet := sync.OnceValue(func() runteam.Fleet { return fleetOf(folder) })
	for began := time.Now(); ; time.Sleep(pollInterval) {
		s := &session{aliases: map[string]string{}, Run: runteam.New(team, &runteam.Options{FleetOf: func(in string) runteam.Fleet {
			folder = in
			return fleet()
		}})}
		// A session may keep no transcript, and its live agents still get colours.
		_ = find.Read(ctx, find.Request{Path: q.Transcript, Env: env}, s)
		// An agent's own file can come before its call, and it is the call that fixes its place.
		called := slices.Collect(maps.Values(s.aliases))
		isAwaited := func(live LiveAgent) bool {
			return began.Sub(time.UnixMilli(int64(live.Started))) < writeDelay && !slices.Contains(called, s.idOf(live))
		}
		if q.Transcript == "" || time.Since(began) > writeDelay || !slices.ContainsFunc(q.Agents, isAwaited) {
			return s
		}
	}
}

// A session is a run, with the other ids by which the host's screen knows its agents.
type session struct {
	*runteam.Run
	aliases map[string]string
}

func (s *session) Event(e *run.Event) error {
	if e.Kind == run.Transfer && e.Call != "" {
		s.aliases[strings.Clone(e.Call)] = strings.Clone(e.To)
	}
	return s.Run.Event(e)
}

func (s *session) join(p run.AgentInfo) {
	s.Apply(&run.Event{Kind: run.Join, Agent: p.ID, Info: &p})
}

// idOf is the run's id for a live agent, or "" if the run lacks it.
func (s *session) idOf(live LiveAgent) string {
	if a := cmp.Or(s.Agent(live.ID), s.Agent(live.TeammateID)); a != nil {
		return a.ID
	}
	return ""
}
