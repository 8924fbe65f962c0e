package agenthue

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/palette"
)

const (
	saveVersion = 1
	maxSaveSize = 256 << 20
	maxTurn     = 1 << 20
)

type savedTeam struct {
	Version  int               `json:"version"`
	Profile  string            `json:"profile"` // that the marks are for
	Agents   []savedAgent      `json:"agents"`
	Retired  []savedAgent      `json:"retired,omitempty"`
	Declared map[string]string `json:"declared,omitempty"` // colours by type
	Reserved []string          `json:"reserved,omitempty"`
	FreedAt  []uint64          `json:"freed_at,omitempty"` // by slot, so that later joins go as they would have
	Freed    []Placement       `json:"freed,omitempty"`    // the same with spacing: the colour free longest first
}

type savedAgent struct {
	Name     string         `json:"name"`
	Type     string         `json:"type,omitempty"`
	Number   int            `json:"number,omitempty"`
	Label    string         `json:"label,omitempty"`
	Slot     *int           `json:"slot,omitempty"`
	Home     *int           `json:"home,omitempty"` // if a theme moved it
	Color    string         `json:"color,omitempty"`
	Hashed   bool           `json:"hashed,omitempty"`
	Shade    *colormath.RGB `json:"shade,omitempty"`
	NthShade int            `json:"nth_shade,omitempty"`
	Turn     int            `json:"turn,omitempty"`
	Mark     int            `json:"mark,omitempty"`
}

// Save writes the team as JSON, for [Team.Restore]: its live and retired agents,
// and its declared and reserved colours. It can be restored under any theme.
func (t *Team) Save(w io.Writer) (err error) {
	if w == nil {
		return errors.New("saving a team: the writer is nil")
	}
	var saved savedTeam
	t.locked(func(r *registry) { saved, err = r.save() })
	if err != nil {
		return fmt.Errorf("saving a team: %w", err)
	}
	return json.NewEncoder(w).Encode(saved)
}

func (r *registry) save() (saved savedTeam, err error) {
	saved = savedTeam{Version: saveVersion, Profile: r.palette.Profile().String(), Agents: []savedAgent{}, Declared: map[string]string{}}
	check := func(name string) {
		if !utf8.ValidString(name) {
			err = fmt.Errorf("the name %q is not UTF-8, so JSON cannot hold it", name)
		}
	}
	for _, m := range r.inOrder() {
		check(m.name)
		if m.retired {
			saved.Retired = append(saved.Retired, m.save())
		} else {
			saved.Agents = append(saved.Agents, m.save())
		}
	}
	for agentType, pref := range r.declarations() {
		check(agentType)
		saved.Declared[agentType] = pref.String()
	}
	for pref := range r.reserved {
		saved.Reserved = append(saved.Reserved, pref.String())
	}
	slices.Sort(saved.Reserved)
	if r.slots.clock > 0 {
		saved.FreedAt = slices.Clone(r.slots.freedAt[:])
	}
	if r.spacing {
		freedAt := r.spacer.freedAt
		for _, c := range slices.SortedFunc(maps.Keys(freedAt), func(a, b choice) int { return cmp.Compare(freedAt[a], freedAt[b]) }) {
			saved.Freed = append(saved.Freed, c.placement(0))
		}
	}
	return saved, err
}

func (m *member) save() savedAgent {
	a := savedAgent{Name: m.name, Type: m.agentType, Number: m.number, Label: m.label, Hashed: m.isHashed, Shade: m.shade, NthShade: m.nthShade, Turn: m.turn, Mark: m.mark}
	if m.slot == noSlot {
		a.Color = m.color.String()
	} else {
		a.Slot = new(m.slot)
	}
	if m.home != m.slot {
		a.Home = new(m.home)
	}
	return a
}

// Restore replaces the team's agents with those that [Team.Save] wrote, and adds
// the declared and reserved colours. Where both declare a type, the team's own
// declaration stays. On an error the team is unchanged.
func (t *Team) Restore(r io.Reader) (err error) {
	if r == nil {
		return errors.New("restoring a team: the reader is nil")
	}
	var saved savedTeam
	if err := json.NewDecoder(io.LimitReader(r, maxSaveSize)).Decode(&saved); err != nil {
		return fmt.Errorf("restoring a team (at most %d MiB): %w", maxSaveSize>>20, err)
	}
	if saved.Version != saveVersion {
		return fmt.Errorf("restoring a team: format version %d is not supported: this release reads version %d", saved.Version, saveVersion)
	}
	t.replace(func(old *registry) *registry {
		next := old.withoutMembers(old.palette)
		if err = next.restore(&saved); err != nil {
			err = fmt.Errorf("restoring a team: %w", err)
			return old
		}
		return next
	})
	return err
}

func (r *registry) restore(saved *savedTeam) error {
	if err := r.restoreColors(saved); err != nil {
		return err
	}
	c := change{profile: saved.Profile != r.palette.Profile().String()}
	c.colors = c.profile
	var members []*member
	listed := map[string]bool{}
	for i, agent := range slices.Concat(saved.Agents, saved.Retired) {
		m, err := agent.member()
		if listed[m.name] {
			err = errors.New("is listed twice")
		}
		if err != nil {
			return fmt.Errorf("agent %q: %w", m.name, err)
		}
		listed[m.name], m.retired = true, i >= len(saved.Agents)
		members = append(members, m)
		// A shade that this palette would alter was found for another theme.
		c.colors = c.colors || m.shade != nil && m.swatch(r.palette).Fill.RGB != *m.shade
	}
	copy(r.slots.freedAt[:], saved.FreedAt)
	r.slots.clock = slices.Max(r.slots.freedAt[:])
	for _, p := range saved.Freed {
		if freed, valid := p.choice(); valid && r.spacing {
			r.spacer.take(freed)
			r.spacer.release(freed)
		}
	}
	r.adopt(members, c)
	return nil
}

func (r *registry) restoreColors(saved *savedTeam) error {
	for agentType, color := range saved.Declared {
		pref, err := palette.ParsePreference(color)
		if err != nil {
			return fmt.Errorf("type %q: %w", agentType, err)
		}
		if _, isDeclared := r.declaredFor(agentType); !isDeclared {
			r.declare(agentType, pref)
		}
	}
	for _, color := range saved.Reserved {
		pref, err := palette.ParsePreference(color)
		if err != nil {
			return fmt.Errorf("reserved: %w", err)
		}
		r.reserve(pref)
	}
	return nil
}

func (a savedAgent) member() (*member, error) {
	m := &member{name: a.Name, agentType: a.Type, number: a.Number, label: a.Label, turn: a.Turn, mark: a.Mark}
	if min(a.Turn, a.Number, a.Mark) < 0 || max(a.Turn, a.Number, a.Mark) > maxTurn {
		return m, fmt.Errorf("turn, number and mark must be from 0 to %d", maxTurn)
	}
	if a.Slot == nil {
		color, err := palette.ParsePreference(a.Color)
		m.setSlot(noSlot)
		m.color, m.isHashed, m.shade, m.nthShade = color, a.Hashed, a.Shade, a.NthShade
		if a.NthShade < 0 || a.NthShade >= mostShades {
			return m, fmt.Errorf("nth_shade must be from 0 to %d", mostShades-1)
		}
		return m, err
	}
	m.slot, m.home = *a.Slot, *cmp.Or(a.Home, a.Slot)
	if min(m.slot, m.home) < 0 || max(m.slot, m.home) >= palette.Size {
		return m, fmt.Errorf("slot must be from 0 to %d", palette.Size-1)
	}
	return m, nil
}
