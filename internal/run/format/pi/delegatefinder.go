package pi

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/format/lines"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// The unscoped pi-subagents keeps the delegates of SESSION.jsonl in ordinary sessions:
//
//	SESSION/RUN/run-0/session.jsonl
//	SESSION/forks/RUN/NAME.jsonl
const forksFolder, stepPrefix = "forks", "run-"

// delegateID returns the id of the agent that has a session file, or "". It is that of the
// extension's run, which a shim also knows, but for the later steps of one run.
func delegateID(session string) string {
	parts := strings.FieldsFunc(session, func(r rune) bool { return r == '/' || r == '\\' })
	if len(parts) < 3 {
		return ""
	}
	outer, inner := parts[len(parts)-3], parts[len(parts)-2]
	switch step, isStep := strings.CutPrefix(inner, stepPrefix); {
	case outer == forksFolder:
		return inner
	case !isStep:
		return ""
	case step == "0":
		return outer
	default:
		return outer + "-" + step
	}
}

// A delegateFinder finds a session's delegates, and theirs.
type delegateFinder struct {
	*merge.Files
	folders []delegateFolder // all that may gain an entry
	found   []*merge.Thread
}

type delegateFolder struct {
	path, parent string // parent is the id of the agent whose delegates are in it
	depth        int    // below that agent's own folder
}

func newDelegateFinder(files *merge.Files, lead string) *delegateFinder {
	f := &delegateFinder{Files: files}
	f.addFolderOf(lead, "")
	return f
}

func (f *delegateFinder) addFolderOf(session, id string) {
	if folder, ok := strings.CutSuffix(session, ".jsonl"); ok {
		f.folders = append(f.folders, delegateFolder{path: folder, parent: id})
	}
}

func (f *delegateFinder) find() []*merge.Thread {
	const sessionDepth = 2
	f.found = nil
	for i := 0; i < len(f.folders); i++ { // It grows on the way.
		folder := f.folders[i]
		f.Scan(folder.path, func(name string) (isDecided bool) {
			path := filepath.Join(folder.path, name)
			if folder.depth < sessionDepth {
				f.folders = append(f.folders, delegateFolder{path, folder.parent, folder.depth + 1})
				return true
			}
			id := delegateID(path)
			return id == "" || filepath.Ext(name) != ".jsonl" || f.add(path, id, folder.parent)
		})
	}
	return f.found
}

// add reports false if too little of the session is written to tell the agent's type.
func (f *delegateFinder) add(path, id, parent string) bool {
	agentType, ok := delegateType(path, id)
	if ok {
		t := f.Thread(path, func() merge.Parser { return &parser{isChild: true, isDelegate: true} })
		t.ID, t.Type, t.Parent, t.EndsItself, t.MayHaveNoCall = id, agentType, parent, true, true
		f.found = append(f.found, t)
		f.addFolderOf(path, id)
	}
	return ok
}

// delegateType reads the session's name, which is "subagent-TYPE-RUN-1" or "TYPE: TASK".
// In a fork it comes after all of the parent's entries.
func delegateType(path, id string) (agentType string, ok bool) {
	const limit, idStart = 1 << 30, 8
	var began time.Time
	for text := range lines.Head(path, limit) {
		switch line := gjson.Parse(text); {
		case line.Get("type").Str == "session":
			began = run.ParseTime(line.Get("timestamp").Str)
		case run.ParseTime(line.Get("timestamp").Str).Before(began), !jsonscan.Valid(text):
		case line.Get("type").Str == "session_info":
			name := line.Get("name").Str
			if rest, isRouted := strings.CutPrefix(name, "subagent-"); isRouted {
				return strings.Clone(beforeLast(rest, "-"+id[:min(len(id), idStart)])), true
			}
			agentType, _, _ = strings.Cut(name, ": ")
			return strings.Clone(agentType), true
		case line.Get("message.role").Str == "user":
			return "", true
		}
	}
	return "", false
}
