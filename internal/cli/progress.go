package cli

import (
	"github.com/charmbracelet/x/term"

	"github.com/agenthue/agenthue/internal/view/render"
)

// progress is [render.Progress] on standard error, if that is a terminal.
func (a *app) progress(what string) (step func(total int), finish func()) {
	if !term.IsTerminal(a.Stderr.Fd()) {
		return func(int) {}, func() {}
	}
	return render.Progress(a.Stderr, what)
}
