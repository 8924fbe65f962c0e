package viewer

import (
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/widget"
)

const headerRows, footerRows = 2, 1

// A layout shares out the screen: the sidebar on the left, and on the right the
// feed above the status tree.
type layout struct {
	sidebar, feedWidth     int
	body, feedHeight, tree int
}

func (m *model) layout() layout {
	const sidebarFrom, treeFrom, divider = 72, 18, 3
	l := layout{feedWidth: m.width, body: max(1, m.height-headerRows-footerRows)}
	if m.width >= sidebarFrom || m.screen == picking {
		l.sidebar = min(max(m.width/5, 20), 36)
		l.feedWidth = max(1, m.width-l.sidebar-divider)
	}
	l.feedHeight = l.body
	// The tree takes room only while some agent has a status to show.
	if agents := len(m.history.agents); m.height >= treeFrom && agents > 1 && m.history.hasTasks {
		l.tree = min(agents, l.body/4)
		l.feedHeight -= l.tree + 1
	}
	return l
}

func (m *model) tabBar() widget.TabBar {
	return widget.TabBar{Tabs: m.history.tabs, Active: m.feed.tab, Frame: m.frame}
}

func (m *model) sidebar(l layout) widget.Sidebar {
	return widget.Sidebar{Agents: m.history.agents, Current: m.history.current(m.feed.tab), Height: l.body, Frame: m.frame}
}

func (m *model) View() tea.View {
	l := m.layout()
	lines := append(make([]string, 0, m.height), m.tabBar().View(m.team, m.width), m.rule(m.width))
	switch {
	case m.screen == helpScreen:
		lines = append(lines, m.page(m.help(), l.body)...)
	case m.screen == statusScreen:
		lines = append(lines, m.page(m.wholeTree(), l.body)...)
	case m.screen == picking && m.picker.isWide:
		lines = append(lines, toHeight(m.picker.view(m.width, l.body), l.body)...)
	default:
		lines = append(lines, m.columns(l)...)
	}
	lines = append(lines, m.footer())
	const widgetsFitFrom = 20
	for i, ground := 0, m.ground(); i < len(lines) && (ground != "" || l.feedWidth < widgetsFitFrom); i++ {
		lines[i] = ground + strings.ReplaceAll(draw.Pad(lines[i], m.width), ansi.ResetStyle, ansi.ResetStyle+ground) + ansi.ResetStyle
	}
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen, view.MouseMode = true, tea.MouseModeCellMotion
	return view
}

func (m *model) rule(width int) string {
	return draw.Paint(m.team.Palette().Tones().Rule, strings.Repeat("─", max(width, 0)))
}

func (m *model) columns(l layout) []string {
	tones := m.team.Palette().Tones()
	right := m.feed.view()
	if len(right) == 0 {
		right = []string{draw.Paint(tones.Muted, "Nothing here yet.")}
	}
	if right = toHeight(right, l.feedHeight); l.tree > 0 {
		tree := widget.StatusTree{Agents: m.history.agents, Height: l.tree, Frame: m.frame}.View(m.team, l.feedWidth)
		right = toHeight(append(append(right, m.rule(l.feedWidth)), strings.Split(tree, "\n")...), l.body)
	}
	if l.sidebar == 0 {
		return right
	}
	left := strings.Split(m.sidebar(l).View(m.team, l.sidebar), "\n")
	if m.screen == picking {
		left = m.picker.view(l.sidebar, l.body)
	}
	divider := draw.Paint(tones.Rule, " │ ")
	for i, line := range toHeight(left, l.body) {
		right[i] = draw.Pad(line, l.sidebar) + divider + right[i]
	}
	return right
}

func toHeight(lines []string, height int) []string {
	return append(lines, make([]string, max(0, height-len(lines)))...)[:height]
}

// page is the scrolled part of a screen of its own.
func (m *model) page(lines []string, height int) []string {
	m.pageTop = min(m.pageTop, max(0, len(lines)-height))
	return toHeight(lines[m.pageTop:], height)
}

func (m *model) wholeTree() []string {
	const mostShown = 2000
	return strings.Split(widget.StatusTree{Agents: m.history.agents, Height: mostShown, Frame: m.frame}.View(m.team, m.width), "\n")
}

func (m *model) help() (lines []string) {
	row := func(keys, what string) {
		lines = append(lines, draw.Fit(" "+draw.Pad(keys, 12)+draw.Paint(m.team.Palette().Tones().Muted, what), m.width))
	}
	for _, a := range m.actions {
		row(a.Help().Key, a.Help().Desc)
	}
	row("mouse", "scroll, or click a tab or an agent; shift selects text")
	return lines
}

func (m *model) footer() string {
	tones := m.team.Palette().Tones()
	state, hints := draw.Paint(tones.Success, "following"), "←→ agent  / search  ? help  q quit"
	switch {
	case m.screen == searching:
		return draw.Fit("/"+m.typed+"█", m.width)
	case m.screen == picking:
		hints = "↑↓ move  enter choose  esc back"
	case m.screen != feedScreen:
		hints = "↑↓ scroll  esc back"
	case m.feed.query != "":
		hints = "n earlier  N later  esc clear"
	}
	switch {
	case m.feed.paused:
		state = draw.Paint(tones.Warning, "paused") + draw.Paint(tones.Muted, " at "+strconv.Itoa(m.feed.top.entry+1)+"/"+strconv.Itoa(m.feed.length())+", G follows")
	case !m.loaded:
		state = draw.Paint(tones.Muted, "loading "+strconv.Itoa(len(m.history.entries))+"…")
	case m.ended:
		state = draw.Paint(tones.Muted, "ended")
	}
	if m.notice != "" {
		return draw.Fit(state+"  "+draw.Paint(tones.Warning, draw.Line(m.notice, m.width)), m.width)
	}
	room := m.width - ansi.StringWidth(state+hints) - 4
	if room < 0 {
		return draw.Fit(state+draw.Paint(tones.Muted, "  ? help"), m.width)
	}
	return state + "  " + draw.Paint(tones.Muted, draw.Pad(draw.Line(m.title, room), room)+"  "+hints)
}
