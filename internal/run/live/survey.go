package live

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/parallel"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/runteam"
)

// A Reader opens the runs of this machine.
type Reader struct {
	Env    project.Env
	NewRun func() *runteam.Run // may be called on any goroutine

	cache *run.Cache // only during a survey
}

// Colorless is a NewRun for a reader that shows no agent's colour.
func Colorless() *runteam.Run {
	return runteam.New(agenthue.NewTeam(agenthue.WithProfile(colorprofile.NoTTY)), nil)
}

// Summary is how a run stands. It shares nothing that its monitor goes on changing.
type Summary struct {
	run.Recording
	run.Snapshot
	Host       run.HostSigns
	Successor  string                       // see [Monitor]
	Identities map[string]agenthue.Identity // of the snapshot's agents, by id
}

// Survey reads the live runs of the project around dir, or of every project if dir is
// empty. Those that need the human come first. A run that cannot be read is left out,
// and is among the faults.
func (r Reader) Survey(ctx context.Context, dir string) (live []Summary, faults []error) {
	hosts := find.RunningHosts(r.Env)
	r.cache = new(run.Cache)
	search := find.Search{
		Env: r.Env, Dir: dir, Cache: r.cache, Filter: func(recording run.Recording) bool {
			return mayBeLive(ctx, recording, hosts) && r.isWorthColoring(ctx, recording, hosts)
		},
		OnUnreadable: func(store run.Recording) {
			if hidesLiveRun(store) {
				faults = append(faults, missingRun(find.Unreadable(store)))
			}
		},
	}
	recordings := slices.Collect(search.Runs())
	summaries, errs := make([]Summary, len(recordings)), make([]error, len(recordings))
	parallel.For(len(recordings), func(i int, _ *struct{}) {
		summaries[i], errs[i] = r.summarize(ctx, recordings[i], hosts)
	})
	live = slices.DeleteFunc(summaries, func(s Summary) bool { return !s.IsLive || len(s.Agents) == 0 })
	slices.SortFunc(live, compareSummaries)
	for _, err := range errs {
		if err != nil {
			faults = append(faults, missingRun(err))
		}
	}
	return live, faults
}

// hidesLiveRun reports whether a listed store cannot be read, and is recent enough to matter.
func hidesLiveRun(store run.Recording) bool {
	return store.Err != nil && time.Since(store.Updated) < run.WaitsFor
}

func missingRun(cause error) error { return fmt.Errorf("a live run may be missing: %w", cause) }

// Named reads the run that a user names, as [find.Locate] does, whether or not it is live.
func (r Reader) Named(ctx context.Context, name string) (Summary, error) {
	recording, err := find.Locate(name, r.Env)
	if err != nil {
		return Summary{}, err
	}
	return r.summarize(ctx, recording, find.RunningHosts(r.Env))
}

func (r Reader) summarize(ctx context.Context, recording run.Recording, hosts *find.Hosts) (Summary, error) {
	m := r.load(ctx, recording, hosts, r.NewRun())
	return m.summary(func(run.Standing) bool { return true }), m.Err
}

func (r Reader) load(ctx context.Context, recording run.Recording, hosts *find.Hosts, into *runteam.Run) *Monitor {
	m := Load(ctx, TargetOf(find.Request{Path: recording.Path, ID: recording.ID, Env: r.Env, Cache: r.cache}, recording), into)
	m.NoteHosts(hosts)
	return m
}

// summary keeps the most urgent agent, and any others that are wanted.
func (m *Monitor) summary(isWanted func(run.Standing) bool) Summary {
	snapshot := m.Snapshot()
	s := Summary{Recording: m.Known(), Snapshot: snapshot, Host: m.Host, Successor: m.Successor, Identities: map[string]agenthue.Identity{}}
	s.Agents = nil
	for i, a := range snapshot.Agents {
		if i == 0 || isWanted(a) {
			agent := *a.Agent
			a.Agent, s.Identities[a.ID] = &agent, m.Team.Identity(a.ID)
			s.Agents = append(s.Agents, a)
		}
	}
	return s
}

// WaitingSince is when the first of the agents that now wait for the human began to, or zero.
func (s Summary) WaitingSince() (since time.Time) {
	for _, a := range s.Agents {
		if a.Now == run.Waiting && (since.IsZero() || a.Asked.Before(since)) {
			since = a.Asked
		}
	}
	return since
}

// WaitingInPanesFirst is the runs that wait for the human. Those in a known tmux pane
// come first, and otherwise they keep their order.
func WaitingInPanesFirst(runs []Summary) []Summary {
	var inPanes, others []Summary
	for _, r := range runs {
		switch {
		case r.Counts[run.Waiting] == 0:
		case r.Host.Pane != "":
			inPanes = append(inPanes, r)
		default:
			others = append(others, r)
		}
	}
	return append(inPanes, others...)
}

// compareSummaries puts first the runs that need the human, and of those the one that has waited longest.
func compareSummaries(a, b Summary) int {
	return cmp.Or(a.Agents[0].CompareUrgency(b.Agents[0]), a.WaitingSince().Compare(b.WaitingSince()),
		cmp.Compare(a.Folder, b.Folder), cmp.Compare(a.Path, b.Path), cmp.Compare(a.ID, b.ID))
}
