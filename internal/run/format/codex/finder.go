package codex

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/lines"
	"github.com/agenthue/agenthue/internal/run/merge"
)

const (
	sessionsFolder = "sessions" // with a folder for each year, month and day
	archiveFolder  = "archived_sessions"

	dayLayout = "2006-01-02"
)

// A fileName is the parts of rollout-<time>-<thread>[_<segment>].jsonl[.zst].
type fileName struct{ day, thread, segment string }

func parseName(name string) (n fileName) {
	const timeLength = len("2006-01-02T15-04-05-")
	rest, isRollout := strings.CutPrefix(plainName(name), "rollout-")
	if rest, isLines := strings.CutSuffix(rest, ".jsonl"); isRollout && isLines && len(rest) > timeLength {
		n.day = rest[:len(dayLayout)]
		n.thread, n.segment, _ = strings.Cut(rest[timeLength:], "_")
	}
	return n
}

// plainName is a file's name before Codex compressed it, which it does to old rollouts.
func plainName(name string) string { return strings.TrimSuffix(name, lines.CompressedSuffix) }

// eachDay visits the folders of days. isWanted gets a year, a month or a day, such as "2026-01".
func eachDay(home string, list func(folder string) []string, isWanted func(date string) bool, visit func(folder string)) {
	var walk func(folder, date string)
	walk = func(folder, date string) {
		if len(date) >= len(dayLayout) {
			visit(folder)
			return
		}
		for _, name := range list(folder) {
			if date := strings.TrimPrefix(date+"-"+name, "-"); filepath.Ext(name) == "" && isWanted(date) {
				walk(filepath.Join(folder, name), date)
			}
		}
	}
	walk(filepath.Join(home, sessionsFolder), "")
}

// A finder finds the rollouts of a thread and of all that it started. They lie
// among every project's, so it opens only those of days on which the run was at work.
type finder struct {
	*merge.Files
	leadID, leadFolder string
	home               string // empty if the lead's file is not where Codex keeps it
	lead               segments

	firstDay, lastDay string // of the lead's files; empty if unknown
	liveDay           string // when following began; the run may add files on any later day

	buffers    lines.Buffers
	subfolders map[string][]string
	seen       map[string]bool
	inRun      map[string]bool
	byParent   map[string][]rollout // whose parents are not known to be in the run
	leadFiles  []rollout
	found      []*merge.Thread
}

type rollout struct {
	header
	path, segment string
}

func newFinder(files *merge.Files, in *run.Input, id string) *finder {
	path, _ := filepath.Abs(in.Path)
	if target, err := fileio.RealPath(path); err == nil && filepath.Base(target) != filepath.Base(path) {
		path = target
	}
	f := &finder{
		Files: files, leadID: id, leadFolder: filepath.Dir(path),
		subfolders: map[string][]string{}, seen: map[string]bool{plainName(filepath.Base(path)): true},
		inRun: map[string]bool{id: true}, byParent: map[string][]rollout{},
	}
	f.home = homeOf(f.leadFolder)
	name := parseName(filepath.Base(path))
	// A later segment does not say when its thread began.
	if began, err := time.Parse(dayLayout, name.day); err == nil && name.segment == "" {
		f.firstDay = dayOf(began, -1)
	}
	if in.Watcher != nil {
		f.liveDay = dayOf(in.Watcher.Now(), -1)
	}
	f.addLeadFile(rollout{path: path, segment: name.segment})
	return f
}

// homeOf returns Codex's home folder, given a folder of its rollouts, or "" for any other.
func homeOf(folder string) string {
	if above := filepath.Join(folder, "..", "..", ".."); filepath.Base(above) == sessionsFolder {
		return filepath.Dir(above)
	} else if filepath.Base(folder) == archiveFolder {
		return filepath.Dir(folder)
	}
	return ""
}

// dayOf returns the date some days after a time. Callers allow a day's margin, because
// rollouts are named by the local time of the machine that wrote them.
func dayOf(at time.Time, days int) string { return at.UTC().AddDate(0, 0, days).Format(dayLayout) }

func (f *finder) addLeadFile(r rollout) {
	if info, err := os.Stat(r.path); err == nil {
		f.lastDay = max(f.lastDay, dayOf(info.ModTime(), 2), parseName(info.Name()).day)
	}
	f.leadFiles = append(f.leadFiles, r)
}

func (f *finder) find() []*merge.Thread {
	f.scan()
	found := f.found
	f.found = nil
	return found
}

func (f *finder) scan() {
	if f.leadID == "" {
		return
	}
	// A segment of the lead's can move the last day, and so bring in more.
	for lastDay := ""; lastDay != f.lastDay; {
		lastDay = f.lastDay
		f.scanFolder(f.leadFolder)
		if f.home != "" {
			// Scanning a missing folder would watch its parent, where Codex's databases change all the time.
			if _, err := os.Stat(filepath.Join(f.home, archiveFolder)); err == nil {
				f.scanFolder(filepath.Join(f.home, archiveFolder))
			}
			eachDay(f.home, f.subfoldersOf, f.mayHoldRun, f.scanFolder)
		}
	}
	slices.SortFunc(f.leadFiles, func(a, b rollout) int { return cmp.Compare(a.segment, b.segment) })
	for _, r := range f.leadFiles {
		t := f.Thread(r.path, func() merge.Parser { return &parser{} })
		t.Reader = f.Thread(r.path, func() merge.Parser { return &parser{prompts: &f.lead.prompts} }).Reader
		f.lead.add(withBodiesIfPlain(t))
	}
	f.leadFiles = nil
}

func (f *finder) subfoldersOf(folder string) []string {
	f.Scan(folder, func(name string) bool {
		f.subfolders[folder] = append(f.subfolders[folder], name)
		return true
	})
	return f.subfolders[folder]
}

// mayHoldRun reports whether the folder of a year, a month or a day must be listed. The first
// scan lists every day since the run began, because a rewind on any of them adds a file.
func (f *finder) mayHoldRun(date string) bool {
	isSince := func(day string) bool { return date >= day[:min(len(day), len(date))] }
	return isSince(f.firstDay) && (len(f.lead.segments) == 0 || date <= f.lastDay || f.liveDay != "" && isSince(f.liveDay))
}

func (f *finder) scanFolder(folder string) {
	f.Scan(folder, func(name string) (isDecided bool) {
		n := parseName(name)
		switch {
		case f.seen[plainName(name)] || filepath.Ext(plainName(name)) != ".jsonl" || n.thread == "" && f.home != "" || n.day != "" && n.day < f.firstDay:
			return true
		case n.thread != f.leadID && n.day > f.lastDay && (f.liveDay == "" || n.day < f.liveDay):
			return len(f.lead.segments) > 0 // until then, the last day may move
		}
		r := rollout{path: filepath.Join(folder, name), segment: n.segment}
		r.header, isDecided = run.OpeningOf(f.Cache, r.path, func(path string) (header, bool) { return readHeader(path, &f.buffers) })
		if isDecided {
			f.seen[plainName(name)] = true // also once it is archived
			f.add(r)
		}
		return isDecided
	})
}

func (f *finder) add(r rollout) {
	switch {
	case r.ID == f.leadID && parseName(filepath.Base(r.path)).thread == f.leadID:
		f.addLeadFile(r)
	case r.Parent == "" || r.ID == f.leadID:
	case !f.inRun[r.Parent]:
		f.byParent[r.Parent] = append(f.byParent[r.Parent], r)
	case r.isHelper:
		// Its steps are its parent's. Those of a journal are the lead's.
		t := f.Thread(r.path, func() merge.Parser { return &helperParser{} })
		t.ID, t.IsJournal = r.Parent, r.Parent == f.leadID
		f.found = append(f.found, t)
	default:
		t := withBodiesIfPlain(f.Thread(r.path, func() merge.Parser { return &parser{isChild: true} }))
		t.AgentInfo, t.EndsItself, t.MayHaveNoCall = r.AgentInfo, true, r.isReview || r.isSideChat
		f.found, f.inRun[r.ID] = append(f.found, t), true
		children := f.byParent[r.ID]
		delete(f.byParent, r.ID)
		for _, child := range children {
			f.add(child)
		}
	}
}

// withBodiesIfPlain has views keep a compressed thread's bodies in memory, because to read
// one again would be to decompress all that comes before it.
func withBodiesIfPlain(t *merge.Thread) *merge.Thread {
	if lines.IsCompressed(t.Path) {
		t.Bodies = nil
	}
	return t
}
