// Package roster gives a fleet's agents their colours, and draws them as a table.
package roster

import (
	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/fleet/print/legend"
)

// Row is one definition with its colour.
type Row struct {
	*policy.Verdict
	ID     agenthue.Identity
	Source string // "declared", "pinned", or the assignment's name

	// Sharers are all the rows of its team that have this colour, itself included.
	Sharers []*Row
}

// Assign colours a fleet. Each team file is a team of its own, and all other
// definitions are one. newTeam also names the assignment that it chose.
func Assign(verdicts []*policy.Verdict, newTeam func(isTeamFile bool) (*agenthue.Team, string)) []*Row {
	rows := make([]*Row, len(verdicts))
	teams := map[string][]*Row{}
	for i, v := range verdicts {
		rows[i] = &Row{Verdict: v}
		file := ""
		if v.Host.UsesTeamFiles() {
			file = v.Abs
		}
		teams[file] = append(teams[file], rows[i])
	}
	for file, members := range teams {
		team, assignment := newTeam(file != "")
		join(members, team, assignment)
	}
	return rows
}

func join(members []*Row, team *agenthue.Team, assignment string) {
	ids, taken := make([]string, len(members)), map[string]bool{}
	for i, row := range members {
		// Two definitions of one name are two agents.
		if ids[i] = row.Name; taken[row.Name] {
			ids[i] += "\x00" + row.Path
		}
		taken[row.Name], row.Source = true, assignment
		if color, source := row.Preference(); color != "" && team.Accepts(color) {
			team.Join(ids[i], agenthue.WithColor(color))
			row.Source = source
		}
	}
	team.SetOrder(ids...)
	byColor := map[colormath.RGB][]*Row{}
	for i, row := range members {
		row.ID = team.Identity(ids[i]).Relabel(row.Name)
		byColor[row.ID.Swatch().Fill.RGB] = append(byColor[row.ID.Swatch().Fill.RGB], row)
	}
	for _, row := range members {
		row.Sharers = byColor[row.ID.Swatch().Fill.RGB]
	}
}

// Legend is the rows that a legend shows, which leaves out the exempt ones.
func Legend(rows []*Row) (entries []legend.Entry) {
	for _, row := range rows {
		if !row.Exempt {
			entries = append(entries, legend.Entry{ID: row.ID, Name: row.Name, Description: row.Description})
		}
	}
	return entries
}
