package watch

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/draw"
)

// A layout shares out the screen. From the top: the header, the agents' tabs, the
// banner, a rule, the sidebar beside the pane, a rule, the panel, the footer.
type layout struct {
	tabs, banner int // rows
	body         int
	sidebar      int // columns, without the divider
	panel        int // rows, without its rule
}

func (l layout) bodyTop() int { return 1 + l.tabs + l.banner + 1 }

func (l layout) paneLeft() int { return l.sidebar + min(l.sidebar, 1) }

// layout chooses tabs, a tree or a sidebar for the agents, and adds the timeline on a large screen.
func (m *model) layout() layout {
	const sidebarFrom, panelFrom, headerRuleAndFooter = 110, 32, 3
	l := layout{banner: len(m.banner())}
	_, isDetail := m.overlay.(*detail)
	if agents := len(m.snapshot.Agents); m.tab == m.feed && agents > 0 && (m.overlay == nil || isDetail) {
		if m.width >= sidebarFrom {
			l.sidebar = min(m.width/4, 42)
		}
		if m.height >= panelFrom && agents > 1 && !m.run.IsLog && !isDetail {
			l.panel = min(agents+min(l.sidebar, 1), m.height/4)
		}
		if l.sidebar == 0 && (l.panel == 0 || l.panel < agents) && !isDetail {
			l.tabs = 1
		}
	}
	l.body = max(1, m.height-headerRuleAndFooter-l.tabs-l.banner-l.panel-min(l.panel, 1))
	return l
}

func (m *model) View() tea.View {
	var lines []string
	m.locked(func() { lines = m.screen() })
	const widgetsFitFrom = 40
	for i, ground := 0, m.ground(); i < len(lines) && (ground != "" || m.width < widgetsFitFrom); i++ {
		lines[i] = ground + strings.ReplaceAll(draw.Pad(lines[i], m.width), ansi.ResetStyle, ansi.ResetStyle+ground) + ansi.ResetStyle
	}
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen, view.MouseMode = true, tea.MouseModeCellMotion
	return view
}

func (m *model) screen() []string {
	l := m.layout()
	lines := append(make([]string, 0, m.height), m.header())
	if l.tabs > 0 {
		lines = append(lines, m.tabBar().View(m.team, m.width))
	}
	for _, row := range m.banner() {
		lines = append(lines, row.text)
	}
	body := toHeight(m.pane().view(max(1, m.width-l.paneLeft()), l.body), l.body)
	if l.sidebar > 0 {
		body = m.beside(m.sidebarLines(l.sidebar, l.body), l.sidebar, body, l.body)
	}
	lines = append(append(lines, m.joint(l, "┬")), body...)
	if l.panel > 0 {
		var panel string
		if l.sidebar > 0 {
			panel = m.panel(l.panel).View(m.team, m.width)
		} else {
			panel = m.tree(l.panel).View(m.team, m.width)
		}
		lines = append(append(lines, m.joint(l, "┴")), toHeight(strings.Split(panel, "\n"), l.panel)...)
	}
	return append(toHeight(lines, max(0, m.height-1)), m.footer())
}

func (m *model) rule(width int) string {
	return draw.Paint(m.tones().Rule, strings.Repeat("─", max(width, 0)))
}

// joint is a rule that meets the sidebar's divider.
func (m *model) joint(l layout, joint string) string {
	if l.sidebar == 0 {
		return m.rule(m.width)
	}
	return m.rule(l.sidebar) + draw.Paint(m.tones().Rule, joint) + m.rule(m.width-l.paneLeft())
}

func (m *model) beside(left []string, width int, right []string, height int) []string {
	divider, lines := draw.Paint(m.tones().Rule, "│"), toHeight(right, height)
	for i, line := range toHeight(left, height) {
		lines[i] = draw.Pad(line, width) + divider + lines[i]
	}
	return lines
}

func (m *model) placeholder(words string, width int) []string {
	return []string{"", m.muted(draw.Fit("  "+words, width))}
}

func toHeight(lines []string, height int) []string {
	return append(lines, make([]string, max(0, height-len(lines)))...)[:height]
}
