package watch

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/run/live"
	"github.com/agenthue/agenthue/widget"
)

// alerts is how agents and runs stood at the last refresh, so that each change rings once.
type alerts map[alertKey]widget.Status

type alertKey struct{ path, run, agent string } // with no agent, the run as a whole

// alert rings when an agent starts to wait or fails, and when a run's work is over.
func (m *model) alert() {
	if !m.options.Bell && !m.options.Notifies {
		return
	}
	now, news := alerts{}, ""
	note := func(source alertKey, snapshot live.Snapshot, label func(id string) string, title string) {
		if snapshot.Busy() > 0 {
			now[source] = widget.Running
		} else if now[source] = widget.Idle; m.alerts[source] == widget.Running {
			news = "Finished: " + title
		}
		_, wasKnown := m.alerts[source]
		for i := len(snapshot.Agents) - 1; i >= 0; i-- { // the most urgent has the last word
			a, key := &snapshot.Agents[i], source
			key.agent = a.ID
			now[key] = a.Now
			switch {
			case m.alerts[key] == a.Now:
			case a.Now == widget.Waiting:
				news = label(a.ID) + " needs you: " + a.Doing
			case a.Now == widget.Failed && wasKnown:
				news = label(a.ID) + " failed: " + a.Doing
			}
		}
	}
	for _, s := range m.liveRuns {
		note(alertKey{path: s.Path, run: s.ID}, s.Snapshot, func(id string) string { return s.Labels[id] }, s.Title)
	}
	if m.machine == nil && m.run.IsLoaded {
		note(alertKey{path: m.run.Target.Path, run: m.run.Target.ID}, m.snapshot, func(id string) string { return m.team.Identity(id).Label() }, m.run.Title)
	}
	m.alerts = now
	if news != "" {
		m.command(tea.Raw(m.alertSequence(news)))
	}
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
