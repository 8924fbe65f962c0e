package report

import (
	"fmt"
	"testing"
	"time"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/runteam"
)

func TestConclude(t *testing.T) {
	last := time.Date(2026, 3, 9, 9, 0, 0, 0, time.UTC)
	const s, h = time.Second, time.Hour
	for name, c := range map[string]struct {
		age, writtenAfter time.Duration
		tool              string
		process           *run.Process
		want              string
	}{
		"a live run": {age: s, tool: "Bash", want: "running running"},
		"an old run": {age: h, tool: "Bash", want: "idle stopped"},
		"old lines in a file that is being written": {age: h, writtenAfter: h, tool: "Bash", want: "running running"},
		"a question over lunch":                     {age: h, tool: "question", want: "running waiting"},
		"a question last week":                      {age: 170 * h, tool: "question", want: "idle stopped"},
		"a long call in an open host":               {age: h, tool: "Bash", process: &run.Process{Status: run.Running}, want: "running running"},
		"a cancelled prompt":                        {age: s, tool: "Bash", process: &run.Process{Status: run.Idle, Since: last.Add(s)}, want: "idle running"},
		"a prompt of no known kind":                 {age: h, tool: "Bash", process: &run.Process{Status: run.Waiting}, want: "waiting running"},
		"a permission prompt":                       {age: h, tool: "Bash", process: &run.Process{Status: run.Waiting, WantsPermission: true, Since: last}, want: "running waiting"},
	} {
		r := &Report{Run: runteam.New(agenthue.NewTeam(), nil), Process: c.process}
		out := run.Emitter{Sink: r}
		out.Join(run.AgentInfo{ID: "lead"})
		out.Join(run.AgentInfo{ID: "a", Parent: "lead"})
		out.Emit(run.Event{Kind: run.Message, Agent: "lead", Text: "x", Time: last})
		out.Emit(run.Event{Kind: run.Tool, Agent: "a", Tool: c.tool, Time: last})
		r.Conclude(last.Add(c.age), last.Add(c.writtenAfter))
		if got := fmt.Sprint(r.Agents[0].Status, " ", r.Agents[1].Status); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}
