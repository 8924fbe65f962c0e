package hosttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Process is a command that was started in a world. It ends with its test at the latest.
type Process struct {
	world          *World
	command        *exec.Cmd
	stdout, stderr string // files, named as for World.Path
	exited         chan struct{}
}

// Result is what a finished command left.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Start starts a command in the project, with no input.
func (w *World) Start(command ...string) *Process {
	w.t.Helper()
	// env looks for the program on the world's PATH.
	p := &Process{world: w, command: exec.Command("/usr/bin/env", command...), exited: make(chan struct{})}
	p.command.Dir, p.command.Env = w.Project, append(slices.Clone(w.env), "PWD="+w.Project)
	p.command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	w.check(os.MkdirAll(w.Path("output"), 0o700))
	capture := func(stream string) (*os.File, string) {
		file, err := os.CreateTemp(w.Path("output"), filepath.Base(command[0])+"-*."+stream)
		w.check(err)
		return file, filepath.Join("output", filepath.Base(file.Name()))
	}
	var stdout, stderr *os.File
	stdout, p.stdout = capture("stdout")
	defer stdout.Close()
	stderr, p.stderr = capture("stderr")
	defer stderr.Close()
	p.command.Stdout, p.command.Stderr = stdout, stderr
	w.check(p.command.Start())
	go func() {
		_ = p.command.Wait() // Wait reports the status.
		close(p.exited)
	}()
	w.t.Cleanup(p.Kill)
	return p
}

// Run runs a command to its end, whatever its status.
func (w *World) Run(command ...string) Result {
	w.t.Helper()
	return w.Start(command...).Wait()
}

// Output runs a command that must succeed, and returns its standard output.
func (w *World) Output(command ...string) string {
	w.t.Helper()
	result := w.Run(command...)
	if result.Status != 0 {
		w.t.Fatalf("%s: exit status %d\n%s%s", strings.Join(command, " "), result.Status, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// Stdout returns what the process has printed so far.
func (p *Process) Stdout() string { return p.world.Read(p.stdout) }

// Running reports whether the process has yet to exit.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// Wait waits for the process to exit.
func (p *Process) Wait() Result {
	p.world.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.world.t.Fatalf("%s still runs after %v\n%s%s", p.command.Args[1:], patience, p.Stdout(), p.world.Read(p.stderr))
	}
	return Result{p.Stdout(), p.world.Read(p.stderr), p.command.ProcessState.ExitCode()}
}

// Kill ends the process and its group, unless it has exited.
func (p *Process) Kill() {
	if p.Running() {
		_ = syscall.Kill(-p.command.Process.Pid, syscall.SIGKILL) // It may have exited just now.
		<-p.exited
	}
}

// killAll ends every process that has the world's home. Hosts detach some, which would go on working after the test.
func (w *World) killAll() {
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		environment, _ := os.ReadFile(filepath.Join(folder, "environ")) // It may have exited just now.
		if pid, err := strconv.Atoi(filepath.Base(folder)); err == nil && slices.Contains(strings.Split(string(environment), "\x00"), "HOME="+w.Home) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}
