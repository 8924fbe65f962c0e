package agenthue

import "github.com/bits-and-blooms/bitset"

// A pool lends small whole numbers, the lowest free one first.
type pool struct {
	lent   bitset.BitSet
	size   int
	lowest uint // every number below it is lent
}

// take lends wish if it is free, and otherwise the lowest free number.
func (p *pool) take(wish int) int {
	n := uint(wish)
	if p.lent.Test(n) {
		var found bool
		if n, found = p.lent.NextClear(p.lowest); !found {
			n = p.lent.Len()
		}
		p.lowest = n + 1
	}
	p.lent.Set(n)
	p.size++
	return int(n)
}

func (p *pool) release(n int) {
	p.lent.Clear(uint(n))
	p.lowest = min(p.lowest, uint(n))
	p.size--
}

// pools holds a pool for each key in use, and none for the rest.
type pools[K comparable] map[K]*pool

func (ps pools[K]) take(key K, wish int) int {
	if ps[key] == nil {
		ps[key] = new(pool)
	}
	return ps[key].take(wish)
}

func (ps pools[K]) release(key K, n int) {
	if ps[key].release(n); ps[key].size == 0 {
		delete(ps, key)
	}
}
