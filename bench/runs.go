package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

func (c *commands) runs() {
	run := c.run(100)
	cat := func(path string) []string { return c.ours("cat", "--color", "always", path) }
	if has("jq") {
		const agentAndText = `select(.message) | [.agentId, (.message.content | if type == "string" then . else map(.text // empty) | join(" ") end)] | @tsv`
		files := must(filepath.Glob(filepath.Dir(run) + "/run/subagents/*.jsonl"))
		t := c.race(7, append([]string{"jq", "-r", agentAndText, run}, files...), cat(run), c.ours("cat", "--format", "json", run))
		faster("cat, a 100 MB Claude Code run", t[1], "jq", t[0], 5)
		faster("cat --format json", t[2], "jq", t[0], 5)
	}
	t := c.race(5, cat(run), cat(c.run(10)), cat(c.crowd(5000)), cat(c.crowd(1000)))
	within("cat, each MB of a 100 MB run", t[0]/100, "each of 10 MB", t[1]/10, sameWithinNoise)
	within("cat, each of 5,000 agents that never end", t[2]/5000, "each of 1,000", t[3]/1000, sameWithinNoise)
	limited := c.command(append([]string{"sh", "-c", `ulimit -n 256 && exec "$@"`, "sh"}, cat(c.crowd(5000))...)...)
	limited.Stderr = os.Stderr
	must(0, limited.Run())
	peak := limited.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10
	fmt.Printf("  %-44s %5d MiB  limit 100 MiB %s\n", "their peak memory, with 256 descriptors", peak, verdict(peak < 100))

	projects := c.sessions(5000, 100)
	t = c.race(21, c.ours("runs", "--all"), []string{"sh", "-c", `find "$0" -name '*.jsonl' -printf '%T@ %p\n' | sort -rn`, projects})
	within("runs --all, 5,000 sessions", t[0], "find and sort", t[1], 3)
	c.status()
	c.cleared()
}

func jsonLine(fields object) string { return string(must(json.Marshal(fields))) + "\n" }

// crowd is a Claude Code run whose agents all work at once, and never end.
func (c *commands) crowd(size int) string {
	return c.input("crowd-"+strconv.Itoa(size), func(dir string) {
		rng, start := rand.New(rand.NewPCG(4, 4)), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
		line := func(role string, ms int, block, outcome object) string {
			return jsonLine(object{
				"type": role, "sessionId": "run", "uuid": fmt.Sprintf("%032x", rng.Uint64()), "timestamp": start.Add(time.Duration(ms) * time.Millisecond),
				"message": object{"content": []object{block}}, "toolUseResult": outcome,
			})
		}
		var lead strings.Builder
		for n := range size {
			id, prompt := fmt.Sprintf("a%016x", n), prose(rng, 200, " ")
			lead.WriteString(line("assistant", n, object{"type": "tool_use", "id": "call-" + id, "name": "Agent", "input": object{"subagent_type": "Explore", "prompt": prompt}}, nil))
			lead.WriteString(line("user", n, object{"type": "tool_result", "tool_use_id": "call-" + id}, object{"status": "async_launched", "agentId": id}))
			child := line("user", n+1, object{"type": "text", "text": prompt}, nil)
			for turn := range 20 {
				child += line("assistant", (turn+1)*size+n, object{"type": "text", "text": prose(rng, 800, "\n")}, nil)
			}
			write(dir+"/run/subagents/agent-"+id+".jsonl", child)
		}
		write(dir+"/run.jsonl", lead.String())
	}) + "/run.jsonl"
}

// sessions fills the scratch home with Claude Code sessions.
func (c *commands) sessions(count, perProject int) (projects string) {
	rng := rand.New(rand.NewPCG(5, 5))
	for n := range count {
		project := "project" + strconv.Itoa(n/perProject)
		path := fmt.Sprintf("%s/projects/-%s/%032x.jsonl", c.scratch, project, rng.Uint64())
		write(path, jsonLine(object{"type": "user", "sessionId": "s", "cwd": "/" + project, "message": object{"content": prose(rng, 300, " ")}})+
			jsonLine(object{"type": "assistant", "message": object{"content": prose(rng, 20000, "\n")}}))
		must(0, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Duration(rng.IntN(1e6))*time.Second)))
	}
	return c.scratch + "/projects"
}
