// Package runteam gives the agents of a run their labels and colours. Every view
// of a run goes through it, so that they all agree.
//
// An agent that is in the run's ledger has the colour written there. Any other is
// coloured from the run's events, by the same rule.
package runteam

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/ledger"
	"github.com/agenthue/agenthue/internal/text"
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

	options Options
	fleet   Fleet
	ledger  *ledger.Ledger // as it was when the first agent joined; nil until then
	members map[string]*member
	counts  map[string]int // the highest number of each type
	ends    int

	earlier  map[string]*Run // by id: the runs that agents work on from
	recorder *Recorder       // nil unless the run is shared
}

// A member is what an agent was given, and why.
type member struct {
	ledger.Entry
	label, declared string
	ended           int // its place among the ends; 0 while it holds its colour
}

// New empties team for a run. With nil options, colours come from the run alone.
func New(team *agenthue.Team, options *Options) *Run {
	team.Reset()
	return &Run{Team: team, options: *cmp.Or(options, &Options{}), members: map[string]*member{}, counts: map[string]int{}}
}

// Apply folds in an event. It returns the event's agent, or nil for the human.
func (r *Run) Apply(e *run.Event) *run.Agent {
	a := r.State.Apply(e)
	switch {
	case e.Kind == run.Join:
		r.join(r.Agent(e.Info.ID))
	case a == nil || a.ID == run.LeadID:
	case e.Kind == run.End && r.members[a.ID].ended == 0:
		r.ends++
		r.members[a.ID].ended = r.ends
		r.Team.Retire(a.ID)
		r.share(a)
	case e.Kind == run.Start && r.members[a.ID].ended > 0:
		r.members[a.ID].ended = 0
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
	delete(r.members, id)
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
	r.ledger = ledger.Read(r.options.Env, r.key())
	maps.Copy(r.counts, r.ledger.Counts)
}

// join gives a new agent its label and colour, or applies what the run has since said of one.
func (r *Run) join(a *run.Agent) {
	if r.ledger == nil {
		r.begin()
	}
	declared := declaredColor(r.Team, r.fleet, &a.AgentInfo)
	m := r.members[a.ID]
	if m == nil {
		m = new(member)
		r.members[a.ID] = m
	} else if m.declared == declared && m.label == Label(&a.AgentInfo, m.Entry) && m.Type == a.Type {
		return
	}
	if a.ID == run.LeadID {
		r.recolorLead(m, declared)
	}
	m.declared = declared
	entry, isKnown := r.recorded(a, declared)
	if r.recorder != nil {
		r.update(func(l *ledger.Ledger) { entry, isKnown = r.record(l, a), true })
	}
	if !isKnown {
		entry = m.Entry
		defer r.holdColorsToCome()()
	}
	number(&entry, &a.AgentInfo, r.counts)
	r.give(a, entry, isKnown)
}

// holdColorsToCome keeps an agent that the ledger lacks from taking the colour of one
// that it has at work, and that the run has yet to show.
func (r *Run) holdColorsToCome() (release func()) {
	var standIns []string
	for _, w := range r.ledger.Workers {
		if !IsLead(w.Entry) && !slices.ContainsFunc(w.IDs, func(id string) bool { return r.members[id] != nil }) {
			standIns = append(standIns, r.Team.Join(standIn+w.IDs[0], agenthue.WithLabel("?"), agenthue.WithPlacement(w.Placement)).Name())
		}
	}
	return func() {
		for _, name := range standIns {
			r.Team.Leave(name)
		}
	}
}

// standIn begins the name of a member of the team that only holds a colour.
const standIn = "\x00"

// recorded finds what the agent was given in this run's ledger, or in the run that it started in.
func (r *Run) recorded(a *run.Agent, declared string) (ledger.Entry, bool) {
	entry, found := r.ledger.Find(idsOf(&a.AgentInfo, declared)...)
	if !found && a.StartedIn != "" {
		entry, found = r.entryInEarlierRun(a)
	}
	return entry, found && agrees(entry, &a.AgentInfo)
}

// give sets an agent's label and colour in the team. The colour is the entry's if it
// is placed, and otherwise the team chooses it.
func (r *Run) give(a *run.Agent, entry ledger.Entry, isPlaced bool) {
	m := r.members[a.ID]
	m.label = Label(&a.AgentInfo, entry)
	options := []agenthue.JoinOption{agenthue.WithLabel(m.label), agenthue.WithColor(m.declared), agenthue.WithHashKey(cmp.Or(a.Name, a.Type))}
	if isPlaced {
		options = append(options, agenthue.WithPlacement(entry.Placement))
	}
	entry.IDs, entry.Placement = idsOf(&a.AgentInfo, m.declared), r.Team.Join(a.ID, options...).Placement()
	m.Entry = entry
	if m.ended > 0 {
		r.Team.Retire(a.ID)
	}
}

// recolorLead prepares for a change of the lead's colour, as by /color. A stand-in holds
// its automatic colour meanwhile, so that the lead can go back to it.
func (r *Run) recolorLead(lead *member, declared string) {
	switch {
	case lead.IDs == nil:
	case lead.declared == "" && declared != "":
		r.Team.Leave(run.LeadID)
		r.Team.Join(standIn, agenthue.WithLabel(lead.label), agenthue.WithPlacement(lead.Placement))
	case lead.declared != "" && declared == "":
		r.Team.Leave(run.LeadID)
		if id, isHeld := r.Team.Lookup(standIn); isHeld {
			r.Team.Leave(standIn)
			r.Team.Join(run.LeadID, agenthue.WithPlacement(id.Placement()))
		}
	}
}

// number gives an agent that has no name the next number of its type, unless it has one.
func number(entry *ledger.Entry, info *run.AgentInfo, counts map[string]int) {
	if info.Type != "" && info.Type != entry.Type {
		if entry.Number > 0 && counts[entry.Type] == entry.Number {
			counts[entry.Type]--
		}
		entry.Type, entry.Number = info.Type, 0
		if info.Name == "" && info.ID != run.LeadID {
			entry.Number = counts[info.Type] + 1
		}
	}
	if entry.Number > counts[entry.Type] {
		counts[entry.Type] = entry.Number
	}
}

// Label is an agent's name, or else its type and number.
func Label(info *run.AgentInfo, entry ledger.Entry) string {
	if info.Name == "" && entry.Number > 0 {
		return text.Line(entry.Type) + " " + strconv.Itoa(entry.Number)
	}
	return cmp.Or(info.Name, entry.Type, info.ID)
}
