// Package coloring colours a graph so that neighbours differ. It uses whole
// numbers and a seeded generator, so the result is the same on every machine, and
// its work is bounded by the size of the graph.
package coloring

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// None is the colour of a vertex that has none yet.
const None = -1

// Same is the likeness of two colours that count as one.
const Same = 1 << 12

// Vertex is one thing to colour. Colours are numbers from 0.
type Vertex struct {
	Color   int   // what it has now, or None
	Choices []int // what it may be given, the preferred first; none if it must stay as it is
}

// Edge joins two vertices that should differ. A weak one gives way to all others,
// and is no reason to change a colour.
type Edge struct {
	A, B   int
	IsWeak bool
}

// Graph is a problem to solve.
type Graph struct {
	Vertices []Vertex
	Edges    []Edge

	// Likeness is from 0 for colours that anyone tells apart up to [Same]. It
	// is asked only once for each pair of colours.
	Likeness func(a, b int) int

	// AvoidsReuse makes a colour that no other vertex has better than any that one has.
	AvoidsReuse bool
}

// The costs. Each outweighs any likely amount of those after it, and of likeness, which comes last.
const (
	clashCost     = 1 << 48
	changeCost    = 1 << 36
	weakClashCost = 1 << 24
	reuseCost     = 1 << 20
)

type neighbor struct {
	vertex int
	isWeak bool
}

type solver struct {
	Graph
	neighbors [][]neighbor
	colors    []int
	uses      []int       // by colour plus one
	measured  map[int]int // the likeness of each pair of colours that has come up
	random    *rand.Rand
	work      int // neighbours looked at so far
}

// Solve returns each vertex's colour. In order, it aims at the fewest edges whose
// ends are the same, the fewest changed colours, and the least likeness. A vertex
// without edges stays as it is, even with no colour.
func Solve(g Graph) []int {
	s := newSolver(g)
	queued := make([]bool, len(g.Vertices))
	for _, part := range s.components() {
		s.random = rand.New(rand.NewPCG(1, 1))
		s.colorGreedily(part)
		s.removeClashes(part, queued)
		s.undoChanges(part)
		s.polish(part)
		s.trade(part)
	}
	return s.colors
}

// CanImprove reports whether [Solve] would change a colour, in a graph whose vertices all have one.
func CanImprove(g Graph) bool {
	s := newSolver(g)
	for v, vertex := range g.Vertices { // one change nearly always shows it, with no search
		now := s.countClashes(v, vertex.Color)
		if now > 0 && slices.ContainsFunc(vertex.Choices, func(color int) bool { return s.countClashes(v, color) < now }) {
			return true
		}
	}
	return !slices.Equal(Solve(g), s.colors)
}

func newSolver(g Graph) *solver {
	s := &solver{Graph: g, neighbors: g.neighbors(), colors: make([]int, len(g.Vertices)), uses: make([]int, g.lastColor()+2), measured: map[int]int{}}
	for v, vertex := range g.Vertices {
		s.colors[v] = vertex.Color
		s.uses[vertex.Color+1]++
	}
	return s
}

// neighbors lists each vertex's neighbours. The lists share one array, which is faster to read.
func (g Graph) neighbors() [][]neighbor {
	degrees := make([]int, len(g.Vertices))
	for _, e := range g.Edges {
		degrees[e.A]++
		degrees[e.B]++
	}
	lists, room := make([][]neighbor, len(g.Vertices)), make([]neighbor, 2*len(g.Edges))
	for v, degree := range degrees {
		lists[v], room = room[:0:degree], room[degree:]
	}
	for _, e := range g.Edges {
		lists[e.A] = append(lists[e.A], neighbor{e.B, e.IsWeak})
		lists[e.B] = append(lists[e.B], neighbor{e.A, e.IsWeak})
	}
	return lists
}

func (g Graph) lastColor() int {
	last := None
	for _, vertex := range g.Vertices {
		if last = max(last, vertex.Color); len(vertex.Choices) > 0 {
			last = max(last, slices.Max(vertex.Choices))
		}
	}
	return last
}

// components are the connected sets of vertices that may change, each with its busiest vertices first.
func (s *solver) components() (parts [][]int) {
	seen := make([]bool, len(s.Vertices))
	for first := range s.Vertices {
		if seen[first] || !s.isFree(first) || len(s.neighbors[first]) == 0 {
			continue
		}
		seen[first] = true
		part := []int{first}
		for i := 0; i < len(part); i++ {
			for _, n := range s.neighbors[part[i]] {
				if !seen[n.vertex] && s.isFree(n.vertex) {
					seen[n.vertex], part = true, append(part, n.vertex)
				}
			}
		}
		slices.SortFunc(part, func(a, b int) int { return cmp.Or(len(s.neighbors[b])-len(s.neighbors[a]), a-b) })
		parts = append(parts, part)
	}
	return parts
}

func (s *solver) isFree(v int) bool { return len(s.Vertices[v].Choices) > 0 }

func (s *solver) isChanged(v int) bool {
	return s.Vertices[v].Color != None && s.colors[v] != s.Vertices[v].Color
}

func (s *solver) set(v, color int) {
	s.uses[s.colors[v]+1]--
	s.uses[color+1]++
	s.colors[v] = color
}

func (s *solver) likeness(a, b int) int {
	pair := min(a, b)*len(s.uses) + max(a, b)
	likeness, known := s.measured[pair]
	if !known {
		likeness = s.Likeness(a, b)
		s.measured[pair] = likeness
	}
	return likeness
}

func (s *solver) clashes(color int, n neighbor) bool {
	other := s.colors[n.vertex]
	return !n.isWeak && other != None && s.likeness(color, other) == Same
}

func (s *solver) countClashes(v, color int) (count int) {
	s.work += len(s.neighbors[v])
	for _, n := range s.neighbors[v] {
		if s.clashes(color, n) {
			count++
		}
	}
	return count
}

// cost is what v would add to the graph's total cost if it had that colour.
func (s *solver) cost(v, color int) (cost int64) {
	if original := s.Vertices[v].Color; original != None && color != original {
		cost = changeCost
	}
	if others := s.uses[color+1]; s.AvoidsReuse && (others > 1 || others == 1 && color != s.colors[v]) {
		cost += reuseCost
	}
	s.work += len(s.neighbors[v])
	for _, n := range s.neighbors[v] {
		if s.colors[n.vertex] == None {
			continue
		}
		switch likeness := s.likeness(color, s.colors[n.vertex]); {
		case likeness == Same && n.isWeak:
			cost += weakClashCost
		case likeness == Same:
			cost += clashCost
		case !n.isWeak:
			cost += int64(likeness)
		}
	}
	return cost
}

// best is v's cheapest colour. Ties go to the one that it has, then to the least used.
func (s *solver) best(v int) int {
	current := s.colors[v]
	best, least := current, int64(1<<63-1)
	if current != None {
		least = s.cost(v, current)
	}
	try := func(color int) {
		if cost := s.cost(v, color); cost < least || cost == least && best != current && s.uses[color+1] < s.uses[best+1] {
			best, least = color, cost
		}
	}
	for _, color := range s.Vertices[v].Choices {
		try(color)
	}
	if s.isChanged(v) {
		try(s.Vertices[v].Color)
	}
	return best
}

// colorGreedily takes the vertices with the most neighbours first.
func (s *solver) colorGreedily(part []int) {
	for _, v := range part {
		if s.colors[v] == None {
			s.set(v, s.best(v))
		}
	}
	for _, v := range part {
		if s.countClashes(v, s.colors[v]) > 0 {
			s.set(v, s.best(v))
		}
	}
}

// polish gives each vertex its cheapest colour, until none has a cheaper one.
func (s *solver) polish(part []int) {
	const mostSweeps = 8
	for sweep, isDone := 0, false; sweep < mostSweeps && !isDone; sweep++ {
		isDone = true
		for _, v := range part {
			if best := s.best(v); best != s.colors[v] {
				s.set(v, best)
				isDone = false
			}
		}
	}
}

// size is how many neighbours a sweep over the part looks at.
func (s *solver) size(part []int) (size int) {
	for _, v := range part {
		size += len(s.neighbors[v])
	}
	return size
}
