package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Two runs of one command differ by about this much.
const sameWithinNoise = 1.1

type commands struct{ scratch, inputs, agenthue, empty string }

func build(dir, output, target string) {
	cmd := exec.Command("go", "build", "-C", dir, "-o", output, target)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	must(0, cmd.Run())
}

func newCommands(scratch, inputs string) *commands {
	c := &commands{scratch, inputs, filepath.Join(scratch, "agenthue"), filepath.Join(scratch, "empty")}
	write(scratch+"/project/empty.go", "package main\n\nfunc main() {}\n")
	build("..", c.agenthue, "./cmd/agenthue")
	build(scratch+"/project", c.empty, "empty.go")
	return c
}

func (c *commands) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = c.scratch + "/project"
	cmd.Env = append(os.Environ(), "HOME="+c.scratch, "CLAUDE_CONFIG_DIR="+c.scratch, "TERM=xterm-256color", "COLORTERM=truecolor")
	return cmd
}

// race is each command's median time. They take turns, so that all meet the same noise.
func (c *commands) race(rounds int, entrants ...[]string) []time.Duration {
	times := make([][]time.Duration, len(entrants))
	for range rounds {
		for i, args := range entrants {
			start := time.Now()
			err := c.command(args...).Run()
			if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
				log.Fatal(args[:2], err) // 1 is for findings
			}
			times[i] = append(times[i], time.Since(start))
		}
	}
	medians := make([]time.Duration, len(times))
	for i := range times {
		medians[i] = slices.Sorted(slices.Values(times[i]))[rounds/2]
	}
	return medians
}

func (c *commands) ours(args ...string) []string { return append([]string{c.agenthue}, args...) }

func has(program string) bool {
	_, err := exec.LookPath(program)
	if err != nil {
		fmt.Printf("  skipped: %s is not installed\n", program)
	}
	return err == nil
}

func (c *commands) startUp() {
	t := c.race(301, c.ours("color", "planner"), []string{c.empty})
	within("color ID", t[0], "an empty Go program", t[1], 3)
	for _, args := range []string{"color planner --background 102030", "palette", "themes", "audit", "audit --all --format svg", "init --help"} {
		report(args, c.race(11, c.ours(strings.Fields(args)...))[0])
	}
}

func (c *commands) fleets() {
	small, usual, large := c.fleet(400), c.fleet(2000), c.fleet(20000)
	if has("npm") {
		must(exec.Command("npm", "install", "--prefix", c.scratch, "@carlrannaberg/cclint").Output())
		t := c.race(11, c.ours("check", small), []string{c.scratch + "/node_modules/.bin/cclint", "--root", small})
		faster("check, 400 definitions", t[0], "cclint", t[1], 10)
	}
	for _, args := range []string{"check", "list --color always", "fix --diff --policy role", "explain agent-7"} {
		t := c.race(3, c.ours(append(strings.Fields(args), large)...), c.ours(append(strings.Fields(args), usual)...))
		limit := sameWithinNoise
		if args == "check" {
			limit = 1
		}
		within(args+", each of 20,000", t[0]/20000, "each of 2,000", t[1]/2000, limit)
	}
}

func (c *commands) runs() {
	run, plain := c.run(100), c.log(100)
	cat := func(path string) []string { return c.ours("cat", "--color", "always", path) }
	if has("jq") {
		const agentAndText = `select(.message) | [.agentId, (.message.content | if type == "string" then . else map(.text // empty) | join(" ") end)] | @tsv`
		files := must(filepath.Glob(filepath.Dir(run) + "/run/subagents/*.jsonl"))
		t := c.race(5, append([]string{"jq", "-r", agentAndText, run}, files...), cat(run), c.ours("cat", "--format", "json", run))
		faster("cat, a 100 MB run", t[1], "jq", t[0], 3)
		faster("cat --format json", t[2], "jq", t[0], 3)
	}
	if has("mawk") {
		const colourPrefix = `{ i = index($0, " | "); n = substr($0, 1, i - 1); if (!(n in c)) c[n] = "\033[" (31 + k++ % 6) "m" n "\033[0m"; print c[n] substr($0, i) }`
		t := c.race(5, cat(plain), []string{"mawk", colourPrefix, plain})
		faster("cat, a 100 MB log", t[0], "mawk", t[1], 2)
	}
	t := c.race(5, cat(run), cat(c.run(10)), cat(plain), cat(c.log(10)))
	within("cat, each MB of a 100 MB run", t[0]/100, "each of 10 MB", t[1]/10, sameWithinNoise)
	within("cat, each MB of a 100 MB log", t[2]/100, "each of 10 MB", t[3]/10, sameWithinNoise)
}
