package run_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/agenthue/agenthue/internal/draw/timeaxis"
	"github.com/agenthue/agenthue/internal/run"
)

// A timedRun takes events at seconds after noon, where a negative one is no time.
type timedRun struct {
	state run.State
	run.Timeline
}

var timelineNoon = time.Date(2026, 3, 9, 12, 0, 0, 0, time.UTC)

func (r *timedRun) add(second float64, e run.Event) time.Time {
	if second >= 0 {
		e.Time = timelineNoon.Add(time.Duration(second * float64(time.Second)))
	}
	r.state.Apply(&e)
	return r.Apply(&r.state, &e)
}

func (r *timedRun) join(id, parent string) {
	r.add(-1, run.Event{Kind: run.Join, Agent: id, Info: &run.AgentInfo{ID: id, Parent: parent}})
}

func (r *timedRun) String() string {
	var out strings.Builder
	second := func(at time.Time) int { return int(at.Sub(r.Start).Seconds()) }
	spans := func(name string, spans []timeaxis.Span) {
		for _, s := range spans {
			fmt.Fprintf(&out, " %s:%d-%d", name, second(s.Start), second(s.End))
		}
	}
	for _, lane := range r.Lanes() {
		out.WriteString(strings.Repeat(">", lane.Depth) + lane.Agent.ID)
		spans("work", lane.Work)
		spans("wait", lane.Waits)
		for _, at := range lane.Tools {
			fmt.Fprintf(&out, " tool:%d", second(at))
		}
		for _, at := range lane.Failures {
			fmt.Fprintf(&out, " fail:%d", second(at))
		}
		for _, call := range lane.Calls {
			fmt.Fprintf(&out, " %s:%d", call.To, second(call.At))
		}
		out.WriteString("\n")
	}
	fmt.Fprintf(&out, "end:%d", second(r.End))
	spans("gap", r.Gaps)
	return out.String()
}

func (r *timedRun) expect(t *testing.T, want string) {
	t.Helper()
	if got := r.String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTimelineFollowsARun(t *testing.T) {
	var r timedRun
	r.join("lead", "")
	r.add(0, run.Event{Kind: run.Message, Text: "Go."})
	r.join("coder", "lead")
	r.join("writer", "")
	r.join("tester", "coder")
	r.add(2, run.Event{Kind: run.Transfer, Agent: "lead", To: "coder", Call: "1"})
	r.add(2, run.Event{Kind: run.Start, Agent: "coder", Status: run.Running})
	r.add(3, run.Event{Kind: run.Tool, Agent: "coder", Tool: "Bash", Call: "2"})
	r.add(5, run.Event{Kind: run.Result, Agent: "coder", Call: "2", Status: run.Failed})
	r.add(6, run.Event{Kind: run.End, Agent: "tester", Status: run.Stopped})
	r.add(7, run.Event{Kind: run.End, Agent: "coder", Status: run.Done})
	r.add(8, run.Event{Kind: run.Tool, Agent: "lead", Tool: "AskUserQuestion", Question: "Which?", Call: "3"})
	r.add(900, run.Event{Kind: run.Result, Agent: "lead", Call: "3", Status: run.Done})
	r.add(901, run.Event{Kind: run.Handoff, Agent: "lead", To: "writer"})
	r.add(905, run.Event{Kind: run.TurnEnd, Agent: "writer"})
	r.add(9000, run.Event{Kind: run.Message, Text: "/exit"})
	r.expect(t, `lead work:0-8 work:900-901 wait:8-900 tool:8 coder:2 writer:901
>coder work:2-7 tool:3 fail:5
>>tester work:6-6
writer work:901-905
end:905 gap:8-900`)
}

func TestTimelineCountsStepsUntilItHasATime(t *testing.T) {
	var r timedRun
	r.join("lead", "")
	for range 3 {
		r.add(-1, run.Event{Kind: run.Tool, Agent: "lead"})
		r.add(-1, run.Event{Kind: run.Usage, Agent: "lead"})
	}
	if r.expect(t, "lead work:0-2 tool:0 tool:1 tool:2\nend:2"); !r.IsUntimed {
		t.Error("it claims to have times")
	}
	r.add(50, run.Event{Kind: run.Message, Agent: "lead"})
	r.add(54, run.Event{Kind: run.Message, Agent: "lead"})
	at := r.add(-1, run.Event{Kind: run.Tool, Agent: "lead"})
	if r.expect(t, "lead work:0-4 tool:0 tool:0 tool:0 tool:4\nend:4"); r.IsUntimed || !at.Equal(r.End) {
		t.Errorf("the last event is at %v", at)
	}
}

func TestTimelineTakesEventsThatComeLate(t *testing.T) {
	var r timedRun
	r.join("a", "b")
	r.join("b", "a")
	r.add(1000, run.Event{Kind: run.Tool, Agent: "a"})
	r.add(2000, run.Event{Kind: run.Tool, Agent: "a"})
	r.add(0, run.Event{Kind: run.Tool, Agent: "b"})
	r.add(1500, run.Event{Kind: run.Tool, Agent: "b"})
	r.expect(t, `a work:1000-2000 tool:1000 tool:2000
>b work:0-1500 tool:0 tool:1500
end:2000 gap:0-1000 gap:1000-1500 gap:1500-2000`)
}

func TestTimelineStaysSmallAndKeepsWhatStandsAlone(t *testing.T) {
	const events, agents = 1_000_000, 20
	var r timedRun
	var ids []string
	for i := range agents {
		ids = append(ids, strconv.Itoa(i))
		r.join(ids[i], "")
	}
	r.add(0, run.Event{Kind: run.Error, Agent: "7"})
	for i := range events {
		kind := []run.Kind{run.Tool, run.TurnEnd, run.Handoff}[i%3]
		r.add(float64(i+i/1000*500), run.Event{Kind: kind, Agent: ids[i%agents], To: "0"})
	}
	kept := len(r.Gaps)
	for _, lane := range r.Lanes() {
		kept += len(lane.Work) + len(lane.Tools) + len(lane.Calls)
		if len(lane.Tools) < 1000 || !slices.IsSortedFunc(lane.Tools, time.Time.Compare) {
			t.Errorf("lane %s has %d tool calls, or they are out of order", lane.Agent.ID, len(lane.Tools))
		}
	}
	if failures := r.Lanes()[7].Failures; kept > events/7 || len(failures) != 1 {
		t.Errorf("it keeps %d items, and these failures: %v", kept, failures)
	}
}

func TestTheTimeAfterACancelledPromptIsNotWork(t *testing.T) {
	var r timedRun
	r.join(run.LeadID, "")
	r.add(0, run.Event{Kind: run.Message, Text: "go"})
	r.add(3600, run.Event{Kind: run.Rewind, Agent: run.LeadID})
	r.add(3600, run.Event{Kind: run.Message, Text: "no, this"})
	r.add(3605, run.Event{Kind: run.TurnEnd, Agent: run.LeadID})
	if worked := r.Lane(run.LeadID).Worked; worked != 5*time.Second {
		t.Errorf("worked for %v: %s", worked, &r)
	}
}
