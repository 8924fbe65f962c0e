package runteam

import (
	"context"
	"path/filepath"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/ledger"
)

// entryInEarlierRun finds what an agent was given in the run that it started in, as
// before a /clear. If that run's ledger lacks it, the run is read from beside this one.
func (r *Run) entryInEarlierRun(a *run.Agent) (ledger.Entry, bool) {
	if r.options.Env == nil || filepath.Base(a.StartedIn) != a.StartedIn {
		return ledger.Entry{}, false
	}
	if entry, found := ledger.Read(r.options.Env, ledger.Key{Host: r.key().Host, Run: a.StartedIn}).Find(a.ID, a.Call); found {
		return entry, true
	}
	if r.earlier == nil {
		r.earlier = map[string]*Run{r.Recording.ID: r}
	}
	earlier := r.earlier[a.StartedIn]
	if earlier == nil {
		earlier = New(NewTeamLike(r.Team), &r.options)
		// The map is shared, so that runs which name each other are each read once.
		r.earlier[a.StartedIn], earlier.earlier = earlier, r.earlier
		path := filepath.Join(filepath.Dir(r.Recording.Path), a.StartedIn+filepath.Ext(r.Recording.Path))
		_ = find.Read(context.Background(), find.Request{Path: path, Env: r.options.Env}, earlier) // Without it, the agent gets a new colour.
	}
	if m := earlier.members[a.ID]; m != nil && m.IDs != nil {
		return m.Entry, true
	}
	return ledger.Entry{}, false
}
