package host

import (
	"slices"
	"strings"
)

// Colors is what a host makes of a definition's color field.
type Colors struct {
	Names    []string // nil if the host has no such field
	TakesHex bool
	anyCase  bool // letter case and spaces around the value do not matter

	// mayTake accepts further names that the host's manual seems to allow. They are
	// never written. It may be nil.
	mayTake func(name string) bool

	// Choices are the names to give to agents without a colour. Ties go to the
	// earliest. There are none where hex is given instead.
	Choices []string

	// SmallFleet are names that pass audit together, where the first three Choices do not.
	// They go to a fleet of three agents or more, if there are enough for it.
	SmallFleet []string

	// Penalty is what the host does about a colour that it does not accept.
	Penalty string
	Strict  bool // the penalty is worse than a missing colour
	Undrawn bool // it accepts a colour, and shows it nowhere

	// Themes are the shades in which the host draws the names, its default theme
	// first. There are none if it draws no colour, or takes it from the terminal.
	Themes []Theme
}

// Theme is one of a host's own themes.
type Theme struct {
	Name   string
	Dark   bool
	Shades []string // "#rrggbb", for each of [Colors.Names] in turn
}

// HasField reports whether the host has a color field.
func (c *Colors) HasField() bool { return c.Names != nil }

// Accepts reports whether the host takes a value, once it has read it.
func (c *Colors) Accepts(value string) bool {
	if c.anyCase {
		value = strings.ToLower(strings.TrimSpace(value))
	}
	if digits, isHex := strings.CutPrefix(value, "#"); isHex {
		return c.TakesHex && len(digits) == 6 && strings.Trim(digits, "0123456789abcdefABCDEF") == ""
	}
	return slices.Contains(c.Names, value) || c.mayTake != nil && c.mayTake(value)
}

// Rejects reports whether a colour meant for another host would go wrong on this one.
func (c *Colors) Rejects(value string) bool {
	return value != "" && !c.Accepts(value) && (c.Strict || c.HasField())
}

// Accepted says in words which values the host takes.
func (c *Colors) Accepted() string {
	names := strings.Join(c.Names, ", ")
	if c.TakesHex {
		return strings.TrimPrefix(names+`, or quoted "#rrggbb"`, ", or ")
	}
	return names
}

// Shade is the "#rrggbb" that the host draws for a value in one of its themes,
// or "" if it draws none.
func (c *Colors) Shade(theme Theme, value string) string {
	if !c.Accepts(value) {
		return ""
	}
	value = strings.ToLower(strings.TrimSpace(value))
	if i := slices.Index(c.Names, value); i >= 0 {
		return theme.Shades[i]
	}
	return value
}
