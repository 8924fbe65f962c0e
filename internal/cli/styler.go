package cli

import (
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/theme"
)

// A styler draws without knowing the background, for commands that never ask the
// terminal: colours appear only as badges, which carry their own contrast.
type styler struct {
	team    *agenthue.Team
	inColor bool
}

func (a *app) newStyler() styler {
	profile := a.profile()
	th, _ := a.givenTheme(theme.Default()) // the command has reported any fault
	return styler{agenthue.NewTeam(agenthue.WithTheme(th), agenthue.WithProfile(profile)), profile >= colorprofile.ANSI}
}

func (s styler) bold(text string) string {
	if !s.inColor {
		return text
	}
	return ansi.Style{}.Bold().Styled(text)
}

// chip is a colour's name, on that colour.
func (s styler) chip(color string) string {
	if !s.inColor || !s.team.Accepts(color) {
		return draw.Line(color, 40)
	}
	defer s.team.Leave(color)
	return s.team.Join(color, agenthue.WithColor(color)).Highlight(" " + text.Line(color) + " ")
}

// printDiff keeps every byte for a pipe, so that the patch applies. A terminal
// gets it without control characters.
func (a *app) printDiff(style styler, path string, before, after []byte) {
	path = text.Line(strings.TrimPrefix(filepath.ToSlash(path), "/"))
	if strings.Contains(path, " ") {
		path += "\t" // or patch would end the name at the space
	}
	patch := udiff.Unified("a/"+path, "b/"+path, string(before), string(after))
	if !style.inColor && !term.IsTerminal(a.Stdout.Fd()) {
		_, _ = a.out.WriteString(patch)
		return
	}
	for line := range strings.Lines(text.Clean(patch)) {
		line = strings.TrimSuffix(line, "\n")
		if strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") {
			line = style.bold(line)
		}
		a.println(line)
	}
}
