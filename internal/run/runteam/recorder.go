package runteam

import (
	"slices"
	"strconv"
	"strings"
	"time"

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

// Record returns an agent's entry, and adds one if the ledger has none. The aliases
// are further ids of the agent.
func (r Recorder) Record(l *ledger.Ledger, info *run.AgentInfo, aliases ...string) ledger.Entry {
	var declared string
	if info.ID == run.LeadID {
		declared, aliases = declaredColor(r.Team, r.Fleet(), info), nil
	}
	ids := append(idsOf(info, declared), aliases...)
	before, found := l.Find(ids...)
	entry := before
	for _, id := range ids {
		if id != "" && !entry.Has(id) {
			entry.IDs = append(slices.Clip(entry.IDs), id)
		}
	}
	if l.Counts == nil {
		l.Counts = map[string]int{}
	}
	number(&entry, info, l.Counts)
	if info.ID == run.LeadID {
		endLeadsColors(l, ids[0])
	}
	if !found || !agrees(entry, info) {
		entry.Placement = r.choose(l, entry, declaredColor(r.Team, r.Fleet(), info))
	}
	if len(entry.IDs) > len(before.IDs) || entry.Type != before.Type || entry.Placement != before.Placement {
		l.Add(entry)
	}
	return entry
}

// choose rebuilds the team as the ledger has it, and joins one more agent.
func (r Recorder) choose(l *ledger.Ledger, entry ledger.Entry, color string) agenthue.Placement {
	r.Team.Reset()
	reserve(r.Team, r.Fleet())
	for _, freed := range l.Freed {
		r.Team.Join("freed", agenthue.WithPlacement(freed))
		r.Team.Leave("freed")
	}
	for i, w := range l.Workers {
		if !w.Has(entry.IDs...) {
			r.Team.Join(strconv.Itoa(i), agenthue.WithPlacement(w.Placement))
		}
	}
	return r.Team.Join("new", agenthue.WithColor(color)).Placement()
}

// leadWith begins the ledger's id for the lead in a declared colour. The lead has an entry
// for each colour that it has had, since /color changes it and old lines keep theirs.
const leadWith = run.LeadID + " "

// idsOf is the ids under which a ledger has the agent.
func idsOf(info *run.AgentInfo, declared string) []string {
	switch {
	case info.ID == run.LeadID && declared != "":
		return []string{leadWith + strings.ToLower(declared)}
	case info.Call == "" || info.Call == info.ID:
		return []string{info.ID}
	}
	return []string{info.ID, info.Call}
}

// IsLead reports whether an entry is the lead's.
func IsLead(entry ledger.Entry) bool {
	return entry.IDs[0] == run.LeadID || strings.HasPrefix(entry.IDs[0], leadWith)
}

// endLeadsColors frees the lead's declared colours but one. Its automatic colour stays held.
func endLeadsColors(l *ledger.Ledger, keep string) {
	for _, w := range slices.Clone(l.Workers) {
		if strings.HasPrefix(w.IDs[0], leadWith) && w.IDs[0] != keep {
			l.End(w.Entry)
		}
	}
}

// agrees reports whether an entry has the colour that the host gave the agent, if any.
// The host draws that colour, so it outranks the ledger.
func agrees(entry ledger.Entry, info *run.AgentInfo) bool {
	given, err := palette.ParsePreference(info.Color)
	return err != nil || given.String() == entry.Color
}

// Share records the run's colours in its ledger, and from then on takes new agents'
// colours from there. Call it once a live run has been read as far as it is written.
func (r *Run) Share() {
	if r.recorder != nil || r.options.Env == nil || r.key().Run == "" || len(r.Agents) == 0 {
		return
	}
	r.recorder = &Recorder{NewTeamLike(r.Team), func() Fleet { return r.fleet }}
	r.update(func(l *ledger.Ledger) {
		isFirst := l.IsEmpty()
		r.CopyTo(l, func(a *run.Agent) bool { return isFirst || r.members[a.ID].ended > 0 })
		// Colours are freed before any is chosen.
		for _, hasEnded := range []bool{true, false} {
			for _, a := range r.Agents {
				if m := r.members[a.ID]; m.ended > 0 == hasEnded {
					if entry := r.record(l, a); entry.Placement != m.Placement || entry.Number != m.Number {
						r.give(a, entry, true)
					}
				}
			}
		}
	})
}

// CopyTo adds to a ledger the agents that it lacks and that are wanted, as the run has coloured them.
func (r *Run) CopyTo(l *ledger.Ledger, isWanted func(*run.Agent) bool) {
	var ended []*member
	for _, a := range r.Agents {
		m := r.members[a.ID]
		if _, found := l.Find(m.IDs...); found || !isWanted(a) {
			continue
		}
		l.Add(m.Entry)
		if m.ended > 0 {
			ended = append(ended, m)
		} else {
			l.Start(m.Entry, a.Started)
		}
	}
	slices.SortFunc(ended, func(a, b *member) int { return a.ended - b.ended })
	for _, m := range ended {
		l.End(m.Entry)
	}
}

func (r *Run) update(change func(*ledger.Ledger)) { ledger.Update(r.options.Env, r.key(), change) }

// share tells the ledger of a shared run that an agent has ended or come back.
func (r *Run) share(a *run.Agent) {
	if r.recorder != nil {
		r.update(func(l *ledger.Ledger) { r.record(l, a) })
	}
}

// record brings the ledger up to date with one agent. A transcript lags behind a shim,
// so it does not undo what a shim has said since.
func (r *Run) record(l *ledger.Ledger, a *run.Agent) ledger.Entry {
	m := r.members[a.ID]
	_, wasKnown := l.Find(idsOf(&a.AgentInfo, m.declared)...)
	if !wasKnown && a.StartedIn != "" {
		if entry, found := r.entryInEarlierRun(a); found {
			l.Add(entry)
		}
	}
	entry := r.recorder.Record(l, &a.AgentInfo)
	w := l.Worker(entry.IDs...)
	switch {
	case m.ended == 0 && (!wasKnown || !l.HasShim || a.ID == run.LeadID):
		l.Start(entry, time.Time{})
	case m.ended > 0 && w != nil && !a.Ended.Before(w.Since):
		l.End(entry)
	}
	return entry
}
