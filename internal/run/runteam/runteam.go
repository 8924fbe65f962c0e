// Package runteam gives the agents of a run their labels and colours. Every view
// of a run goes through it, so that they all agree.
//
// An agent that is in the run's ledger has the colour written there. Any other is
// coloured from the run's events, by the same rule.
package runteam

import (
	"cmp"
	"slices"
	"time"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/ledger"
	"github.com/agenthue/agenthue/theme"
)

// NewTeam is a team for a run, in which agents at work keep apart however long it lasts.
func NewTeam(th theme.Theme, profile colorprofile.Profile, assignment agenthue.Assignment) *agenthue.Team {
	return agenthue.NewTeam(agenthue.WithTheme(th), agenthue.WithProfile(profile), agenthue.WithAssignment(assignment), agenthue.WithShades(), agenthue.WithSpacing())
}

// NewTeamLike is an empty team that chooses colours as any view with that team's theme does.
func NewTeamLike(team *agenthue.Team) *agenthue.Team {
	return agenthue.NewTeam(agenthue.WithPalette(team.Palette().WithProfile(colorprofile.TrueColor)), agenthue.WithShades(), agenthue.WithSpacing())
}

// Options say where a run's colours come from.
type Options struct {
	// FleetOf is called before the first agent joins. The host is "" for a log, and
	// the folder if it is unknown. It may be nil, or return nil.
	FleetOf func(host, folder string) Fleet

	// Env finds the run's ledger. If it is nil, none is read or written.
	Env project.Env
}

// Run is a run's state, with a team that has each of its agents. Those that have
// ended are retired in it.
type Run struct {
	run.State
	Team *agenthue.Team

	options  Options
	fleet    Fleet
	members  map[string]*member
	leadsOwn *ledger.Entry  // the lead's automatic colour; nil until it joins
	counts   map[string]int // the highest number of each type
	ends     int

	ledger       *ledger.Ledger    // as it was last read; nil until the first agent joins
	owners       map[string]string // agents' ids, by the keys of their entries
	lastRecorded string            // the key of the entry that was last found in the ledger
	earlier      map[string]*Run   // by id: the runs that agents work on from

	isShared bool
	recorder *Recorder // nil unless the run is shared and may write to its ledger
}

// A member is what an agent was given, and why.
type member struct {
	ledger.Entry
	details
	wasShown bool
	ended    int       // its place among the ends; 0 while it holds its colour
	since    time.Time // when it last came back, if it has
}

// details are what an agent's label and colour depend on.
type details struct{ name, agentType, call, declared string }

// New empties team for a run. With nil options, colours come from the run alone.
func New(team *agenthue.Team, options *Options) *Run {
	team.Reset()
	return &Run{Team: team, options: *cmp.Or(options, &Options{}), members: map[string]*member{}, counts: map[string]int{}, owners: map[string]string{}}
}

// Apply folds in an event. It returns the event's agent, or nil for the human.
func (r *Run) Apply(e *run.Event) *run.Agent {
	a := r.State.Apply(e)
	if e.Kind == run.Join {
		r.join(r.Agent(e.Info.ID))
	}
	if a == nil || a.ID == run.LeadID || !e.Kind.IsShown() {
		return a
	}
	m := r.members[a.ID]
	m.wasShown = true
	switch {
	case e.Kind == run.End && m.ended == 0:
		r.ends++
		m.ended = r.ends
		r.Team.Retire(a.ID)
		r.share(a)
	case e.Kind == run.Start && m.ended > 0:
		m.ended, m.since = 0, e.Time
		r.Team.Join(a.ID)
		r.share(a)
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
	delete(r.owners, r.members[id].Key())
	delete(r.members, id)
	if id == run.LeadID {
		r.leadsOwn = nil
	}
}

func (r *Run) key() ledger.Key {
	if r.Recording.Format == nil {
		return ledger.Key{}
	}
	return ledger.Key{Host: r.Recording.Format.Host(), Run: r.Recording.ID}
}

func (r *Run) begin() {
	if r.options.FleetOf != nil {
		r.fleet = r.options.FleetOf(r.key().Host, r.Folder)
		reserve(r.Team, r.fleet)
	}
	r.readLedger()
}

func (r *Run) readLedger() {
	r.ledger = ledger.Read(r.options.Env, r.key())
	for agentType, number := range r.ledger.Counts {
		r.counts[agentType] = max(r.counts[agentType], number)
	}
}

// join gives a new agent its label and colour, or applies what the run has since said of one.
func (r *Run) join(a *run.Agent) {
	if r.ledger == nil {
		r.begin()
	}
	m, said := r.members[a.ID], details{a.Name, a.Type, a.Call, declaredColor(r.Team, r.fleet, &a.AgentInfo)}
	if m == nil {
		m = new(member)
		r.members[a.ID] = m
	} else if m.details == said {
		return
	}
	m.details = said
	// A log may have a name "lead", whose colour never changes.
	if isLog := r.Recording.Format == nil; a.ID == run.LeadID && r.leadsOwn == nil && (!isLog || m.declared == "") {
		r.placeLead(a)
	}
	entry, isPlaced := r.share(a)
	if !isPlaced {
		entry, isPlaced = r.recorded(a)
	}
	if !isPlaced {
		// An agent whose type comes late keeps the colour that it was shown in.
		entry, isPlaced = m.Entry, m.wasShown && a.ID != run.LeadID && agrees(m.Entry, &a.AgentInfo)
		if entry.IDs == nil || a.ID == run.LeadID {
			entry.IDs = []string{r.sighting(a).ID}
		}
	}
	number(&entry, &a.AgentInfo, r.counts)
	r.give(a, entry, isPlaced)
}

func (r *Run) sighting(a *run.Agent) *Sighting {
	s := &Sighting{AgentInfo: a.AgentInfo, IsAnothers: func(entry ledger.Entry) bool { return cmp.Or(r.owners[entry.Key()], a.ID) != a.ID }}
	if a.ID == run.LeadID {
		s.ID = leadKey(r.members[a.ID].declared)
	} else if a.Call != "" {
		s.Aliases = []string{a.Call}
	}
	return s
}

// recorded finds what the agent was given in this run's ledger, or in the run that it started in.
func (r *Run) recorded(a *run.Agent) (ledger.Entry, bool) {
	s := r.sighting(a)
	if s.ID == run.LeadID {
		return *r.leadsOwn, true
	}
	if r.isShared { // but cannot write, or it would not have come here
		r.readLedger()
	}
	entry, found := s.Find(r.ledger)
	if found && a.ID != run.LeadID {
		r.lastRecorded = entry.Key()
	} else if !found && a.StartedIn != "" {
		entry, found = r.entryInEarlierRun(a)
	}
	return entry, found && agrees(entry, &a.AgentInfo)
}

// colorsToCome lists what an agent that the ledger lacks should keep clear of: the lead's automatic
// colour, and the colours of the ledger's next agents, which the run has yet to show.
func (r *Run) colorsToCome(a *run.Agent) (colors []agenthue.Placement) {
	const mostLookedAt = 8
	if a.ID != run.LeadID && r.leadsOwn != nil && r.members[run.LeadID].declared != "" {
		colors = append(colors, r.leadsOwn.Placement)
	}
	add := func(entry ledger.Entry) {
		if entry.Key() != run.LeadID && r.owners[entry.Key()] == "" && !slices.Contains(colors, entry.Placement) {
			colors = append(colors, entry.Placement)
		}
	}
	next := r.ledger.After(r.lastRecorded)
	for _, entry := range next[:min(len(next), mostLookedAt)] {
		add(entry)
	}
	for _, w := range r.ledger.Workers {
		if len(colors) < 2*mostLookedAt {
			add(w.Entry)
		}
	}
	return colors
}

// give sets an agent's label and colour in the team. The colour is the entry's if it
// is placed, and otherwise the team chooses it.
func (r *Run) give(a *run.Agent, entry ledger.Entry, isPlaced bool) {
	m := r.members[a.ID]
	color := agenthue.WithPlacement(entry.Placement)
	if !isPlaced {
		color = agenthue.WithRoomFor(r.colorsToCome(a)...)
	}
	id := r.Team.Join(a.ID, agenthue.WithLabel(Label(&a.AgentInfo, entry)), agenthue.WithColor(m.declared), color, hashKey(a), agenthue.StayRetired())
	m.Entry, m.Placement = entry, id.Placement()
	r.owners[entry.Key()] = a.ID
}

func hashKey(a *run.Agent) agenthue.JoinOption { return agenthue.WithHashKey(cmp.Or(a.Name, a.Type)) }
