package runteam

import (
	"maps"
	"slices"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/ledger"
)

// Share records the run's colours in its ledger, and from then on takes new agents'
// colours from there. Call it once a live run has been read as far as it is written.
func (r *Run) Share() {
	if r.isShared || r.options.Env == nil || r.key().Run == "" || len(r.Agents) == 0 {
		return
	}
	// Colours that were chosen among 16 would not keep the floors on anyone else's screen.
	if r.isShared = true; r.Team.Palette().Profile() == colorprofile.ANSI {
		return
	}
	r.recorder = &Recorder{NewTeamLike(r.Team), func() Fleet { return r.fleet }}
	entries := make([]ledger.Entry, len(r.Agents))
	isSaved := r.update(func(l *ledger.Ledger) {
		// The colours on screen keep clear only of the agents that the ledger had when it was read.
		hasNewcomer := slices.ContainsFunc(l.Workers, func(w ledger.Worker) bool {
			return r.ledger.Worker(w.Entry) == nil && !IsLead(w.Entry)
		})
		r.CopyTo(l, func(a *run.Agent) bool { return !hasNewcomer || r.members[a.ID].ended > 0 })
		for i, a := range r.Agents {
			entries[i] = r.record(l, a)
		}
	})
	if isSaved {
		r.adopt(entries)
	}
}

// adopt gives each agent its entry. All who change give up their colours first, or
// two who swap would seem to share one, and one of them would get a mark.
func (r *Run) adopt(entries []ledger.Entry) {
	var moving []int
	for i, a := range r.Agents {
		if m := r.members[a.ID]; m.ended == 0 && entries[i].Placement != r.portable(m.Entry).Placement {
			moving = append(moving, i)
			r.Team.Retire(a.ID)
		}
	}
	for _, i := range moving {
		r.Team.Join(r.Agents[i].ID, agenthue.WithPlacement(entries[i].Placement))
	}
	for i, a := range r.Agents {
		r.give(a, entries[i], true)
	}
}

// update changes the ledger of a shared run. If that cannot be saved, it reports false,
// and the run chooses its own colours from then on.
func (r *Run) update(change func(*ledger.Ledger)) bool {
	if r.recorder == nil {
		return false
	}
	if !ledger.Update(r.options.Env, r.key(), change) {
		r.recorder = nil
	}
	return r.recorder != nil
}

// share tells the ledger of a shared run that an agent has joined, changed, ended or come back.
func (r *Run) share(a *run.Agent) (entry ledger.Entry, isSaved bool) {
	isSaved = r.update(func(l *ledger.Ledger) {
		if l.IsEmpty() { // it has been pruned or damaged
			r.CopyTo(l, func(other *run.Agent) bool { return r.members[other.ID].IDs != nil })
		}
		entry = r.record(l, a)
	})
	return entry, isSaved
}

// CopyTo brings a ledger up to date with the wanted agents. It adds those that it lacks, as
// the run has coloured them, and frees the colours of those that have ended.
func (r *Run) CopyTo(l *ledger.Ledger, isWanted func(*run.Agent) bool) {
	wasEmpty, counts := l.IsEmpty(), maps.Clone(l.Counts)
	if r.leadsOwn != nil {
		entry, found := l.Find(run.LeadID)
		if !found {
			entry = r.portable(*r.leadsOwn)
			l.Add(entry)
		}
		l.Start(entry, r.members[run.LeadID].since)
	}
	ended := map[int]ledger.Entry{}
	for _, a := range r.Agents {
		if !isWanted(a) {
			continue
		}
		m, s := r.members[a.ID], r.sighting(a)
		entry, found := s.Find(l)
		if !found {
			entry = r.portable(m.Entry)
			entry.IDs = entry.IDs[:1]
			s.addIDs(l, &entry)
			if entry.Number > 0 && counts[entry.Type] > r.ledger.Counts[entry.Type] { // its number has been given out since
				entry.Number = l.Counts[entry.Type] + 1
			}
			l.Add(entry)
		}
		switch isNew := !found || wasEmpty; {
		case m.ended == 0 && isNew:
			l.Start(entry, m.since)
		case m.ended > 0 && (isNew || hasEndedSince(a, l.Worker(entry))):
			ended[m.ended] = entry
		}
	}
	for _, place := range slices.Sorted(maps.Keys(ended)) {
		l.End(ended[place])
	}
}

// portable leaves out a mark that the agent has only because this screen has no colour.
func (r *Run) portable(entry ledger.Entry) ledger.Entry {
	if r.Team.Palette().Profile() < colorprofile.ANSI {
		entry.Mark = 0
	}
	return entry
}

// record brings the ledger up to date with one agent. This reader may lag behind a shim
// or another reader, so it does not undo what they have said since.
func (r *Run) record(l *ledger.Ledger, a *run.Agent) ledger.Entry {
	if a.ID == run.LeadID {
		return r.recorder.RecordLead(l, &a.AgentInfo)
	}
	m, s := r.members[a.ID], r.sighting(a)
	_, wasKnown := s.Find(l)
	if !wasKnown && a.StartedIn != "" {
		if entry, found := r.entryInEarlierRun(a); found {
			l.Add(entry)
		}
	}
	entry := r.recorder.Record(l, s)
	switch {
	case m.ended == 0 && (!wasKnown || !l.HasShim):
		if w := l.Start(entry, m.since); w.Since.Before(m.since) {
			w.Since = m.since.UTC()
		}
	case m.ended > 0 && hasEndedSince(a, l.Worker(entry)):
		l.End(entry)
	}
	return entry
}

// hasEndedSince reports whether the agent's end came after the worker's start. w may be nil.
func hasEndedSince(a *run.Agent, w *ledger.Worker) bool { return w != nil && !a.Ended.Before(w.Since) }
