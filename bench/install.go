package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// installs times the commands that set up the hosts, and what the hosts then run all day.
func (c *commands) installs() {
	home := c.scratch + "/installed"
	command := func(input string, args ...string) func() *exec.Cmd {
		return func() *exec.Cmd {
			cmd := c.command(c.ours(args...)...)
			// With no PATH, no host is asked for its version.
			cmd.Env, cmd.Stdin, cmd.Stderr = []string{"HOME=" + home, "COLORTERM=truecolor"}, strings.NewReader(input), os.Stderr
			return cmd
		}
	}
	hosts := []string{"claude", "opencode", "pi", "qwen", "gemini", "copilot", "docker-agent"} // Codex would want its hooks trusted.
	report("install, seven hosts", medianTime(1, command("", append([]string{"install"}, hosts...)...)))
	report("doctor, seven hosts", medianTime(11, command("", append([]string{"doctor"}, hosts...)...)))

	qwen := func(input object) func() *exec.Cmd {
		folder := c.scratch + "/project"
		input["session_id"], input["cwd"], input["workspace"] = "bench", folder, object{"current_dir": folder}
		return command(string(must(json.Marshal(input))), "shim", "qwen")
	}
	for _, id := range []string{"a", "b", "c", "d"} {
		must(0, qwen(object{"hook_event_name": "SubagentStart", "agent_id": "Explore-" + id, "agent_type": "Explore"})().Run())
	}
	report("a hook before an agent's call", medianTime(101, qwen(object{"hook_event_name": "PreToolUse", "agent_id": "Explore-a"})))
	report("a status line with four agents", medianTime(101, qwen(object{})))
}

func medianTime(rounds int, command func() *exec.Cmd) time.Duration {
	var times []time.Duration
	for range rounds {
		start := time.Now()
		must(0, command().Run())
		times = append(times, time.Since(start))
	}
	return slices.Sorted(slices.Values(times))[rounds/2]
}
