package install

import (
	"cmp"
	"image/color"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/host/claudetheme"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/theme"
)

// Terminal is what the colours are solved for.
type Terminal struct {
	Theme   theme.Theme
	Profile colorprofile.Profile // Unknown if it may be true colour at one time and 256 colours at another
}

// savedTerminal is a Terminal in a record. A shim needs it, having no terminal to ask.
type savedTerminal struct {
	Background string    `json:"background"`
	Foreground string    `json:"foreground"`
	Muted      string    `json:"muted,omitempty"`
	Success    string    `json:"success,omitempty"`
	Warning    string    `json:"warning,omitempty"`
	Error      string    `json:"error,omitempty"`
	Hues       []float64 `json:"agent_hues,omitempty"`
	ANSI       []string  `json:"ansi"`
	Colors     int       `json:"colors,omitempty"`
	DarkHost   bool      `json:"dark_host"` // the host's theme was dark at the time
}

func colorCounts() map[colorprofile.Profile]int {
	return map[colorprofile.Profile]int{colorprofile.ANSI: 16, colorprofile.ANSI256: 256, colorprofile.TrueColor: 1 << 24} //nolint:exhaustive // The rest have no colours.
}

func (t Terminal) save(darkHost bool) *savedTerminal {
	hex := func(c color.Color) string { return colormath.ToRGB(c).String() }
	th := t.Theme.Complete()
	s := &savedTerminal{
		Background: hex(th.Background), Foreground: hex(th.Foreground),
		Muted: hex(th.Muted), Success: hex(th.Success), Warning: hex(th.Warning), Error: hex(th.Error),
		Hues: th.AgentHues, Colors: colorCounts()[t.Profile], DarkHost: darkHost,
	}
	for _, c := range th.ANSI {
		s.ANSI = append(s.ANSI, hex(c))
	}
	return s
}

func (s *savedTerminal) load() (t Terminal) {
	parse := func(hex string) color.Color {
		if c, err := colormath.ParseHex(hex); err == nil {
			return c
		}
		return nil
	}
	t.Theme = theme.Theme{
		Background: parse(s.Background), Foreground: parse(s.Foreground), AgentHues: s.Hues,
		Muted: parse(s.Muted), Success: parse(s.Success), Warning: parse(s.Warning), Error: parse(s.Error),
	}
	for i, hex := range s.ANSI[:min(len(s.ANSI), len(t.Theme.ANSI))] {
		t.Theme.ANSI[i] = parse(hex)
	}
	t.Theme = t.Theme.Complete()
	for profile, count := range colorCounts() {
		if count == s.Colors {
			t.Profile = profile
		}
	}
	return t
}

// keepTerminal records the terminal that the options give, or else the last install's.
func (p *Plan) keepTerminal() {
	p.new.Terminal = p.old.Terminal
	if p.Theme != nil || p.Profile != colorprofile.Unknown {
		p.RecordTerminal(p.IsDark())
	}
}

// RecordTerminal returns what to solve for, given whether the host's own theme is dark, and records it.
// Where no terminal answers, as in a script, it keeps to the last install, unless the host has turned dark or light.
func (p *Plan) RecordTerminal(darkHost bool) Terminal {
	t := Terminal{claudetheme.UsualTerminal(darkHost), p.Profile}
	if saved := p.old.Terminal; p.Theme != nil {
		t.Theme = *p.Theme
	} else if saved != nil && saved.DarkHost == darkHost {
		last := saved.load()
		t = Terminal{last.Theme, cmp.Or(p.Profile, last.Profile)}
	}
	p.new.Terminal = t.save(darkHost)
	return t
}

// IsDark reports whether the terminal is dark, or else whether the host was at the last install. The default is dark.
func (p *Plan) IsDark() bool {
	if p.Theme != nil {
		return p.Theme.IsDark()
	}
	return p.old.Terminal == nil || p.old.Terminal.DarkHost
}

// SavedTerminal returns what the last install into a host was solved for, if it recorded that.
func SavedTerminal(in Installer, env project.Env) (Terminal, bool) {
	for _, folder := range in.Target().folders(env) {
		if r, err := readRecord(folder); err == nil && r.Terminal != nil {
			return r.Terminal.load(), true
		}
	}
	return Terminal{Theme: theme.Default()}, false
}
