package live

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/runteam"
)

func TestSnapshot(t *testing.T) {
	now := time.Date(2026, 3, 9, 9, 0, 0, 0, time.UTC)
	event := func(ago time.Duration, kind run.Kind, agent, tool string) run.Event {
		return run.Event{Time: now.Add(-ago), Kind: kind, Agent: agent, Tool: tool, Call: tool, Text: "x", Status: map[run.Kind]run.Status{run.End: run.Failed}[kind]}
	}
	say := func(ago time.Duration, agent string) run.Event {
		return event(ago, run.Message, agent, "")
	}
	call := func(ago time.Duration, agent, tool string) run.Event {
		return event(ago, run.Tool, agent, tool)
	}
	prompt := &run.Process{Status: run.Waiting, WantsPermission: true, Since: now.Add(-time.Hour)}
	const s, m, h = time.Second, time.Minute, time.Hour
	for name, c := range map[string]struct {
		events    []run.Event
		process   *run.Process
		hasExited bool
		want      string
	}{
		"a quiet lead waits for its agent":         {events: []run.Event{say(2*h, "lead"), say(s, "a")}, want: "live; lead running; a running"},
		"a stalled agent":                          {events: []run.Event{say(9*m, "lead"), call(5*m, "a", "Bash")}, want: "live; a silent Bash x; lead running"},
		"an old run":                               {events: []run.Event{say(2*h, "lead"), say(h, "a")}, want: "over; lead idle; a stopped no end was recorded"},
		"a question over lunch":                    {events: []run.Event{call(2*h, "lead", "question")}, want: "live; lead waiting A question"},
		"a question last week":                     {events: []run.Event{call(170*h, "lead", "question")}, want: "over; lead stopped got no answer to: A question"},
		"yesterday's agent in today's run":         {events: []run.Event{say(24*h, "a"), say(s, "lead")}, want: "live; lead running; a stopped no end was recorded"},
		"a new failure and an old one":             {events: []run.Event{event(9*m, run.End, "a", ""), event(s, run.End, "b", ""), say(s, "lead")}, want: "live; b failed x; lead running; a failed x"},
		"a host that is open and idle":             {events: []run.Event{say(20*h, "lead")}, process: &run.Process{Status: run.Idle}, want: "live; lead idle"},
		"a prompt that was cancelled":              {events: []run.Event{say(3*s, "lead")}, process: &run.Process{Status: run.Idle, Since: now.Add(-s)}, want: "live; lead idle"},
		"a prompt that the host is yet to take up": {events: []run.Event{say(s, "lead")}, process: &run.Process{Status: run.Idle, Since: now.Add(-m)}, want: "live; lead running"},
		"a host that was killed":                   {events: []run.Event{call(5*s, "lead", "Bash")}, process: prompt, hasExited: true, want: "over; lead stopped no end was recorded"},
		"a prompt for the latest call":             {events: []run.Event{say(2*h, "lead"), call(h+m, "a", "Bash"), call(h, "b", "Write")}, process: prompt, want: "live; b waiting Allow Write x?; a silent Bash x; lead running"},
		"a prompt that may be for either":          {events: []run.Event{say(2*h, "lead"), call(h, "a", "Bash"), call(h, "b", "Write")}, process: prompt, want: "live; lead waiting Allow a tool call?; a silent Bash x; b silent Write x"},
		"a prompt that is a known question":        {events: []run.Event{call(h, "lead", "question")}, process: prompt, want: "live; lead waiting A question"},
	} {
		r := &Monitor{Run: runteam.New(agenthue.NewTeam(), nil), Target: Target{Recording: run.Recording{ID: "run"}}, signs: map[string]*signs{}, pending: run.PendingCalls{}, now: func() time.Time { return now }, onChange: func() {}}
		out := run.Emitter{Sink: sink{r}}
		out.Join(run.AgentInfo{ID: "lead"})
		for _, e := range c.events {
			if e.Agent != "lead" {
				out.Join(run.AgentInfo{ID: e.Agent, Parent: "lead"})
			}
			out.Emit(e)
		}
		if _ = out.Sink.CaughtUp(); c.process != nil {
			r.NoteProcess(map[string]run.Process{"run": *c.process})
		}
		if c.hasExited {
			r.NoteProcess(nil)
		}
		snapshot := r.Snapshot()
		got := map[bool]string{true: "live", false: "over"}[snapshot.IsLive]
		for _, a := range snapshot.Agents {
			got += strings.TrimRight(fmt.Sprintf("; %s %v %s", a.ID, a.Now, a.Doing), " ")
		}
		if got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestMachineListsWhatIsLive(t *testing.T) {
	home := t.TempDir()
	write := func(name string, ago time.Duration, fields, block string) {
		path, at := filepath.Join(home, "projects", "-work", name+".jsonl"), time.Now().Add(-ago)
		line := `{"type":"assistant","sessionId":"s","cwd":"/work",` + fields + `"timestamp":"` + at.Format(time.RFC3339) + `","message":{"content":[` + block + "]}}\n"
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(line), 0o600) != nil || os.Chtimes(path, at, at) != nil {
			t.Fatal("cannot write ", path)
		}
	}
	const bash, question = `{"type":"tool_use","id":"t","name":"Bash","input":{}}`, `{"type":"tool_use","id":"t","name":"AskUserQuestion","input":{}}`
	write("busy", 0, "", bash)
	write("waiting", time.Hour, "", question)
	write("abandoned", time.Hour, "", bash)
	write("old", 48*time.Hour, "", question)
	write("delegating", time.Hour, "", `{"type":"text","text":"Over to you."}`)
	write("delegating/subagents/agent-a", 0, `"agentId":"a","isSidechain":true,`, bash)
	changes := make(chan struct{}, 100)
	m := FollowAll(t.Context(), func(name string) string { return map[string]string{"CLAUDE_CONFIG_DIR": home}[name] }, func() { changes <- struct{}{} })
	await := func(want string) {
		for got := ""; got != want; {
			select {
			case <-changes:
			case <-time.After(20 * time.Second):
				t.Fatalf("got %q, want %q", got, want)
			}
			live, hasLooked := m.Live()
			got = ""
			for i := 0; hasLooked && i < len(live); i++ {
				got += filepath.Base(live[i].Path) + " "
			}
		}
	}
	await("waiting.jsonl busy.jsonl delegating.jsonl ")
	if folder := filepath.Join(home, "projects", "-work"); runtime.GOOS != "windows" { // where an open file cannot move
		if err := os.Rename(filepath.Join(folder, "busy.jsonl"), filepath.Join(folder, "moved.jsonl")); err != nil {
			t.Fatal(err)
		}
		await("waiting.jsonl delegating.jsonl moved.jsonl ")
	}
}

func TestAnOldLogIsNotLiveUntilItGrows(t *testing.T) {
	source := Target{Recording: run.Recording{Updated: time.Now().Add(-time.Hour)}}
	r := &Monitor{Run: runteam.New(agenthue.NewTeam(), nil), Target: source, signs: map[string]*signs{}, pending: run.PendingCalls{}, now: time.Now, onChange: func() {}}
	out := run.Emitter{Sink: sink{r}}
	_ = out.Sink.CaughtUp() // while the reader is unsure of the format
	for _, want := range []bool{false, true} {
		out.Emit(run.Event{Kind: run.Message, Text: "a line"})
		if _ = out.Sink.CaughtUp(); r.Snapshot().IsLive != want {
			t.Errorf("live is not %v", want)
		}
	}
}
