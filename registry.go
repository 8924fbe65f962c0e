package agenthue

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/palette"
)

// A registry is a team's state under one palette. A theme change replaces it
// whole, so a lookup never pairs one state's slot with another's palette.
type registry struct {
	// A lookup reads these without a lock.
	rules
	palette    *palette.Palette
	identities sync.Map // of Identity, by name
	declared   sync.Map // of palette.Preference, by type

	labelWidth, badgeLabelWidth atomic.Int64 // the widest so far

	// The team's lock guards the rest.
	members    map[string]*member // retired ones too
	reserved   map[palette.Preference]bool
	joins      uint64
	slots      slotTable
	marks      markTable
	colorTurns pools[palette.Preference]
	numbers    pools[string]
	spacer     *spacer // nil without spacing

	// shadesRanOut saves a search that would fail again, until a colour is freed.
	shadesRanOut bool
}

func newRegistry(rules rules, p *palette.Palette) *registry {
	r := &registry{
		rules:      rules,
		palette:    p,
		members:    map[string]*member{},
		reserved:   map[palette.Preference]bool{},
		slots:      slotTable{palette: p, held: map[palette.Swatch]int{}},
		marks:      markTable{hasColor: p.Profile() >= colorprofile.ANSI, byColor: map[groupKey]*colorGroup{}},
		colorTurns: pools[palette.Preference]{},
		numbers:    pools[string]{},
	}
	if rules.spacing {
		r.spacer = newSpacer(p)
	}
	return r
}

func (r *registry) lookup(name string) (id Identity, live bool) {
	if found, ok := r.identities.Load(name); ok {
		id, _ = found.(Identity)
		return id, !id.Retired()
	}
	m := member{name: name, slot: hashSlot(name)}
	if pref, ok := r.declaredFor(name); ok {
		m.setColor(pref, false)
	} else if r.assignment == Classic {
		m.setColor(classicColor(name), true)
	}
	return m.identity(r.palette, m.swatch(r.palette)), false
}

func (r *registry) inOrder() []*member {
	return slices.SortedFunc(maps.Values(r.members), func(a, b *member) int { return cmp.Compare(a.joined, b.joined) })
}

func (r *registry) declaredFor(agentType string) (palette.Preference, bool) {
	found, _ := r.declared.Load(agentType)
	pref, ok := found.(palette.Preference)
	return pref, ok
}

func (r *registry) declarations() map[string]palette.Preference {
	all := map[string]palette.Preference{}
	for key := range r.declared.Range {
		agentType, _ := key.(string)
		all[agentType], _ = r.declaredFor(agentType)
	}
	return all
}

func (r *registry) declare(agentType string, pref palette.Preference) {
	r.hold(pref, 1)
	if old, ok := r.declaredFor(agentType); ok {
		r.hold(old, -1)
	}
	r.declared.Store(agentType, pref)
}

func (r *registry) reserve(pref palette.Preference) {
	if !r.reserved[pref] {
		r.reserved[pref] = true
		r.hold(pref, 1)
	}
}

// hold counts one more reason for automatic colours to keep clear of pref, or
// with by = -1 one fewer.
func (r *registry) hold(pref palette.Preference, by int) {
	r.slots.hold(r.palette.Preferred(pref), by)
	if r.spacing {
		count(r.spacer.held, pref, by)
	}
}

// join adds an agent, brings back a retired one, or applies to a live one what
// the request spells out.
func (r *registry) join(name string, req request) Identity {
	m, known := r.members[name]
	if !known {
		m = &member{name: name, agentType: req.agentType, label: req.label}
		r.choose(m, req)
		r.enrol(m)
		return r.place(m, req.wishedMark())
	}
	m.label = cmp.Or(req.label, m.label)
	if m.retired && req.staysRetired {
		if req.placed != nil && *req.placed != m.choice() {
			m.setChoice(*req.placed)
			if !r.marksByOrder() {
				m.mark = req.mark
			}
		}
		return r.publish(m)
	}
	pref, prefers := r.assignment.preference(req.color)
	if req.agentType != "" && req.agentType != m.agentType {
		r.releaseNumber(m)
		m.agentType, m.number = req.agentType, r.numbers.take(req.agentType, 0)
		if !prefers && m.slot != noSlot {
			pref, prefers = r.declaredFor(m.agentType)
		}
	}
	switch {
	case req.placed != nil && *req.placed != m.choice():
		r.releaseColor(m)
		m.setChoice(*req.placed)
		return r.place(m, req.mark)
	case req.placed == nil && prefers && (m.slot != noSlot || m.color != pref):
		r.releaseColor(m)
		r.prefer(m, pref, req.roomFor)
		return r.place(m, markByTurn)
	case m.retired:
		return r.bringBack(m, req)
	}
	return r.publish(m)
}

// bringBack gives a retired agent its old colour if that is free, and otherwise another.
// With spacing it always has its old one.
func (r *registry) bringBack(m *member, req request) Identity {
	switch {
	case req.placed != nil:
		return r.place(m, req.mark)
	case r.spacing:
		return r.place(m, m.mark)
	case m.slot != noSlot && (!r.slots.isOpen(m.slot) || r.withFreeColor(m.slot) != m.slot):
		r.choose(m, req)
	case m.shade != nil && !r.marks.isClear(*m.shade):
		m.shade = nil
	default:
		return r.place(m, m.mark)
	}
	return r.place(m, markByTurn)
}

// enrol records m as the latest to join, with the number that it has if that is free.
func (r *registry) enrol(m *member) {
	r.joins++
	r.members[m.name], m.joined = m, r.joins
	if m.agentType != "" {
		m.number = r.numbers.take(m.agentType, m.number)
	}
}

// markByTurn in place of a wished mark asks for the one that goes with the agent's turn.
const markByTurn = -1

func (req request) wishedMark() int {
	if req.placed == nil {
		return markByTurn
	}
	return req.mark
}

// place makes m live in the slot or colour chosen for it.
func (r *registry) place(m *member, wishedMark int) Identity {
	m.retired = false
	wishedTurn := m.turn
	r.takeColor(m)
	isAsBefore := wishedMark != markByTurn && m.turn == wishedTurn
	if !isAsBefore && m.shade == nil && r.wantsShade(m) {
		r.findShade(m)
	}
	return r.show(m, wishedMark)
}

func (r *registry) takeColor(m *member) {
	if r.spacing {
		r.spacer.take(m.choice())
	}
	if m.slot != noSlot {
		m.turn = r.slots.turns[m.slot].take(m.turn)
		return
	}
	m.turn = r.colorTurns.take(m.color, m.turn)
	r.hold(m.color, 1)
}

// show settles m's look, with a mark that no agent of a like colour has.
func (r *registry) show(m *member, wishedMark int) Identity {
	swatch := m.swatch(r.palette)
	if m.isShade() {
		r.slots.hold(swatch, 1)
	}
	switch {
	case r.marksByOrder():
		wishedMark = int(m.joined-1) % maxTurn
	case wishedMark == markByTurn && !m.isShade() && !r.spacing:
		wishedMark = m.turn
	}
	if r.spacing && r.palette.Profile() != colorprofile.ANSI {
		swatch.Accent = swatch.Fill // the two differ only for a badge, which its fill tells apart
	}
	// With spacing, any two slots may be live together, so they are compared like other colours.
	m.group, m.mark = r.marks.take(swatch, m.slot != noSlot && !r.spacing, max(wishedMark, 0))
	return r.publish(m)
}

// marksByOrder reports whether each agent gets the next mark. Without colour, that is all that tells old lines apart.
func (r *registry) marksByOrder() bool { return r.spacing && !r.marks.hasColor }

// publish lets lookups see m as it now is.
func (r *registry) publish(m *member) Identity {
	swatch := m.swatch(r.palette)
	swatch.Mark = palette.Mark(m.mark)
	id := m.identity(r.palette, swatch)
	widen(&r.labelWidth, id.Label())
	widen(&r.badgeLabelWidth, id.BadgeLabel())
	r.identities.Store(m.name, id)
	return id
}

func widen(widest *atomic.Int64, label string) {
	if width := widest.Load(); int64(len(label)) > width { // no character is wider than it is long
		widest.Store(max(width, int64(ansi.StringWidth(label))))
	}
}

func (r *registry) retire(m *member) {
	r.releaseColor(m)
	m.retired = true
	r.publish(m)
}

func (r *registry) remove(m *member) {
	r.releaseColor(m)
	r.releaseNumber(m)
	delete(r.members, m.name)
	r.identities.Delete(m.name)
}

func (r *registry) releaseColor(m *member) {
	if m.retired {
		return
	}
	r.marks.release(m.group, m.mark)
	if m.group.marks.size == 0 {
		r.shadesRanOut = false
	}
	m.group = nil
	if r.spacing {
		r.spacer.release(m.choice())
	}
	if m.slot != noSlot {
		r.slots.release(m.slot, m.turn)
		return
	}
	r.colorTurns.release(m.color, m.turn)
	r.hold(m.color, -1)
	if m.isShade() {
		r.slots.hold(m.swatch(r.palette), -1)
	}
}

func (r *registry) releaseNumber(m *member) {
	if m.agentType != "" {
		r.numbers.release(m.agentType, m.number)
	}
}
