//go:build unix

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func built(t *testing.T) string {
	path, err := exec.LookPath("agenthue")
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func succeed(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

func TestNpmLauncher(t *testing.T) {
	if _, err := exec.LookPath("npm"); err != nil {
		t.Skip(err)
	}
	dir := filepath.Join(t.TempDir(), "with space")
	platform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	t.Setenv("VERSION", "v1.2.3")
	succeed(t, exec.Command("../scripts/pack-npm", dir, platform+"="+built(t)))
	install := func(tarball string) {
		succeed(t, exec.Command("npm", "install", "--global", "--offline", "--ignore-scripts", "--prefix", dir, "--cache", dir+"/cache", filepath.Join(dir, tarball)))
	}
	node := strings.TrimSpace(succeed(t, exec.Command("node", "-p", "process.execPath")))
	save(t, dir+"/path/.keep", "")
	if err := os.Symlink(node, dir+"/path/node"); err != nil {
		t.Fatal(err)
	}
	launcher := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), dir+"/bin/agenthue", args...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir + "/.home", "PATH=" + dir + "/path"}
		return cmd
	}

	install("agenthue-1.2.3.tgz")
	if output, err := launcher().CombinedOutput(); err == nil || !strings.Contains(string(output), "@agenthue/"+platform+" is missing") {
		t.Errorf("without its platform's package: %v, %s", err, output)
	}
	install("agenthue-" + platform + "-1.2.3.tgz")
	if output := succeed(t, launcher("here", dir)); output != "with space\n" {
		t.Errorf("got %q", output)
	}
	failing := launcher("here", "nowhere")
	if _ = failing.Run(); failing.ProcessState.ExitCode() != 2 {
		t.Errorf("a failure ended with %v", failing.ProcessState)
	}

	reading := launcher("cat", "-")
	in, _ := reading.StdinPipe()
	out, _ := reading.StdoutPipe()
	if err := reading.Start(); err != nil {
		t.Fatal(err)
	}
	fmt.Fprintln(in, "coder | ready")
	shown := bufio.NewReader(out)
	if line, err := shown.ReadString('\n'); !strings.Contains(line, "ready") {
		t.Fatalf("got %q, %v", line, err)
	}
	_ = reading.Process.Signal(syscall.SIGTERM)
	_, _ = io.Copy(io.Discard, shown) // ends only when the program has
	if _ = reading.Wait(); reading.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGTERM {
		t.Errorf("a signal ended it with %v", reading.ProcessState)
	}
}
