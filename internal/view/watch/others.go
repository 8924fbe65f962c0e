package watch

import (
	"context"
	"errors"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/agenthue/agenthue/internal/here/tmux"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/live"
)

// Going from the open run to another, and to a host's own pane.

// announce offers another run in the banner, once. It passes over a run that has been
// open, and one older than the run on offer.
func (m *model) announce(r run.Recording) {
	if m.followMove(r) || m.run.IsLog || slices.ContainsFunc(m.known, func(s live.Target) bool { return s.Is(r) }) {
		return
	}
	m.known = append(m.known, live.Target{Recording: r})
	if m.newer == nil || !r.Updated.Before(m.newer.Updated) {
		m.newer = &r
	}
}

// followMove reopens the open run if r is its new place, since its calls can no longer be read at the old path.
func (m *model) followMove(r run.Recording) bool {
	hasMoved := m.run.Target.HasMovedTo(r)
	if hasMoved {
		m.openRun(r)
	}
	return hasMoved
}

func (m *model) openRun(r run.Recording) {
	target := m.options.Open(r)
	m.next = &target
}

// awaitsSuccessor holds only briefly, since each look lists every run. A new run in
// which nothing happens until later is announced like any other.
func (m *model) awaitsSuccessor() bool {
	const patience = 30 * time.Second
	return m.run != nil && m.run.Successor != "" && m.run.Successor != m.successor && time.Since(m.run.Host.Gone) < patience
}

// followSuccessor offers the run that the open run's host has gone on to. If agents
// were at work, they work on there, so it opens that run unless the person is reading.
func (m *model) followSuccessor() {
	if !m.awaitsSuccessor() {
		return
	}
	search := find.Search{Env: m.options.Env, Filter: func(r run.Recording) bool { return r.ID == m.run.Successor }}
	for r := range search.Runs() {
		m.successor, m.newer = r.ID, &r
		if m.snapshot.CutOff > 0 && m.pane() == m.feed && m.feed.pager.follows {
			m.openRun(r)
			m.notice = "the session has gone on in this new run"
		}
		return
	}
}

// jumpToPane goes to the tmux pane of the open run or, in the list, of the selected one.
func (m *model) jumpToPane() {
	var host run.HostSigns
	switch {
	case m.tab == m.runs && len(m.liveRuns) > 0:
		host = m.liveRuns[min(m.runs.rows.at, len(m.liveRuns)-1)].Host
	case m.run != nil:
		host = m.run.Host
	}
	m.command(func() tea.Msg { return m.goToPane(tmux.Pane{ID: host.Pane, Socket: host.Socket}) })
}

// goToPane prefers a terminal that is attached already, so that this screen stays in view.
func goToPane(ctx context.Context, pane tmux.Pane, env project.Env) tea.Msg {
	report := func(err error) tea.Msg {
		if err != nil {
			return notice(err.Error())
		}
		return nil
	}
	err := pane.Jump(ctx)
	if errors.Is(err, tmux.ErrDetached) && env("TMUX") == "" {
		return tea.ExecProcess(pane.Attach(ctx), report)()
	}
	return report(err)
}
