package main

import (
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"time"
)

func (c *commands) status() {
	c.statusAmong("status --all, 20 of 5,000", 100)
	c.statusAmong("status --all, in one project", 5000)
}

// statusAmong has 20 live runs of 1 MB among 5,000. Time alone tells which at first, and then the host's records do.
func (c *commands) statusAmong(work string, perProject int) {
	const live, all = 20, 5000
	must(0, os.RemoveAll(c.scratch+"/projects"))
	projects, rng := c.sessions(all-live, perProject), rand.New(rand.NewPCG(6, 6))
	for n := range live {
		var lines strings.Builder
		project := "project" + strconv.Itoa(n%(all/perProject))
		line := func(role string, block object) {
			lines.WriteString(jsonLine(object{
				"type": role, "sessionId": "live" + strconv.Itoa(n), "cwd": "/" + project, "uuid": fmt.Sprintf("%032x", rng.Uint64()),
				"timestamp": time.Now(), "message": object{"content": []object{block}},
			}))
		}
		line("user", object{"type": "text", "text": "Build it."})
		for call := 0; lines.Len() < 1e6; call++ {
			line("assistant", object{"type": "text", "text": prose(rng, 400, "\n")})
			line("assistant", object{"type": "tool_use", "id": strconv.Itoa(call), "name": "Bash", "input": object{"command": "make"}})
			line("user", object{"type": "tool_result", "tool_use_id": strconv.Itoa(call), "content": prose(rng, 3000, "\n")})
		}
		write(fmt.Sprintf("%s/-%s/live%d.jsonl", projects, project, n), lines.String())
	}
	race := func(work string) {
		status := c.ours("status", "--all", "--format", "json")
		var listed struct{ Runs []struct{} }
		must(0, json.Unmarshal(must(c.command(status...).Output()), &listed))
		if len(listed.Runs) < live {
			log.Fatalf("status lists %d runs", len(listed.Runs))
		}
		t := c.race(21, status, []string{"find", projects, "-name", "*.jsonl", "-mmin", "-30"})
		within(work, t[0], "find", t[1], 5)
	}
	race(work + ", live by time")
	for n := range live {
		write(fmt.Sprintf("%s/sessions/%d.json", c.scratch, n), jsonLine(object{"pid": os.Getpid(), "sessionId": "live" + strconv.Itoa(n), "status": "busy"}))
	}
	race("the same, live by the host's records")
	must(0, os.RemoveAll(projects))
	must(0, os.RemoveAll(c.scratch+"/sessions"))
}
