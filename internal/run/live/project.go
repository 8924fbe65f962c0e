package live

import (
	"context"
	"time"

	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
)

// WatchProject reports, until ctx ends, each run of the project around dir that has
// been written since it last looked.
func WatchProject(ctx context.Context, dir string, env project.Env, report func(run.Recording)) {
	since, reported := time.Now(), map[runKey]time.Time{}
	for rest := time.Second; ctx.Err() == nil; {
		sleep(ctx, rest)
		began := time.Now()
		for recording := range find.OfProject(dir, env) {
			if recording.Updated.Before(since.Add(-time.Second)) { // file times are coarse
				break
			}
			if key := (runKey{recording.Path, recording.ID}); !reported[key].Equal(recording.Updated) {
				reported[key] = recording.Updated
				report(recording)
			}
		}
		rest = max(restAfter(time.Since(began)), 2*time.Second)
	}
}
