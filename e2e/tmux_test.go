//go:build unix

package e2e

import (
	"cmp"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The manual's own lines are loaded, and a client shows the bar in the emulator.
func TestTmuxBarShowsAnyFolderAndRunsNothing(t *testing.T) {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip(err)
	}
	page, err := os.ReadFile("../docs/here.md")
	if err != nil {
		t.Fatal(err)
	}
	lines := string(regexp.MustCompile("(?s)```tmux\n(.*?)```").FindSubmatch(page)[1])
	format := regexp.MustCompile(`#\(.*\)`).FindString(lines)
	if help, _ := command(t, t.TempDir(), "here", "--help").Output(); !strings.Contains(string(help), format) {
		t.Errorf("the help lacks %s", format)
	}

	home, err := os.MkdirTemp("", "tmux") //nolint:usetesting // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(home)
	save(t, home+"/conf", lines+"set -g status-interval 1\nset -g status-right ''\nset -g window-status-format ''\nset -g window-status-current-format '|'\n")
	save(t, home+"/bin/mark", "#!/bin/sh\ntouch \"$HOME/ran\"\n")
	_ = os.Chmod(home+"/bin/mark", 0o700)
	tmux := func(dir string, args ...string) *exec.Cmd {
		cmd := exec.Command("tmux", append([]string{"-u", "-S", home + "/socket", "-f", home + "/conf"}, args...)...)
		cmd.Dir, cmd.Env = dir, []string{"TERM=xterm-256color", "LC_CTYPE=C.UTF-8", "SHELL=/bin/sh", "HOME=" + home, "PATH=" + home + "/bin:" + os.Getenv("PATH")}
		return cmd
	}
	s := start(t, tmux(home, "new-session", "cat"), color.Black)
	defer func() { _ = tmux(home, "kill-server").Run() }()
	s.see(" ⌂  " + filepath.Base(home))

	for _, c := range []struct{ name, shown string }{
		{"a\nmark\nb", "a mark b"},
		{"c\t--help", "c --help"},
		{name: "$(mark) `mark`"},
		{name: "';mark;' \";mark;\""},
		{name: "#(mark) #{pane_id} #S"},
		{name: "#[fg=red]red#"},
		{name: "100%d ~ * \\ $HOME"},
		{name: "-café 日本"},
	} {
		dir := filepath.Join(home, c.name)
		save(t, dir+"/.git", "")
		if output, err := tmux(dir, "new-window", "cat").CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		s.see(" ⌂  " + cmp.Or(c.shown, c.name) + " ")
	}
	if _, err := os.Stat(home + "/ran"); err == nil {
		t.Error("a folder's name ran a command")
	}

	lost := command(t, home, "here", "--pane", "%99")
	lost.Env = append(lost.Env, "PATH="+os.Getenv("PATH"), "TMUX="+home+"/socket,0,0")
	if output, err := lost.CombinedOutput(); err == nil || !strings.Contains(string(output), "%99") {
		t.Errorf("for a pane that is not there: %v, %s", err, output)
	}
}
