//go:build unix

package watch

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// forwardStops has a SIGTSTP from outside give the terminal back first, as ctrl+z does.
func forwardStops(ctx context.Context, program *tea.Program) {
	stops := make(chan os.Signal, 1)
	signal.Notify(stops, syscall.SIGTSTP)
	defer signal.Stop(stops)
	for {
		select {
		case <-stops:
			program.Send(stopRequested{})
		case <-ctx.Done():
			return
		}
	}
}

// suspend stops this process, or for ctrl+z its whole pipeline. tea.Suspend would
// not do: once Go has caught a SIGTSTP, no other stops the process.
func (m *model) suspend(isWholeJob bool) {
	s := &suspension{pid: os.Getpid()}
	if isWholeJob {
		s.pid = 0
	}
	m.command(tea.Exec(s, func(error) tea.Msg { return tea.ResumeMsg{} }))
}

// A suspension is what Bubble Tea runs while it has let go of the terminal.
type suspension struct {
	pid int
	out io.Writer
}

func (s *suspension) Run() error {
	_, _ = io.WriteString(s.out, ansi.ResetModeLightDark)
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, syscall.SIGCONT)
	defer signal.Stop(resumed)
	err := syscall.Kill(s.pid, syscall.SIGSTOP)
	if err == nil {
		<-resumed
	}
	return err
}

func (s *suspension) SetStdin(io.Reader) {}

func (s *suspension) SetStdout(out io.Writer) { s.out = out }

func (s *suspension) SetStderr(io.Writer) {}
