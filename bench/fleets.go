package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os/exec"
	"path"
	"strconv"
	"strings"
)

func (c *commands) fleets() {
	small, usual, large := c.fleet(400), c.fleet(2000), c.fleet(20000)
	if has("npm") {
		must(exec.Command("npm", "install", "--prefix", c.scratch, "@carlrannaberg/cclint").Output())
		// It refuses a root outside its working folder, with the same exit status as for findings.
		cclint := []string{"env", "-C", small, c.scratch + "/node_modules/.bin/cclint", "--root", "."}
		if output, _ := c.command(cclint...).CombinedOutput(); !strings.Contains(string(output), "Duration:") {
			log.Fatalf("cclint checked nothing:\n%s", output)
		}
		t := c.race(11, c.ours("check", small), cclint)
		faster("check, 400 definitions", t[0], "cclint", t[1], 5)
	}
	t := c.race(3, c.ours("fix", "--diff", "--host", "docker-agent", c.teamFile(10000)), c.ours("fix", "--diff", "--host", "docker-agent", c.teamFile(1000)))
	within("fix --diff, each of 10,000 in a team file", t[0]/10000, "each of 1,000", t[1]/1000, sameWithinNoise)
	t = c.race(3, c.ours("check", c.marketplace(2000)), c.ours("check", c.marketplace(200)))
	within("check, each of 2,000 plugins in a marketplace", t[0]/2000, "each of 200", t[1]/200, sameWithinNoise)
	for _, args := range []string{"check", "list --color always", "fix --diff --policy role", "fix --diff --spread", "explain agent-7"} {
		t := c.race(3, c.ours(append(strings.Fields(args), large)...), c.ours(append(strings.Fields(args), usual)...))
		limit := sameWithinNoise
		if args == "check" {
			limit = 1
		}
		within(args+", each of 20,000", t[0]/20000, "each of 2,000", t[1]/2000, limit)
	}
}

// marketplace has plugins of four agents, each with a command, a skill's helper and a translation.
func (c *commands) marketplace(plugins int) string {
	return c.input("marketplace-"+strconv.Itoa(plugins), func(dir string) {
		entries := make([]string, plugins)
		for i := range plugins {
			entries[i] = fmt.Sprintf(`{"name": "p%d", "source": "./plugins/p%[1]d"}`, i)
			for _, file := range strings.Fields("agents/a-1 agents/a-2 agents/a-3 agents/a-4 skills/s/agents/a-5 docs/ja/agents/a-1") {
				write(fmt.Sprintf("%s/plugins/p%d/%s.md", dir, i, file), "---\nname: "+path.Base(file)+"\ndescription: Works.\n---\n")
			}
			write(fmt.Sprintf("%s/plugins/p%d/commands/go.md", dir, i), "Run a-1, a-2 and a-3.")
		}
		write(dir+"/.claude-plugin/marketplace.json", `{"name": "m", "owner": {"name": "o"}, "plugins": [`+strings.Join(entries, ",\n")+"]}")
	})
}

func (c *commands) fleet(size int) string {
	return c.input("fleet-"+strconv.Itoa(size), func(dir string) {
		rng := rand.New(rand.NewPCG(1, 1))
		for i := range size {
			color := []string{"", "", "color: blue\n", "color: teal\n"}[i%4]
			write(fmt.Sprintf("%s/.claude/agents/agent-%d.md", dir, i), fmt.Sprintf("---\nname: agent-%d\ndescription: Use it when %s\ntools: Read, Edit, Bash\nmodel: sonnet\n%s---\n\n%s\n",
				i, prose(rng, 250, " "), color, prose(rng, 8000, "\n")))
		}
		// A command for every four agents, which names two to eight of them.
		for i := range size / 4 {
			command := prose(rng, 2000, "\n")
			for range 2 + rng.IntN(7) {
				command += fmt.Sprintf("\nThen run agent-%d.", rng.IntN(size))
			}
			write(fmt.Sprintf("%s/.claude/commands/command-%d.md", dir, i), command)
		}
	})
}

func (c *commands) teamFile(size int) string {
	return c.input("team-"+strconv.Itoa(size), func(dir string) {
		var team strings.Builder
		for i := range size {
			fmt.Fprintf(&team, "  agent-%d:\n    model: main\n    color: red\n    instruction: Do the work.\n", i)
		}
		write(dir+"/team.yaml", "agents:\n"+team.String())
	})
}
