package watch

import (
	"cmp"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/run"
)

// alerts is how each run stood at the last refresh, so that each change rings once.
type alerts map[runKey]alerted

type runKey struct{ path, id string }

type alerted struct {
	statuses               map[string]run.Status // by agent
	questions              map[string]question   // of the agents that wait
	busy, cutOff, timedOut int
}

type question struct {
	words string
	asked time.Time
}

// isFollowedBy reports whether an agent has been answered and has asked again, with no
// refresh in between. A change of only the words, or only the time, is the same question.
func (q question) isFollowedBy(a *run.Standing) bool {
	return a.Now == run.Waiting && a.Doing != q.words && a.Asked.After(q.asked)
}

// alert rings when an agent starts to wait or fails, and when a run's work is over.
func (m *model) alert() {
	if !m.options.Bell && !m.options.Notifies {
		return
	}
	now, news := alerts{}, ""
	note := func(r run.Recording, snapshot run.Snapshot, label func(id string) string) {
		key := runKey{r.Path, r.ID}
		now[key] = alertedOf(snapshot)
		news = cmp.Or(news, m.alerts[key].news(snapshot, label, r.Title))
	}
	// A host that has gone on to another run has not stopped.
	for _, s := range m.machineRuns {
		if s.Successor == "" {
			note(s.Recording, s.Snapshot, func(id string) string { return s.Identities[id].Label() })
		}
	}
	if m.machine == nil && m.run.IsLoaded && m.run.Successor == "" {
		open := m.run.Target.Recording
		open.Title = m.run.Title
		note(open, m.snapshot, func(id string) string { return m.team.Identity(id).Label() })
	}
	m.alerts = now
	if news != "" {
		m.command(tea.Raw(m.alertSequence(news)))
	}
}

func alertedOf(snapshot run.Snapshot) alerted {
	statuses, questions := make(map[string]run.Status, len(snapshot.Agents)), map[string]question{}
	for i := range snapshot.Agents {
		a := &snapshot.Agents[i]
		if statuses[a.ID] = a.Now; a.Now == run.Waiting {
			questions[a.ID] = question{a.Doing, a.Asked}
		}
	}
	return alerted{statuses, questions, snapshot.Busy(), snapshot.CutOff, snapshot.TimedOut}
}

// news words the most urgent change in a run since the last refresh, or is "". Silence alone is no news.
func (before alerted) news(now run.Snapshot, label func(id string) string, title string) string {
	for i := range now.Agents {
		switch a := &now.Agents[i]; {
		case before.statuses[a.ID] == a.Now && !before.questions[a.ID].isFollowedBy(a):
		case a.Now == run.Waiting:
			return label(a.ID) + " needs you: " + a.Doing
		case a.Now == run.Failed && before.statuses != nil:
			return label(a.ID) + " failed: " + a.Doing
		}
	}
	switch {
	case before.busy == 0 || now.Busy() > 0 || now.TimedOut > before.timedOut:
		return ""
	case now.CutOff > before.cutOff:
		return "Stopped: " + title
	}
	return "Finished: " + title
}

func (m *model) alertSequence(news string) (sequence string) {
	const longest = 200
	if m.options.Notifies {
		// The prefix also keeps a run's text from passing for one of OSC 9's commands.
		sequence = ansi.Notify("agenthue: " + strings.TrimSuffix(draw.Line(news, longest), ":"))
		if m.options.Env("TMUX") != "" {
			sequence = ansi.TmuxPassthrough(sequence)
		}
	}
	if m.options.Bell {
		sequence += "\a"
	}
	return sequence
}
