package policy

import (
	"slices"

	"github.com/agenthue/agenthue/internal/fleet/coloring"
	"github.com/agenthue/agenthue/internal/fleet/config"
	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/host"
)

// isOpen reports whether the agent needs a colour, and neither a rule nor its author says which.
func (v *Verdict) isOpen() bool { return v.Code != "" && v.Expected == "" && v.Host.Colors.HasField() }

// isOnScreen reports whether the host draws the agent in its colour.
func (v *Verdict) isOnScreen() bool { return v.NeedsColor() && !v.Host.Colors.Undrawn && !v.IsOverlaid }

// mayRecolor reports whether spreading may change the agent's colour.
func (r *Result) mayRecolor(v *Verdict) bool {
	return r.options.Spread && v.wanted() == "" && !v.Exempt && !v.IsNeighbor && v.isOnScreen() && v.Expected != "" && r.checkWritable(v) == nil
}

// chooseColors fills in the colours that depend on other agents, one host at a time.
func (r *Result) chooseColors() {
	for _, h := range host.All() {
		if slices.ContainsFunc(r.everyone, func(v *Verdict) bool { return v.Host == h && (v.isOpen() || r.options.Spread && v.isOnScreen()) }) {
			c := chooser{Result: r, host: h, table: newColorTable(&h.Colors), choices: map[*config.Config][]int{}}
			c.colorCoworkers()
			c.colorTheRest()
		}
	}
}

type chooser struct {
	*Result
	host    *host.Host
	table   *colorTable
	choices map[*config.Config][]int
}

func (c *chooser) choicesFor(v *Verdict) []int {
	if c.choices[v.Config] == nil {
		colors := c.host.Colors.Choices
		if c.host.Colors.TakesHex {
			colors = hexChoices(c.backgroundOf(v))
		}
		for _, color := range colors {
			c.choices[v.Config] = append(c.choices[v.Config], c.table.id(color))
		}
	}
	return c.choices[v.Config]
}

// colorCoworkers colours the graph of who works with whom.
func (c *chooser) colorCoworkers() {
	g := coloring.Graph{Vertices: make([]coloring.Vertex, len(c.everyone)), Likeness: c.table.likeness}
	for i, v := range c.everyone {
		if g.Vertices[i].Color = coloring.None; v.Host == c.host && (v.isOpen() || c.mayRecolor(v)) {
			g.Vertices[i].Choices = c.choicesFor(v)
		}
	}
	takesPart := make([]bool, len(c.everyone))
	for i, v := range c.everyone {
		takesPart[i] = v.Host == c.host && v.NeedsColor()
		if v.Host == c.host && c.host.Colors.Accepts(v.Expected) {
			g.Vertices[i].Color = c.table.id(v.Expected)
		}
	}
	g.Edges = make([]coloring.Edge, 0, len(c.pairs()))
	for _, pair := range c.pairs() {
		if takesPart[pair.A] && takesPart[pair.B] {
			g.Edges = append(g.Edges, coloring.Edge{A: pair.A, B: pair.B, IsWeak: pair.IsTentative})
		}
	}
	for i, color := range coloring.Solve(g) {
		if v := c.everyone[i]; color != g.Vertices[i].Color {
			v.Expected, v.reason = c.table.values[color], "it stands apart from the agents it works with"
			if v.Code == "" {
				v.Code = finding.SharedColor
			}
		}
	}
}

// colorTheRest gives each agent the colour least used in its folder, then in its
// scope, then in the fleet.
func (c *chooser) colorTheRest() {
	var open []*Verdict
	for _, v := range c.everyone {
		if v.Host == c.host && v.isOpen() {
			open = append(open, v)
		}
	}
	if len(open) == 0 {
		return
	}
	u := usage{table: c.table, counts: map[area][]int{}, alike: map[int][]int{}}
	for _, choices := range c.choices {
		u.size = max(u.size, slices.Max(choices)+1)
	}
	for _, v := range c.everyone {
		if v.Host == c.host && v.Expected != "" {
			u.count(v)
		}
	}
	for _, v := range open {
		around := u.around(v)
		least := slices.MinFunc(c.choicesFor(v), func(a, b int) int {
			return slices.Compare([]int{around[0][a], around[1][a], around[2][a]}, []int{around[0][b], around[1][b], around[2][b]})
		})
		v.Expected, v.reason = c.table.values[least], "the least used among its neighbours"
		u.count(v)
	}
}

type area struct {
	level int
	dir   string
}

// usage counts the uses of each choice, which are the table's first colours.
type usage struct {
	table  *colorTable
	size   int
	counts map[area][]int
	alike  map[int][]int // the choices that a colour uses up
}

func (u *usage) around(v *Verdict) (counts [3][]int) {
	for level, dir := range [...]string{v.Dir(), v.Scope, ""} {
		if u.counts[area{level, dir}] == nil {
			u.counts[area{level, dir}] = make([]int, u.size)
		}
		counts[level] = u.counts[area{level, dir}]
	}
	return counts
}

func (u *usage) count(v *Verdict) {
	color := u.table.id(v.Expected)
	choices, known := u.alike[color]
	for choice := 0; !known && choice < u.size; choice++ {
		if choice == color || color >= u.size && u.table.colors.TakesHex && u.table.distance(choice, color) < alike {
			choices = append(choices, choice)
		}
	}
	u.alike[color] = choices
	for _, counts := range u.around(v) {
		for _, choice := range choices {
			counts[choice]++
		}
	}
}
