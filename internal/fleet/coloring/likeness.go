package coloring

// denseColors is enough for a host's choices and the colours of most fleets.
const denseColors = 128

// likenesses remembers what has been measured.
type likenesses struct {
	measure func(a, b int) int
	dense   [denseColors][denseColors]int16 // likeness plus one
	sparse  map[[2]int]int
}

func (l *likenesses) of(a, b int) int {
	if uint(a|b) < denseColors && l.dense[a][b] != 0 {
		return int(l.dense[a][b]) - 1
	}
	return l.learn(a, b)
}

func (l *likenesses) learn(a, b int) int {
	likeness, known := l.sparse[[2]int{a, b}]
	switch {
	case known:
	case a|b < denseColors:
		likeness = l.measure(a, b)
		l.dense[a][b], l.dense[b][a] = int16(likeness+1), int16(likeness+1)
	default:
		likeness = l.measure(a, b)
		l.sparse[[2]int{a, b}] = likeness
	}
	return likeness
}
