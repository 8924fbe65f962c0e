package hosttest

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// These variables pass folders to the tests in the namespace.
const (
	cacheVariable = "AGENTHUE_HOSTS_CACHE"
	buildVariable = "AGENTHUE_HOSTS_BUILD"
)

// newestVariable, if set, has the suite install each host's newest version in place of the pinned one.
const newestVariable = "AGENTHUE_HOSTS_NEWEST"

// Main is the TestMain of a package that makes worlds. It installs what is
// missing, builds agenthue, and runs the test binary again without a network.
func Main(m *testing.M) {
	var err error
	if os.Getenv(buildVariable) == "" {
		err = runIsolated()
	} else if err = raiseLoopback(); err == nil {
		os.Exit(m.Run())
	}
	if exit, failed := err.(*exec.ExitError); failed { //nolint:errorlint // Only the tests' own failure is unwrapped.
		os.Exit(exit.ExitCode())
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "hosttest:", err)
		os.Exit(1)
	}
}

func runIsolated() error {
	build, err := os.MkdirTemp("", "agenthue-build-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(build)
	cache, isNewest := sharedCache(), os.Getenv(newestVariable) != ""
	if isNewest {
		cache = filepath.Join(build, "newest") // They would be out of date by the next run.
	}
	if cache, err = install(cache, isNewest); err != nil {
		return err
	}
	if err := runTool(nil, "go", "build", "-o", build, "github.com/agenthue/agenthue/cmd/agenthue"); err != nil {
		return err
	}
	tests := exec.Command("/proc/self/exe", os.Args[1:]...)
	tests.Env = []string{cacheVariable + "=" + cache, buildVariable + "=" + build, "TMPDIR=" + os.TempDir()}
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	tests.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() != 0 {
		tests.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		tests.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		tests.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	if err := tests.Start(); err != nil {
		return fmt.Errorf("cannot make a network namespace, which takes root or unprivileged user namespaces: %w", err)
	}
	return tests.Wait()
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return os.NewSyscallError("bring up loopback", unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request))
}

// checkIsolated returns an error unless Main has cut off the network.
func checkIsolated() error {
	if os.Getenv(buildVariable) == "" {
		return errors.New("TestMain must call hosttest.Main")
	}
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("the network interface %s is up", i.Name)
		}
	}
	return err
}
