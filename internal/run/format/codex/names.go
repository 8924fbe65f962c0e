package codex

import (
	"path/filepath"
	"strings"
	"sync"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/format/lines"
)

// threadNames has the names of threads, which Codex appends to session_index.jsonl at each
// /rename. It also names a new thread itself, and does not record who chose a name.
type threadNames struct {
	home string // empty if there is no index

	once sync.Once
	byID map[string]string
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
	for line := range lines.Head(filepath.Join(n.home, "session_index.jsonl"), limit) {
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
