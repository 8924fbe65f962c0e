package main

import (
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// shims asks as a host does for each new agent, in a short session and in a long one.
func (c *commands) shims() {
	const rounds = 101
	ask := func(megabytes int, agents ...object) time.Duration {
		question := object{"host": "claude", "run": "run-" + strconv.Itoa(megabytes), "path": c.run(megabytes), "folder": c.scratch + "/project", "agents": agents}
		cmd := c.command(c.ours("shim")...)
		cmd.Stdin, cmd.Stderr = strings.NewReader(string(must(json.Marshal(question)))), os.Stderr
		start := time.Now()
		must(0, cmd.Run())
		return time.Since(start)
	}
	sizes, times := []int{1, 500}, make([][]time.Duration, 2)
	for _, size := range sizes {
		report("shim, the first question of "+strconv.Itoa(size)+" MB", ask(size))
	}
	for n := range rounds {
		for i, size := range sizes {
			times[i] = append(times[i], ask(size, object{"id": "new" + strconv.Itoa(n-5), "status": "done"}, object{"id": "new" + strconv.Itoa(n), "type": "Explore"}))
		}
	}
	median := func(i int) time.Duration { return slices.Sorted(slices.Values(times[i]))[rounds/2] }
	within("shim, a new agent in a 500 MB session", median(1), "one of 1 MB", median(0), 1.2)
}
