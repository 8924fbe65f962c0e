package tmux

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
)

// ErrNoPane is for a run whose host is not known to be in tmux.
var ErrNoPane = errors.New(`no tmux pane is known for that run: its host must run inside tmux, after "agenthue install"`)

// ErrDetached is for a pane that has been selected, but that nobody can see.
var ErrDetached = errors.New("the run's pane is selected, but no terminal is attached to its tmux server")

// Pane is a pane of some server.
type Pane struct {
	ID     string // such as "%3"
	Socket string // empty for the server that this process is in, or else the default one
}

// Jump selects the pane, and brings a terminal that is attached to its server there.
func (p Pane) Jump(ctx context.Context) error {
	if err := p.Select(ctx); err != nil {
		return err
	}
	clients, err := p.ask(ctx, "list-clients", "-F", "#{client_pid}")
	if err != nil {
		return err
	} else if clients == "" {
		return ErrDetached
	}
	_, err = p.ask(ctx, "switch-client", "-Z", "-t", p.ID)
	return err
}

// Select makes the pane the current one of its session.
func (p Pane) Select(ctx context.Context) error {
	// The id comes from a host's file, and tmux would take other words for a pattern or a command.
	if !regexp.MustCompile(`^%\d+$`).MatchString(p.ID) {
		return ErrNoPane
	}
	_, err := p.ask(ctx, "select-window", "-t", p.ID, ";", "select-pane", "-Z", "-t", p.ID)
	return err
}

// Attach is the command that shows a selected pane's session, in a terminal outside tmux.
func (p Pane) Attach(ctx context.Context) *exec.Cmd {
	return p.command(ctx, "attach-session", "-t", p.ID)
}

func (p Pane) command(ctx context.Context, args ...string) *exec.Cmd {
	if p.Socket != "" {
		args = append([]string{"-S", p.Socket}, args...)
	}
	return exec.CommandContext(ctx, "tmux", args...)
}

func (p Pane) ask(ctx context.Context, args ...string) (string, error) {
	reply, err := p.command(ctx, args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("cannot go to tmux pane %s: %s", p.ID, cmp.Or(strings.TrimSpace(string(reply)), err.Error()))
	}
	return string(reply), nil
}
