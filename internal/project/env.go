// Package project knows the environment: its variables, its processes, which paths
// name the same folder, and where a project's root and worktrees are.
package project

import (
	"path/filepath"
	"runtime"

	"github.com/agenthue/agenthue/internal/fileio"
)

// Env looks up an environment variable, as [os.Getenv] does.
type Env func(name string) string

// Home is the user's home folder, or "".
func (env Env) Home() string {
	if runtime.GOOS == "windows" {
		return env("USERPROFILE")
	}
	return env("HOME")
}

// RealHome is [Env.Home] with its links resolved.
func (env Env) RealHome() string {
	if env.Home() == "" {
		return ""
	}
	return fileio.Resolve(env.Home())
}

// StateDir is the folder for what agenthue remembers, or "" if there is no home folder.
func (env Env) StateDir() string {
	base := env("XDG_STATE_HOME")
	if !filepath.IsAbs(base) {
		if env.Home() == "" {
			return ""
		}
		base = filepath.Join(env.Home(), ".local", "state")
	}
	return filepath.Join(base, "agenthue")
}
