package codex

import (
	"path/filepath"
	"strings"
	"sync"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/format/lines"
)

const indexFile = "session_index.jsonl"

// threadNames has the names of threads, which Codex appends to session_index.jsonl at each
// /rename. It also names a new thread itself, and does not record who chose a name.
type threadNames struct {
	home string // empty if there is no index

	once sync.Once
	byID map[string]string
}

// namesIn gives the runs that share a cache one reading of the index.
func namesIn(home string, cache *run.Cache) *threadNames {
	names, _ := run.OpeningOf(cache, filepath.Join(home, indexFile), func(string) (*threadNames, bool) { return &threadNames{home: home}, true })
	return names
}

// of returns a thread's latest name, or "".
func (n *threadNames) of(id string) string {
	n.once.Do(n.read)
	return run.Brief(n.byID[id])
}

func (n *threadNames) read() {
	const limit = 64 << 20
	if n.home == "" {
		return
	}
	n.byID = map[string]string{}
	for line := range lines.Head(filepath.Join(n.home, indexFile), limit) {
		var id, name string
		s := jsonscan.New(line)
		for key := range s.Fields {
			switch key {
			case "id":
				id = s.Text()
			case "thread_name":
				name = s.Text()
			}
		}
		if s.Valid() {
			n.byID[strings.Clone(id)] = strings.Clone(name)
		}
	}
}
