//go:build unix

package terminal_test

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/termios"
	"github.com/creack/pty"

	"github.com/agenthue/agenthue/terminal"
)

const answer = "\x1b]11;rgb:ffff/ffff/dddd\x1b\\\x1b]10;rgb:1111/2222/3333\a\x1b]4;1;rgb:aaaa/0000/0000\a\x1b[?62;22c"

var env = []string{"TERM=xterm-256color"}

// session runs use on a pseudo-terminal whose far end calls respond once asked.
// Afterwards the modes must be as before, and the shell must read only what was typed.
func session(t *testing.T, typed string, respond func(far *os.File), use func(near *os.File, responded <-chan struct{})) {
	t.Helper()
	far, near, err := pty.Open()
	if err != nil {
		t.Skip("no pseudo-terminals: ", err)
	}
	defer far.Close()
	defer near.Close()
	before, _ := termios.GetTermios(int(near.Fd()))
	screen := bufio.NewReader(far)
	if typed != "" {
		fmt.Fprint(far, typed)
		_, _ = screen.Discard(len(typed)) // the echo shows that it has arrived
	}
	responded := make(chan struct{})
	go func() {
		if _, err := screen.ReadString('c'); err == nil {
			respond(far)
		}
		close(responded)
	}()
	use(near, responded)
	if after, _ := termios.GetTermios(int(near.Fd())); *after != *before {
		t.Error("the terminal's modes were not restored")
	}
	fmt.Fprint(far, "\n")
	if line, _ := bufio.NewReader(near).ReadString('\n'); line != typed+"\n" {
		t.Errorf("the shell read %q", line)
	}
}

func wantColors(t *testing.T, env []string, want string) func(*os.File, <-chan struct{}) {
	return func(near *os.File, _ <-chan struct{}) {
		term := terminal.Open(near, env)
		term.Close()
		if th := term.Theme(); fmt.Sprint(th.Background, th.Foreground, th.ANSI[1]) != want {
			t.Errorf("got %v %v %v, want %s", th.Background, th.Foreground, th.ANSI[1], want)
		}
	}
}

const told, untold = "#ffffdd #112233 #aa0000", "#1c1c22 #c0c0c0 #cd0000"

func TestAnswering(t *testing.T) {
	for _, delay := range []time.Duration{0, 300 * time.Millisecond} {
		session(t, "", func(far *os.File) {
			time.Sleep(delay)
			fmt.Fprint(far, answer)
		}, wantColors(t, env, told))
	}
}

func TestNothingIsAskedWhereNothingWillAnswer(t *testing.T) {
	for _, env := range [][]string{{"TERM=dumb", "FORCE_COLOR=1"}, {"TERM=xterm", "CI=true"}, {"TERM=xterm", "CLICOLOR=0"}} {
		session(t, "", func(*os.File) { t.Errorf("the terminal was asked under %v", env) }, wantColors(t, env, untold))
	}
}

func TestKnowsNoColours(t *testing.T) {
	session(t, "", func(far *os.File) { fmt.Fprint(far, "\x1b[?6c") }, wantColors(t, env, untold))
}

func TestSilent(t *testing.T) {
	t.Parallel()
	session(t, "", func(*os.File) {}, wantColors(t, env, untold))
}

func TestReplyInPieces(t *testing.T) {
	session(t, "", func(far *os.File) {
		for _, piece := range strings.SplitAfter(answer, "/ffff") {
			fmt.Fprint(far, piece)
			time.Sleep(150 * time.Millisecond)
		}
	}, wantColors(t, env, told))
}

func TestLateReplyIsSwallowed(t *testing.T) {
	t.Parallel()
	gaveUp := make(chan struct{})
	session(t, "", func(far *os.File) {
		<-gaveUp
		fmt.Fprint(far, answer)
	}, func(near *os.File, responded <-chan struct{}) {
		term := terminal.Open(near, env)
		close(gaveUp)
		<-responded
		term.Close()
	})
}

func TestTypedInputIsLeftAlone(t *testing.T) {
	session(t, "ls -l", func(*os.File) { t.Error("the terminal was asked") }, wantColors(t, env, untold))
}

func TestAPipeIsNotAsked(t *testing.T) {
	r, w, _ := os.Pipe()
	defer r.Close()
	terminal.Open(w, append([]string{"CLICOLOR_FORCE=1"}, env...)).Close()
	_ = w.Close()
	if n, _ := r.Read(make([]byte, 1)); n != 0 {
		t.Error("something was written to the pipe")
	}
}
