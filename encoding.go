package agenthue

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"slices"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/palette"
)

// String is the label, with no colour.
func (id Identity) String() string { return id.Label() }

// LogValue logs the agent as its label.
func (id Identity) LogValue() slog.Value { return slog.StringValue(id.Label()) }

// The colours' fields are named as in the command's JSON.
type identityJSON struct {
	Name      string        `json:"name"`
	Label     string        `json:"label"`
	Mark      string        `json:"mark"`
	Slot      int           `json:"slot"`
	Color     string        `json:"color,omitempty"`
	Accent    colormath.RGB `json:"accent"`
	Fill      colormath.RGB `json:"badge_bg"`
	Text      colormath.RGB `json:"badge_fg"`
	AsBadge   bool          `json:"as_badge,omitempty"`
	Reverse   bool          `json:"reverse,omitempty"`
	Retired   bool          `json:"retired,omitempty"`
	Placement Placement     `json:"placement,omitzero"`
	Profile   string        `json:"profile"`
	Indices   [3]int        `json:"indices,omitzero"` // of the three colours, at 256 or 16 colours
}

var (
	profileNames  = [...]string{colorprofile.Unknown: "", colorprofile.NoTTY: "none", colorprofile.ASCII: "ascii", colorprofile.ANSI: "16", colorprofile.ANSI256: "256", colorprofile.TrueColor: "truecolor"}
	directIndices = [...]int{-1, -1, -1}
)

// MarshalJSON writes the name, label, mark and colours. The zero Identity is null.
func (id Identity) MarshalJSON() ([]byte, error) {
	l := id.look
	if l == nil {
		return []byte("null"), nil
	}
	s := l.swatch
	encoded := identityJSON{
		Name: l.name, Label: l.label, Mark: s.Mark, Slot: l.slot, Color: l.colorName, Retired: l.retired, Placement: l.placement,
		Accent: s.Accent.RGB, Fill: s.Fill.RGB, Text: s.Text.RGB, AsBadge: s.AsBadge, Reverse: s.Reverse,
		Profile: profileNames[min(l.profile, colorprofile.TrueColor)],
	}
	if indices := [...]int{s.Accent.Index, s.Fill.Index, s.Text.Index}; indices != directIndices {
		encoded.Indices = indices
	}
	return json.Marshal(encoded)
}

// UnmarshalJSON reads an identity that draws as the marshalled one did.
func (id *Identity) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	e := identityJSON{Profile: profileNames[colorprofile.TrueColor], Indices: directIndices}
	if err := json.Unmarshal(data, &e); err != nil {
		return fmt.Errorf("reading an identity: %w", err)
	}
	profile := slices.Index(profileNames[:], e.Profile)
	if profile < 0 {
		return fmt.Errorf("reading an identity: %w", text.Unknown("profile", e.Profile, profileNames[1:]))
	}
	if slices.Max(e.Indices[:]) > math.MaxUint8 {
		return fmt.Errorf("reading an identity: the colour indices %v pass %d", e.Indices, math.MaxUint8)
	}
	*id = newIdentity(look{
		name: e.Name, label: text.Line(e.Label), colorName: e.Color, slot: e.Slot, retired: e.Retired, placement: e.Placement, profile: colorprofile.Profile(profile),
		swatch: palette.Swatch{
			Accent: palette.Ink{RGB: e.Accent, Index: e.Indices[0]},
			Fill:   palette.Ink{RGB: e.Fill, Index: e.Indices[1]},
			Text:   palette.Ink{RGB: e.Text, Index: e.Indices[2]},
			Mark:   text.Line(e.Mark), AsBadge: e.AsBadge, Reverse: e.Reverse,
		},
	})
	return nil
}
