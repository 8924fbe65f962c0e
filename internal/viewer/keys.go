package viewer

import (
	"strings"
	"unicode/utf8"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/text"
)

type action struct {
	key.Binding
	do func(*model) tea.Cmd
}

func bind(keys, shown, help string, do func(*model)) action {
	return bindCmd(keys, shown, help, func(m *model) tea.Cmd { do(m); return nil })
}

func bindCmd(keys, shown, help string, do func(*model) tea.Cmd) action {
	return action{key.NewBinding(key.WithKeys(strings.Fields(keys)...), key.WithHelp(shown, help)), do}
}

func actions() []action {
	const far = 1 << 30
	return []action{
		bind("right l tab", "→ l tab", "next agent", func(m *model) { m.showTab(m.feed.tab + 1) }),
		bind("left h shift+tab", "← h", "previous agent", func(m *model) { m.showTab(m.feed.tab - 1) }),
		bind("0 a", "a", "all agents", func(m *model) { m.showTab(everyone) }),
		bind("up k", "↑ k", "scroll up, and stop following", func(m *model) { m.scroll(-1) }),
		bind("down j", "↓ j", "scroll down", func(m *model) { m.scroll(1) }),
		bind("pgup b ctrl+u", "pgup b", "page up", func(m *model) { m.scroll(1 - m.feed.height) }),
		bind("pgdown space ctrl+d", "pgdn space", "page down", func(m *model) { m.scroll(m.feed.height - 1) }),
		bind("home g", "home g", "start", func(m *model) { m.pageTop = 0; m.feed.goTo(position{}) }),
		bind("end G f", "end G f", "end, and follow", func(m *model) { m.feed.paused, m.pageTop = false, far }),
		bind("/", "/", "search", func(m *model) { m.screen, m.typed = searching, "" }),
		bind("n", "n", "earlier match", func(m *model) { m.find(-1) }),
		bind("N", "N", "later match", func(m *model) { m.find(1) }),
		bind("s", "s", "status of every agent", func(m *model) { m.toggle(statusScreen) }),
		bind("t", "t", "choose a theme", (*model).pickTheme),
		bind("r", "r", "choose a run", (*model).pickRun),
		bind("?", "?", "this help", func(m *model) { m.toggle(helpScreen) }),
		bind("esc", "esc", "back, or clear the search", func(m *model) { m.screen, m.feed.query = feedScreen, "" }),
		bindCmd("ctrl+l", "ctrl+l", "draw the screen afresh", func(*model) tea.Cmd { return tea.ClearScreen }),
		bindCmd("ctrl+z", "ctrl+z", "suspend", func(*model) tea.Cmd { return tea.Sequence(tea.Raw(ansi.ResetModeLightDark), tea.Suspend) }),
		bindCmd("q", "q", "quit", func(*model) tea.Cmd { return tea.Quit }),
	}
}

func (m *model) press(pressed tea.KeyPressMsg) tea.Cmd {
	m.notice = ""
	switch {
	case pressed.String() == "ctrl+c":
		return tea.Quit
	case m.screen == searching:
		m.typeSearch(pressed)
		return nil
	case m.screen == picking:
		return m.pressInPicker(pressed.String())
	}
	for _, a := range m.actions {
		if key.Matches(pressed, a.Binding) {
			return a.do(m)
		}
	}
	return nil
}

func (m *model) typeSearch(pressed tea.KeyPressMsg) {
	switch pressed.String() {
	case "esc":
		m.screen = feedScreen
	case "enter":
		m.screen, m.feed.query, m.feed.match = feedScreen, strings.ToLower(m.typed), nil
		m.find(-1)
	case "backspace":
		_, size := utf8.DecodeLastRuneInString(m.typed)
		m.typed = m.typed[:len(m.typed)-size]
	case "ctrl+u":
		m.typed = ""
	default:
		m.typed += text.Clean(pressed.Text)
	}
}

func (m *model) find(direction int) {
	if m.feed.query != "" && !m.feed.find(direction) {
		m.notice = "no match for " + m.feed.query
	}
}

func (m *model) toggle(s screen) {
	if m.pageTop = 0; m.screen == s {
		s = feedScreen
	}
	m.screen = s
}

func (m *model) showTab(tab int) {
	tabs := m.history.tabs
	tab = (tab + len(tabs)) % len(tabs)
	tabs[tab].Attention = false
	m.screen = feedScreen
	m.feed.show(tab)
}

func (m *model) scroll(by int) {
	switch m.screen {
	case picking:
		m.picker.move(by)
	case statusScreen, helpScreen:
		m.pageTop = max(0, m.pageTop+by)
	default:
		m.feed.scroll(by)
	}
}

func (m *model) mouse(msg tea.MouseMsg) tea.Cmd {
	const wheelLines = 3
	at, l := msg.Mouse(), m.layout()
	_, isClick := msg.(tea.MouseClickMsg)
	switch {
	case at.Button == tea.MouseWheelUp:
		m.scroll(-wheelLines)
	case at.Button == tea.MouseWheelDown:
		m.scroll(wheelLines)
	case !isClick || at.Button != tea.MouseLeft:
	case m.screen == picking:
		if i := m.picker.first(l.body) + at.Y - headerRows - pickerHeading; i >= 0 && i < len(m.picker.items) && at.Y >= headerRows+pickerHeading {
			m.picker.move(i - m.picker.cursor)
			return m.pressInPicker("enter")
		}
	case at.Y == 0:
		if tab := m.tabBar().At(m.team, m.width, at.X); tab >= 0 {
			m.showTab(tab)
		}
	case at.X < l.sidebar && m.screen == feedScreen:
		if agent := m.sidebar(l).At(l.sidebar, at.Y-headerRows); agent >= 0 {
			m.showTab(agent + 1)
		}
	}
	return nil
}
