package project

import (
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	if os.Getenv("RUN_UNTIL_INPUT_ENDS") != "" {
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	m.Run()
}

func TestProcessIsRunningUntilItEnds(t *testing.T) {
	child := exec.CommandContext(t.Context(), os.Args[0])
	child.Env = append(os.Environ(), "RUN_UNTIL_INPUT_ENDS=1")
	input, _ := child.StdinPipe()
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	pid := child.Process.Pid
	stamp, ok := ProcessStart(pid)
	if !ok || stamp == "" || !IsRunning(pid, stamp) || !IsRunning(pid, "") {
		t.Errorf("while it runs: got %q, %v", stamp, ok)
	}
	if IsRunning(pid, stamp+"1") {
		t.Error("it passes for another process that had its id")
	}
	// It is not waited for yet, so the system still lists it.
	_ = input.Close()
	for began := time.Now(); IsRunning(pid, stamp); time.Sleep(time.Millisecond) {
		if time.Since(began) > 30*time.Second {
			t.Fatal("it still counts as running")
		}
	}
	if err := child.Wait(); err != nil || IsRunning(0, "") || IsRunning(-1, "") {
		t.Errorf("%v, or an id that no process has counts as running", err)
	}
}
