package watch

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/view/render"
	"github.com/agenthue/agenthue/widget"
)

// An agentTable has a row for each agent, those who need the human first.
type agentTable struct {
	*model
	rows   rowCursor
	chosen string // the cursor stays with an agent when the order changes
}

func (t *agentTable) view(width, height int) []string {
	if len(t.snapshot.Agents) == 0 {
		return t.placeholder("No agents yet.", width)
	}
	nameWidth := min(32, width/4)
	columns := []column{
		{title: "AGENT"}, {title: "STATUS"}, {title: "TIME", isNumber: true, from: 50}, {title: "TOOLS", isNumber: true, from: 60},
		{title: "FAILED", isNumber: true, from: 80}, {title: "TOKENS", isNumber: true, from: 70}, {title: "CONTEXT", isNumber: true, from: 130},
		{title: "CALLED BY", from: 110}, {title: "MODEL", most: 24, from: 150}, {title: "TASK", most: 40, from: 180}, {title: "DOING"},
	}
	if at := t.indexOf(t.chosen); at >= 0 {
		t.rows.at = at
	}
	var caveat []string
	if len(t.run.Missing) > 0 {
		for _, line := range draw.Wrap(draw.Line(t.run.Caveat(), 2*width), width-1) {
			caveat = append(caveat, " "+draw.Paint(t.tones().Warning, line))
		}
	}
	var rows [][]string
	for i := range t.rows.visible(len(t.snapshot.Agents), max(1, height-1-len(caveat))) {
		a := &t.snapshot.Agents[i]
		now := a.Doing
		if width < 180 && now == "" {
			now = a.Description
		}
		rows = append(rows, []string{
			t.name(a.ID, nameWidth), t.status(a.Now, waited(a)), clock(a.Elapsed), draw.CompactOrBlank(a.Tools),
			draw.Paint(t.tones().Error, draw.CompactOrBlank(a.FailedTools)), draw.CompactOrBlank(a.Tokens.Total()), t.muted(draw.CompactOrBlank(a.Context)),
			t.name(a.Parent, nameWidth), t.muted(a.Model), a.Description, draw.Line(t.withoutFolder(now), width),
		})
	}
	return append(t.table(columns, rows, t.rows.at-t.rows.first, width), caveat...)
}

func (t *agentTable) move(rows int) {
	t.rows.move(rows, len(t.snapshot.Agents))
	if len(t.snapshot.Agents) > 0 {
		t.chosen = t.snapshot.Agents[t.rows.at].ID
	}
}

func (t *agentTable) scroll(rows int) { t.move(rows) }

func (t *agentTable) sideways(steps int) { t.turnTab(steps) }

func (t *agentTable) choose() {
	t.move(0)
	t.showAgent(t.chosen)
}

func (t *agentTable) click(_, y int) {
	if t.rows.click(y-1, len(t.snapshot.Agents)) {
		t.choose()
	}
}

func (t *agentTable) hints() string { return "↑↓ move|enter open|esc back" }

// indexOf is an agent's place in the snapshot, or -1.
func (m *model) indexOf(id string) int {
	if id == "" {
		return -1
	}
	return slices.IndexFunc(m.snapshot.Agents, func(a run.Standing) bool { return a.ID == id })
}

// label is an agent's label cut to width. It keeps the part that differs from other agents' labels.
func (m *model) label(id string, width int) string {
	const mostCompared = 100
	label := m.team.Identity(id).Label()
	if len(label) <= width {
		return label
	}
	var others []string
	for _, a := range m.run.Agents[:min(len(m.run.Agents), mostCompared)] {
		others = append(others, m.team.Identity(a.ID).Label())
	}
	return draw.Distinct(label, others, width)
}

// name is an agent's mark and label in its colour, or "" for nobody.
func (m *model) name(id string, width int) string {
	if id == "" {
		return ""
	}
	identity := m.team.Identity(id)
	return identity.Render(identity.Mark() + " " + m.label(id, width-2))
}

func clock(d time.Duration) string {
	if d < time.Second {
		return ""
	}
	return draw.Duration(d)
}

// waited is how long an agent has been waiting or silent.
func waited(a *run.Standing) string {
	if a.Now != run.Waiting && a.Now != run.Silent {
		return ""
	}
	return draw.Duration(a.Quiet)
}

// minutes is a duration in very few cells.
func minutes(d time.Duration) string {
	if d >= time.Hour {
		return strconv.Itoa(int(d.Hours())) + "h"
	}
	return strconv.Itoa(int(d.Minutes())) + "m"
}

// activity fits a call, which is a tool's name and then its argument, in width.
func (m *model) activity(call string, width int) string {
	tool, argument, _ := strings.Cut(m.withoutFolder(call), " ")
	return strings.TrimSpace(tool + " " + draw.Summary(argument, width-len(tool)-1))
}

// widgetAgents converts agents for the sidebar and the tree. room is the width for an activity.
func (m *model) widgetAgents(agents []run.Standing, room int) []widget.Agent {
	shown := make([]widget.Agent, len(agents))
	for i := range agents {
		a := &agents[i]
		shown[i] = widget.Agent{Name: a.ID, Parent: a.Parent, Status: render.Status(a.Now), Description: a.Description}
		switch a.Now {
		case run.Waiting: // its question is at the top of the screen
		case run.Running, run.Silent:
			shown[i].Activity = m.activity(a.Doing, room)
		default:
			shown[i].Description = cmp.Or(a.Doing, a.Description)
		}
	}
	return shown
}
