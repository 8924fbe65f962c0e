package install

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Windows does not let a running program be replaced, and a host may be running the copy at any time.
func TestARunningCopyIsReplaced(t *testing.T) {
	const asCopy = "AGENTHUE_TEST_AS_COPY"
	if os.Getenv(asCopy) != "" {
		fmt.Println("running")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	data := dataFolder{path: filepath.Join(t.TempDir(), "Jo Ann")}
	self, err := os.Executable()
	check(err)
	_, err = data.copyProgram(self, false)
	check(err)
	running := exec.CommandContext(t.Context(), data.program(), "-test.run="+t.Name())
	running.Env = append(os.Environ(), asCopy+"=1")
	stdin, _ := running.StdinPipe()
	stdout, _ := running.StdoutPipe()
	check(running.Start())
	_, err = bufio.NewReader(stdout).ReadString('\n')
	check(err)

	newer := filepath.Join(t.TempDir(), "newer")
	check(os.WriteFile(newer, []byte("newer"), 0o600))
	action, err := data.copyProgram(newer, false)
	if got, _ := os.ReadFile(data.program()); err != nil || action != "change" || string(got) != "newer" {
		t.Errorf("got %q, %v, and %.10q", action, err, got)
	}
	check(stdin.Close())
	check(running.Wait())
}
