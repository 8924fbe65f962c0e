package opencode

import (
	"strings"
	"sync"
)

// A tally counts by key, on any goroutine.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(key string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[strings.Clone(key)]++
}

func (t *tally) has(key string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.counts[key] > 0
}

// take counts one down, and reports whether there was one.
func (t *tally) take(key string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts[key] == 0 {
		return false
	}
	if t.counts[key]--; t.counts[key] == 0 {
		delete(t.counts, key)
	}
	return true
}
