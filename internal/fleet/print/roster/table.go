package roster

import (
	"cmp"
	"fmt"
	"image/color"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/palette"
)

type table struct {
	lines   []string
	rows    []*Row
	tones   palette.Tones
	width   int
	inColor bool

	// Column widths; 0 hides a column.
	mark, badge, host, model, origin, about int
}

const columnGap = 2

// Table is the lines of a table that fits a width, with notes on what is wrong.
func Table(rows []*Row, duplicates map[*policy.Verdict]*policy.Verdict, tones palette.Tones, width int, inColor bool) []string {
	t := &table{rows: rows, tones: tones, width: width, inColor: inColor}
	t.fitColumns()
	scope := ""
	for i, row := range rows {
		if row.Scope != scope {
			if scope = row.Scope; i > 0 {
				t.add("")
			}
			t.add(draw.Paint(tones.Muted, draw.Line(scopeTitle(row), width)))
		}
		t.addRow(row)
	}
	t.add("")
	t.addNotes(t.notes(duplicates))
	return t.lines
}

func (t *table) add(lines ...string) { t.lines = append(t.lines, lines...) }

func (t *table) fitColumns() {
	const longestBadge, longestModel, fewestForAbout = 44, 20, 24
	for _, row := range t.rows {
		t.mark = max(t.mark, ansi.StringWidth(row.ID.Mark()))
	}
	for _, row := range t.rows {
		t.badge = max(t.badge, ansi.StringWidth(t.badgeOf(row, t.width)))
		t.host = max(t.host, len(hostOf(row)))
		t.model = max(t.model, ansi.StringWidth(draw.Line(row.Model, longestModel)))
		t.origin = max(t.origin, ansi.StringWidth(t.originOf(row)))
	}
	t.badge = min(t.badge, max(longestBadge, t.width/2-10))
	left := func() int {
		room := t.width - t.badge
		for _, column := range []int{t.host, t.model, t.origin} {
			if column > 0 {
				room -= column + columnGap
			}
		}
		return room
	}
	t.badge = min(t.badge, max(24, t.badge+left()), t.width)
	for _, column := range []*int{&t.model, &t.host, &t.origin} {
		if left() < 0 {
			*column = 0
		}
	}
	if left()-columnGap >= fewestForAbout {
		t.about = left() - columnGap
	}
}

// badgeOf is the mark, in a column of its own, and the name on its colour.
func (t *table) badgeOf(row *Row, width int) string {
	mark := draw.Pad(row.ID.Render(row.ID.Mark()), t.mark) + " "
	if !t.inColor {
		return mark + draw.Label(row.ID, width-t.mark-1)
	}
	return mark + row.ID.Highlight(" "+draw.Label(row.ID, width-t.mark-3)+" ")
}

func hostOf(row *Row) string {
	if row.Guessed && !row.Host.UsesTeamFiles() {
		return row.Host.Name + "?"
	}
	return row.Host.Name
}

func (t *table) originOf(row *Row) string {
	const longestValue = 13
	origin, declared := draw.Paint(t.tones.Muted, "by "+row.Source), draw.Line(row.Color.Value, longestValue)
	switch row.Source {
	case "declared":
		origin = draw.Paint(t.tones.Muted, "declared ") + declared
	case "pinned":
		origin = draw.Paint(t.tones.Muted, "pinned ") + row.Pin.Color
	}
	switch row.Code {
	case finding.InvalidColor, finding.UnsupportedColor:
		origin += draw.Paint(t.tones.Error, " ✗")
	case finding.WrongColor:
		origin += draw.Paint(t.tones.Warning, " ≠")
	default:
	}
	return origin
}

func scopeTitle(row *Row) string {
	up, _ := filepath.Rel(row.Abs, row.Scope)
	return filepath.ToSlash(filepath.Join(row.Path, up))
}

func (t *table) addRow(row *Row) {
	line := draw.Pad(t.badgeOf(row, t.badge), t.badge)
	for _, cell := range []struct {
		text  string
		width int
	}{
		{draw.Paint(t.tones.Muted, hostOf(row)), t.host},
		{draw.Paint(t.tones.Muted, draw.Line(row.Model, t.model)), t.model},
		{t.originOf(row), t.origin},
		{draw.Line(row.Description, t.about), t.about},
	} {
		if cell.width > 0 {
			line += "  " + draw.Pad(cell.text, cell.width)
		}
	}
	t.add(line)
	if t.about == 0 && row.Description != "" {
		t.add(strings.Repeat(" ", t.mark+2) + draw.Line(row.Description, t.width-t.mark-2))
	}
}

// A note is one remark, made once for all the agents that it is about.
type note struct {
	sign   string
	tone   color.Color
	remark string
	agents []string
}

func (t *table) notes(duplicates map[*policy.Verdict]*policy.Verdict) (notes []*note) {
	byRemark := map[string]*note{}
	addNote := func(sign string, tone color.Color, remark, agent string) {
		if byRemark[sign+remark] == nil {
			byRemark[sign+remark] = &note{sign: sign, tone: tone, remark: remark}
			notes = append(notes, byRemark[sign+remark])
		}
		byRemark[sign+remark].agents = append(byRemark[sign+remark].agents, agent)
	}
	for _, row := range t.rows {
		switch row.Code {
		case finding.InvalidColor, finding.UnsupportedColor:
			addNote("✗", t.tones.Error, "Invalid, as "+row.Objection(), fmt.Sprintf("%s (%s)", row.Name, text.Clip(row.Color.Value, 20)))
		case finding.WrongColor:
			addNote("≠", t.tones.Warning, "Expected "+row.Expected+" by "+row.RuleName(), fmt.Sprintf("%s (%s)", row.Name, row.Color.Value))
		default:
		}
		if !row.IsLoaded() {
			addNote("✗", t.tones.Error, "Not loaded by "+row.Host.Title, row.Name)
		}
		if duplicates[row.Verdict] != nil {
			addNote("!", t.tones.Warning, "One name twice", row.Name)
		}
	}
	for _, row := range t.rows {
		if first := row.Sharers[0]; len(row.Sharers) > 1 {
			shared := cmp.Or(first.ID.ColorName(), first.ID.Swatch().Fill.String())
			addNote(first.ID.Render("●"), nil, fmt.Sprintf("%d share %s", len(row.Sharers), shared), row.Name)
		}
	}
	return notes
}

func (t *table) addNotes(notes []*note) {
	const mostNotes, mostAgents = 12, 6
	for _, n := range notes[:min(len(notes), mostNotes)] {
		agents := strings.Join(n.agents[:min(len(n.agents), mostAgents)], ", ")
		if len(n.agents) > mostAgents {
			agents += fmt.Sprintf(" and %d more", len(n.agents)-mostAgents)
		}
		t.add(draw.Hang(draw.Paint(n.tone, n.sign)+" ", n.remark+": "+agents, t.width)...)
	}
	summary := text.Count(len(t.rows), "agent") + "."
	if len(notes) > mostNotes {
		summary += fmt.Sprintf(" %s not shown.", text.Count(len(notes)-mostNotes, "more note"))
	}
	if len(notes) > 0 && !strings.Contains(notes[0].remark, " share ") {
		summary += ` "agenthue check" lists every fault.`
	}
	for _, line := range draw.Wrap(summary, t.width) {
		t.add(draw.Paint(t.tones.Muted, line))
	}
}
