package agenthue

import (
	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/theme"
)

// Option configures a new [Team].
type Option func(*settings)

type settings struct {
	theme      theme.Theme
	profile    colorprofile.Profile
	assignment Assignment
}

// WithTheme sets the theme. The default is [theme.Default].
func WithTheme(th theme.Theme) Option { return func(s *settings) { s.theme = th } }

// WithProfile sets how many colours the terminal has. The default is truecolor.
func WithProfile(profile colorprofile.Profile) Option {
	return func(s *settings) { s.profile = profile }
}

// WithAssignment sets how agents without a preferred colour get one. The default is [ByOrder].
func WithAssignment(a Assignment) Option { return func(s *settings) { s.assignment = a } }

// JoinOption describes an agent to [Team.Join].
type JoinOption func(*request)

type request struct{ agentType, label, color string }

// WithType makes the agent an instance of a type. Unless it has a label, it is
// shown as the type and a number: "Explore 2".
func WithType(agentType string) JoinOption { return func(r *request) { r.agentType = agentType } }

// WithLabel sets the name to show.
func WithLabel(label string) JoinOption { return func(r *request) { r.label = label } }

// WithColor sets a preferred colour: a name or hex, as [palette.ParsePreference]
// reads them. An invalid one is ignored.
func WithColor(color string) JoinOption { return func(r *request) { r.color = color } }
