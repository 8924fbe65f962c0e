package agenthue

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/agenthue/agenthue/palette"
)

const (
	saveVersion = 1
	maxSaveSize = 256 << 20
	maxTurn     = 1 << 20
)

type savedTeam struct {
	Version int          `json:"version"`
	Profile string       `json:"profile"` // that the marks are for
	Agents  []savedAgent `json:"agents"`
	FreedAt []uint64     `json:"freed_at,omitempty"` // by slot, so that later joins go as they would have
}

type savedAgent struct {
	Name   string `json:"name"`
	Type   string `json:"type,omitempty"`
	Number int    `json:"number,omitempty"`
	Label  string `json:"label,omitempty"`
	Slot   *int   `json:"slot,omitempty"`
	Color  string `json:"color,omitempty"`
	Turn   int    `json:"turn,omitempty"`
	Mark   int    `json:"mark,omitempty"`
}

// Save writes the live agents' assignments as JSON, for [Team.Restore]. They do
// not depend on the theme.
func (t *Team) Save(w io.Writer) error {
	saved := savedTeam{Version: saveVersion, Agents: []savedAgent{}}
	t.mu.Lock()
	saved.Profile = t.Palette().Profile().String()
	for _, m := range t.roster.inOrder() {
		agent := savedAgent{Name: m.name, Type: m.agentType, Number: m.number, Label: m.label, Turn: m.turn, Mark: m.mark}
		if m.slot == noSlot {
			agent.Color = m.color.String()
		} else {
			agent.Slot = new(m.slot)
		}
		saved.Agents = append(saved.Agents, agent)
	}
	if t.roster.slots.clock > 0 {
		saved.FreedAt = slices.Clone(t.roster.slots.freedAt[:])
	}
	t.mu.Unlock()
	for _, agent := range saved.Agents {
		if !utf8.ValidString(agent.Name) {
			return fmt.Errorf("saving a team: the name %q is not UTF-8, so JSON cannot hold it", agent.Name)
		}
	}
	return json.NewEncoder(w).Encode(saved)
}

// Restore replaces the live agents with those that [Team.Save] wrote. Declared
// colours stay. On an error the team is unchanged.
func (t *Team) Restore(r io.Reader) error {
	var saved savedTeam
	if err := json.NewDecoder(io.LimitReader(r, maxSaveSize)).Decode(&saved); err != nil {
		return fmt.Errorf("restoring a team (at most %d MiB): %w", maxSaveSize>>20, err)
	}
	if saved.Version != saveVersion {
		return fmt.Errorf("restoring a team: format version %d is not supported: this release reads version %d", saved.Version, saveVersion)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	restored, next := newRoster(t.assignment, t.Palette()), newView(t.Palette())
	for agentType, pref := range t.roster.declared {
		restored.declare(agentType, pref)
	}
	for _, agent := range saved.Agents {
		m, err := agent.member()
		if restored.members[agent.Name] != nil {
			err = errors.New("is listed twice")
		}
		if err != nil {
			return fmt.Errorf("restoring a team: agent %q: %w", agent.Name, err)
		}
		restored.add(m)
		next.identities.Store(m.name, restored.redress(m, saved.Profile == t.Palette().Profile().String()))
	}
	copy(restored.slots.freedAt[:], saved.FreedAt)
	restored.slots.clock = slices.Max(restored.slots.freedAt[:])
	t.roster = restored
	t.view.Store(next)
	return nil
}

func (a savedAgent) member() (*member, error) {
	m := &member{name: a.Name, agentType: a.Type, number: a.Number, label: a.Label, slot: noSlot, turn: a.Turn, mark: a.Mark}
	var err error
	switch {
	case min(a.Turn, a.Number, a.Mark) < 0 || max(a.Turn, a.Number, a.Mark) > maxTurn:
		err = fmt.Errorf("turn, number and mark must be from 0 to %d", maxTurn)
	case a.Slot == nil:
		m.color, err = palette.ParsePreference(a.Color)
	case *a.Slot < 0 || *a.Slot >= palette.Size:
		err = fmt.Errorf("slot must be from 0 to %d", palette.Size-1)
	default:
		m.slot = *a.Slot
	}
	return m, err
}
