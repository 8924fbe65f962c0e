package widget

import (
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/draw"
)

// Sidebar lists agents in their accents. Each has its description and model when
// there is room, and one line when there is not.
type Sidebar struct {
	Agents  []Agent
	Current string // marked, and kept in view
	Height  int    // 0 for no limit
	Frame   int    // the spinner's

	// ShowsActivity puts what a busy agent is doing in place of its description.
	// That is then the last detail to go for want of room.
	ShowsActivity bool
}

// A sidebarRow is a line about Agents[agent], or a count of hidden agents.
type sidebarRow struct {
	agent  int
	detail string
	isName bool
}

const noAgent = -1

func (s Sidebar) rows(width int) (rows []sidebarRow) {
	fits := func(lines int) bool { return s.Height <= 0 || lines <= s.Height }
	if !fits(len(s.Agents)) {
		return s.window(width)
	}
	// Drop the gaps, then the models, then the descriptions, then the activities.
	for details := withGaps; ; details-- {
		rows = rows[:0]
		for i := range s.Agents {
			rows = s.appendAgent(rows, i, details, width)
			if details == withGaps && i < len(s.Agents)-1 && !rows[len(rows)-1].isName {
				rows = append(rows, sidebarRow{agent: noAgent})
			}
		}
		if fits(len(rows)) {
			return rows
		}
	}
}

// How much a sidebar says of each agent.
const (
	namesOnly = iota
	withActivities
	withDescriptions
	withModels
	withGaps
)

func (s Sidebar) appendAgent(rows []sidebarRow, i, details, width int) []sidebarRow {
	const roomyWidth = 20
	add := func(detail string, from int) {
		if details >= from && detail != "" && width >= roomyWidth {
			rows = append(rows, sidebarRow{agent: i, detail: detail})
		}
	}
	a := &s.Agents[i]
	rows = append(rows, sidebarRow{agent: i, isName: true})
	if s.ShowsActivity && a.isBusy() {
		add(a.Activity, withActivities)
	} else {
		add(a.Description, withDescriptions)
	}
	add(a.Model, withModels)
	return rows
}

// window is the agents around the current one, and a count of the rest.
func (s Sidebar) window(width int) (rows []sidebarRow) {
	current := slices.IndexFunc(s.Agents, func(a Agent) bool { return a.Name == s.Current })
	room := max(1, s.Height-1)
	first := min(max(0, current-room/2), len(s.Agents)-room)
	details, busy := withActivities, 0
	for i := first; i < first+room; i++ {
		if s.Agents[i].isBusy() {
			busy++
		}
	}
	if 2*busy > room || current-first+busy >= room {
		details = namesOnly // activities would push out an agent that matters more
	}
	for i := first; len(rows) < room; i++ {
		rows = s.appendAgent(rows, i, details, width)
	}
	rows = rows[:room]
	if s.Height > 1 {
		shown := rows[room-1].agent + 1 - first
		rows = append(rows, sidebarRow{agent: noAgent, detail: more(len(s.Agents) - shown)})
	}
	return rows
}

func more(n int) string { return "+" + strconv.Itoa(n) + " more" }

// View draws the sidebar.
func (s Sidebar) View(team *agenthue.Team, width int) string { return within(width, team, s.view) }

func (s Sidebar) view(team *agenthue.Team, width int) string {
	var lines []string
	tones := team.Palette().Tones()
	for _, row := range s.rows(width) {
		switch {
		case row.isName:
			lines = append(lines, s.nameLine(team, s.Agents[row.agent], width))
		case row.detail == "":
			lines = append(lines, "")
		default:
			lines = append(lines, "    "+draw.Paint(tones.Muted, draw.Line(row.detail, width-4)))
		}
	}
	return strings.Join(lines, "\n")
}

func (s Sidebar) nameLine(team *agenthue.Team, a Agent, width int) string {
	id, cursor := team.Identity(a.Name), "  "
	if a.Name == s.Current {
		cursor = "› "
	}
	tone, state := a.Status.tone(team.Palette().Tones()), ""
	if a.Status == Running {
		state = id.Render(spinner(s.Frame))
	} else if a.Status != Idle || a.Note != "" {
		state = draw.Paint(tone, a.Status.look().sign)
	}
	if note := draw.Line(a.Note, width/2-2); note != "" {
		state = draw.Paint(tone, note) + " " + state
	}
	room := min(width, mostColumns) - max(1, ansi.StringWidth(state))
	label := shortLabel(team, id, room-4-ansi.StringWidth(id.Mark()), len(s.Agents), func(i int) string { return s.Agents[i].Name })
	line := cursor + id.Render(id.Mark()+" "+label)
	if state == "" {
		return line
	}
	return draw.Pad(line, room) + state
}

// At is the index of the agent drawn on a row, from 0, or -1. Use it for clicks.
func (s Sidebar) At(width, row int) int {
	if rows := s.rows(width); row >= 0 && row < len(rows) {
		return rows[row].agent
	}
	return noAgent
}
