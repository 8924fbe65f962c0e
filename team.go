// Package agenthue gives every agent in a team its own colour: stable, readable
// on any terminal, and distinct to colour-blind eyes too.
//
//	team := agenthue.NewTeam()
//	team.SetOrder("root", "planner", "coder")
//	fmt.Println(team.Identity("coder").Badge())
//
// Package terminal finds the theme and profile of the user's terminal, and
// package widget draws a team in Lip Gloss and Bubble Tea programs.
package agenthue

import (
	"sync"
	"sync/atomic"

	"github.com/charmbracelet/colorprofile"
	"github.com/puzpuzpuz/xsync/v4"

	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

// Team knows who has which colour. Another agent's join, leave or reorder never
// changes a live agent's colour or mark.
//
// A Team is safe for concurrent use. Make one with [NewTeam].
type Team struct {
	assignment Assignment
	view       atomic.Pointer[view]

	mu     sync.Mutex
	roster *roster
}

// A view is all that a lookup reads. A theme change swaps it whole, so a lookup
// never pairs one state's slot with another's palette.
type view struct {
	palette    *palette.Palette
	identities *xsync.Map[string, Identity]
}

func newView(p *palette.Palette) *view { return &view{p, xsync.NewMap[string, Identity]()} }

// NewTeam returns an empty team.
func NewTeam(options ...Option) *Team {
	s := settings{theme: theme.Default()}
	for _, option := range options {
		option(&s)
	}
	p := palette.New(s.theme, s.profile)
	t := &Team{assignment: s.assignment, roster: newRoster(s.assignment, p)}
	t.view.Store(newView(p))
	return t
}

// Identity looks an agent up. For a live one it takes no lock and allocates
// nothing. A name that has not joined gets its hash colour, which it may share,
// and nothing is stored.
func (t *Team) Identity(name string) Identity {
	v := t.view.Load()
	if id, live := v.identities.Load(name); live {
		return id
	}
	m := member{name: name, slot: hashSlot(name)}
	if t.assignment == Classic {
		m.slot, m.color = noSlot, classicColor(name)
	}
	return m.identity(v.palette, m.swatch(v.palette))
}

// Join adds an agent and returns its identity. For a live agent it changes only
// what the options spell out.
func (t *Team) Join(name string, options ...JoinOption) Identity {
	var req request
	for _, option := range options {
		option(&req)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.join(name, req)
}

func (t *Team) join(name string, req request) Identity {
	id := t.roster.join(name, req)
	t.view.Load().identities.Store(name, id)
	return id
}

// SetOrder joins the names that are new, in order, and removes and recolours
// nobody. On a new team the i-th name gets slot i.
func (t *Team) SetOrder(names ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	// A name that loses its hash slot waits, so that it cannot take a later name's.
	for _, last := range [...]bool{false, true} {
		for _, name := range names {
			_, live := t.roster.members[name]
			if !live && (last || t.assignment != ByHash || t.roster.slots.isOpen(hashSlot(name))) {
				t.join(name, request{})
			}
		}
	}
}

// Leave removes an agent and frees its colour.
func (t *Team) Leave(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if m, live := t.roster.members[name]; live {
		t.roster.leave(m)
		t.view.Load().identities.Delete(name)
	}
}

// Declare sets the preferred colour of a type's future instances, which share it
// and differ by mark and number. Automatic colours keep clear of it from now on.
// An agent without a type is its own type. An invalid colour is ignored.
func (t *Team) Declare(agentType, color string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if pref, valid := t.assignment.preference(color); valid {
		t.roster.declare(agentType, pref)
	}
}

// Members lists the live agents in the order that they joined.
func (t *Team) Members() []Identity {
	t.mu.Lock()
	defer t.mu.Unlock()
	identities := make([]Identity, 0, len(t.roster.members))
	for _, m := range t.roster.inOrder() {
		identities = append(identities, t.Identity(m.name))
	}
	return identities
}

// Palette is the current palette, with the theme and profile that it is for.
func (t *Team) Palette() *palette.Palette { return t.view.Load().palette }

// SetTheme restyles everyone at once. Agents keep their slots and marks, and so,
// on nearly every background, their hues.
func (t *Team) SetTheme(th theme.Theme) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.restyle(palette.New(th, t.Palette().Profile()))
}

// SetProfile restyles everyone at once for another number of colours.
func (t *Team) SetProfile(profile colorprofile.Profile) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.restyle(palette.New(t.Palette().Theme(), profile))
}

func (t *Team) restyle(p *palette.Palette) {
	t.roster.slots.setPalette(p)
	clear(t.roster.marks)
	next := newView(p)
	for _, m := range t.roster.inOrder() {
		next.identities.Store(m.name, t.roster.redress(m, p.Profile() == t.Palette().Profile()))
	}
	t.view.Store(next)
}

// Reset forgets every agent and declared colour. The theme and profile stay.
func (t *Team) Reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.roster = newRoster(t.assignment, t.Palette())
	t.view.Store(newView(t.Palette()))
}

// Accepts reports whether color counts as a preference under the team's [Assignment].
func (t *Team) Accepts(color string) bool {
	_, valid := t.assignment.preference(color)
	return valid
}
