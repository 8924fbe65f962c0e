package merge_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

func TestWithoutTag(t *testing.T) {
	for text, want := range map[string]string{
		"plain":                     "plain",
		"<t>x</t>words":             "words",
		"words <t>x</t> ":           "words  ",
		"one\n<t>x</t>\ntwo":        "one\n\ntwo",
		"one\n <t>x</t> two":        "one\n  two",
		"the <t>x</t> tag":          "the <t>x</t> tag",
		"the <t>x</t> tag<t>y</t>":  "the <t>x</t> tag",
		"<t>x</t><t>y</t>words<t>z": "words<t>z",
	} {
		if got := merge.WithoutTag(text, "t"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestStatusOf(t *testing.T) {
	for want, words := range map[string]string{
		"done": "completed steered done", "failed": "failed error errored", "queued": "queued pending",
		"stopped": "stopped killed aborted cancelled interrupted", "running": "running async_launched", "": "",
	} {
		for word := range strings.SplitSeq(words, " ") {
			if got := merge.StatusOf(word); string(got) != want {
				t.Errorf("%q: got %q, want %q", word, got, want)
			}
		}
	}
}

func TestNotifications(t *testing.T) {
	notice := func(body string) string { return "<task-notification>" + body + "</task-notification>" }
	const done = "<task-id>a</task-id><status>completed</status><summary>Ended.</summary>"
	for text, want := range map[string]string{
		"words":                                 "false",
		"<task-notification>" + done:            "false",
		"It sends " + notice(done):              "false",
		notice("no task"):                       "false",
		notice(done):                            "true; a done  done",
		notice(done) + "\n" + notice("no task"): "true; a done  done",
		"A preamble.\n" + notice(done):          "true; a done  done",

		notice("<task-id>a</task-id><status>running</status>"):                                                  "true",
		notice("<task-id>a</task-id><task-id>b</task-id><status>killed</status><summary>Cut.</summary>"):        "true; a stopped Cut. stoppedCut.; b stopped Cut. stoppedCut.",
		notice("<task-id>a</task-id><tool-use-id>t</tool-use-id><status>failed</status><result>No</result>"):    "true; a failed No tfailedNo",
		notice(done + "<result><task-id>b</task-id></result></result>"):                                         "true; a done <task-id>b</task-id></result> done<task-id>b</task-id></result>",
		notice(done + "<result></result><usage><total_tokens>7</total_tokens><tool_uses>2</tool_uses></usage>"): "true; a done  done 7 2",
		notice(done + "<result></result><usage><subagent_tokens>9</subagent_tokens></usage>"):                   "true; a done  done 9 0",
	} {
		reports, found := merge.Notifications(text)
		got := fmt.Sprint(found)
		for _, r := range reports {
			got += fmt.Sprintf("; %s %s %s %s", r.Agent, r.Status, r.Text, r.Key)
			if r.Reply != nil {
				got += fmt.Sprint(" ", r.Reply.Context, r.Reply.ToolUses)
			}
		}
		if got != want {
			t.Errorf("%s:\ngot  %q\nwant %q", text, got, want)
		}
	}
}

func TestScanTask(t *testing.T) {
	task, prompt := merge.ScanTask(`{"prompt":"Look.","name":"ann","subagent_type":"E","description":"Looks","resume":"a","run_in_background":true,"other":1}`)
	want := run.AgentInfo{ID: "a", Name: "ann", Type: "E", Description: "Looks", IsBackground: true}
	if task.AgentInfo != want || prompt != "Look." {
		t.Errorf("got %+v, %q", task, prompt)
	}
}

func TestLineTree(t *testing.T) {
	// A line is KIND:ID:PARENT. Its kind is p for a prompt, c for a command, b for one that may branch, t for a command's reply or l for any other.
	for lines, want := range map[string]string{
		"p:1: l:2:1 p:3:2":                   "",
		"p:1: l:2:1 l:2:1 l::1 l::1":         "2 again; ",
		"p:1: l:2:1 p:3:2 p:4:2 p:5:4":       "4 rewound by 1 turn, 1; ",
		"p:1: l:2:1 p:3:2 c:4:3 p:5:4 p:6:2": "6 rewound by 2 turns, 3; ",
		"p:1: c:2:1 p:3:1":                   "",
		"p:1: c:2:1 p:3:2 p:4:2":             "4 rewound by 1 turn, 1; ",
		"p:1: p:2:1 p:3: p:4:3 p:5:":         "3 rewound by 2 turns, 2; 5 rewound by 2 turns, 2; ",
		"p:1: p:2:unknown":                   "",
		"p:: c:: b:: p::":                    "",
		"p:1: l:2:1 p:3:2 b:4:2 p:5:4":       "4 rewound by 1 turn, 1; ",
		"p:1: c:2:1 t:3:2 p:4:1":             "4 rewound by 1 turn, 1; ",
		"p:1: b:2:unknown p:3:2":             "",
	} {
		var tree merge.LineTree
		var got strings.Builder
		for line := range strings.FieldsSeq(lines) {
			fields := strings.Split(line, ":")
			switch kind, id, parent := fields[0], fields[1], fields[2]; {
			case !tree.Add(id):
				fmt.Fprintf(&got, "%s again; ", id)
			case kind == "c":
				tree.Aside(id)
			case kind == "b":
				if rewind, ok := tree.GoOn(id, parent); ok {
					fmt.Fprintf(&got, "%s %s, %d; ", id, rewind.Text, rewind.Turns)
				}
			case kind == "t":
				tree.BeginTurn(id)
			case kind == "p":
				if rewind, ok := tree.Prompt(id, parent); ok {
					fmt.Fprintf(&got, "%s %s, %d; ", id, rewind.Text, rewind.Turns)
				}
			}
		}
		if got.String() != want {
			t.Errorf("%s: got %q, want %q", lines, &got, want)
		}
	}
}

func TestRewindBy(t *testing.T) {
	for turns, text := range map[int]string{run.NoTurns: "rewound", 0: "rewound", 1: "rewound by 1 turn"} {
		if got := merge.RewindBy(turns); !reflect.DeepEqual(got, merge.Step{Kind: merge.Rewind, Text: text, Turns: turns}) {
			t.Errorf("%d: got %+v", turns, got)
		}
	}
}
