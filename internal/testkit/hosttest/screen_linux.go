package hosttest

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Screen is a program on a terminal, in a tmux server of its own.
type Screen struct {
	world  *World
	socket string
	server *Process
}

// Screen starts a command in the project, on a terminal of that size.
func (w *World) Screen(columns, rows int, command ...string) *Screen {
	w.t.Helper()
	return w.StyledScreen("default", columns, rows, command...)
}

// StyledScreen is [World.Screen] on a terminal that answers with the colours of a tmux style, such as "bg=#ffffff".
func (w *World) StyledScreen(style string, columns, rows int, command ...string) *Screen {
	w.t.Helper()
	folder, err := os.MkdirTemp(w.Dir, "tmux-")
	w.check(err)
	s := &Screen{world: w, socket: filepath.Join(folder, "socket")}
	s.server = w.Start("tmux", "-u", "-f", os.DevNull, "-S", s.socket, "-D")
	w.t.Cleanup(s.Close)
	w.Eventually(func() error {
		// -N keeps the client from starting a second server.
		if result := w.Run("tmux", "-N", "-S", s.socket, "set", "-g", "remain-on-exit", "on"); result.Status != 0 {
			return fmt.Errorf("tmux does not answer: %s", result.Stderr)
		}
		return nil
	})
	s.Tmux("set", "-g", "window-style", style)
	s.Tmux(append([]string{"new-session", "-d", "-x", strconv.Itoa(columns), "-y", strconv.Itoa(rows), "--", "env"}, command...)...)
	return s
}

// Tmux runs a tmux command on the screen's server, and returns its output.
func (s *Screen) Tmux(args ...string) string {
	s.world.t.Helper()
	return s.world.Output(append([]string{"tmux", "-u", "-N", "-S", s.socket}, args...)...)
}

// firstPane is the command's own pane, which a host may split.
const firstPane = "%0"

// Text returns the screen without its colours.
func (s *Screen) Text() string { return s.Tmux("capture-pane", "-p", "-t", firstPane) }

// Capture returns the screen with the escape sequences of its colours.
func (s *Screen) Capture() string { return s.Tmux("capture-pane", "-p", "-e", "-N", "-t", firstPane) }

// WaitFor waits until the screen shows all the texts.
func (s *Screen) WaitFor(texts ...string) {
	s.world.t.Helper()
	s.world.Eventually(func() error {
		shown := s.Text()
		for _, text := range texts {
			if !strings.Contains(shown, text) {
				return fmt.Errorf("the screen lacks %q:\n%s", text, shown)
			}
		}
		return nil
	})
}

// Close ends the programs in all panes, and the server.
func (s *Screen) Close() {
	if !s.server.Running() {
		return
	}
	panes := s.world.Run("tmux", "-N", "-S", s.socket, "list-panes", "-a", "-F", "#{?pane_dead,,#{pane_pid}}")
	for pane := range strings.FieldsSeq(panes.Stdout) {
		if pid, err := strconv.Atoi(pane); err == nil {
			_ = syscall.Kill(-pid, syscall.SIGKILL) // It may have exited just now.
		}
	}
	s.server.Kill()
}
