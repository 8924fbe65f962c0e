package audit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/palette"
)

// A declaration is one agent's declared or pinned colour.
type declaration struct {
	agent, color string
	host         *host.Host // which draws that colour, or nil if only agenthue does
}

// A team is the agents of a team file, which its host colours by their order.
type team struct {
	file   string
	agents []string
}

// MaxDeclared is how many different colours a fleet's audit compares.
const MaxDeclared = 4096

// Subject is what to audit. With no fleet added, that is the palette itself.
type Subject struct {
	// Settings may be nil. A host then has its default theme, or its light one if the palette's is light.
	Settings *Settings

	declarations []declaration
	teams        []team
}

// AddFleet takes the colours that a fleet's agents are drawn in. With isUnnamed, the person named
// no path, and all of the default host's colours stand in if none of its agents declares one.
func (s *Subject) AddFleet(fleet *policy.Result, isUnnamed bool, warn func(string, ...any)) error {
	for _, v := range fleet.Verdicts {
		h := v.Host
		if h.UsesTeamFiles() {
			if len(s.teams) == 0 || s.teams[len(s.teams)-1].file != v.Path {
				s.teams = append(s.teams, team{file: v.Path})
			}
			last := &s.teams[len(s.teams)-1]
			last.agents = append(last.agents, v.Name)
		}
		d := declaration{agent: v.Name, host: h, color: v.Color.Value}
		if len(h.Colors.Themes) == 0 || v.Guessed && !v.HasValidColor() {
			d.host = nil
			d.color, _ = v.Preference()
		}
		switch {
		case d.host != nil && v.HasValidColor(), d.host == nil && d.color != "":
			s.declarations = append(s.declarations, d)
		case v.Color.Value != "":
			warn("%s: left out %q, which is no colour to %s", text.Line(v.Path), text.Clip(v.Color.Value, 40), h.Title)
		}
	}
	usual, isEmpty := host.Default(), s.declarations == nil && s.teams == nil
	hasUsual := slices.ContainsFunc(s.declarations, func(d declaration) bool { return d.host == usual })
	switch {
	case isUnnamed && !hasUsual && (isEmpty || install.Target{Host: usual}.IsPresent(s.Settings.Env)):
		for _, name := range usual.Colors.Names {
			s.declarations = append(s.declarations, declaration{color: name, host: usual})
		}
	case len(fleet.Verdicts) == 0:
		return fleet.Empty()
	case isEmpty:
		return errors.New(`the fleet declares no colours: "agenthue fix" gives it some`)
	}
	return nil
}

// Sheets audits the subject, with a sheet for each host that draws some of its colours, and for each team file.
func (s *Subject) Sheets(p *palette.Palette) (sheets []*Sheet, err error) {
	if s.declarations == nil && s.teams == nil {
		return []*Sheet{Palette(p)}, nil
	}
	for _, h := range append(host.All(), nil) {
		own := slices.DeleteFunc(slices.Clone(s.declarations), func(d declaration) bool { return d.host != h })
		if len(own) == 0 {
			continue
		}
		view, err := screenOf(h, p, s.Settings)
		if err != nil {
			return nil, err
		}
		sheet, err := view.audit(own)
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, sheet)
	}
	for _, t := range s.teams {
		sheet, err := t.audit(p, s.Settings)
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, sheet)
	}
	return sheets, nil
}

func (sc screen) audit(declarations []declaration) (*Sheet, error) {
	var swatches []palette.Swatch
	var names []string
	var agents [][]string
	// Synonyms are one colour. Other names that a host draws alike are two, which lie too close.
	type color struct {
		palette.Swatch
		meaning colormath.RGB
	}
	index := map[color]int{}
	for _, d := range declarations {
		pref, err := palette.ParsePreference(d.color)
		if err != nil {
			return nil, err
		}
		c := color{Swatch: sc.draw(pref)}
		if sc.host != nil {
			c.meaning = pref.RGB
		}
		if _, seen := index[c]; !seen {
			index[c] = len(swatches)
			swatches, names, agents = append(swatches, c.Swatch), append(names, pref.String()), append(agents, nil)
		}
		if d.agent != "" {
			agents[index[c]] = append(agents[index[c]], d.agent)
		}
	}
	if len(swatches) > MaxDeclared {
		return nil, fmt.Errorf("the fleet declares %d different colours, past the limit of %d", len(swatches), MaxDeclared)
	}
	s := newSheet(sc.terminal, sc.profile, swatches, names, sc.contrast())
	for i := range s.Colors {
		s.Colors[i].Agents = agents[i]
	}
	s.measure(swatches, palette.Measure, sc.floor(len(swatches)))
	if sc.host != nil {
		s.Host, s.hostTitle, s.HostTheme = sc.host.Name, sc.host.Title, sc.hostTheme
	}
	if len(s.Misses) > 0 {
		s.Advice = sc.advice
	}
	return s, nil
}
