package cli

import (
	"cmp"
	"fmt"
	"image/color"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/cast"
	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/policy"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/palette"
)

// A roster prints seats as a table that fits the terminal.
type roster struct {
	*app
	seats   []*cast.Seat
	tones   palette.Tones
	width   int
	inColor bool

	// Column widths; 0 hides a column.
	mark, badge, host, model, origin, about int
}

const columnGap = 2

func newRoster(a *app, seats []*cast.Seat, tones palette.Tones, inColor bool) *roster {
	const pipeWidth, longestBadge, longestModel, fewestForAbout = 140, 44, 20, 24
	r := &roster{app: a, seats: seats, tones: tones, width: width(pipeWidth), inColor: inColor}
	for _, s := range seats {
		r.mark = max(r.mark, ansi.StringWidth(s.ID.Mark()))
	}
	for _, s := range seats {
		r.badge = max(r.badge, ansi.StringWidth(r.badgeOf(s, r.width)))
		r.host = max(r.host, len(hostOf(s)))
		r.model = max(r.model, ansi.StringWidth(draw.Line(s.Model, longestModel)))
		r.origin = max(r.origin, ansi.StringWidth(r.originOf(s)))
	}
	r.badge = min(r.badge, max(longestBadge, r.width/2-10))
	left := func() int {
		room := r.width - r.badge
		for _, column := range []int{r.host, r.model, r.origin} {
			if column > 0 {
				room -= column + columnGap
			}
		}
		return room
	}
	r.badge = min(r.badge, max(24, r.badge+left()), r.width)
	for _, column := range []*int{&r.model, &r.host, &r.origin} {
		if left() < 0 {
			*column = 0
		}
	}
	if left()-columnGap >= fewestForAbout {
		r.about = left() - columnGap
	}
	return r
}

// badgeOf is the mark, in a column of its own, and the name on its colour.
func (r *roster) badgeOf(s *cast.Seat, width int) string {
	mark := draw.Pad(s.ID.Render(s.ID.Mark()), r.mark) + " "
	if !r.inColor {
		return mark + draw.Label(s.ID, width-r.mark-1)
	}
	return mark + s.ID.Highlight(" "+draw.Label(s.ID, width-r.mark-3)+" ")
}

func hostOf(s *cast.Seat) string {
	if s.Guessed && !s.Host.UsesTeamFiles() {
		return s.Host.Name + "?"
	}
	return s.Host.Name
}

func (r *roster) originOf(s *cast.Seat) string {
	const longestValue = 13
	origin, declared := draw.Paint(r.tones.Muted, "by "+s.Source), draw.Line(s.Color.Value, longestValue)
	switch s.Source {
	case "declared":
		origin = draw.Paint(r.tones.Muted, "declared ") + declared
	case "pinned":
		origin = draw.Paint(r.tones.Muted, "pinned ") + s.Pin.Color
	}
	switch s.Code {
	case policy.InvalidColor, policy.UnsupportedColor:
		origin += draw.Paint(r.tones.Error, " ✗")
	case policy.WrongColor:
		origin += draw.Paint(r.tones.Warning, " ≠")
	default:
	}
	return origin
}

func (r *roster) print(survey *policy.Survey) {
	scope := ""
	for i, s := range r.seats {
		if s.Scope != scope {
			if scope = s.Scope; i > 0 {
				r.println()
			}
			r.println(draw.Paint(r.tones.Muted, draw.Line(scopeTitle(s), r.width)))
		}
		r.printSeat(s)
	}
	r.println()
	r.printNotes(survey)
}

func scopeTitle(s *cast.Seat) string {
	up, _ := filepath.Rel(s.Abs, s.Scope)
	return filepath.Join(s.Path, up)
}

func (r *roster) printSeat(s *cast.Seat) {
	line := draw.Pad(r.badgeOf(s, r.badge), r.badge)
	for _, cell := range []struct {
		text  string
		width int
	}{
		{draw.Paint(r.tones.Muted, hostOf(s)), r.host},
		{draw.Paint(r.tones.Muted, draw.Line(s.Model, r.model)), r.model},
		{r.originOf(s), r.origin},
		{draw.Line(s.Description, r.about), r.about},
	} {
		if cell.width > 0 {
			line += "  " + draw.Pad(cell.text, cell.width)
		}
	}
	r.println(line)
	if r.about == 0 && s.Description != "" {
		r.println(strings.Repeat(" ", r.mark+2), draw.Line(s.Description, r.width-r.mark-2))
	}
}

// A note is one remark, made once for all the agents that it is about.
type note struct {
	sign   string
	tone   color.Color
	remark string
	agents []string
}

func (r *roster) notes(survey *policy.Survey) (notes []*note) {
	byRemark := map[string]*note{}
	add := func(sign string, tone color.Color, remark, agent string) {
		if byRemark[sign+remark] == nil {
			byRemark[sign+remark] = &note{sign: sign, tone: tone, remark: remark}
			notes = append(notes, byRemark[sign+remark])
		}
		byRemark[sign+remark].agents = append(byRemark[sign+remark].agents, agent)
	}
	duplicates := survey.Duplicates()
	for _, s := range r.seats {
		switch s.Code {
		case policy.InvalidColor, policy.UnsupportedColor:
			add("✗", r.tones.Error, "Invalid, as "+s.Objection(), fmt.Sprintf("%s (%s)", s.Name, text.Clip(s.Color.Value, 20)))
		case policy.WrongColor:
			add("≠", r.tones.Warning, "Expected "+s.Expected+" by "+s.RuleName(), fmt.Sprintf("%s (%s)", s.Name, s.Color.Value))
		default:
		}
		if duplicates[s.Verdict] != nil {
			add("!", r.tones.Warning, "One name twice", s.Name)
		}
	}
	for _, s := range r.seats {
		if first := s.Sharers[0]; len(s.Sharers) > 1 {
			shared := cmp.Or(first.ID.ColorName(), first.ID.Swatch().Fill.String())
			add(first.ID.Render("●"), nil, fmt.Sprintf("%d share %s", len(s.Sharers), shared), s.Name)
		}
	}
	return notes
}

func (r *roster) printNotes(survey *policy.Survey) {
	const mostNotes, mostAgents = 12, 6
	notes := r.notes(survey)
	for _, n := range notes[:min(len(notes), mostNotes)] {
		agents := strings.Join(n.agents[:min(len(n.agents), mostAgents)], ", ")
		if len(n.agents) > mostAgents {
			agents += fmt.Sprintf(" and %d more", len(n.agents)-mostAgents)
		}
		r.printHanging(draw.Paint(n.tone, n.sign)+" ", n.remark+": "+agents, r.width)
	}
	summary := text.Count(len(r.seats), "agent") + "."
	if len(notes) > mostNotes {
		summary += fmt.Sprintf(" %s not shown.", text.Count(len(notes)-mostNotes, "more note"))
	}
	if len(notes) > 0 && !strings.Contains(notes[0].remark, " share ") {
		summary += ` "agenthue check" lists every fault.`
	}
	for _, line := range draw.Wrap(summary, r.width) {
		r.println(draw.Paint(r.tones.Muted, line))
	}
}

// printHanging wraps untrusted text after a lead.
func (a *app) printHanging(lead, body string, width int) {
	indent := ansi.StringWidth(lead)
	for _, line := range draw.Wrap(text.Line(body), width-indent) {
		a.println(lead, line)
		lead = strings.Repeat(" ", indent)
	}
}
