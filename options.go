package agenthue

import (
	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

// Option configures a new [Team].
type Option func(*settings)

type settings struct {
	theme   theme.Theme
	profile colorprofile.Profile
	palette *palette.Palette
	rules
}

// rules are the settings that never change.
type rules struct {
	assignment Assignment
	shades     bool
	spacing    bool
}

// WithTheme sets the theme. The default is [theme.Default].
func WithTheme(th theme.Theme) Option { return func(s *settings) { s.theme = th } }

// WithProfile sets how many colours the terminal has. The default is truecolor.
func WithProfile(profile colorprofile.Profile) Option {
	return func(s *settings) { s.profile = profile }
}

// WithPalette sets the theme and profile from a palette that is already solved, such as
// another team's. It outranks [WithTheme] and [WithProfile].
func WithPalette(p *palette.Palette) Option { return func(s *settings) { s.palette = p } }

// WithAssignment sets how agents without a preferred colour get one. The default is [ByOrder].
func WithAssignment(a Assignment) Option { return func(s *settings) { s.assignment = a } }

// WithShades lets the hue say the role and the shade say the instance. The first
// agent with a preferred colour has it exactly, and later ones take the free
// colour nearest in hue: see [palette.Palette.Shade]. Once none is free they
// share it, and differ by mark. No agent's shade depends on a later join.
func WithShades() Option { return func(s *settings) { s.shades = true } }

// WithSpacing is for teams whose agents come and go for hours. Call [Team.Retire] as
// each one finishes. A new agent then gets a colour that keeps clear of the live ones:
// by 14, and by 7 in every kind of vision, while six or fewer have automatic colours,
// and by 10 and 4 where a colour is a shade. Among such colours it takes one never used,
// else the one free longest. The choice is the same in truecolor and at 256 colours.
// Where it can, an automatic colour keeps as clear under [theme.Theme.Opposite] too.
//
// An agent keeps its colour for good, also through [Team.SetTheme]. If a retired one
// comes back while another has a like colour, their marks differ.
func WithSpacing() Option { return func(s *settings) { s.spacing = true } }

// JoinOption describes an agent to [Team.Join].
type JoinOption func(*request)

type request struct {
	agentType, label, color, hashKey string

	placed       *choice
	mark         int
	roomFor      []choice
	staysRetired bool
}

// WithType makes the agent an instance of a type. Unless it has a label, it is
// shown as the type and a number: "Explore 2".
func WithType(agentType string) JoinOption { return func(r *request) { r.agentType = agentType } }

// WithLabel sets the name to show.
func WithLabel(label string) JoinOption { return func(r *request) { r.label = label } }

// WithColor sets a preferred colour: a name or hex, as [palette.ParsePreference]
// reads them. An invalid one is ignored.
func WithColor(color string) JoinOption { return func(r *request) { r.color = color } }

// WithHashKey makes [ByHash] and [Classic] hash key in place of the agent's name.
// Use it where the name is an id that changes from run to run.
func WithHashKey(key string) JoinOption { return func(r *request) { r.hashKey = key } }

// StayRetired changes a retired agent's label or [Placement] without bringing it back.
// It does nothing to any other agent.
func StayRetired() JoinOption { return func(r *request) { r.staysRetired = true } }
