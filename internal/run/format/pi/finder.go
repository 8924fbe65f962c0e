package pi

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/format/lines"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A finder finds the agents of @tintinweb/pi-subagents. Most have a session of their own and a
// copy in an output file. Only the session has a resumed agent's lines, and only
// the output file has a nested agent's.
type finder struct {
	*merge.Files
	lead, leadName, temp string
	sessionID            string
	outputs              []string // their folders
	hasSession           map[string]bool
	found                []*merge.Thread
}

func newFinder(files *merge.Files, in *run.Input) *finder {
	lead, _ := filepath.Abs(in.Path)
	temp := filepath.Join(cmp.Or(in.Env("TMPDIR"), os.TempDir()), "pi-subagents-"+strconv.Itoa(max(os.Getuid(), 0)))
	return &finder{Files: files, lead: lead, leadName: filepath.Base(lead), temp: temp, hasSession: map[string]bool{}}
}

func (f *finder) find() []*merge.Thread {
	f.found = nil
	if f.sessionID == "" {
		for header := range lines.Head(f.lead, 1) {
			if id := gjson.Get(header, "id").Str; filepath.IsLocal(id) && jsonscan.Valid(header) {
				f.sessionID = strings.Clone(id)
			}
			break
		}
	}
	f.Scan(filepath.Dir(f.lead), f.addSession)
	if f.sessionID == "" {
		return f.found
	}
	f.Scan(f.temp, func(project string) bool {
		folder := filepath.Join(f.temp, project, f.sessionID, "tasks")
		_, err := os.Stat(folder)
		if err == nil {
			f.outputs = append(f.outputs, folder)
		}
		return err == nil
	})
	for _, folder := range f.outputs {
		f.Scan(folder, func(name string) bool {
			if id, ok := strings.CutSuffix(name, ".output"); ok && !f.hasSession[shortID(id)] {
				f.add(filepath.Join(folder, name), shortID(id), "")
			}
			return true
		})
	}
	return f.found
}

// hasOutputs reports whether any agent of a session has an output file by now.
func (f *finder) hasOutputs(sessionID string) bool {
	return sessionID != "" && slices.ContainsFunc(merge.Names(f.temp), func(project string) bool {
		return len(merge.Names(filepath.Join(f.temp, project, sessionID, "tasks"))) > 0
	})
}

func (f *finder) add(path, id, agentType string) {
	t := f.Thread(path, func() merge.Parser { return &parser{isChild: true} })
	t.ID, t.Type, t.EndsItself, t.MayHaveNoCall = id, agentType, true, true
	f.found = append(f.found, t)
}

func (f *finder) addSession(name string) (isDecided bool) {
	// Names begin with the time, and a sub-agent begins after its lead.
	const timeLength = len("2006-01-02T15-04-05")
	lead := f.leadName
	isEarlier := min(len(name), len(lead)) > timeLength && lead[timeLength] == '-' && name[timeLength] == '-' && name[:timeLength] < lead[:timeLength]
	if isEarlier || filepath.Ext(name) != ".jsonl" || name == lead {
		return true
	}
	path := filepath.Join(filepath.Dir(f.lead), name)
	o, isDecided := run.OpeningOf(f.Cache, path, readOpening)
	// A fork has a parent too, but no such name.
	if agentType, id, ok := subagentName(o.name); ok && o.parent == lead {
		f.hasSession[id] = true
		f.add(path, id, agentType)
	}
	return isDecided
}

// An opening has the name of the parent's file, and the name that a session with a parent began with.
type opening struct{ parent, name string }

func readOpening(path string) (o opening, isWhole bool) {
	const limit = 1 << 20
	for text := range lines.Head(path, limit) {
		switch line := gjson.Parse(text); {
		case !jsonscan.Valid(text):
		case line.Get("type").Str == "session":
			parent := line.Get("parentSession").Str
			if o.parent = parent[strings.LastIndexAny(parent, `/\`)+1:]; parent == "" {
				return o, true
			}
		case line.Get("type").Str == "session_info":
			o.name = line.Get("name").Str
			return o, true
		case line.Get("type").Str == "message" || !line.Get("id").Exists():
			return o, true
		}
	}
	return o, false
}

// subagentName splits a session's name of the form type#id.
func subagentName(name string) (agentType, id string, ok bool) {
	at := strings.LastIndexByte(name, '#')
	if at <= 0 || len(name)-at-1 != idLength {
		return "", "", false
	}
	name = strings.Clone(name)
	return name[:at], name[at+1:], true
}

// idLength is how much of an agent's id a session's name holds. Agents go by that much.
const idLength = 8

func shortID(id string) string { return id[:min(len(id), idLength)] }
