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
var ErrDetached = errors.New(`the run's pane is selected, but no terminal shows its server: run "tmux attach"`)

// Jump selects a pane and its window, and brings a client to its session. An empty
// socket stands for the server that this process is in, or else the default one.
func Jump(ctx context.Context, socket, pane string) error {
	// The id comes from a host's file, and tmux would take other words for a pattern or a command.
	if !regexp.MustCompile(`^%\d+$`).MatchString(pane) {
		return ErrNoPane
	}
	ask := func(args ...string) (string, error) {
		if socket != "" {
			args = append([]string{"-S", socket}, args...)
		}
		reply, err := exec.CommandContext(ctx, "tmux", args...).CombinedOutput()
		if err != nil {
			return "", fmt.Errorf("cannot go to tmux pane %s: %s", pane, cmp.Or(strings.TrimSpace(string(reply)), err.Error()))
		}
		return string(reply), nil
	}
	clients, err := ask("select-window", "-t", pane, ";", "select-pane", "-Z", "-t", pane, ";", "list-clients", "-F", "#{client_pid}")
	if err != nil {
		return err
	}
	if clients == "" {
		return ErrDetached
	}
	_, err = ask("switch-client", "-Z", "-t", pane)
	return err
}
