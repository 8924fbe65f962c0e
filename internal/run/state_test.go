package run

import (
	"cmp"
	"fmt"
	"path/filepath"
	"testing"
	"time"
)

func TestStatuses(t *testing.T) {
	const ask = `{"questions":[{"question":"Which?"}]}`
	start, end := Event{Kind: Start, Agent: "a", Status: Running}, Event{Kind: End, Agent: "a", Status: Done}
	asks := Event{Kind: Tool, Agent: "a", Call: "q", Tool: "AskUserQuestion", Input: ask}
	aside, turnEnd := Event{Kind: Ask, Agent: "a", Call: "n", Text: "Which?"}, Event{Kind: TurnEnd, Agent: "a"}
	answered := Event{Kind: Answered, Agent: "a", Call: "n"}
	for name, c := range map[string]struct {
		events []Event
		want   string // the lead's status, the agent's, and its question
	}{
		"nothing yet":                      {nil, "idle idle "},
		"the human sets the lead going":    {[]Event{{Kind: Message, Text: "/tmp/a is full"}}, "running idle "},
		"a command does not":               {[]Event{{Kind: Message, Text: "/model x"}}, "idle idle "},
		"nor a workflow's task":            {[]Event{{Kind: Transfer, Agent: LeadID, To: "a"}, start}, "idle running "},
		"a question waits":                 {[]Event{start, asks, {Kind: Tool, Agent: "a", Tool: "Read"}}, "idle waiting Which?"},
		"until it is answered":             {[]Event{start, asks, {Kind: Result, Agent: "a", Call: "q", Status: Done}}, "idle running "},
		"or its turn is over":              {[]Event{start, asks, {Kind: TurnEnd, Agent: "a"}, {Kind: Message, Agent: "a"}}, "idle running "},
		"an error outlasts the turn":       {[]Event{{Kind: Error, Agent: LeadID}, {Kind: TurnEnd, Agent: LeadID}}, "failed idle "},
		"but not a retry":                  {[]Event{start, {Kind: Error, Agent: "a"}, {Kind: Message, Agent: "a"}}, "idle running "},
		"late lines do not undo an end":    {[]Event{start, end, {Kind: Message, Agent: "a"}, {Kind: Error, Agent: "a"}}, "idle done "},
		"a start does":                     {[]Event{start, end, start}, "idle running "},
		"a plan waits":                     {[]Event{start, {Kind: Tool, Agent: "a", Tool: "plan", Input: `{"plan":"# Do it"}`}}, "idle waiting Do it"},
		"a question keeps its number sign": {[]Event{start, {Kind: Ask, Agent: "a", Text: "#12 first?"}}, "idle waiting #12 first?"},
		"another host's tool does not":     {[]Event{start, {Kind: Tool, Agent: "a", Tool: "question", Input: ask}}, "idle running "},
		"an ask outlasts the turn":         {[]Event{start, aside, {Kind: Message, Agent: "a"}, turnEnd}, "idle waiting Which?"},
		"and a command":                    {[]Event{start, aside, turnEnd, {Kind: Message, Text: "/model x"}}, "idle waiting Which?"},
		"but not the human's next words":   {[]Event{start, aside, turnEnd, {Kind: Message, Text: "this"}}, "running idle "},
		"nor its answer":                   {[]Event{start, aside, answered}, "idle running "},
		"nor its answer after the turn":    {[]Event{start, aside, turnEnd, answered}, "idle idle "},
		"nor a rewind":                     {[]Event{start, aside, {Kind: Rewind, Agent: "a"}}, "idle idle "},
		"nor the agent's end":              {[]Event{start, aside, end, start}, "idle running "},
		"a handoff":                        {[]Event{{Kind: Message, Text: "go"}, {Kind: Handoff, Agent: LeadID, To: "a"}}, "idle running "},
	} {
		s := stateOf(c.events...)
		if got := fmt.Sprint(s.Agent(LeadID).Status, " ", s.Agent("a").Status, " ", s.Agent("a").Question); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func stateOf(events ...Event) *State {
	s := &State{}
	out := Emitter{Sink: stateSink{s}, tools: Tools{Edits: []string{"Edit", "Write", "write"}, Patches: []string{"apply_patch"}, Questions: []string{"AskUserQuestion"}, Plans: []string{"plan"}}}
	for _, e := range append([]Event{{Kind: Join, Info: &AgentInfo{ID: LeadID}}, {Kind: Join, Info: &AgentInfo{ID: "a", Parent: LeadID}}}, events...) {
		if e.Kind == Message {
			e.Text = cmp.Or(e.Text, "x")
		}
		out.Emit(e)
	}
	return s
}

type stateSink struct{ *State }

func (s stateSink) Event(e *Event) error {
	s.Apply(e)
	return nil
}

func (stateSink) Damaged(string, int, string) {}

func (stateSink) CaughtUp() error { return nil }

func TestWhatDescribesARun(t *testing.T) {
	late := time.Unix(9000, 0)
	s := stateOf(
		Event{Kind: Open, Recording: &Recording{Path: "file"}}, Event{Kind: Open, Recording: &Recording{ID: "id"}},
		Event{Kind: Message, Text: "first", Time: time.Unix(1, 0)}, Event{Kind: Title, Text: "named", Time: late}, Event{Kind: Message, Text: "second"},
		Event{Kind: Gap, Text: "tokens"}, Event{Kind: Gap, Text: "tokens"}, Event{Kind: Gap, Text: "calls"})
	if got, want := fmt.Sprintln(s.Recording.Path, s.Recording.ID, s.Title, s.Missing, s.Updated.Unix()), "file id named [tokens calls] 1\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestTotals(t *testing.T) {
	folder := t.TempDir()
	at := func(second int64) time.Time { return time.Unix(second, 0) }
	edit := func(call, tool, input string, status Status) []Event {
		return []Event{{Kind: Tool, Agent: "a", Call: call, Tool: tool, Input: input}, {Kind: Result, Agent: "a", Call: call, Status: status}}
	}
	events := []Event{
		{Kind: Folder, Text: folder}, {Kind: Start, Agent: "a", Status: Running, Time: at(5)},
		{Kind: Usage, Agent: "a", Tokens: Tokens{1, 2, 3, 4}, Context: 10}, {Kind: Usage, Agent: "a", Tokens: Tokens{10, 20, 30, 40}, Context: 100},
		{Kind: Usage, Agent: "a", ToolUses: 1}, {Kind: Transfer, Agent: "a", Call: "t"},
	}
	events = append(events, edit("1", "Edit", `{"file_path":"a.go"}`, Done)...)
	events = append(events, edit("2", "write", fmt.Sprintf(`{"filePath":%q}`, filepath.Join(folder, "a.go")), Done)...)
	events = append(events, edit("3", "Write", `{"file_path":"refused.go"}`, Failed)...)
	events = append(events, edit("4", "Read", `{"file_path":"read.go"}`, Done)...)
	events = append(events, edit("5", "apply_patch", `"*** Begin Patch\n*** Add File: sub/../b.go\n+x\n"`, Done)...)
	a := stateOf(append(events, Event{Kind: End, Agent: "a", Status: Done, Time: at(9)})...).Agent("a")
	got := fmt.Sprint(a.Tools, a.FailedTools, a.Tokens, a.Context, a.Edited, a.Ended.Sub(a.Started))
	if want := fmt.Sprint(6, 1, Tokens{11, 22, 33, 44}, 100, []string{filepath.Join(folder, "a.go"), filepath.Join(folder, "b.go")}, 4*time.Second); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAWorktreeHasItsOwnFiles(t *testing.T) {
	folder, worktree := t.TempDir(), t.TempDir()
	a := stateOf(Event{Kind: Folder, Text: folder}, Event{Kind: Join, Info: &AgentInfo{ID: "a", Worktree: worktree}},
		Event{Kind: Tool, Agent: "a", Tool: "Write", Input: `{"file_path":"a.go"}`}, Event{Kind: Result, Agent: "a", Status: Done}).Agent("a")
	if want := filepath.Join(worktree, "a.go"); len(a.Edited) != 1 || a.Edited[0] != want {
		t.Errorf("edited %v, want %s", a.Edited, want)
	}
}

func TestPastedCodeKeepsItsIndentation(t *testing.T) {
	for given, want := range map[string]string{"  one line \n": "one line", "\n \n  if a:\n    b\n\n": "  if a:\n    b", " \n": ""} {
		if got := CleanText(given); got != want {
			t.Errorf("%q became %q, want %q", given, got, want)
		}
	}
}

func TestAFailureKeepsItsCause(t *testing.T) {
	s := stateOf(Event{Kind: Error, Agent: "a", Text: "overloaded"}, Event{Kind: Message, Agent: "a"}, Event{Kind: End, Agent: "a", Status: Failed})
	if got := s.Agent("a").Activity; got != "overloaded" {
		t.Errorf("it failed with %q", got)
	}
}
