package copilot

import (
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/install/hook/hooktest"
	"github.com/agenthue/agenthue/internal/install/installtest"
	"github.com/agenthue/agenthue/internal/jsonedit"
)

const settings, ownLine = ".copilot/settings.json", `{"statusLine": {"command":"echo mine","padding":2}}`

func TestConformance(t *testing.T) {
	installtest.Conformance(t, Installer{}, map[string]string{settings: ownLine})
}

func TestInstall(t *testing.T) {
	h := installtest.New(t, map[string]string{settings: ownLine}, Installer{})
	h.Install()
	h.Expect(settings, "statusLine.padding", "2")
	h.ExpectProblems()
	h.Replace(settings, `"statusLine"`, `"footer": {"showCustom": false}, "statusLine"`)
	h.ExpectProblems("status line is turned off")
}

func event(kind, agent, data string) string {
	return `{"type":"` + kind + `","data":{` + data + `},"agentId":"` + agent + `"}` + "\n"
}

func TestStatusLine(t *testing.T) {
	started := event("subagent.started", "a1", `"toolCallId":"c1","agentType":"explore","agentDisplayName":"tax"`)
	filler := func(size int) string {
		return event("tool.execution_complete", "", `"result":"`+strings.Repeat("x", size)+`"`)
	}
	const joins = "a1 type=explore name=tax alias=c1 "
	for name, c := range map[string]struct{ events, told, shown string }{
		"no events": {"", "", "[w1]"},
		"start":     {started + event("assistant.message", "a1", `"toolRequests":[{}]`), joins + "running", "[w1] [tax]"},
		"project's own agent": {
			event("tool.execution_start", "", `"toolCallId":"c1","toolName":"task","arguments":{"name":"tax"}`) +
				event("subagent.started", "a1", `"toolCallId":"c1","agentName":"explore","agentDisplayName":"Explorer"`),
			joins + "running", "[w1] [tax]",
		},
		"already known":          {event("subagent.started", "w1", `"toolCallId":"c0","agentDisplayName":"old"`), "w1 name=old alias=c0 running", "[w1]"},
		"over, never shown":      {started + event("subagent.completed", "a1", ""), "", "[w1]"},
		"end":                    {event("subagent.completed", "w1", ""), "w1 done", ""},
		"last words":             {event("assistant.message", "w1", `"toolRequests":[]`), "w1 done", ""},
		"failure":                {event("subagent.failed", "w1", ""), "w1 failed", ""},
		"more work":              {event("subagent.completed", "w1", "") + event("user.message", "w1", ""), "w1 running", "[w1]"},
		"permission":             {event("permission.requested", "w1", ""), "", "[w1] needs you"},
		"answer":                 {event("permission.requested", "w1", "") + event("permission.completed", "w1", ""), "", "[w1]"},
		"the lead asks":          {event("permission.requested", "", ""), "", "[w1]"},
		"resume":                 {started + event("user.message", "w1", "") + event("session.resume", "", ""), "w1 stopped", ""},
		"failure, resume":        {event("subagent.failed", "w1", "") + event("session.resume", "", ""), "w1 failed", ""},
		"half a line":            {strings.TrimSuffix(started, "\n"), "", "[w1]"},
		"long run":               {started + filler(1<<20) + event("subagent.started", "w1", `"toolCallId":"c0"`), "w1 alias=c0 running", "[w1]"},
		"agent at work for long": {event("subagent.started", "w1", `"toolCallId":"c0"`) + filler(3<<20), "w1 alias=c0 running", "[w1]"},
	} {
		t.Run(name, func(t *testing.T) {
			h := installtest.New(t, map[string]string{settings: ownLine}, Installer{})
			if h.Install(); c.events != "" {
				h.Write("s1/events.jsonl", c.events)
			}
			run, input := hooktest.With("w1:running"), []byte(`{"cwd": "/app", "transcript_path": `+jsonedit.Quote(h.Path("s1"))+`}`)
			if got, err := (Installer{}).Adapt(input, h.Env, run.Ask); string(got) != strings.TrimSpace("mine\n{/app}  "+c.shown) || run.Told() != c.told || err != nil {
				t.Errorf("told %q and printed %q, %v", run.Told(), got, err)
			}
		})
	}
}

func TestNothingIsPrintedForBadInputOrWithinTheirCommand(t *testing.T) {
	h := installtest.New(t, nil)
	if got, err := (Installer{}).Adapt([]byte("?"), h.Env, nil); got != nil || err == nil {
		t.Errorf("got %q, %v", got, err)
	}
	h.Vars["AGENTHUE_IN_STATUS_LINE"] = "1"
	if got, err := (Installer{}).Adapt([]byte("{}"), h.Env, nil); got != nil || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
