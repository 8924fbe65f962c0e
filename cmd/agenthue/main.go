// Agenthue gives every agent in a multi-agent team its own colour. It lists,
// checks and fixes fleets of agent definitions, and shows runs in colour.
//
// Run "agenthue --help" for its commands.
package main

import (
	"os"
	"runtime"

	"github.com/agenthue/agenthue/internal/cli"
	"github.com/agenthue/agenthue/internal/project"
)

// version is set by release builds.
var version string

func main() {
	args := os.Args[1:]
	if runtime.GOOS == "windows" {
		args = expand(args, project.Env(os.Getenv).Home())
	}
	os.Exit(cli.Main(version, args, cli.Process{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Environ: os.Environ()}))
}
