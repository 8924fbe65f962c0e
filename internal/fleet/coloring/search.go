package coloring

import "slices"

// A move is a vertex and the colour that it had.
type move struct{ vertex, color int }

func (s *solver) undo(moves []move) {
	for _, m := range slices.Backward(moves) {
		s.set(m.vertex, m.color)
	}
}

// removeClashes is a focused Metropolis search (Seitz, Alava and Orponen, 2005). It
// tries a random colour on a random vertex that has a clash, and keeps that if it is
// no worse, or else by chance. It ends in the best state that it saw.
func (s *solver) removeClashes(part []int, queued []bool) {
	const (
		odds     = 24  // against keeping a move, for each clash that it adds
		patience = 300 // sweeps without a better state
		longest  = 10 * patience
	)
	var clashing []int
	enqueue := func(v int) {
		if !queued[v] && s.isFree(v) {
			queued[v], clashing = true, append(clashing, v)
		}
	}
	for _, v := range part {
		enqueue(v)
	}
	var sinceBest []move
	size, excess := s.size(part), 0 // clashes more than in the best state
	// When few clashes are left in a large part, the search stays near them, so a sweep is counted as smaller.
	const leastSweep, nearEach = 5000, 100
	sweep := func() int { return min(size, max(leastSweep, nearEach*len(clashing))) }
	for start, lastBetter := s.work, s.work; len(clashing) > 0 && s.work-lastBetter < patience*sweep() && s.work-start < longest*size; {
		i := s.random.IntN(len(clashing))
		v := clashing[i]
		now := s.countClashes(v, s.colors[v])
		if now == 0 {
			queued[v], clashing[i] = false, clashing[len(clashing)-1]
			clashing = clashing[:len(clashing)-1]
			continue
		}
		choices := s.Vertices[v].Choices
		color := choices[s.random.IntN(len(choices))]
		added := s.countClashes(v, color) - now
		if !s.byChance(odds, added) {
			continue
		}
		sinceBest = append(sinceBest, move{v, s.colors[v]})
		s.set(v, color)
		if excess += added; excess < 0 {
			sinceBest, excess, lastBetter = sinceBest[:0], 0, s.work
		}
		for _, n := range s.neighbors[v] {
			if s.clashes(color, n) {
				enqueue(n.vertex)
			}
		}
	}
	s.undo(sinceBest)
}

// byChance is true with the probability (1/odds)^times.
func (s *solver) byChance(odds, times int) bool {
	for range times {
		if s.random.IntN(odds) != 0 {
			return false
		}
	}
	return true
}

// undoChanges looks for a state with fewer changed colours. It gives a vertex its
// own colour back, moves the neighbours that then clash, and keeps that unless it
// makes for more clashes or changes. A trade that gains nothing is kept, as it may allow one that does.
func (s *solver) undoChanges(part []int) {
	const sweeps = 200
	isLoose := func(v int) bool { return s.colors[v] != s.Vertices[v].Color }
	limit := s.work + 20*sweeps*s.size(part)
	for sweep := 0; sweep < sweeps && slices.ContainsFunc(part, s.isChanged); sweep++ {
		for range part {
			v := part[s.random.IntN(len(part))]
			if s.work > limit {
				return
			}
			if isLoose(v) && (!s.isChanged(v) || !s.tryOwnColor(v)) {
				s.set(v, s.anyBest(v)) // which may make room for a neighbour's own colour
			}
		}
	}
}

func (s *solver) tryOwnColor(v int) bool {
	const mostSteps = 3 // from v, along which clashes are passed on
	var moves []move
	var added int64
	var shift func(v, color, step int)
	shift = func(v, color, step int) {
		added += s.cost(v, color)/changeCost - s.cost(v, s.colors[v])/changeCost
		moves = append(moves, move{v, s.colors[v]})
		s.set(v, color)
		for _, n := range s.neighbors[v] {
			if step < mostSteps && s.isFree(n.vertex) && s.clashes(s.colors[v], n) {
				shift(n.vertex, s.anyBest(n.vertex), step+1)
			}
		}
	}
	if shift(v, s.Vertices[v].Color, 0); added > 0 {
		s.undo(moves)
	}
	return added <= 0
}

// trade improves on polish, which cannot give a vertex a colour that a neighbour holds.
// It gives a vertex a random colour and each neighbour that clashes its best, and
// keeps that if the whole is cheaper.
func (s *solver) trade(part []int) {
	// Likeness matters least, so a large part gets fewer sweeps.
	const sweeps, fewestSweeps, mostWork = 150, 10, 100_000
	size := s.size(part)
	var moves []move
	var added int64
	shift := func(v, color int) {
		added += s.cost(v, color) - s.cost(v, s.colors[v])
		moves = append(moves, move{v, s.colors[v]})
		s.set(v, color)
	}
	for limit := s.work + min(sweeps*size, max(fewestSweeps*size, mostWork)); s.work < limit && len(part) > 1; {
		v := part[s.random.IntN(len(part))]
		moves, added = moves[:0], 0
		shift(v, s.Vertices[v].Choices[s.random.IntN(len(s.Vertices[v].Choices))])
		for _, n := range s.neighbors[v] {
			if s.isFree(n.vertex) && s.clashes(s.colors[v], n) {
				shift(n.vertex, s.best(n.vertex))
			}
		}
		if added >= 0 {
			s.undo(moves)
		}
	}
}

// anyBest picks at random among the other colours that give v the fewest clashes.
// It returns v's current colour if every other colour gives more.
func (s *solver) anyBest(v int) int {
	choices, best := s.Vertices[v].Choices, s.colors[v]
	first, fewest := s.random.IntN(len(choices)), s.countClashes(v, best)+1
	for i := 0; i < len(choices) && fewest > 0; i++ {
		if color := choices[(first+i)%len(choices)]; color != s.colors[v] {
			if count := s.countClashes(v, color); count < fewest {
				best, fewest = color, count
			}
		}
	}
	return best
}
