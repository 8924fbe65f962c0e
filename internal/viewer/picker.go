package viewer

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/theme"
)

// A picker is a list to choose from.
type picker struct {
	title   string
	items   []func() string // drawn late, since a run's title takes a read
	cursor  int
	isWide  bool // else it takes the sidebar's place
	preview func(int)
	choose  func(int) tea.Cmd
	cancel  func()
}

const pickerHeading = 2

func (p *picker) move(by int) {
	p.cursor = min(max(p.cursor+by, 0), len(p.items)-1)
	p.preview(p.cursor)
}

func (p *picker) first(height int) int {
	rows := max(1, height-pickerHeading)
	return max(0, min(p.cursor-rows/2, len(p.items)-rows))
}

func (p *picker) view(width, height int) []string {
	lines := []string{p.title, ""}
	for i := p.first(height); i < len(p.items) && len(lines) < height; i++ {
		cursor := "  "
		if i == p.cursor {
			cursor = "› "
		}
		lines = append(lines, cursor+draw.Line(p.items[i](), width-2))
	}
	return lines
}

func (m *model) pressInPicker(pressed string) tea.Cmd {
	switch pressed {
	case "up", "k":
		m.picker.move(-1)
	case "down", "j":
		m.picker.move(1)
	case "enter":
		m.screen = feedScreen
		return m.picker.choose(m.picker.cursor)
	case "esc", "q":
		m.screen = feedScreen
		m.picker.cancel()
	}
	return nil
}

func (m *model) pickTheme() {
	names := append([]string{ownTheme}, theme.Names()...)
	if m.fileTheme != nil {
		names = append(names, givenTheme)
	}
	before := m.themeName
	m.screen, m.picker = picking, picker{
		title: "Theme", cursor: max(0, slices.Index(names, before)),
		preview: func(i int) { m.useTheme(names[i]) },
		choose:  func(int) tea.Cmd { return nil },
		cancel:  func() { m.useTheme(before) },
	}
	for _, name := range names {
		if name == givenTheme {
			name = m.fileTheme.Name + " (as given)"
		}
		m.picker.items = append(m.picker.items, func() string { return name })
	}
}

func (m *model) pickRun() {
	var runs []Run
	if m.options.OtherRuns != nil {
		runs = m.options.OtherRuns()
	}
	if len(runs) == 0 {
		m.notice = "this project has no other runs"
		return
	}
	m.screen, m.picker = picking, picker{
		title: "Runs of this project", isWide: true, preview: func(int) {}, cancel: func() {},
		choose: func(i int) tea.Cmd { return m.open(runs[i]) },
	}
	for i, run := range runs {
		title := run.Title
		if run.Path == m.path {
			m.picker.cursor, title = i, func() string { return "(open) " + run.Title() }
		}
		m.picker.items = append(m.picker.items, title)
	}
}
