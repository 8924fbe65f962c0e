package codex

import (
	"errors"
	"testing"

	"github.com/agenthue/agenthue/internal/install/hook/hooktest"
	"github.com/agenthue/agenthue/internal/install/installtest"
	"github.com/agenthue/agenthue/internal/jsonedit"
)

func TestAdapt(t *testing.T) {
	h := installtest.New(t, map[string]string{
		"ada":   `{"payload": {"source": {"subagent": {"thread_spawn": {"agent_nickname": "Ada", "agent_role": "worker"}}}}}` + "\n{}\n",
		"edit":  `{"payload": {"source": {"subagent": {"thread_spawn": {"agent_nickname": "Bo", "agent_path": "/root/edit"}}}}}` + "\n",
		"chore": `{"payload": {"source": {"subagent": {"other": "guardian"}}}}` + "\n",
	})
	in := func(rollout string) string {
		return `, "agent_id": "a1", "transcript_path": ` + jsonedit.Quote(h.Path(rollout))
	}
	tool := func(name, input, response string) string {
		return `"PostToolUse", "tool_use_id": "c1", "tool_name": "` + name + `", "tool_input": ` + input + `, "tool_response": ` + jsonedit.Quote(response)
	}
	for name, c := range map[string]struct{ fields, told, shown string }{
		"start":      {`"SessionStart", "source": "startup"`, "", "{/app}"},
		"compaction": {`"SessionStart", "source": "compact"`, "", ""},
		"prompt":     {`"UserPromptSubmit"`, "lead running", ""},
		"spawn": {
			tool("spawn_agent", `{"agent_type": "worker"}`, `{"agent_id": "a1", "nickname": "Ada"}`),
			"lead running; a1 type=worker name=Ada running", "[Ada] started",
		},
		"spawn by path": {
			tool("collaborationspawn_agent", `{}`, `{"task_name": "/root/edit", "nickname": "Bo"}`),
			"lead running; c1 name=edit alias=e31fbe8a7c3d12ef running", "[edit] started",
		},
		"spawn that fails":  {tool("spawn_agent", `{}`, "too many agents"), "lead running", ""},
		"child":             {`"SubagentStart"` + in("ada"), "a1 type=worker name=Ada running", "[Ada] started"},
		"child with a path": {`"SubagentStart"` + in("edit"), "a1 name=edit alias=e31fbe8a7c3d12ef running", "[edit] started"},
		"more work":         {`"UserPromptSubmit"` + in("ada"), "a1 type=worker name=Ada running", ""},
		"chore":             {`"SubagentStart"` + in("chore"), "", ""},
		"chore's prompt":    {`"UserPromptSubmit"` + in("chore"), "", ""},
		"no rollout":        {`"SubagentStart"` + in("gone"), "", ""},
		"permission":        {`"PermissionRequest", "agent_id": "a1", "agent_type": "worker"`, "a1 waiting", ""},
		"answer":            {tool("Bash", `{}`, "") + `, "agent_id": "w1"`, "w1 running", ""},
		"failure":           {tool("wait_agent", `{}`, `{"status": {"a1": {"completed": ""}, "a2": {"errored": "no"}}}`), "lead running; a2 failed", ""},
		"close":             {tool("close_agent", `{"target": "a1"}`, `{"previous_status": "running"}`), "lead running; a1 stopped", ""},
		"close when done":   {tool("close_agent", `{"target": "a1"}`, `{"previous_status": {"completed": ""}}`), "lead running", ""},
		"child's end":       {`"SubagentStop", "agent_id": "a1"`, "a1 done", ""},
		"turn's end":        {`"Stop"`, "lead idle", ""},
		"Esc":               {`"Interrupt"`, "lead idle", ""},
		"end":               {`"SessionEnd"`, "ended", ""},
		"unknown":           {`"PreCompact"`, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			run, input, want := hooktest.With("w1:waiting"), []byte(`{"cwd": "/app", "hook_event_name": `+c.fields+`}`), ""
			if c.shown != "" {
				want = `{"systemMessage":"` + c.shown + `"}`
			}
			if got, err := (Installer{}).Adapt(input, h.Env, run.Ask); string(got) != want || run.Told() != c.told || err != nil {
				t.Errorf("told %q and printed %q, %v", run.Told(), got, err)
			}
			failing := &hooktest.Run{Err: errors.New("no home")}
			if got, err := (Installer{}).Adapt(input, h.Env, failing.Ask); got != nil || (err == nil) != (failing.Questions == nil) {
				t.Errorf("with no answer, printed %q, %v", got, err)
			}
		})
	}
	if _, err := (Installer{}).Adapt([]byte("?"), h.Env, nil); err == nil {
		t.Error("bad input is taken")
	}
}
