package watch

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/view/render"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
	"github.com/agenthue/agenthue/widget"
)

// The themes on offer besides the built-in ones.
const (
	ownTheme   = "the terminal's own"
	givenTheme = "given"
)

// colors is the theme in use, and what it is chosen from.
type colors struct {
	theme     theme.Theme
	themeName string
	given     *theme.Theme // by the flags
	terminal  widget.Follower
}

// themeSaved is a change to the theme file.
type themeSaved struct {
	theme theme.Theme
	err   error
}

func newColors(options Options) colors {
	c := colors{theme: options.Theme, themeName: ownTheme, terminal: widget.Follower{Theme: theme.Default(), Profile: options.Profile}}
	if options.Adjust == nil {
		c.themeName, c.given = givenTheme, &options.Theme
	}
	return c
}

func (m *model) palette() *palette.Palette { return m.team.Palette() }

func (m *model) tones() palette.Tones { return m.palette().Tones() }

func (m *model) muted(s string) string { return draw.Paint(m.tones().Muted, s) }

func (m *model) useTheme(name string) {
	th := m.terminal.Theme
	switch builtin, err := theme.Builtin(name); {
	case err == nil:
		th = builtin
	case name == givenTheme:
		th = *m.given
	case m.options.Adjust != nil:
		th = m.options.Adjust(th)
	}
	if told := m.terminal.Theme.ANSI; told != theme.Default().ANSI {
		th.ANSI = told // the terminal shows those, whatever a theme says
	}
	m.theme, m.themeName = th, name
	m.team.SetTheme(th)
}

// followScheme has the terminal report a switch between light and dark.
func (m *model) followScheme() tea.Cmd {
	if m.options.Profile < colorprofile.ANSI {
		return nil
	}
	return tea.Raw(ansi.SetModeLightDark)
}

func (m *model) askColors() tea.Cmd {
	_, ask := m.terminal.Update(tea.ColorProfileMsg{Profile: m.terminal.Profile})
	return ask
}

func (m *model) updateColors(msg tea.Msg) {
	isChanged, cmd := m.terminal.Update(msg)
	if saved, ok := msg.(themeSaved); ok && saved.err != nil {
		m.notice = "kept the last good theme: " + saved.err.Error()
	} else if ok {
		m.given, m.notice, isChanged = &saved.theme, "", true
	}
	m.command(cmd)
	if isChanged {
		m.useTheme(m.themeName)
	}
}

// ground is the sequence that paints a chosen theme's background, which its
// colours were solved for. It is empty for the terminal's own.
func (m *model) ground() string {
	tones := m.tones()
	if tones.Background == nil || m.themeName == ownTheme {
		return ""
	}
	return ansi.Style{}.ForegroundColor(tones.Text).BackgroundColor(tones.Background).String()
}

// A themePicker lists the themes beside the tab, which shows the one under the cursor.
type themePicker struct {
	*model
	rows   rowCursor
	names  []string
	before string
}

const themePickerWidth = 26

func (m *model) pickTheme() {
	p := &themePicker{model: m, names: append([]string{ownTheme}, theme.Names()...), before: m.themeName}
	if m.given != nil {
		p.names = append(p.names, givenTheme)
	}
	p.rows.at, m.overlay = max(0, slices.Index(p.names, m.themeName)), p
}

func (p *themePicker) view(width, height int) []string {
	lines := []string{" " + render.Bold(p.palette(), "Theme")}
	for i := range p.rows.visible(len(p.names), height-1) {
		name := p.names[i]
		if name == givenTheme {
			name = cmp.Or(p.given.Name, "custom") + " (as given)"
		}
		name = draw.Line(name, themePickerWidth-2)
		if i == p.rows.at {
			lines = append(lines, render.Selected(p.palette(), "› "+name, themePickerWidth))
		} else {
			lines = append(lines, "  "+name)
		}
	}
	return p.beside(lines, themePickerWidth, p.tab.view(max(1, width-themePickerWidth-1), height), height)
}

func (p *themePicker) move(rows int) {
	p.rows.move(rows, len(p.names))
	p.useTheme(p.names[p.rows.at])
}

func (p *themePicker) scroll(rows int) { p.move(rows) }

func (p *themePicker) sideways(int) {}

func (p *themePicker) choose() { p.overlay = nil }

func (p *themePicker) click(x, y int) {
	if x < themePickerWidth && p.rows.click(y-1, len(p.names)) {
		p.move(0)
		p.choose()
	}
}

func (p *themePicker) hints() string { return "↑↓ move|enter choose|esc back" }
