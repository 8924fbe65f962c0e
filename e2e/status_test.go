//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"image/color"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// A desk is a tmux server with the manual's lines, and a client in the emulator.
type desk struct {
	*session
	dir, socket string
}

func newDesk(t *testing.T) desk {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip(err)
	}
	page, err := os.ReadFile("../docs/status.md")
	if err != nil {
		t.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "tmux") //nolint:usetesting // A socket's path must be short.
	if err != nil {
		t.Fatal(err)
	}
	d := desk{dir: dir, socket: dir + "/socket"}
	save(t, dir+"/conf", string(regexp.MustCompile("(?s)```tmux\n(.*?)```").FindSubmatch(page)[1])+"set -g status-interval 1\nset -g status-left ''\n")
	d.session = start(t, d.command("new-session", "echo at the desk; cat"), color.Black)
	t.Cleanup(func() { _, _ = d.command("kill-server").Run(), os.RemoveAll(dir) })
	d.see("at the desk")
	return d
}

func (d desk) command(args ...string) *exec.Cmd {
	cmd := exec.Command("tmux", append([]string{"-u", "-S", d.socket, "-f", d.dir + "/conf"}, args...)...)
	cmd.Dir, cmd.Env = d.dir, []string{"TERM=xterm-256color", "LC_CTYPE=C.UTF-8", "SHELL=/bin/sh", "HOME=" + d.dir + "/.home", "PATH=" + os.Getenv("PATH")}
	return cmd
}

func (d desk) tmux(args ...string) string {
	output, err := d.command(args...).CombinedOutput()
	if err != nil {
		d.Fatalf("%v: %s", err, output)
	}
	return strings.TrimSpace(string(output))
}

// outside runs agenthue in a second terminal, which is not in tmux.
func (d desk) outside(args ...string) *session {
	cmd := command(d.T, d.dir, args...)
	cmd.Env = append(cmd.Env, "PATH="+os.Getenv("PATH"), "TMUX_TMPDIR="+d.dir)
	return start(d.T, cmd, color.Black)
}

// host starts a pane in a session of its own, whose shim says that the run's lead waits for permission.
func (d desk) host(folder, id string) (pane string) {
	saveRun(d.T, d.dir, folder, id, `{"type":"tool_use","id":"t","name":"Bash","input":{"command":"make"}}`)
	d.tmux("new-session", "-d", "-s", id, "cat")
	pane, pid, _ := strings.Cut(d.tmux("new-window", "-d", "-t", id+":", "-P", "-F", "#{pane_id} #{pane_pid}", "echo the host of "+id+"; cat"), " ")
	question, _ := json.Marshal(map[string]any{"host": "claude", "run": id, "pid": json.Number(pid), "agents": []any{map[string]string{"id": "lead", "status": "waiting"}}})
	shim := command(d.T, d.dir, "shim")
	shim.Stdin, shim.Env = strings.NewReader(string(question)), append(shim.Env, "TMUX="+d.socket+",0,0", "TMUX_PANE="+pane)
	if output, err := shim.CombinedOutput(); err != nil {
		d.Fatalf("%v: %s", err, output)
	}
	return pane
}

func TestTmuxShowsWhoNeedsYouAndGoesThere(t *testing.T) {
	d := newDesk(t)
	const name = "#(touch ran)#[fg=red]#S"
	first := d.host("/work/"+name, "first")
	d.see(" ⌂  " + name + "  lead  needs you")
	d.host("/work/api", "second")
	d.press("\x02J", "the host of first")

	d.tmux("kill-pane", "-t", first)
	d.until("the bar without the first run", func() bool {
		return strings.Contains(d.screen.String(), "api  lead  needs you") && !strings.Contains(d.screen.String(), "touch")
	})
	d.press("\x02J", "the host of second")
	if _, err := os.Stat(d.dir + "/ran"); err == nil {
		t.Error("a folder's name ran a command")
	}
}

func TestWatchAllGoesToARunsPane(t *testing.T) {
	d := newDesk(t)
	d.host("/work/api", "only")
	d.tmux("new-window", "-t", "0:", "agenthue watch --all")
	d.see("lead: Allow Bash make?")
	fmt.Fprint(d.far, "J")
	d.see("the host of only")
}

func TestJumpFromOutsideTmuxAttaches(t *testing.T) {
	d := newDesk(t)
	d.host("/work/api", "only")
	outside := d.outside("jump")
	outside.see("the host of only")
	if sessions := d.tmux("list-clients", "-F", "#{client_session}"); sessions != "0\nonly" {
		t.Errorf("the terminals show the sessions %q", sessions)
	}
}

func TestWatchAttachesIfNoTerminalHasAndComesBack(t *testing.T) {
	d := newDesk(t)
	d.host("/work/api", "only")
	d.tmux("detach-client", "-s", "0")
	outside := d.outside("watch", "--all")
	outside.see("lead: Allow Bash make?")
	outside.press("J", "the host of only")
	outside.press("\x02d", "lead: Allow Bash make?")
}
