package cast

import (
	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/policy"
)

// Seat is one definition with its colour.
type Seat struct {
	*policy.Verdict
	ID     agenthue.Identity
	Source string // "declared", "pinned", or the assignment's name

	// Sharers are all the seats of its team that have this colour, itself included.
	Sharers []*Seat
}

// Roster colours a fleet. Each team file is a team of its own, and all other
// definitions are one. newTeam also names the assignment that it chose.
func Roster(verdicts []*policy.Verdict, newTeam func(isTeamFile bool) (*agenthue.Team, string)) []*Seat {
	seats := make([]*Seat, len(verdicts))
	teams := map[string][]*Seat{}
	for i, v := range verdicts {
		seats[i] = &Seat{Verdict: v}
		file := ""
		if v.Host.UsesTeamFiles() {
			file = v.Abs
		}
		teams[file] = append(teams[file], seats[i])
	}
	for file, members := range teams {
		team, assignment := newTeam(file != "")
		seat(members, team, assignment)
	}
	return seats
}

func seat(members []*Seat, team *agenthue.Team, assignment string) {
	ids, taken := make([]string, len(members)), map[string]bool{}
	for i, s := range members {
		// Two definitions of one name are two agents.
		if ids[i] = s.Name; taken[s.Name] {
			ids[i] += "\x00" + s.Path
		}
		taken[s.Name], s.Source = true, assignment
		if color, source := s.Preference(); color != "" && team.Accepts(color) {
			team.Join(ids[i], agenthue.WithColor(color))
			s.Source = source
		}
	}
	team.SetOrder(ids...)
	byColor := map[string][]*Seat{}
	key := func(s *Seat) string { return s.ID.Swatch().Fill.String() }
	for i, s := range members {
		s.ID = team.Identity(ids[i]).Relabel(s.Name)
		byColor[key(s)] = append(byColor[key(s)], s)
	}
	for _, s := range members {
		s.Sharers = byColor[key(s)]
	}
}
