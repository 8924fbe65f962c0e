package merge

import (
	"hash/maphash"

	"github.com/agenthue/agenthue/internal/run"
)

// pairs matches what is recorded twice: an original, such as a message in its
// sender's thread, and a copy, such as the same in its reader's. Either may be
// seen first, or never. Its zero value is empty.
type pairs struct {
	seed      maphash.Seed
	unmatched map[uint64]int // originals less copies
}

// maxUnmatched bounds memory in a run whose copies never come.
const maxUnmatched = 10 * run.MaxAgents

func (p *pairs) key(agent, text string) uint64 {
	return maphash.Comparable(p.seed, [2]string{agent, startOf(text)})
}

// hasOriginal reports whether an original awaits its copy.
func (p *pairs) hasOriginal(agent, text string) bool { return p.isRepeat(agent, text, true) }

// isRepeat reports whether the other of a pair has been added.
func (p *pairs) isRepeat(agent, text string, isCopy bool) bool {
	if p.unmatched == nil {
		return false
	}
	n := p.unmatched[p.key(agent, text)]
	return isCopy && n > 0 || !isCopy && n < 0
}

// add notes an original or a copy, and reports whether it is the first of its pair.
func (p *pairs) add(agent, text string, isCopy bool) (isFirst bool) {
	isFirst = !p.isRepeat(agent, text, isCopy)
	if p.unmatched == nil || isFirst && len(p.unmatched) == maxUnmatched {
		p.seed, p.unmatched = maphash.MakeSeed(), map[uint64]int{}
	}
	key, change := p.key(agent, text), 1
	if isCopy {
		change = -1
	}
	p.unmatched[key] += change
	if p.unmatched[key] == 0 {
		delete(p.unmatched, key)
	}
	return isFirst
}
