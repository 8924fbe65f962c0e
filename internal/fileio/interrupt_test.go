//go:build unix

package fileio

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"
)

func TestInterruptedWriteLeavesNoTemporaryFile(t *testing.T) {
	if dir := os.Getenv("INTERRUPTED_IN"); dir != "" {
		sig, _ := strconv.Atoi(os.Getenv("INTERRUPTED_BY"))
		_ = throughTemp(filepath.Join(dir, "a.md"), 0o600, func(*os.File) error {
			_ = syscall.Kill(os.Getpid(), syscall.Signal(sig))
			time.Sleep(100 * time.Millisecond) // a slow disk
			return nil
		})
		time.Sleep(30 * time.Second)
		return
	}
	for _, sig := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if signal.Ignored(sig) { // as in a shell's background job, and so in the child too
			continue
		}
		dir := t.TempDir()
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+t.Name())
		child.Env = append(os.Environ(), "INTERRUPTED_IN="+dir, "INTERRUPTED_BY="+strconv.Itoa(int(sig)))
		err := child.Run()
		left, _ := os.ReadDir(dir)
		if status := child.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != sig || len(left) > 0 {
			t.Errorf("%v: ended with %v, and left %v", sig, err, left)
		}
	}
}
