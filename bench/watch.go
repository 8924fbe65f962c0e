package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/creack/pty"
)

func (c *commands) watch() {
	run := c.run(100)
	cat := c.race(3, c.ours("cat", "--color", "always", run))[0]

	start, cmd := time.Now(), c.command(c.ours("watch", run)...)
	screen := must(pty.StartWithSize(cmd, &pty.Winsize{Cols: 200, Rows: 50}))
	until := func(text string) {
		for seen, chunk := []byte{}, make([]byte, 1<<16); !bytes.Contains(seen, []byte(text)); {
			seen = append(seen[max(0, len(seen)-len(text)):], chunk[:must(screen.Read(chunk))]...)
		}
	}
	until("lead") // on a terminal that answers nothing, the slowest kind
	within("first content of a 100 MB run", time.Since(start), "cat", cat, 1)
	go func() { _, _ = io.Copy(io.Discard, screen) }()
	time.Sleep(5 * time.Second)
	proc := "/proc/" + strconv.Itoa(cmd.Process.Pid)
	if status, err := os.ReadFile(proc + "/status"); err == nil {
		peak := must(strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))) >> 10
		fmt.Printf("  %-44s %5d MiB  limit 100 MiB %s\n", "peak memory", peak, verdict(peak < 100))
		hundredths := func() int {
			fields := strings.Fields(string(must(os.ReadFile(proc + "/stat"))))
			return must(strconv.Atoi(fields[13])) + must(strconv.Atoi(fields[14]))
		}
		before := hundredths()
		time.Sleep(10 * time.Second)
		fmt.Printf("  %-44s %7.1f %%\n", "processor use when idle", float64(hundredths()-before)/10)
	}
	must(screen.WriteString("q"))
	must(0, cmd.Wait())

	output := must(exec.Command("go", "test", "-C", "..", "-run", "^$", "-bench", "Frame", "./internal/viewer").Output())
	frames := regexp.MustCompile(`(\d+) ns/op`).FindAllSubmatch(output, 2)
	frame := func(i int) time.Duration { return must(time.ParseDuration(string(frames[i][1]) + "ns")) }
	within("a frame at 1,000,000 events", frame(1), "at 1,000", frame(0), 1.2)
}
