package agenthue

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/palette"
)

// A member is a live agent's assignment, which outlasts any theme.
type member struct {
	name, agentType, label string
	joined                 uint64
	number                 int // among its type, from 0

	slot  int // or noSlot, and then color counts
	color palette.Preference
	turn  int // among those with the same slot or colour

	// Under the current palette:
	shown colormath.RGB
	mark  int
}

const noSlot = -1

func (m *member) shownLabel() string {
	if m.label == "" && m.agentType != "" {
		return text.Line(m.agentType) + " " + strconv.Itoa(m.number+1)
	}
	return text.Line(cmp.Or(m.label, m.name))
}

func (m *member) swatch(p *palette.Palette) palette.Swatch {
	if m.slot == noSlot {
		return p.Preferred(m.color)
	}
	return p.Slot(m.slot)
}

func (m *member) identity(p *palette.Palette, swatch palette.Swatch) Identity {
	l := look{name: m.name, label: m.shownLabel(), colorName: m.color.Name, slot: m.slot, swatch: swatch, profile: p.Profile()}
	if m.slot != noSlot {
		l.slot += m.turn * palette.Size
	}
	return newIdentity(l)
}

// A roster is the team's bookkeeping. The team's lock guards it.
type roster struct {
	assignment Assignment
	members    map[string]*member
	declared   map[string]palette.Preference // by type
	joins      uint64
	slots      slotTable
	colorTurns pools[palette.Preference]
	numbers    pools[string]
	marks      pools[colormath.RGB]
}

func newRoster(assignment Assignment, p *palette.Palette) *roster {
	return &roster{
		assignment: assignment,
		members:    map[string]*member{},
		declared:   map[string]palette.Preference{},
		slots:      slotTable{palette: p, preferred: map[palette.Preference]int{}},
		colorTurns: pools[palette.Preference]{},
		numbers:    pools[string]{},
		marks:      pools[colormath.RGB]{},
	}
}

func (r *roster) inOrder() []*member {
	return slices.SortedFunc(maps.Values(r.members), func(a, b *member) int { return cmp.Compare(a.joined, b.joined) })
}

func (r *roster) declare(agentType string, pref palette.Preference) {
	r.slots.hold(pref, 1)
	if old, ok := r.declared[agentType]; ok {
		r.slots.hold(old, -1)
	}
	r.declared[agentType] = pref
}

// join adds an agent, or applies to a live one what the request spells out.
func (r *roster) join(name string, req request) Identity {
	pref, prefers := r.assignment.preference(req.color)
	m, live := r.members[name]
	if !live {
		m = &member{name: name, agentType: req.agentType, label: req.label}
		r.choose(m, pref, prefers)
		r.add(m)
		return r.dress(m, m.turn)
	}
	m.label = cmp.Or(req.label, m.label)
	if req.agentType != "" && req.agentType != m.agentType {
		r.releaseNumber(m)
		m.agentType, m.number = req.agentType, r.numbers.take(req.agentType, 0)
		if !prefers && m.slot != noSlot {
			pref, prefers = r.declared[m.agentType]
		}
	}
	if prefers && (m.slot != noSlot || m.color != pref) {
		r.releaseColor(m)
		m.slot, m.color, m.turn = noSlot, pref, 0
		r.takeColor(m)
		return r.dress(m, m.turn)
	}
	r.marks.release(m.shown, m.mark)
	return r.dress(m, m.mark)
}

func (r *roster) choose(m *member, pref palette.Preference, prefers bool) {
	if !prefers {
		pref, prefers = r.declared[cmp.Or(m.agentType, m.name)]
	}
	switch {
	case prefers:
		m.slot, m.color = noSlot, pref
	case r.assignment == Classic:
		m.slot, m.color = noSlot, classicColor(m.name)
	case r.assignment == ByHash && r.slots.isOpen(hashSlot(m.name)):
		m.slot = r.withFreeColor(hashSlot(m.name))
	default:
		m.slot = r.withFreeColor(r.slots.next())
	}
}

// withFreeColor is slot, unless a live agent has its colour while another is
// free. That comes about at 16 colours, where a few colours serve all slots.
func (r *roster) withFreeColor(slot int) int {
	p := r.slots.palette
	isFree := func(slot int) bool { return r.marks[p.Slot(slot).Accent.RGB] == nil }
	if p.Profile() != colorprofile.ANSI || isFree(slot) {
		return slot
	}
	const ansiColors = 16
	for other := range ansiColors {
		if isFree(other) && r.slots.isOpen(other) {
			return other
		}
	}
	return slot
}

// add enrols m with the turn and number that it has, if they are free.
func (r *roster) add(m *member) {
	r.joins++
	r.members[m.name], m.joined = m, r.joins
	if m.agentType != "" {
		m.number = r.numbers.take(m.agentType, m.number)
	}
	r.takeColor(m)
}

// redress is dress under a new palette. A mark stays while the profile does;
// under another, it may no longer be needed.
func (r *roster) redress(m *member, sameProfile bool) Identity {
	if sameProfile {
		return r.dress(m, m.mark)
	}
	return r.dress(m, m.turn)
}

func (r *roster) takeColor(m *member) {
	if m.slot != noSlot {
		m.turn = r.slots.turns[m.slot].take(m.turn)
		return
	}
	m.turn = r.colorTurns.take(m.color, m.turn)
	r.slots.hold(m.color, 1)
}

// dress gives m a mark that no agent of the same visible colour has. With few
// colours, or none, that takes in agents of other slots.
func (r *roster) dress(m *member, wishedMark int) Identity {
	p := r.slots.palette
	swatch := m.swatch(p)
	if m.shown = swatch.Accent.RGB; p.Profile() < colorprofile.ANSI {
		m.shown = colormath.RGB{}
	}
	m.mark = r.marks.take(m.shown, wishedMark)
	swatch.Mark = palette.Mark(m.mark)
	return m.identity(p, swatch)
}

func (r *roster) leave(m *member) {
	r.releaseColor(m)
	r.releaseNumber(m)
	delete(r.members, m.name)
}

func (r *roster) releaseColor(m *member) {
	r.marks.release(m.shown, m.mark)
	if m.slot != noSlot {
		r.slots.release(m.slot, m.turn)
		return
	}
	r.colorTurns.release(m.color, m.turn)
	r.slots.hold(m.color, -1)
}

func (r *roster) releaseNumber(m *member) {
	if m.agentType != "" {
		r.numbers.release(m.agentType, m.number)
	}
}
