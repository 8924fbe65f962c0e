package claude

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/parallel"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
	"github.com/agenthue/agenthue/internal/text"
)

// A finder finds the files of a session's sub-agents and teammates.
type finder struct {
	*merge.Files
	lead, dir, name string // the lead's file, its folder, and its name without .jsonl
	opening         opening
	isOpen          bool // the lead's file has a turn, so its opening is known

	homes     []string // the "subagents" folders, one for each project that the session has been in
	workflows []string
	threads   map[string]*merge.Thread // by path, without its ending
	metas     map[*merge.Thread]string // meta files that are yet to be read
	found     []*merge.Thread

	spareLines sync.Pool

	unopened  []string // the names of the other sessions that were modified since this one began
	teams     *teams
	pending   []teammateFile    // teammates with sessions of their own, whom the lead has not named yet
	panes     map[string]string // by path: the ids of such teammates that it has
	teammates map[string]bool   // by name

	sessions               sessions                // of the folder, if this session is read only for a later one
	carried                map[string]carriedAgent // by id
	later                  []laterRun
	hasCarriedOver, hasGap bool
}

func newFinder(files *merge.Files, lead string) *finder {
	lead, _ = filepath.Abs(lead)
	return &finder{
		Files: files, lead: lead, dir: filepath.Dir(lead), name: stemOf(lead), homes: []string{subagentsOf(lead)}, teams: &teams{path: lead},
		threads: map[string]*merge.Thread{}, metas: map[*merge.Thread]string{},
		panes: map[string]string{}, teammates: map[string]bool{}, carried: map[string]carriedAgent{},
	}
}

// childParser makes the parsers of the files under the session's own folder.
func (f *finder) childParser() func() merge.Parser {
	ids := []string{f.name, f.opening.sessionID}
	if !f.isOpen {
		ids = nil
	}
	return func() merge.Parser { return &parser{isChild: true, ownIDs: ids, spare: &f.spareLines} }
}

// find returns the threads that are new, or of which more is known.
func (f *finder) find(ctx context.Context) []*merge.Thread {
	f.found = nil
	if !f.isOpen {
		f.opening, f.isOpen = readOpening(f.lead)
	}
	if f.isOpen && !f.hasCarriedOver {
		f.hasCarriedOver = f.carryOver(ctx)
	}
	if projects := filepath.Dir(f.dir); filepath.Base(projects) == "projects" {
		f.Scan(projects, f.addHome)
	}
	for _, home := range f.homes {
		f.Scan(home, func(name string) bool { return f.addChild(home, name, false) })
		f.Scan(filepath.Join(home, "workflows"), func(name string) bool {
			f.workflows = append(f.workflows, filepath.Join(home, "workflows", name))
			return true
		})
	}
	for _, folder := range f.workflows {
		f.Scan(folder, func(name string) bool { return f.addChild(folder, name, true) })
	}
	if f.sessions == nil {
		f.ScanSince(f.dir, ".jsonl", f.earliestNeighbour(), f.addNeighbour)
		f.openSessions()
	}
	for _, other := range f.sessions.since(f.opening.began) { // a long chain of /clears lists the folder only once
		f.noteTeammate(other.path, other.opening())
	}
	f.pending = slices.DeleteFunc(f.pending, f.addTeammate)
	f.addGap()
	f.readMetas()
	return f.found
}

// addHome looks for the session's agents under another project. A session that moves
// into a worktree leaves its later agents there. A worktree's folder mostly has its
// repository's name with an ending, and is then watched even before it has any.
func (f *finder) addHome(slug string) bool {
	const ending = "--claude-worktrees-"
	home := filepath.Join(filepath.Dir(f.dir), slug, f.name, "subagents")
	own, other := project.Key(filepath.Base(f.dir)), project.Key(slug)
	if _, err := os.Stat(home); other != own && (err == nil || strings.HasPrefix(other, own+ending) || strings.HasPrefix(own, other+ending)) {
		f.homes = append(f.homes, home)
	}
	return true
}

// agentOfFile is the id of the agent whose lines or details a file has, or "".
func agentOfFile(name string) (id string, isMeta bool) {
	stem, isMeta := strings.CutSuffix(name, ".meta.json")
	stem, isLines := strings.CutSuffix(stem, ".jsonl")
	id, isAgent := strings.CutPrefix(stem, "agent-")
	isHostsOwn := strings.HasPrefix(id, "acompact-") || strings.HasPrefix(id, "aprompt_suggestion-")
	if !isAgent || isMeta == isLines || isHostsOwn {
		return "", false
	}
	return id, isMeta
}

func (f *finder) addChild(folder, name string, inWorkflow bool) bool {
	if name == "journal.jsonl" {
		journal := f.Thread(filepath.Join(folder, name), func() merge.Parser { return journalParser{} })
		journal.IsJournal, f.found = true, append(f.found, journal)
		return true
	}
	id, isMeta := agentOfFile(name)
	if id == "" {
		return true
	}
	stem := folder + string(filepath.Separator) + "agent-" + id
	t := f.threads[stem]
	if t == nil {
		t = f.Thread(stem+".jsonl", f.childParser())
		t.ID, t.IsJournaled, t.MayHaveNoCall = id, inWorkflow, inWorkflow
		f.describeCarried(t)
		f.threads[stem], f.found = t, append(f.found, t)
	}
	if isMeta {
		f.metas[t] = stem + ".meta.json"
	}
	return true
}

// readMetas reads the agents' details. A file that is not whole yet is tried again next time.
func (f *finder) readMetas() {
	var threads []*merge.Thread
	for t := range f.metas {
		threads = append(threads, t)
	}
	isRead := make([]bool, len(threads))
	parallel.For(len(threads), func(i int, buffer *[]byte) {
		if data, err := fileio.Read(f.metas[threads[i]], *buffer); err == nil {
			isRead[i], *buffer = readMeta(threads[i], text.TrimBOM(string(data))), data
		}
	})
	isFound := map[*merge.Thread]bool{}
	for _, t := range f.found {
		isFound[t] = true
	}
	for i, t := range threads {
		if isRead[i] {
			delete(f.metas, t)
			if t.IsTeammate {
				f.teammates[t.Name] = true
			}
			if !isFound[t] {
				f.found = append(f.found, t)
			}
		}
	}
}

func readMeta(t *merge.Thread, meta string) bool {
	var spawnedType string
	var recordsCalls bool
	s := jsonscan.New(meta)
	for key := range s.Fields {
		switch key {
		case "toolUseId":
			t.Call = s.Text()
		case "name":
			t.Name = s.Text()
		case "agentType":
			t.Type = s.Text()
		case "spawnedAgentType", "customAgentType":
			spawnedType = s.Text() // a teammate's agentType is its name
		case "description":
			t.Description = s.Text()
		case "color":
			t.Color = s.Text()
		case "parentAgentId":
			t.Parent = s.Text()
		case "worktreePath":
			t.Worktree = s.Text()
		case "taskKind":
			t.IsTeammate = s.Text() == "in_process_teammate"
		case "spawnDepth", "isBuiltIn":
			recordsCalls = true
		}
	}
	t.Type = cmp.Or(spawnedType, t.Type)
	if t.IsJournaled {
		t.Name, t.Description = t.Description, "" // its label
	}
	// The versions that write those keys also record the call, if there is one.
	t.MayHaveNoCall = t.MayHaveNoCall || recordsCalls && t.Call == "" && !t.IsTeammate
	return s.Valid()
}
