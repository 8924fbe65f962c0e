//go:build unix

package e2e

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/agenthue/agenthue/colormath"
)

func TestWatchFollowsScrollsAndSearches(t *testing.T) {
	dir, log := t.TempDir(), "coder | the needle\n"
	for i := range 100 {
		log += fmt.Sprintf("tester | line %d\n", i)
	}
	save(t, dir+"/log", log)
	s := start(t, command(t, dir, "watch", "log"), color.Black)
	s.see("line 99")
	s.press("\x1b[<64;50;10M", "paused") // the wheel
	file, _ := os.OpenFile(dir+"/log", os.O_APPEND|os.O_WRONLY, 0)
	defer file.Close()
	fmt.Fprintln(file, "late | \x1b]0;title\a\x1b[Hnewcomer")
	s.see("/102")
	s.press("G", "newcomer")
	s.press("/NEEDLE\r", "the needle")
	s.press("\x1b[<0;19;2M", "line 99") // a click on the second agent's tab
	s.press("?", "choose a theme")
	s.mu.Lock()
	s.screen.Resize(40, 10)
	s.mu.Unlock()
	_ = pty.Setsize(s.far, &pty.Winsize{Cols: 40, Rows: 10})
	s.press("?", "3 agents")
	fmt.Fprint(s.far, "q")
	s.wantRestored()
	s.until("no title", func() bool { return !strings.Contains(s.written.String(), "]0;title") })
}

func TestWatchRestylesLive(t *testing.T) {
	dir := t.TempDir()
	save(t, dir+"/log", "coder | hello\n")
	_ = os.Chtimes(dir+"/log", time.Time{}, time.Now().Add(-time.Hour)) // so that the only dot is the agent's
	s := start(t, command(t, dir, "watch", "log"), color.Black)
	s.see("hello")
	s.untilReadableOn(color.Black)
	s.mu.Lock()
	s.screen.SetBackgroundColor(color.Gray{Y: 0xe0})
	s.mu.Unlock()
	fmt.Fprint(s.far, "\x1b[?997;2n") // the switch to light
	s.until("colours for a light terminal", func() bool { return colormath.Contrast(s.dot().Fg, color.Gray{Y: 0xe0}) >= 4.5 })

	save(t, dir+"/theme.yaml", "colors: {background: '#000044'}")
	s = start(t, command(t, dir, "watch", "log", "--theme", "theme.yaml"), color.White)
	painted := func(hex string) {
		s.until("a ground of "+hex, func() bool {
			corner := s.screen.CellAt(99, 20).Style.Bg
			return corner != nil && colormath.ToRGB(corner).String() == hex
		})
	}
	painted("#000044")
	save(t, dir+"/theme.yaml", "colors: {background: '#ffffdd'}")
	painted("#ffffdd")
	save(t, dir+"/theme.yaml", "colors: {background: oops}")
	s.see("kept the last good theme")
	painted("#ffffdd")
	s.press("tk", "› gruvbox-light")
	painted("#fbf1c7")
}

func TestWatchKeepsTheForegroundOverTheTerminalsAnswer(t *testing.T) {
	dir := t.TempDir()
	save(t, dir+"/log", "coder | hello\n")
	s := start(t, command(t, dir, "watch", "log", "--foreground", "#003366"), color.White)
	s.until("the chosen tab in that colour, on a tint of white", func() bool {
		style := s.screen.CellAt(3, 0).Style
		return style.Fg != nil && style.Bg != nil && colormath.ToRGB(style.Fg).String() == "#003366" && colormath.Contrast(style.Bg, color.White) < 1.5
	})
}

func TestWatchRestoresTheTerminalOnASignal(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		s := start(t, command(t, t.TempDir(), "watch", "--demo"), color.Black)
		s.see("checkout test")
		_ = s.cmd.Process.Signal(signal)
		s.wantRestored()
	}
}

func TestWatchGivesTheTerminalBackWhileStopped(t *testing.T) {
	s := start(t, command(t, t.TempDir(), "watch", "--demo"), color.Black)
	for _, stop := range []func(){func() { _ = s.cmd.Process.Signal(syscall.SIGTSTP) }, func() { fmt.Fprint(s.far, "\x1a") }} {
		s.see("checkout test")
		stop()
		var status syscall.WaitStatus
		if _, err := syscall.Wait4(s.cmd.Process.Pid, &status, syscall.WUNTRACED, nil); err != nil || status.Exited() {
			t.Fatal("it did not stop: ", err)
		}
		s.until("the shell's screen", func() bool { return !s.screen.IsAltScreen() })
		_ = s.cmd.Process.Signal(syscall.SIGCONT)
	}
	s.see("checkout test")
	fmt.Fprint(s.far, "q")
	s.wantRestored()
}

func TestWatchReadsAPipeAndTheKeyboard(t *testing.T) {
	cmd := command(t, t.TempDir(), "watch")
	cmd.Stdin = strings.NewReader("coder | piped in\n")
	s := start(t, cmd, color.Black)
	s.see("piped in")
	s.see("ended")
	fmt.Fprint(s.far, "\x03")
	s.wantRestored()
}

// saveRun writes a Claude Code session of a folder: a prompt, and a reply of one block.
func saveRun(t *testing.T, home, folder, name, block string) string {
	path := home + "/.home/.claude/projects/" + strings.NewReplacer("/", "-", "_", "-", ".", "-").Replace(folder) + "/" + name + ".jsonl"
	fields := `"sessionId":"s","cwd":"` + folder + `","timestamp":"` + time.Now().Format(time.RFC3339) + `"`
	save(t, path, `{"type":"user",`+fields+`,"message":{"content":"the `+name+` run"}}`+"\n"+`{"type":"assistant",`+fields+`,"message":{"content":[`+block+"]}}\n")
	return path
}

const (
	greeting = `{"type":"text","text":"Hello, **you**."}`
	question = `{"type":"tool_use","id":"t","name":"AskUserQuestion","input":{"questions":[{"question":"Which branch?"}]}}`
)

func TestWatchOpensTheLatestRunAndOffersOthers(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	save(t, dir+"/.agenthue.yaml", "policy: [")
	_ = os.Chtimes(saveRun(t, dir, dir, "older", greeting), time.Time{}, time.Now().Add(-time.Hour))
	saveRun(t, dir, dir, "latest", greeting)
	s := start(t, command(t, dir, "watch"), color.Black)
	s.see("│ the latest run")
	s.see("colours are not used")
	s.press("rj\r", "│ the older run")
	saveRun(t, dir, dir, "next", greeting)
	s.see("A newer run  the next run")
	s.press("o", "│ the next run")
}

func TestWatchAllPutsWhoNeedsYouOnTop(t *testing.T) {
	dir := t.TempDir()
	saveRun(t, dir, "/work/api", "first", greeting)
	s := start(t, command(t, dir, "watch", "--all", "--bell", "--notify"), color.Black)
	s.see("the first run")
	saveRun(t, dir, "/work/web", "second", question)
	s.see("Which branch?")
	s.until("a notification and a bell", func() bool {
		return strings.Contains(s.written.String(), "\x1b]9;agenthue: lead needs you: Which branch?\a\a")
	})
	s.press("\r", "│ the second run")
	s.see("waiting for you")
	s.press("\x1b", "⌂  api")
	s.press("j\r", "│ the first run")
	s.see("another run needs you  Which branch?")
	s.press("J", "no tmux pane is known")
	s.press("o", "│ the second run")
}

func TestCatDrawsMarkdownOnlyOnATerminal(t *testing.T) {
	dir := t.TempDir()
	path := saveRun(t, dir, dir, "only", greeting)
	start(t, command(t, dir, "cat", path), color.Black).see("Hello, you.")
	if piped, err := command(t, dir, "cat", path).Output(); err != nil || !strings.Contains(string(piped), "Hello, **you**.") {
		t.Errorf("%v: %s", err, piped)
	}
}
