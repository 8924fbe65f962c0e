package policy

import (
	"cmp"
	"slices"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/fleet/coloring"
	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/host"
)

// isOpen reports whether the agent needs a colour, and neither a rule nor its author says which.
func (v *Verdict) isOpen() bool { return v.Code != "" && v.Expected == "" && v.Host.Colors.HasField() }

// isOnScreen reports whether the host draws the agent in its colour.
func (v *Verdict) isOnScreen() bool { return v.NeedsColor() && !v.Host.Colors.Undrawn && !v.IsOverlaid }

// chooseColors fills in the colours that depend on other agents, one host at a time.
func (r *Result) chooseColors() {
	for _, h := range host.All() {
		if !slices.ContainsFunc(r.everyone, func(v *Verdict) bool { return v.Host == h && (v.isOpen() || r.options.Spread && v.isOnScreen()) }) {
			continue
		}
		c := r.newChooser(h, r.options.Spread, r.checkWritable)
		c.colorCoworkers()
		c.colorTheRest()
		// The search is bounded, and may do better from where it ended. Each round is what the
		// next "fix --spread" would do, and ends with fewer clashes, so repeat until nothing changes.
		for again := c.spreads; again; {
			again = c.colorCoworkers()
		}
	}
}

// SpreadHelps reports whether "fix --spread" would leave fewer co-workers sharing a colour.
// It does not look at permissions: check often runs on a read-only copy of the files to fix.
func (r *Result) SpreadHelps() bool {
	return slices.ContainsFunc(host.All(), func(h *host.Host) bool {
		return slices.ContainsFunc(r.Verdicts, func(v *Verdict) bool { return v.Host == h && v.mayDiffer() }) && coloring.CanImprove(r.newChooser(h, true, r.Refusal).graph())
	})
}

// A chooser picks the colours of one host's agents.
type chooser struct {
	*Result
	host    *host.Host
	spreads bool // it may change valid colours
	table   *colorTable

	// By index in everyone.
	takesPart, mayRecolor []bool

	// Each call of graph sets these afresh.
	choices map[*colormath.RGB][]int // by a config's background
	taken   []int
	needed  int
}

// newChooser takes a function that says why an agent's file would be left alone.
func (r *Result) newChooser(h *host.Host, spreads bool, refusal func(*Verdict) error) *chooser {
	c := &chooser{
		Result: r, host: h, spreads: spreads, table: newColorTable(&h.Colors),
		takesPart: make([]bool, len(r.everyone)), mayRecolor: make([]bool, len(r.everyone)),
	}
	for i, v := range r.everyone {
		if c.takesPart[i] = v.Host == h && v.NeedsColor(); !c.takesPart[i] || !spreads {
			continue
		}
		isWritable := !v.IsNeighbor && !v.Exempt && (v.Code == "" || v.NeedsFix()) && refusal(v) == nil
		c.mayRecolor[i] = isWritable && v.wanted() == "" && v.isOnScreen()
		c.takesPart[i] = isWritable || v.HasValidColor() // no colour gives way to one that will not be written
	}
	return c
}

// choicesFor lists the colours that an agent may be given, the preferred first.
func (c *chooser) choicesFor(v *Verdict) []int {
	if c.choices[v.Config.Background] != nil {
		return c.choices[v.Config.Background]
	}
	choices, small := c.ids(c.host.Colors.Choices), c.ids(c.host.Colors.SmallFleet)
	switch size := len(c.taken) + c.needed; {
	case c.host.Colors.TakesHex:
		choices = c.table.hexChoices(c.ids(hexPalette(c.backgroundOf(v))), c.taken, c.needed)
	case size >= 3 && size <= len(small) && containsAll(small, c.taken):
		choices = small
	}
	c.choices[v.Config.Background] = choices
	return choices
}

func (c *chooser) ids(colors []string) []int {
	ids := make([]int, len(colors))
	for i, color := range colors {
		ids[i] = c.table.id(color)
	}
	return ids
}

func containsAll(set, colors []int) bool {
	return !slices.ContainsFunc(colors, func(color int) bool { return !slices.Contains(set, color) })
}

// demand is the colours that the host's agents have, and how many more they can use, which is at least 1.
func (c *chooser) demand() (taken []int, needed int) {
	for i, v := range c.everyone {
		if c.takesPart[i] && v.isOpen() {
			needed++
		} else if c.takesPart[i] && c.host.Colors.Accepts(v.Expected) {
			taken = append(taken, c.table.id(v.Expected))
		}
	}
	clashing := map[int]bool{}
	for _, pair := range c.pairs() {
		a, b := c.everyone[pair.A], c.everyone[pair.B]
		if (c.mayRecolor[pair.A] || c.mayRecolor[pair.B]) && c.mustDiffer(pair) && c.table.areSame(a.Expected, b.Expected) {
			clashing[max(pair.A, pair.B)] = true
		}
	}
	slices.Sort(taken)
	return slices.Compact(taken), max(needed+len(clashing), 1)
}

// graph has a vertex for each of everyone, and an edge for each pair of co-workers.
func (c *chooser) graph() coloring.Graph {
	c.choices = map[*colormath.RGB][]int{}
	c.taken, c.needed = c.demand()
	g := coloring.Graph{Vertices: make([]coloring.Vertex, len(c.everyone)), Likeness: c.table.likeness, AvoidsReuse: c.host.Colors.TakesHex}
	for i, v := range c.everyone {
		if g.Vertices[i].Color = coloring.None; !c.takesPart[i] {
			continue
		}
		if v.isOpen() || c.mayRecolor[i] {
			g.Vertices[i].Choices = c.choicesFor(v)
		}
		if c.host.Colors.Accepts(v.Expected) {
			g.Vertices[i].Color = c.table.id(v.Expected)
		}
	}
	g.Edges = make([]coloring.Edge, 0, len(c.pairs()))
	for _, pair := range c.pairs() {
		if c.takesPart[pair.A] && c.takesPart[pair.B] {
			g.Edges = append(g.Edges, coloring.Edge{A: pair.A, B: pair.B, IsWeak: !c.mustDiffer(pair)})
		}
	}
	return g
}

// colorCoworkers colours the agents who work with others, and reports whether it changed any.
func (c *chooser) colorCoworkers() (isChanged bool) {
	g := c.graph()
	for i, color := range coloring.Solve(g) {
		v := c.everyone[i]
		if color == g.Vertices[i].Color {
			continue
		}
		v.Expected, v.reason, isChanged = c.table.values[color], "it stands apart from the agents it works with", true
		switch {
		case v.Code == "":
			v.Code = finding.SharedColor
		case v.Code == finding.SharedColor && color == c.table.id(v.Color.Value): // a later round gave it its own colour back
			v.Code, v.Expected = "", v.Color.Value
		}
	}
	return isChanged
}

// colorTheRest gives each agent the colour least used in its folder, then in its
// scope, then in the fleet.
func (c *chooser) colorTheRest() {
	u := usage{}
	for _, v := range c.everyone {
		if v.Host == c.host && v.Expected != "" {
			u.add(v, c.table.id(v.Expected))
		}
	}
	for _, v := range c.everyone {
		if v.Host != c.host || !v.isOpen() {
			continue
		}
		folder, scope, all := u.around(v)
		least := slices.MinFunc(c.choicesFor(v), func(a, b int) int { return cmp.Or(folder[a]-folder[b], scope[a]-scope[b], all[a]-all[b]) })
		v.Expected, v.reason = c.table.values[least], "the least used among its neighbours"
		u.add(v, least)
	}
}

// usage counts, for each area, how many agents have each colour.
type usage map[area]map[int]int

// An area is one folder, one scope with its subfolders, or the whole fleet.
type area struct{ folder, scope string }

func (u usage) around(v *Verdict) (folder, scope, all map[int]int) {
	in := func(a area) map[int]int {
		if u[a] == nil {
			u[a] = map[int]int{}
		}
		return u[a]
	}
	return in(area{folder: v.Dir()}), in(area{scope: v.Scope}), in(area{})
}

func (u usage) add(v *Verdict, color int) {
	folder, scope, all := u.around(v)
	folder[color]++
	scope[color]++
	all[color]++
}
