package watch

import (
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
)

// far is more rows than any pane has, and so stands for its start or end.
const far = 1 << 30

type action struct {
	key.Binding
	do func(*model)
}

func bind(keys, shown, help string, do func(*model)) action {
	return action{key.NewBinding(key.WithKeys(strings.Fields(keys)...), key.WithHelp(shown, help)), do}
}

// actions is in the order of the help. One that has no help shares that of the one before.
func actions() []action {
	const stride = 10
	page := func(m *model) int { return max(1, m.layout().body-2) }
	return []action{
		bind("up k", "↑ ↓ k j", "select, or scroll", func(m *model) { m.pane().move(-1) }),
		bind("down j", "", "", func(m *model) { m.pane().move(1) }),
		bind("enter", "enter", "open what is selected", func(m *model) { m.pane().choose() }),
		bind("esc backspace", "esc", "go back", (*model).back),
		bind("left h", "← → h l", "previous or next agent", func(m *model) { m.pane().sideways(-1) }),
		bind("right l", "", "", func(m *model) { m.pane().sideways(1) }),
		bind("shift+tab", "", "", func(m *model) { m.turnAgent(-1) }),
		bind("tab", "", "", func(m *model) { m.turnAgent(1) }),
		bind("H shift+left", "H L", "the same, ten at a time", func(m *model) { m.stride(-stride) }),
		bind("L shift+right", "", "", func(m *model) { m.stride(stride) }),
		bind("0 a", "a", "all agents", func(m *model) { m.showAgent("") }),
		bind("w", "w", "whoever needs you", (*model).showNeedy),
		bind("pgup b ctrl+u", "b space", "page up or down", func(m *model) { m.pane().scroll(-page(m)) }),
		bind("pgdown space ctrl+d", "", "", func(m *model) { m.pane().scroll(page(m)) }),
		bind("home g", "g G", "start; end, and follow", func(m *model) { m.pane().move(-far) }),
		bind("end G f", "", "", func(m *model) { m.pane().move(far) }),
		bind("/", "/", "search", (*model).startSearch),
		bind("n", "n N", "next or previous match", func(m *model) { m.find(1) }),
		bind("N", "", "", func(m *model) { m.find(-1) }),
		bind("e", "e E", "earlier or later failure", func(m *model) { m.findFailure(-1) }),
		bind("E", "", "", func(m *model) { m.findFailure(1) }),
		bind("1", "1", "the feed", func(m *model) { m.show(m.feed) }),
		bind("2", "2", "the timeline", func(m *model) { m.toggle(m.timeline) }),
		bind("3 s", "3 s", "every agent's status", func(m *model) { m.toggle(m.agents) }),
		bind("4 r", "4 r", "other runs", func(m *model) { m.toggle(m.runs) }),
		bind("o", "o", "open the announced run", (*model).openAnnounced),
		bind("J", "J", "go to the run's tmux pane", (*model).jumpToPane),
		bind("y", "y", "copy the open result", (*model).copyDetail),
		bind("T", "T", "show or hide times", func(m *model) { m.showsTimes = !m.showsTimes }),
		bind("t", "t", "choose a theme", (*model).pickTheme),
		bind("?", "?", "this help", (*model).toggleHelp),
		bind("ctrl+l", "ctrl+l", "draw the screen afresh", func(m *model) { m.command(tea.ClearScreen) }),
		bind("ctrl+z", "ctrl+z", "suspend", func(m *model) { m.suspend(true) }),
		bind("q", "q", "quit, or close what is open", (*model).quit),
	}
}

func (m *model) press(pressed tea.KeyPressMsg) {
	m.notice = ""
	switch {
	case pressed.String() == "ctrl+c":
		m.command(tea.Quit)
	case m.isTyping:
		m.typeSearch(pressed)
	default:
		for _, a := range m.actions {
			if key.Matches(pressed, a.Binding) {
				a.do(m)
			}
		}
	}
}

// back undoes one thing, the latest first.
func (m *model) back() {
	if picker, ok := m.overlay.(*themePicker); ok {
		m.useTheme(picker.before)
	}
	switch {
	case m.overlay != nil:
		m.overlay = nil
	case m.run == nil || m.tab == m.runs && m.machine != nil:
	case m.tab != m.feed:
		m.show(m.feed)
	case m.feed.pager.query != "":
		m.feed.pager.search("")
	case !m.feed.pager.follows:
		m.feed.resume()
	case m.feed.agent != "":
		m.showAgent("")
	case m.machine != nil:
		m.show(m.runs)
	default:
		m.newer = nil
	}
}

func (m *model) quit() {
	if m.overlay != nil {
		m.back()
	} else {
		m.command(tea.Quit)
	}
}

func (m *model) toggle(tab pane) {
	if tab == m.tab && m.overlay == nil {
		tab = m.feed
	}
	m.show(tab)
}

func (m *model) turnAgent(steps int) {
	if m.run != nil {
		m.feed.sideways(steps)
	}
}

func (m *model) stride(steps int) {
	if m.overlay == nil && (m.tab == m.feed || m.tab == m.timeline) {
		m.tab.sideways(steps)
	}
}

func (m *model) findFailure(direction int) {
	m.show(m.feed)
	if m.run != nil {
		m.feed.findFailure(direction)
	}
}

func (m *model) openAnnounced() {
	if m.run != nil && m.runNews() != nil {
		m.runNews()[0].open()
	}
}

func (m *model) copyDetail() {
	if d, ok := m.overlay.(*detail); ok {
		d.copy()
	}
}
