package install

import (
	"cmp"
	"image/color"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/claudetheme"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/theme"
)

// Terminal is what the colours are solved for.
type Terminal struct {
	Theme   theme.Theme
	Profile colorprofile.Profile // Unknown if it may be true colour at one time and 256 colours at another
}

// savedTerminal is a Terminal in a record. The plugin needs it, having no terminal to ask.
type savedTerminal struct {
	Background string    `json:"background"`
	Foreground string    `json:"foreground"`
	Hues       []float64 `json:"agent_hues,omitempty"`
	ANSI       []string  `json:"ansi"`
	Colors     int       `json:"colors,omitempty"`
	DarkHost   bool      `json:"dark_host"` // the host's theme was dark at the time
}

func colorCounts() map[colorprofile.Profile]int {
	return map[colorprofile.Profile]int{colorprofile.ANSI: 16, colorprofile.ANSI256: 256, colorprofile.TrueColor: 1 << 24}
}

func (t Terminal) save(darkHost bool) *savedTerminal {
	hex := func(c color.Color) string { return colormath.ToRGB(c).String() }
	s := &savedTerminal{hex(t.Theme.Background), hex(t.Theme.Foreground), t.Theme.AgentHues, nil, colorCounts()[t.Profile], darkHost}
	for _, c := range t.Theme.ANSI {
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
	t.Theme = theme.Theme{Background: parse(s.Background), Foreground: parse(s.Foreground), AgentHues: s.Hues}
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

// terminal decides what to solve for, and records it. Told nothing, as in a
// script, it keeps to the last install, unless the host has turned dark or light.
func (p *Plan) terminal(o Options, darkHost bool) Terminal {
	t := Terminal{claudetheme.UsualTerminal(darkHost), o.Profile}
	if saved := p.old.Terminal; o.Theme != nil {
		t.Theme = *o.Theme
	} else if saved != nil && saved.DarkHost == darkHost {
		last := saved.load()
		t = Terminal{last.Theme, cmp.Or(o.Profile, last.Profile)}
	}
	p.new.Terminal = t.save(darkHost)
	return t
}

// LastTerminal returns what the last install into a host was solved for, or else the default.
func LastTerminal(h *host.Host, env project.Env) Terminal {
	if r, err := readRecord(h.ConfigDir(env)); err == nil && r.Terminal != nil {
		return r.Terminal.load()
	}
	return Terminal{Theme: theme.Default()}
}
