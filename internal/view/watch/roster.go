package watch

import (
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/internal/view/render"
	"github.com/agenthue/agenthue/widget"
)

// The agents are listed beside the feed as tabs, a tree or a sidebar, whichever there is room for.

func (m *model) tabBar() widget.TabBar {
	bar := widget.TabBar{Tabs: make([]widget.Tab, 1, 1+len(m.snapshot.Agents)), Active: m.indexOf(m.feed.agent) + 1, Frame: m.frame}
	bar.Tabs[0].Title = "all"
	for i := range m.snapshot.Agents {
		a := &m.snapshot.Agents[i]
		tab := widget.Tab{Agent: a.ID, Status: render.Status(a.Now)}
		if a.Now == run.Silent {
			tab.Note = minutes(a.Quiet)
		}
		bar.Tabs = append(bar.Tabs, tab)
	}
	// Titles shrink to make room for all who are at work.
	const shortest, longest, aroundTitle = 9, 22, 6
	busy := max(1, m.snapshot.Busy())
	bar.MaxTitle = min(max((m.width-2*aroundTitle)/busy-aroundTitle, shortest), longest)
	return bar
}

// showTab takes an index into the tab bar, and goes round its ends.
func (m *model) showTab(tab int) {
	tabs := len(m.snapshot.Agents) + 1
	tab = (tab%tabs + tabs) % tabs
	if tab == 0 {
		m.showAgent("")
	} else {
		m.showAgent(m.snapshot.Agents[tab-1].ID)
	}
}

// sidebar has a row above it, for all agents.
func (m *model) sidebar(width, height int) widget.Sidebar {
	const aroundActivity = 5
	s := widget.Sidebar{Agents: m.widgetAgents(m.snapshot.Agents, width-aroundActivity), Current: m.feed.agent, Height: max(1, height-1), Frame: m.frame, ShowsActivity: true}
	for i := range s.Agents {
		a := &m.snapshot.Agents[i]
		switch a.Now {
		case run.Silent:
			s.Agents[i].Note = "silent " + minutes(a.Quiet)
		case run.Running, run.Done:
			s.Agents[i].Note = clock(a.Elapsed)
		default:
			if !m.run.IsLog { // a log does not say how its agents stand
				s.Agents[i].Note = string(a.Now)
			}
		}
		if len(s.Agents) < height {
			s.Agents[i].Model = facts(a)
		}
	}
	return s
}

func facts(a *run.Standing) string {
	var facts []string
	if a.Tools > 0 {
		facts = append(facts, text.Count(a.Tools, "tool"))
	}
	if tokens := a.Tokens.Total(); tokens > 0 {
		facts = append(facts, draw.Compact(tokens)+" tokens")
	}
	return strings.Join(facts, " · ")
}

func (m *model) sidebarLines(width, height int) []string {
	all := "  " + m.muted("all agents")
	if m.feed.agent == "" {
		all = "› " + render.Bold(m.palette(), "all agents")
	}
	return append([]string{all}, strings.Split(m.sidebar(width, height).View(m.team, width-1), "\n")...)
}

func (m *model) tree(height int) widget.StatusTree {
	inOrder := run.InLaneOrder(m.snapshot.Agents)
	t := widget.StatusTree{Agents: m.widgetAgents(inOrder, m.width/3), Height: height, Frame: m.frame}
	for i := range inOrder {
		a, shown := &inOrder[i], &t.Agents[i]
		shown.Elapsed, shown.ToolUses, shown.Tokens = a.Elapsed, a.Tools, a.Tokens.Total()
		if a.Now == run.Silent {
			shown.Note = minutes(a.Quiet)
		}
	}
	return t
}

// showNeedy goes to the next agent that needs the human, and opens its question.
func (m *model) showNeedy() {
	if m.tab == m.runs && len(m.liveRuns) > 0 && m.liveRuns[0].Agents[0].NeedsHuman() {
		m.runs.move(-far)
		m.runs.choose()
		return
	}
	needy := slices.IndexFunc(m.snapshot.Agents, func(a run.Standing) bool { return !a.NeedsHuman() })
	if needy < 0 {
		needy = len(m.snapshot.Agents)
	}
	if needy == 0 {
		m.notice = "nobody needs you"
		return
	}
	next := m.indexOf(m.feed.agent) + 1
	if next >= needy {
		next = 0
	}
	m.showQuestion(&m.snapshot.Agents[next])
}

func (m *model) showQuestion(a *run.Standing) {
	m.showAgent(a.ID)
	if a.Now == run.Waiting {
		m.feed.openUnanswered()
	}
}
