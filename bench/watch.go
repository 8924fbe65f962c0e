package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/creack/pty"
)

func (c *commands) watch() {
	if runtime.GOOS != "linux" {
		fmt.Println("  skipped: needs /proc")
		return
	}
	for _, input := range []struct {
		name, path string
		limit      int // MiB
	}{{"a 100 MB run", c.run(100), 100}, {"a 100 MB log", c.log(100), 100}, {"a 1 GB run", c.run(1000), 300}, {"a 1 GB log", c.log(1000), 300}} {
		cat := c.race(1, c.ours("cat", "--color", "always", input.path))[0]
		v := c.startViewer(input.path)
		if first := v.await("│"); input.limit > 100 {
			within("first content of "+input.name, first, "cat", cat, 0.1)
		}
		v.awaitRest()
		peak := v.peak()
		fmt.Printf("  %-44s %5d MiB  limit %d MiB %s\n", "peak memory on "+input.name, peak, input.limit, verdict(peak < input.limit))
		v.quit()
	}
	c.watchAll()

	output := must(exec.Command("go", "test", "-C", "..", "-run", "^$", "-bench", "Frame", "./internal/view/watch").Output())
	frames := regexp.MustCompile(`(\d+) ns/op`).FindAllSubmatch(output, 2)
	frame := func(i int) time.Duration { return must(time.ParseDuration(string(frames[i][1]) + "ns")) }
	within("a frame at 1,000,000 events", frame(1), "at 1,000", frame(0), 1.2)
}

// watchAll has 20 runs with a call under way, each in its own folder, among 5,000.
func (c *commands) watchAll() {
	const live, all, period = 20, 5000, 30 * time.Second
	must(0, os.RemoveAll(c.scratch+"/projects"))
	projects := c.sessions(all-live, 100)
	for n := range live {
		line := func(role string, content any) string {
			return jsonLine(object{"type": role, "sessionId": "s", "cwd": "/project" + strconv.Itoa(n), "timestamp": time.Now(), "message": object{"content": content}})
		}
		call := object{"type": "tool_use", "id": "t", "name": "Bash", "input": object{"command": "make"}}
		write(fmt.Sprintf("%s/-project%d/live.jsonl", projects, n), line("user", "Build it.")+line("assistant", []object{call}))
	}
	v := c.startViewer("--all")
	v.await("working")
	v.awaitRest()
	before := v.processorTime()
	time.Sleep(period)
	share := 100 * float64(v.processorTime()-before) / float64(period)
	fmt.Printf("  %-44s %7.1f %%  limit 1 %% %s\n", "processor, --all, 20 live runs among 5,000", share, verdict(share < 1))
	v.quit()
}

// A viewer is watch on a large terminal that answers nothing. It is measured through Linux's /proc.
type viewer struct {
	cmd     *exec.Cmd
	screen  *os.File
	started time.Time
}

func (c *commands) startViewer(argument string) *viewer {
	v := &viewer{cmd: c.command(c.ours("watch", argument)...), started: time.Now()}
	v.screen = must(pty.StartWithSize(v.cmd, &pty.Winsize{Cols: 200, Rows: 50}))
	return v
}

// await is how long the text took to appear. All that follows it is thrown away.
func (v *viewer) await(text string) time.Duration {
	for seen, chunk := []byte{}, make([]byte, 1<<16); !bytes.Contains(seen, []byte(text)); {
		seen = append(seen[max(0, len(seen)-len(text)):], chunk[:must(v.screen.Read(chunk))]...)
	}
	go func() { _, _ = io.Copy(io.Discard, v.screen) }()
	return time.Since(v.started)
}

// awaitRest returns once all has been read.
func (v *viewer) awaitRest() {
	for before := -time.Second; v.processorTime()-before > 50*time.Millisecond; time.Sleep(time.Second) {
		before = v.processorTime()
	}
}

func (v *viewer) proc(file string) string {
	return string(must(os.ReadFile("/proc/" + strconv.Itoa(v.cmd.Process.Pid) + "/" + file)))
}

func (v *viewer) processorTime() time.Duration {
	fields := strings.Fields(v.proc("stat"))
	return time.Duration(must(strconv.Atoi(fields[13]))+must(strconv.Atoi(fields[14]))) * time.Second / 100
}

// peak is in MiB.
func (v *viewer) peak() int {
	return must(strconv.Atoi(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(v.proc("status"))[1])) >> 10
}

func (v *viewer) quit() {
	must(v.screen.WriteString("q"))
	must(0, v.cmd.Wait())
}
