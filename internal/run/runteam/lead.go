package runteam

import (
	"slices"
	"strings"
	"time"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/ledger"
)

// The lead is the one agent whose colour can change, as by /color. So it has an entry
// for each: "lead" for its automatic colour, and one such as "lead\tpink" for each declared
// one. It holds the automatic colour all through the run, so that it can go back to it, and
// so that nobody else's colour depends on when it changed.

// leadKey has a tab, since an agent of a team file may be called "lead developer".
func leadKey(declared string) string {
	return strings.TrimSpace(run.LeadID + "\t" + strings.ToLower(declared))
}

// IsLead reports whether an entry is one of the lead's.
func IsLead(entry ledger.Entry) bool { return strings.HasPrefix(entry.Key()+"\t", run.LeadID+"\t") }

// Lead is the entry of the colour that the lead has now.
func Lead(l *ledger.Ledger) (entry ledger.Entry, found bool) {
	for _, w := range l.Workers {
		if IsLead(w.Entry) && (!found || w.Key() != run.LeadID) {
			entry, found = w.Entry, true
		}
	}
	return entry, found
}

// RecordLead has the lead hold its declared colour, if it has one, and frees any that it had before.
func (r Recorder) RecordLead(l *ledger.Ledger, info *run.AgentInfo) ledger.Entry {
	declared := declaredColor(r.Team, r.Fleet(), info)
	for _, w := range slices.Clone(l.Workers) {
		if IsLead(w.Entry) && w.Key() != run.LeadID && w.Key() != leadKey(declared) {
			l.End(w.Entry)
		}
	}
	r.startLead(l, "")
	return r.startLead(l, declared)
}

func (r Recorder) startLead(l *ledger.Ledger, declared string) ledger.Entry {
	entry, found := l.Find(leadKey(declared))
	// Another agent may have taken a colour that the lead gave up.
	if !found || declared != "" && l.Worker(entry) == nil && r.isTaken(l, entry) {
		entry = ledger.Entry{IDs: []string{leadKey(declared)}}
		entry.Placement = r.choose(l, entry, declared)
		l.Add(entry)
	}
	return l.Start(entry, time.Time{}).Entry
}

// placeLead settles the lead's automatic colour, before it takes any other.
func (r *Run) placeLead(a *run.Agent) {
	entry, found := r.ledger.Find(run.LeadID)
	options := []agenthue.JoinOption{agenthue.WithLabel(Label(&a.AgentInfo, ledger.Entry{})), hashKey(a), agenthue.WithRoomFor(r.colorsToCome(a)...)}
	if found {
		options = append(options, agenthue.WithPlacement(entry.Placement))
	}
	r.leadsOwn = &ledger.Entry{IDs: []string{run.LeadID}, Placement: r.Team.Join(a.ID, options...).Placement()}
}
