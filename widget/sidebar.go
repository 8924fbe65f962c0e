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
}

// A sidebarRow is a line about Agents[agent], or a count of hidden agents.
type sidebarRow struct {
	agent  int
	detail string
	isName bool
}

const noAgent = -1

func (s Sidebar) rows(width int) (rows []sidebarRow) {
	const roomyWidth = 20
	fits := func(lines int) bool { return s.Height <= 0 || lines <= s.Height }
	if !fits(len(s.Agents)) {
		return s.window()
	}
	// Drop the gaps, then the models, then the descriptions.
	for details := 3; ; details-- {
		rows = rows[:0]
		for i, a := range s.Agents {
			rows = append(rows, sidebarRow{agent: i, isName: true})
			for n, detail := range []string{a.Description, a.Model} {
				if n < details && detail != "" && width >= roomyWidth {
					rows = append(rows, sidebarRow{agent: i, detail: detail})
				}
			}
			if details == 3 && i < len(s.Agents)-1 && !rows[len(rows)-1].isName {
				rows = append(rows, sidebarRow{agent: noAgent})
			}
		}
		if fits(len(rows)) {
			return rows
		}
	}
}

func (s Sidebar) window() (rows []sidebarRow) {
	current := slices.IndexFunc(s.Agents, func(a Agent) bool { return a.Name == s.Current })
	shown := max(1, s.Height-1)
	first := min(max(0, current-shown/2), len(s.Agents)-shown)
	for i := range shown {
		rows = append(rows, sidebarRow{agent: first + i, isName: true})
	}
	if s.Height > 1 {
		rows = append(rows, sidebarRow{agent: noAgent, detail: more(len(s.Agents) - shown)})
	}
	return rows
}

func more(n int) string { return "+" + strconv.Itoa(n) + " more" }

// View draws the sidebar.
func (s Sidebar) View(team *agenthue.Team, width int) string {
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
	line := cursor + id.Render(id.Mark()+" "+draw.Label(id, width-5-ansi.StringWidth(id.Mark())))
	switch a.Status {
	case Idle:
		return line
	case Running:
		return draw.Pad(line, width-1) + id.Render(spinner(s.Frame))
	default:
		return draw.Pad(line, width-1) + draw.Paint(a.Status.tone(team.Palette().Tones()), a.Status.look().sign)
	}
}

// At is the index of the agent drawn on a row, from 0, or -1. Use it for clicks.
func (s Sidebar) At(width, row int) int {
	if rows := s.rows(width); row >= 0 && row < len(rows) {
		return rows[row].agent
	}
	return noAgent
}
