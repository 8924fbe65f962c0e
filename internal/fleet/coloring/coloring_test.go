package coloring

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func sameIfEqual(a, b int) int {
	if a == b {
		return Same
	}
	return 0
}

func score(g Graph, colors []int) (clashes, changes int) {
	for _, e := range g.Edges {
		if colors[e.A] == colors[e.B] {
			clashes++
		}
	}
	for v, vertex := range g.Vertices {
		if vertex.Color != None && colors[v] != vertex.Color {
			changes++
		}
	}
	return clashes, changes
}

// bestScore tries every colouring.
func bestScore(g Graph, colors []int) []int {
	if len(colors) == len(g.Vertices) {
		clashes, changes := score(g, colors)
		return []int{clashes, changes}
	}
	best, vertex := []int{len(g.Edges) + 1}, g.Vertices[len(colors)]
	choices := vertex.Choices
	if choices == nil {
		choices = []int{vertex.Color}
	}
	for _, color := range choices {
		best = slices.MinFunc([][]int{best, bestScore(g, append(colors, color))}, slices.Compare)
	}
	return best
}

func TestSmallGraphsAreSolvedExactly(t *testing.T) {
	const graphs, size = 300, 8
	random, choices, missed := rand.New(rand.NewPCG(1, 2)), []int{0, 1, 2, 3}, 0
	for range graphs {
		g := Graph{Likeness: sameIfEqual}
		for v := range size {
			vertex := Vertex{Color: random.IntN(3) - 1, Choices: choices}
			if vertex.Color != None && random.IntN(5) == 0 {
				vertex.Choices = nil
			}
			g.Vertices = append(g.Vertices, vertex)
			for other := range v {
				if random.IntN(5) < 2 {
					g.Edges = append(g.Edges, Edge{A: other, B: v})
				}
			}
		}
		clashes, changes := score(g, Solve(g))
		best := bestScore(g, nil)
		if clashes != best[0] {
			t.Fatalf("%+v: %d clashes, but %d can be had", g, clashes, best[0])
		}
		if changes != best[1] {
			missed++
		}
	}
	if missed > 0 {
		t.Errorf("%d of %d graphs had more changes than they need", missed, graphs)
	}
}

// Each group is drawn from different classes, so eight colours are enough.
func TestHiddenColoringsAreFound(t *testing.T) {
	const size, classes = 400, 8
	for _, groups := range []int{100, 200, 300} {
		random := rand.New(rand.NewPCG(1, uint64(groups)))
		g := Graph{Likeness: sameIfEqual, Vertices: slices.Repeat([]Vertex{{None, []int{0, 1, 2, 3, 4, 5, 6, 7}}}, size)}
		for range groups {
			members := random.Perm(classes)[:2+random.IntN(classes-1)]
			for i := range members {
				members[i] += classes * random.IntN(size/classes)
				for _, other := range members[:i] {
					g.Edges = append(g.Edges, Edge{A: other, B: members[i]})
				}
			}
		}
		clashes, _ := score(g, Solve(g))
		if t.Logf("%d groups: %d of %d pairs clash", groups, clashes, len(g.Edges)); clashes*100 > len(g.Edges) {
			t.Fail()
		}
	}
}

func TestLikenessBreaksTies(t *testing.T) {
	g := Graph{
		Vertices: []Vertex{{Color: 0}, {None, []int{0, 1, 2, 3}}, {Color: 3}},
		Edges:    []Edge{{A: 0, B: 1}, {A: 1, B: 2, IsWeak: true}},
		Likeness: func(a, b int) int { return max(sameIfEqual(a, b), 3-max(a-b, b-a)) },
	}
	if got := Solve(g); !slices.Equal(got, []int{0, 2, 3}) {
		t.Errorf("got %v", got)
	}
}
