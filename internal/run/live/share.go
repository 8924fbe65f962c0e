package live

import (
	"time"

	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/runteam"
)

// shareIfAtWork records a run's colours in its ledger, and reports whether it has. It
// asks for more than that the run is live: reading a fresh copy of a finished run must write nothing.
func shareIfAtWork(r *runteam.Run, target Target, host run.HostSigns) bool {
	isRecent := !target.IsPipe && time.Since(r.Updated) < run.LiveFor && !host.HasLeftSince(r.Updated)
	isAtWork := host.Process != nil || isRecent && (r.Has(run.Running) || r.Has(run.Waiting))
	if len(r.Agents) == 0 || !isAtWork {
		return false
	}
	r.Share()
	return true
}

// Sharing wraps the sink that fills r, so that r's colours are shared as a [Monitor]'s are.
func Sharing(sink run.Sink, r *runteam.Run, target Target, env project.Env) run.Sink {
	return &sharer{Sink: sink, run: r, target: target, env: env}
}

type sharer struct {
	run.Sink
	run    *runteam.Run
	target Target
	env    project.Env

	host     run.HostSigns
	asked    time.Time
	isShared bool
}

func (s *sharer) CaughtUp() error {
	if !s.isShared && s.run.Recording.Format != nil {
		if time.Since(s.asked) > time.Second { // a pipe is caught up after every line
			s.host, s.asked = find.RunningHosts(s.env).Signs(s.target.Known(&s.run.State)), time.Now()
		}
		s.isShared = shareIfAtWork(s.run, s.target, s.host)
	}
	return s.Sink.CaughtUp()
}
