package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/parallel"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/format/lines"
	"github.com/agenthue/agenthue/internal/run/merge"
	"github.com/agenthue/agenthue/internal/text"
)

// A finder finds the files of a session's sub-agents and teammates.
type finder struct {
	*merge.Files
	lead, dir, name string // the lead's file, its folder, and its name without .jsonl
	sessionID       string
	began           time.Time

	homes     []string // the "subagents" folders, one for each project that the session has been in
	workflows []string
	threads   map[string]*merge.Thread // by path, without its ending
	metas     map[*merge.Thread]string // meta files that are yet to be read
	found     []*merge.Thread

	teams   *teams
	pending map[string][]*merge.Thread // by team: teammates that the lead has not named yet
}

func newFinder(files *merge.Files, lead string) *finder {
	lead, _ = filepath.Abs(lead)
	name := strings.TrimSuffix(filepath.Base(lead), filepath.Ext(lead))
	f := &finder{
		Files: files, lead: lead, dir: filepath.Dir(lead), name: name, teams: &teams{path: lead},
		threads: map[string]*merge.Thread{}, metas: map[*merge.Thread]string{}, pending: map[string][]*merge.Thread{},
	}
	f.homes = []string{filepath.Join(f.dir, name, "subagents")}
	return f
}

func newChildParser() merge.Parser { return &parser{isChild: true} }

func (f *finder) find() []*merge.Thread {
	f.found = nil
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
	f.Scan(f.dir, f.addNeighbour)
	for team, teammates := range f.pending {
		if f.teams.has(team) {
			f.found = append(f.found, teammates...)
			delete(f.pending, team)
		}
	}
	f.readMetas()
	return f.found
}

// addHome is for a session that moves into a worktree, and leaves its later
// agents under that project. A worktree's slug mostly extends its repository's.
func (f *finder) addHome(slug string) bool {
	own, home := filepath.Base(f.dir), filepath.Join(filepath.Dir(f.dir), slug, f.name, "subagents")
	if _, err := os.Stat(home); slug != own && (err == nil || strings.HasPrefix(slug, own+"--claude-worktrees-") || strings.HasPrefix(own, slug+"--claude-worktrees-")) {
		f.homes = append(f.homes, home)
	}
	return true
}

func (f *finder) addChild(folder, name string, inWorkflow bool) bool {
	if name == "journal.jsonl" {
		journal := f.Thread(filepath.Join(folder, name), func() merge.Parser { return journalParser{} })
		journal.IsJournal, f.found = true, append(f.found, journal)
		return true
	}
	stem, isMeta := strings.CutSuffix(name, ".meta.json")
	stem, isLines := strings.CutSuffix(stem, ".jsonl")
	id, isAgent := strings.CutPrefix(stem, "agent-")
	// The host's own errands leave files too.
	if !isAgent || isMeta == isLines || strings.HasPrefix(id, "acompact-") || strings.HasPrefix(id, "aprompt_suggestion-") {
		return true
	}
	stem = folder + string(filepath.Separator) + stem
	t := f.threads[stem]
	if t == nil {
		t = f.Thread(stem+".jsonl", newChildParser)
		t.ID, t.IsJournaled, t.MayHaveNoCall = id, inWorkflow, inWorkflow
		f.threads[stem], f.found = t, append(f.found, t)
	}
	if isMeta {
		f.metas[t] = stem + ".meta.json"
	}
	return true
}

// readMetas leaves for next time a file that is not whole yet.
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

// addNeighbour considers a file beside the lead's: a sub-agent's in the flat
// layout, or the session of a teammate that has its own process.
func (f *finder) addNeighbour(name string) (isDecided bool) {
	path := filepath.Join(f.dir, name)
	stem, ok := strings.CutSuffix(name, ".jsonl")
	if !ok || path == f.lead {
		return true
	}
	if f.sessionID == "" {
		lead, _ := firstTurn(f.lead)
		f.sessionID, f.began = lead.Get("sessionId").Str, run.ParseTime(lead.Get("timestamp").Str)
		if f.sessionID == "" {
			return lead.Exists()
		}
	}
	if info, err := os.Stat(path); err != nil || info.ModTime().Before(f.began) && f.began.Before(time.Now()) {
		return true // spares opening each of a project's older sessions
	}
	line, isDecided := firstTurn(path)
	id, isFlat := strings.CutPrefix(stem, "agent-")
	teammate, team := line.Get("agentName").Str, line.Get("teamName").Str
	switch t := f.Thread(path, newChildParser); {
	case isFlat && line.Get("sessionId").Str == f.sessionID:
		t.ID, f.found = id, append(f.found, t)
	case !isFlat && teammate != "" && team != "":
		t.ID, t.Name, t.IsTeammate = teammate+"@"+team, strings.Clone(teammate), true
		team = strings.Clone(team)
		f.pending[team] = append(f.pending[team], t)
	}
	return isDecided
}

// firstTurn is the first line of a file's conversation.
func firstTurn(path string) (line gjson.Result, found bool) {
	const limit = 1 << 20
	for text := range lines.Head(path, limit) {
		if kind := gjson.Get(text, "type").Str; (kind == "user" || kind == "assistant") && jsonscan.Valid(text) {
			return gjson.Parse(text), true
		}
	}
	return line, false
}
