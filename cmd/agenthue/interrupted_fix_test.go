//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agenthue/agenthue/internal/testkit/fleettest"
)

func TestAnInterruptedFixLeavesOnlyWholeFiles(t *testing.T) {
	const folder = ".claude/agents/"
	colorLine := regexp.MustCompile(`color: [a-z]+\n`)
	agents := fleettest.Files{}
	for i := range 1000 {
		agents[fmt.Sprintf("%sa-%03d.md", folder, i)] = fmt.Sprintf("---\nname: a-%d\ndescription: Works.\n---\n%s", i, strings.Repeat("Do the work.\n", 100))
	}
	for _, sig := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(sig.String(), func(t *testing.T) {
			if signal.Ignored(sig) {
				t.Skip("the command would inherit that the signal is ignored")
			}
			// If fix ends before the signal arrives, nothing was tested, so try again.
			for range 10 {
				fleettest.Enter(t, agents)
				if !interruptFix(t, sig, folder+"a-000.md") {
					continue
				}
				if entries, _ := os.ReadDir(folder); len(entries) != len(agents) {
					t.Errorf("%d files are left, want %d", len(entries), len(agents))
				}
				for path, before := range agents {
					if after := fleettest.Read(path); colorLine.ReplaceAllString(after, "") != before {
						t.Fatalf("%s is now %q", path, after)
					}
				}
				return
			}
			t.Error("the signal never ended fix")
		})
	}
}

// interruptFix sends the signal once the file has a colour, and reports whether that ended the command.
func interruptFix(t *testing.T, sig syscall.Signal, path string) bool {
	t.Helper()
	fix := exec.CommandContext(t.Context(), "agenthue", "fix")
	fix.Env = []string{"HOME=" + t.TempDir()}
	if err := fix.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); !strings.Contains(fleettest.Read(path), "color:"); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s never got a colour", path)
		}
	}
	_ = fix.Process.Signal(sig)
	_ = fix.Wait()
	return fix.ProcessState.Sys().(syscall.WaitStatus).Signal() == sig
}
