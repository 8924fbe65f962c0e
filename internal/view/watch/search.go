package watch

import (
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"github.com/agenthue/agenthue/internal/text"
)

// A searchable pane has a pager, and a direction in which a search goes first.
type searchable interface {
	searched() (p *pager, direction int)
}

func (f *feed) searched() (*pager, int) { return &f.pager, -1 }

func (p *page) searched() (*pager, int) { return &p.pager, 1 }

func (m *model) startSearch() {
	if _, ok := m.pane().(searchable); !ok {
		m.show(m.feed)
	}
	_, m.isTyping = m.pane().(searchable)
	m.typed = ""
}

func (m *model) typeSearch(pressed tea.KeyPressMsg) {
	switch pressed.String() {
	case "esc":
		m.isTyping = false
	case "enter":
		m.isTyping = false
		if s, ok := m.pane().(searchable); ok {
			p, _ := s.searched()
			p.search(m.typed)
			m.find(1)
		}
	case "backspace":
		_, size := utf8.DecodeLastRuneInString(m.typed)
		m.typed = m.typed[:len(m.typed)-size]
	case "ctrl+u":
		m.typed = ""
	default:
		m.typed += text.Clean(pressed.Text)
	}
}

// find goes on with the search, or goes back in it if way is -1.
func (m *model) find(way int) {
	s, ok := m.pane().(searchable)
	if !ok {
		return
	}
	switch p, direction := s.searched(); {
	case p.query == "":
	case !p.find(way * direction):
		m.notice = "no match for " + p.query
	case m.pane() == m.feed:
		m.feed.setCursor(p.match.block)
	}
}
