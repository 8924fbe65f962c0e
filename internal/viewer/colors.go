package viewer

import (
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/theme"
)

// The themes on offer besides the built-in ones.
const (
	ownTheme   = "the terminal's own"
	givenTheme = "given"
)

// themeSaved is a change to the theme file.
type themeSaved struct {
	theme theme.Theme
	err   error
}

func (m *model) useTheme(name string) {
	th := m.terminalTheme
	if builtin, err := theme.Builtin(name); err == nil {
		th = builtin
	} else if name == givenTheme {
		th = *m.fileTheme
	}
	th.ANSI = m.terminalTheme.ANSI
	m.themeName = name
	m.team.SetTheme(th)
}

func (m *model) followColors() tea.Cmd {
	if m.team.Palette().Profile() < colorprofile.ANSI {
		return nil
	}
	return tea.Batch(tea.Raw(ansi.SetModeLightDark), askColors())
}

// askColors asks for the background last: its reply says that all have come.
func askColors() tea.Cmd {
	var query strings.Builder
	for index := range 16 {
		query.WriteString("\x1b]4;" + strconv.Itoa(index) + ";?\a")
	}
	return tea.Raw(query.String() + ansi.RequestForegroundColor + ansi.RequestBackgroundColor)
}

func (m *model) updateColors(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case uv.DarkColorSchemeEvent, uv.LightColorSchemeEvent:
		return askColors()
	case uv.UnknownOscEvent:
		if fields := strings.Split(strings.Trim(string(msg), "\x1b]\\\a"), ";"); len(fields) == 3 && fields[0] == "4" {
			if index, err := strconv.ParseUint(fields[1], 10, 4); err == nil {
				m.told.ANSI[index] = ansi.XParseColor(fields[2])
			}
		}
	case tea.ForegroundColorMsg:
		m.told.Foreground = msg.Color
	case tea.BackgroundColorMsg:
		if msg.Color != nil {
			m.told.Background = msg.Color
			m.terminalTheme, m.told = m.told.Complete(), theme.Theme{}
			m.useTheme(m.themeName)
		}
	case themeSaved:
		if m.notice = ""; msg.err != nil {
			m.notice = "kept the last good theme: " + msg.err.Error()
		} else if m.fileTheme = &msg.theme; m.themeName == givenTheme {
			m.useTheme(givenTheme)
		}
	}
	return nil
}

// ground is the sequence that paints a chosen theme's background, which its
// colours were solved for. It is empty for the terminal's own.
func (m *model) ground() string {
	tones := m.team.Palette().Tones()
	if tones.Background == nil || m.themeName == ownTheme {
		return ""
	}
	return ansi.Style{}.ForegroundColor(tones.Text).BackgroundColor(tones.Background).String()
}
