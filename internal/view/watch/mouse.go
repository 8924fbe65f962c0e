package watch

import tea "charm.land/bubbletea/v2"

func (m *model) mouse(msg tea.MouseMsg) {
	const wheelLines = 3
	at, l := msg.Mouse(), m.layout()
	y, rows := at.Y-l.bodyTop(), map[tea.MouseButton]int{tea.MouseWheelUp: -wheelLines, tea.MouseWheelDown: wheelLines}[at.Button]
	_, isClick := msg.(tea.MouseClickMsg)
	switch {
	case rows != 0 && y > l.body && l.sidebar > 0:
		m.panelScroll = max(0, min(m.panelScroll-rows, len(m.lanes.Lanes)-l.panel+1))
	case rows != 0 && at.X < l.sidebar:
		m.showTab(max(0, min(m.indexOf(m.feed.agent)+1+rows/wheelLines, len(m.snapshot.Agents))))
	case rows != 0:
		m.pane().scroll(rows)
	case !isClick || at.Button != tea.MouseLeft:
	case at.Y == 0:
		m.clickHeader(at.X)
	case at.Y <= l.tabs:
		if tab := m.tabBar().At(m.team, m.width, at.X); tab >= 0 {
			m.showTab(tab)
		}
	case at.Y <= l.tabs+l.banner:
		m.banner()[at.Y-1-l.tabs].open()
	case y > l.body && y <= l.body+l.panel:
		m.clickPanel(l, at.X, y-l.body-1)
	case y < 0 || y >= l.body:
	case at.X < l.sidebar:
		if agent := m.sidebar(l.sidebar, l.body).At(l.sidebar-1, y-1); agent >= 0 || y == 0 {
			m.showTab(agent + 1)
		}
	default:
		m.pane().click(at.X-l.paneLeft(), y)
	}
}

func (m *model) clickPanel(l layout, x, y int) {
	if l.sidebar == 0 {
		if tree := m.tree(l.panel); tree.At(m.width, y) >= 0 {
			m.toggleAgent(tree.Agents[tree.At(m.width, y)].Name)
		}
		return
	}
	panel, agent := m.panel(l.panel), ""
	lane, at := panel.At(m.team, m.width, x, y)
	if lane >= 0 {
		agent = panel.Lanes[lane].Name
	}
	if at.IsZero() {
		m.toggleAgent(agent)
	} else {
		m.showAgent("")
		m.feed.jumpTo(agent, m.columnAt(panel, m.width, at))
	}
}

// toggleAgent shows an agent's feed or, if that is already shown, the feed of all agents.
func (m *model) toggleAgent(id string) {
	if id == m.feed.agent {
		id = ""
	}
	m.showAgent(id)
}
