package runteam

import (
	"slices"
	"strconv"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/ledger"
	"github.com/agenthue/agenthue/palette"
)

// A Recorder gives colours to a live run's agents from its ledger alone, so its work
// does not grow with the run.
type Recorder struct {
	Team  *agenthue.Team // from [NewTeam]; it is emptied for each choice
	Fleet func() Fleet   // called only if a colour must be chosen
}

// A Sighting is an agent other than the lead, as a shim or a reader of the run knows it.
type Sighting struct {
	run.AgentInfo
	Aliases []string // its other ids, such as that of its call

	// IsAnothers reports whether an entry that has one of the aliases is another agent's.
	IsAnothers func(ledger.Entry) bool
}

// Find returns the agent's entry.
func (s *Sighting) Find(l *ledger.Ledger) (ledger.Entry, bool) {
	if entry, found := l.Find(s.ID); found {
		return entry, true
	}
	for _, alias := range s.Aliases {
		if entry, found := l.Find(alias); found && !s.IsAnothers(entry) {
			return entry, true
		}
	}
	return ledger.Entry{}, false
}

// addIDs adds the agent's ids to its entry, but for any that is the key of another agent's.
// If the agent has a second entry, from before its ids were known to go together, that one ends.
func (s *Sighting) addIDs(l *ledger.Ledger, entry *ledger.Entry) {
	for _, id := range append([]string{s.ID}, s.Aliases...) {
		if id == "" || entry.Has(id) {
			continue
		}
		if other, found := l.Find(id); found && other.Key() == id {
			if s.IsAnothers(other) {
				continue
			}
			l.End(other)
		}
		entry.IDs = append(slices.Clip(entry.IDs), id)
	}
}

// Record returns an agent's entry, and adds one if the ledger has none.
func (r Recorder) Record(l *ledger.Ledger, s *Sighting) ledger.Entry {
	before, found := s.Find(l)
	entry := before
	s.addIDs(l, &entry)
	if l.Counts == nil {
		l.Counts = map[string]int{}
	}
	number(&entry, &s.AgentInfo, l.Counts)
	if !found || !agrees(entry, &s.AgentInfo) {
		entry.Placement = r.choose(l, entry, declaredColor(r.Team, r.Fleet(), &s.AgentInfo))
	}
	if len(entry.IDs) > len(before.IDs) || entry.Type != before.Type || entry.Placement != before.Placement {
		l.Add(entry)
	}
	return entry
}

// agrees reports whether an entry has the colour that the host gave the agent, if any.
// The host draws that colour, so it outranks the ledger.
func agrees(entry ledger.Entry, info *run.AgentInfo) bool {
	given, err := palette.ParsePreference(info.Color)
	return err != nil || given.String() == entry.Color
}

func (r Recorder) choose(l *ledger.Ledger, entry ledger.Entry, color string) agenthue.Placement {
	r.joinOthers(l, entry)
	return r.Team.Join("new", agenthue.WithColor(color)).Placement()
}

// isTaken reports whether another agent at work looks like the entry's.
func (r Recorder) isTaken(l *ledger.Ledger, entry ledger.Entry) bool {
	r.joinOthers(l, entry)
	return r.Team.Join("new", agenthue.WithPlacement(entry.Placement)).Placement() != entry.Placement
}

// joinOthers rebuilds the team as the ledger has it, without the entry's agent.
func (r Recorder) joinOthers(l *ledger.Ledger, entry ledger.Entry) {
	r.Team.Reset()
	reserve(r.Team, r.Fleet())
	for _, freed := range l.Freed {
		r.Team.Join("freed", agenthue.WithPlacement(freed))
		r.Team.Leave("freed")
	}
	for i, w := range l.Workers {
		if w.Key() != entry.Key() && (!IsLead(entry) || !IsLead(w.Entry)) {
			r.Team.Join(strconv.Itoa(i), agenthue.WithPlacement(w.Placement))
		}
	}
}
