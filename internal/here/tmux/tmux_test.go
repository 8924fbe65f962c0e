package tmux

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
	"github.com/agenthue/agenthue/palette"
)

func TestHighlight(t *testing.T) {
	direct := palette.Ink{RGB: colormath.RGB{R: 0xff}, Index: -1}
	for want, swatch := range map[string]palette.Swatch{
		"#[fg=colour0,bg=#ff0000]##1#[default]":          {Fill: direct},
		"#[fg=terminal,bg=colour33]##1#[default]":        {Fill: palette.Ink{Index: 33}, Text: palette.Ink{Index: palette.OwnText}},
		"#[fg=#ff0000,bg=terminal,reverse]##1#[default]": {Fill: direct, Reverse: true},
	} {
		if got := Highlight(swatch, "#1"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestPaneFolder(t *testing.T) {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip(err)
	}
	dir := filepath.Join(ostest.TempDir(t), "café $HOME ")
	sockets, err := os.MkdirTemp("", "tmux") //nolint:usetesting // a socket's path must be short
	if err != nil || os.Mkdir(dir, 0o700) != nil {
		t.Fatal("cannot make folders: ", err)
	}
	defer os.RemoveAll(sockets)
	socket := filepath.Join(sockets, "s")
	t.Setenv("TMUX", socket+",0,0")
	t.Setenv("LC_ALL", "C")
	if _, err := PaneFolder(t.Context(), "%0"); err == nil || !strings.Contains(err.Error(), socket) {
		t.Errorf("with no server: got %v", err)
	}

	server := exec.Command("tmux", "-S", socket, "-f", os.DevNull, "new-session", "-d", "cat", "-")
	server.Dir = dir
	if output, err := server.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	defer func() { _ = exec.Command("tmux", "-S", socket, "kill-server").Run() }()
	for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if got, err := PaneFolder(t.Context(), "%0"); got == dir {
			break
		} else if time.Since(began) > 10*time.Second {
			t.Fatalf("got %q, %v", got, err)
		}
	}
	for _, pane := range []string{"%9", ""} {
		if got, err := PaneFolder(t.Context(), pane); err == nil {
			t.Errorf("pane %q: got %q", pane, got)
		}
	}
}
