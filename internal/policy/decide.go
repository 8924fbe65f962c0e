package policy

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/theme"
)

// decide sets each verdict's expected colour and code.
func decide(verdicts []*Verdict, th theme.Theme) {
	var open []*Verdict
	for _, v := range verdicts {
		if v.decideAlone(); v.Code != "" && v.Expected == "" && v.Host.HasColors() {
			open = append(open, v)
		}
	}
	if len(open) == 0 {
		return
	}
	taken := neighbours{theme: th, uses: map[use]int{}, teams: map[string]*agenthue.Team{}, held: map[string][]string{}}
	for _, v := range verdicts {
		if v.Expected != "" {
			taken.count(v)
			taken.held[v.Scope] = append(taken.held[v.Scope], v.Expected)
		}
	}
	for _, v := range open {
		v.Expected = taken.leastUsed(v)
		taken.count(v)
	}
}

// wanted is the colour that a pin or rule demands, or "".
func (v *Verdict) wanted() string {
	switch {
	case v.Pin != nil:
		return v.Pin.Color
	case v.Rule.Color != anyColor:
		return v.Rule.Color
	}
	return ""
}

// IsValid reports whether the host accepts the declared colour as it is written.
func (v *Verdict) IsValid() bool { return v.judge().Accepts(v.Color.Value) && v.Color.Miswritten == "" }

// judge is the agent's host or, if that is content, one that shares the file.
func (v *Verdict) judge() *fleet.Host {
	if v.SharedWith != nil && v.Host.Accepts(v.Color.Value) && v.SharedWith.Minds(v.Color.Value) {
		return v.SharedWith
	}
	return v.Host
}

// decideAlone leaves Expected empty where it depends on the neighbours.
func (v *Verdict) decideAlone() {
	declared, wanted := v.Color.Value, v.wanted()
	if !v.Host.HasColors() {
		if v.Color.Line > 0 && !v.Exempt {
			v.Code = UnsupportedColor
		}
		return
	}
	if wanted != "" {
		// A grey has no nearest among names that are all hues.
		v.Expected = cmp.Or(nearestAccepted(v.Host, wanted), "blue")
	} else {
		v.Expected = nearestAccepted(v.Host, declared)
	}
	switch {
	case v.Exempt:
		v.Expected = declared
	case declared == "":
		v.Code = MissingColor
	case !v.IsValid():
		v.Code = InvalidColor
	case !strings.EqualFold(declared, v.Expected):
		v.Code = WrongColor
	default:
		v.Expected = declared
	}
}

// neighbours counts the colours in use around each agent.
type neighbours struct {
	theme theme.Theme
	uses  map[use]int
	held  map[string][]string // by scope
	teams map[string]*agenthue.Team
}

type use struct{ area, color string }

// areas are the agent's folder, its scope, and the whole fleet.
func areas(v *Verdict) [3]string {
	return [3]string{"in " + filepath.Dir(v.Abs), "under " + v.Scope, ""}
}

func (n *neighbours) count(v *Verdict) {
	for _, area := range areas(v) {
		n.uses[use{area, v.Expected}]++
	}
}

func (n *neighbours) leastUsed(v *Verdict) string {
	if v.Host.TakesHex {
		return n.team(v.Scope).Join(v.Abs).Swatch().Fill.String()
	}
	// Ties go to the colours that colour-blind eyes part most easily.
	names, around := []string{"blue", "orange", "green", "pink", "cyan", "yellow", "purple", "red"}, areas(v)
	return slices.MinFunc(names, func(a, b string) int {
		for _, area := range around {
			if order := cmp.Compare(n.uses[use{area, a}], n.uses[use{area, b}]); order != 0 {
				return order
			}
		}
		return 0
	})
}

func (n *neighbours) team(scope string) *agenthue.Team {
	if n.teams[scope] == nil {
		team := agenthue.NewTeam(agenthue.WithTheme(n.theme))
		for _, color := range n.held[scope] {
			team.Declare(color, color)
		}
		n.teams[scope] = team
	}
	return n.teams[scope]
}

// Choices are the colours that the agent's policy can produce, as its host writes them.
func (v *Verdict) Choices() (choices []string) {
	for _, rule := range v.Config.Rules {
		colors := []string{nearestAccepted(v.Host, rule.Color)}
		if rule.Color == anyColor {
			colors = v.Host.ColorNames
		}
		for _, color := range colors {
			if _, known := meaning(color); known && v.Host.HasColors() && !slices.Contains(choices, color) {
				choices = append(choices, color)
			}
		}
	}
	return choices
}
