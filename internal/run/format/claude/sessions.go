package claude

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A sessionFile is a lead's or a teammate's file in a project's folder. What is
// known of it is read once, and only if needed.
type sessionFile struct {
	path     string
	modified time.Time

	opened   *opening
	closed   *bool
	agentIDs map[string]bool
}

func (s *sessionFile) opening() opening {
	if s.opened == nil {
		o, _ := readOpening(s.path)
		s.opened = &o
	}
	return *s.opened
}

func (s *sessionFile) isClosed() bool {
	if s.closed == nil {
		s.closed = new(isClosed(s.path))
	}
	return *s.closed
}

// agents is the ids of those that have a file under the session's "subagents".
func (s *sessionFile) agents() map[string]bool {
	if s.agentIDs == nil {
		s.agentIDs = agentsIn(subagentsOf(s.path))
	}
	return s.agentIDs
}

func subagentsOf(lead string) string {
	return filepath.Join(filepath.Dir(lead), stemOf(lead), "subagents")
}

// agentsIn lists the agents that have a file in a folder, or in one of its workflows.
func agentsIn(folder string) map[string]bool {
	ids, workflows := map[string]bool{}, filepath.Join(folder, "workflows")
	names := merge.Names(folder)
	for _, workflow := range merge.Names(workflows) {
		names = append(names, merge.Names(filepath.Join(workflows, workflow))...)
	}
	for _, name := range names {
		if id, _ := agentOfFile(name); id != "" {
			ids[id] = true
		}
	}
	return ids
}

func (s *sessionFile) sharesAgent(other *sessionFile) bool {
	for id := range s.agents() {
		if other.agents()[id] {
			return true
		}
	}
	return false
}

// sessions is the files of a project's folder, from the one modified longest ago.
type sessions []*sessionFile

func listSessions(cache *run.Cache, folder string) (all sessions) {
	for _, entry := range cache.List(folder) {
		if name := entry.Name(); filepath.Ext(name) == ".jsonl" && !strings.HasPrefix(name, "agent-") {
			all = append(all, &sessionFile{path: folder + string(filepath.Separator) + name, modified: entry.ModTime()})
		}
	}
	slices.SortFunc(all, func(a, b *sessionFile) int { return a.modified.Compare(b.modified) })
	return all
}

// since is the files that were modified at or after a time.
func (all sessions) since(at time.Time) sessions {
	first, _ := slices.BinarySearchFunc(all, at, func(s *sessionFile, at time.Time) int { return s.modified.Compare(at) })
	return all[first:]
}

// clearTakes is how far apart the host may write the last line of one session and the first of the next.
const clearTakes = 3 * time.Second

// before is the session that /clear ended as it began s, or nil. Neither names the
// other. The earlier one was closed at that moment, unless it was copied or resumed
// since; it is then known by an agent that has a file in both.
func (all sessions) before(s *sessionFile) (found *sessionFile) {
	if !s.opening().isCleared {
		return nil
	}
	cleared := s.opening().began
	isEarlierLead := func(other *sessionFile) bool {
		o := other.opening()
		return o.team == "" && !o.began.IsZero() && o.began.Before(cleared)
	}
	for _, other := range all.since(cleared.Add(-clearTakes)) {
		if other.modified.Sub(cleared) < clearTakes && isEarlierLead(other) && other.isClosed() {
			return other
		}
		if s.sharesAgent(other) && isEarlierLead(other) && (found == nil || other.opening().began.After(found.opening().began)) {
			found = other
		}
	}
	return found
}

// mayHaveTeam reports whether a teammate may have started in a session, or in one that
// was cleared before it. An idle teammate leaves no file in the sessions that follow.
func (all sessions) mayHaveTeam(s *sessionFile) bool {
	earliest := s
	for earlier := s; earlier != nil; earlier = all.before(earlier) {
		for id := range earlier.agents() {
			if strings.Contains(id, "-") { // such an id holds a teammate's name
				return true
			}
		}
		earliest = earlier
	}
	return slices.ContainsFunc(all.since(earliest.opening().began), func(other *sessionFile) bool {
		return other.opening().team != "" && other.opening().began.Before(s.modified)
	})
}
