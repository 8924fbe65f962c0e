// Package agenthue gives every agent in a team its own colour: stable, readable
// on any terminal, and distinct to colour-blind eyes too.
//
//	team := agenthue.NewTeam()
//	team.SetOrder("root", "planner", "coder")
//	fmt.Println(team.Identity("coder").Badge())
//
// Package terminal finds the theme and profile of the user's terminal, package
// widget draws a team in Lip Gloss and Bubble Tea programs, and package agentlog
// colours its logs.
package agenthue

import (
	"sync"
	"sync/atomic"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

// Team knows who has which colour. Another agent's join, leave or reorder never
// changes a live agent's colour or mark.
//
// A Team is safe for concurrent use. The zero value is [NewTeam] with no options,
// and a nil *Team is one that forgets whatever it is told.
type Team struct {
	mu    sync.Mutex
	state atomic.Pointer[registry]
}

// NewTeam returns an empty team.
func NewTeam(options ...Option) *Team {
	s := settings{theme: theme.Default()}
	for _, option := range options {
		if option != nil {
			option(&s)
		}
	}
	if s.palette == nil {
		s.palette = palette.New(s.theme, s.profile)
	}
	t := new(Team)
	t.state.Store(newRegistry(s.rules, s.palette))
	return t
}

// current is the state, of which only what a lookup reads may be used without the lock.
func (t *Team) current() *registry {
	if t == nil {
		return NewTeam().current()
	}
	if r := t.state.Load(); r != nil {
		return r
	}
	t.state.CompareAndSwap(nil, NewTeam().current())
	return t.state.Load()
}

// locked calls use with the state, under the lock.
func (t *Team) locked(use func(*registry)) {
	if t != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
	}
	use(t.current())
}

// replace swaps the state for the one that next makes of it.
func (t *Team) replace(next func(*registry) *registry) {
	if t != nil {
		t.locked(func(r *registry) { t.state.Store(next(r)) })
	}
}

// Identity is how an agent looks. For a live or retired one it takes no lock and
// allocates nothing. Any other name gets the colour declared for it, or else its
// hash colour, which it may share, and nothing is stored.
func (t *Team) Identity(name string) Identity {
	id, _ := t.current().lookup(name)
	return id
}

// Lookup is [Team.Identity], and reports whether the agent is live: it has
// joined, and has not left or retired since.
func (t *Team) Lookup(name string) (id Identity, live bool) { return t.current().lookup(name) }

// Join adds an agent and returns its identity. For a live agent it changes only
// what the options spell out. A retired one gets its label back, and its colour
// too if that is free.
func (t *Team) Join(name string, options ...JoinOption) (id Identity) {
	var req request
	for _, option := range options {
		if option != nil {
			option(&req)
		}
	}
	t.locked(func(r *registry) { id = r.join(name, req) })
	return id
}

// SetOrder joins the names that are not live, in order, and removes and recolours
// nobody. On a new team the i-th name gets slot i.
func (t *Team) SetOrder(names ...string) {
	t.locked(func(r *registry) {
		// A name that loses its hash slot waits, so that it cannot take a later name's.
		for _, last := range [...]bool{false, true} {
			for _, name := range names {
				m := r.members[name]
				if (m == nil || m.retired) && (last || r.assignment != ByHash || r.slots.isOpen(hashSlot(name))) {
					r.join(name, request{})
				}
			}
		}
	})
}

// Retire frees a live agent's colour and remembers its look, so that
// [Team.Identity] still draws its old lines as they were. Its number is not given
// out again. The team keeps it until [Team.Leave] or [Team.Reset].
func (t *Team) Retire(name string) {
	t.locked(func(r *registry) {
		if m := r.members[name]; m != nil {
			r.retire(m)
		}
	})
}

// Leave forgets a live or retired agent, and frees its colour and its number.
// While its lines are still drawn, use [Team.Retire].
func (t *Team) Leave(name string) {
	t.locked(func(r *registry) {
		if m := r.members[name]; m != nil {
			r.remove(m)
		}
	})
}

// Declare sets the preferred colour of a type's future instances, which share it
// and differ by mark and number, unless the team is made [WithShades]. Automatic
// colours keep clear of it from now on. An agent without a type is its own type.
// An invalid colour is ignored.
func (t *Team) Declare(agentType, color string) {
	t.locked(func(r *registry) {
		if pref, valid := r.assignment.preference(color); valid {
			r.declare(agentType, pref)
		}
	})
}

// Reserve keeps automatic colours and shades clear of colours that mean something
// else, such as red for errors, from now on. An agent may still ask for one. An
// invalid colour is ignored.
func (t *Team) Reserve(colors ...string) {
	t.locked(func(r *registry) {
		for _, color := range colors {
			if pref, err := palette.ParsePreference(color); err == nil {
				r.reserve(pref)
			}
		}
	})
}

// Members lists the live agents in the order that they first joined.
func (t *Team) Members() (identities []Identity) {
	t.locked(func(r *registry) {
		identities = make([]Identity, 0, len(r.members))
		for _, m := range r.inOrder() {
			if id, live := r.lookup(m.name); live {
				identities = append(identities, id)
			}
		}
	})
	return identities
}

// LabelWidths is the width in cells of the widest [Identity.Label] and
// [Identity.BadgeLabel] so far, for lining names up in a column. It takes no lock.
func (t *Team) LabelWidths() (label, badgeLabel int) {
	r := t.current()
	return int(r.labelWidth.Load()), int(r.badgeLabelWidth.Load())
}

// Palette is the current palette, with the theme and profile that it is for.
func (t *Team) Palette() *palette.Palette { return t.current().palette }

// SetTheme restyles everyone at once. Agents keep their slots, and so, on nearly
// every background, their hues. An automatic colour that would lie within 10 of a
// preferred or reserved one moves to another slot, and goes back under a theme that
// allows it. A mark changes only where two colours have come to look alike.
func (t *Team) SetTheme(th theme.Theme) {
	t.replace(func(r *registry) *registry { return r.restyled(r.palette.WithTheme(th)) })
}

// SetProfile is [Team.SetTheme] for another number of colours.
func (t *Team) SetProfile(profile colorprofile.Profile) {
	t.replace(func(r *registry) *registry { return r.restyled(r.palette.WithProfile(profile)) })
}

// Reset forgets every agent, and the declared and reserved colours. The theme and
// profile stay.
func (t *Team) Reset() {
	t.replace(func(r *registry) *registry { return newRegistry(r.rules, r.palette) })
}

// Accepts reports whether color counts as a preference under the team's [Assignment].
func (t *Team) Accepts(color string) bool {
	_, valid := t.current().assignment.preference(color)
	return valid
}
