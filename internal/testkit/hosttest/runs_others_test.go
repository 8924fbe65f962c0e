//go:build hosts && linux

package hosttest_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/project"
	runs "github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/codex"
	"github.com/agenthue/agenthue/internal/run/format/copilot"
	"github.com/agenthue/agenthue/internal/run/format/qwen"
	"github.com/agenthue/agenthue/internal/testkit/hosttest"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

// delegation is a lead that starts two agents of one type at once, then one that starts another, then one that fails.
// Each call returns when its agent has ended.
func delegation(start func(kind, cue string) hosttest.Call, scout string, read hosttest.Call) (script, outcome) {
	s := script{
		"lead": {
			{Say: "Two at once.", Calls: calls{start(scout, "east"), start(scout, "west")}},
			{Say: "An editor.", Calls: calls{start("editor", "edit")}},
			{Say: "A long shot.", Calls: calls{start(scout, "doomed")}},
			{Say: "All over."},
		},
		"east":   worker("East", read),
		"west":   worker("West", read),
		"edit":   worker("Editor", start(scout, "facts")),
		"facts":  worker("Facts", read),
		"doomed": failing("Doomed", read),
	}
	return s, outcome{"Two at once. | An editor. | A long shot. | All over.", []agent{
		worked("East", ""), worked("West", ""), worked("Editor", ""), worked("Facts", "Editor begins."), {"Doomed begins.", "failed", ""},
	}}
}

// startWith returns a way to start an agent in the foreground, for a tool that takes what Claude Code's does.
func startWith(tool string, extra input) func(kind, cue string) hosttest.Call {
	return func(kind, cue string) hosttest.Call {
		return hosttest.Call{Tool: tool, Input: claudeAgent(kind, cue, extra).Input}
	}
}

func TestOpencodeRun(t *testing.T) {
	t.Parallel()
	w := hosttest.New(t, hosttest.Opencode)
	w.Write("project/.opencode/agents/editor.md", "---\ndescription: Edits.\nmode: subagent\npermission: {task: allow}\n---\nEdit.\n")
	s, want := delegation(startWith("task", nil), "explore", hosttest.Call{Tool: "read", Input: input{"filePath": "README.md"}})
	r := newRun(t, w, s)
	r.headless()
	r.shows(want)
}

func TestPiRun(t *testing.T) {
	t.Parallel()
	w := hosttest.New(t, hosttest.Pi)
	w.Write("project/.pi/agents/editor.md", "---\ndescription: Edits.\nallowed_subagents: all\n---\nEdit.\n")
	s, want := delegation(startWith("Agent", foreground()), "Explore", hosttest.Call{Tool: "read", Input: input{"path": "README.md"}})
	r := newRun(t, w, s)
	r.headless()
	r.shows(want)
}

func TestUnscopedPiSubagentsRun(t *testing.T) {
	t.Parallel()
	w := hosttest.New(t, hosttest.Pi2)
	w.Write("project/.pi/agents/editor.md", "---\nname: editor\ndescription: Edits.\ntools: read, subagent\n---\nEdit.\n")
	start := func(kind, cue string) hosttest.Call {
		return hosttest.Call{Tool: "subagent", Input: input{"agent": kind, "task": task(cue), "async": false}}
	}
	s, want := delegation(start, "scout", hosttest.Call{Tool: "read", Input: input{"path": "README.md"}})
	// This extension starts agents together through a workflow.
	tasks := []input{{"agent": "scout", "task": task("east")}, {"agent": "scout", "task": task("west")}}
	s["lead"][0].Calls = calls{{Tool: "subagent", Input: input{"workflow": "parallel", "args": input{"tasks": tasks}, "async": false}}}
	r := newRun(t, w, s)
	r.headless()
	r.shows(want)
}

func TestCopilotRun(t *testing.T) {
	t.Parallel()
	w := hosttest.New(t, hosttest.Copilot)
	w.Write("project/.github/agents/editor.agent.md", "---\nname: editor\ndescription: Edits.\n---\nEdit.\n")
	start := func(kind, cue string) hosttest.Call {
		return hosttest.Call{Tool: "task", Input: input{"agent_type": kind, "name": cue, "description": "Do " + cue, "prompt": task(cue), "mode": "sync"}}
	}
	s, want := delegation(start, "explore", hosttest.Call{Tool: "view", Input: input{"path": w.Path("project/README.md")}})
	r := newRun(t, w, s)
	r.headless()
	r.shows(want)
}

// A host that shows that it is alive must do so while it works, and no longer once it is killed.
func TestSignsOfLife(t *testing.T) {
	t.Parallel()
	for host, lister := range map[hosttest.Host]interface {
		Processes(project.Env) []runs.Process
	}{hosttest.Codex: codex.Format{}, hosttest.Copilot: copilot.Format{}, hosttest.Qwen: qwen.Format{}} {
		t.Run(string(host), func(t *testing.T) {
			t.Parallel()
			w := hosttest.New(t, host)
			w.Model.Play(script{"lead": {{Until: hosttest.Never}}})
			if host == hosttest.Qwen { // Only its terminal interface keeps a record.
				w.Screen(120, 40, "qwen", "-i", prompt)
			} else {
				w.Start(w.Prompt(prompt)...)
			}
			var alive []runs.Process
			w.Eventually(func() error {
				listed := gjson.Get(w.Run("agenthue", "runs", "--format", "json").Stdout, "runs.0.id").Str
				if alive = lister.Processes(ostest.Env(w.Home)); len(alive) != 1 || alive[0].RunID != listed {
					return fmt.Errorf("the run %q has the processes %+v", listed, alive)
				}
				return nil
			})
			if err := syscall.Kill(alive[0].PID, syscall.SIGKILL); err != nil {
				t.Fatal(err)
			}
			w.Eventually(func() error {
				if alive = lister.Processes(ostest.Env(w.Home)); len(alive) > 0 {
					return fmt.Errorf("once the host is killed, there are the processes %+v", alive)
				}
				return nil
			})
		})
	}
}

func TestQwenRun(t *testing.T) {
	t.Parallel()
	w := hosttest.New(t, hosttest.Qwen)
	w.Write("project/.qwen/agents/editor.md", "---\nname: editor\ndescription: Edits.\n---\nEdit what you are given.\n")
	read := hosttest.Call{Tool: "read_file", Input: input{"file_path": w.Path("project/README.md")}}
	s, want := delegation(startWith("agent", foreground()), "Explore", read)
	r := newRun(t, w, s)
	r.headless()
	r.shows(want)
}

// Gemini CLI's agents cannot start others, and they answer through a tool.
func TestGeminiRun(t *testing.T) {
	t.Parallel()
	w := hosttest.New(t, hosttest.Gemini)
	w.Write("home/.gemini/agents/finder.md", "---\nname: finder\ndescription: Finds.\n---\nFind.\n")
	read := hosttest.Call{Tool: "read_file", Input: input{"file_path": "README.md"}}
	start := func(cue string) hosttest.Call {
		return hosttest.Call{Tool: "invoke_agent", Input: input{"agent_name": "finder", "prompt": task(cue)}}
	}
	finder := func(name string) steps {
		list := worker(name, read)
		list[1].Calls = calls{{Tool: "complete_task", Input: input{"result": name + " found it."}}}
		return list
	}
	r := newRun(t, w, script{
		"lead":   {{Say: "Two at once.", Calls: calls{start("east"), start("west")}}, {Say: "A long shot.", Calls: calls{start("doomed")}}, {Say: "All over."}},
		"east":   finder("East"),
		"west":   finder("West"),
		"doomed": failing("Doomed", read),
	})
	r.headless()
	r.shows(outcome{"Two at once. | A long shot. | All over.", []agent{
		{"East begins. | East reports. | East found it.", "done", ""},
		{"West begins. | West reports. | West found it.", "done", ""},
		{"Doomed begins.", "failed", ""},
	}})
}

func codexRead() hosttest.Call {
	return hosttest.Call{Tool: "exec_command", Input: input{"cmd": "cat README.md", "login": false}}
}

func TestCodexRunV1(t *testing.T) {
	t.Parallel()
	w := hosttest.New(t, hosttest.Codex)
	call := func(tool string, in input) calls { return calls{{Namespace: "multi_agent_v1", Tool: tool, Input: in}} }
	spawn := func(say, cue string) step {
		return step{Say: say, Calls: call("spawn_agent", input{"agent_type": "explorer", "message": task(cue)})}
	}
	toLatest := func(say, tool string, in func(id string) input) step {
		return step{From: func(r hosttest.Request) step {
			ids := r.Find(`"agent_id":"([\w-]+)"`)
			return step{Say: say, Calls: call(tool, in(ids[len(ids)-1]))}
		}}
	}
	wait := toLatest("Waiting.", "wait_agent", func(id string) input { return input{"targets": []string{id}, "timeout_ms": 90000} })
	again := toLatest("Once more.", "send_input", func(id string) input { return input{"target": id, "message": task("again")} })
	waitAgain := step{From: func(r hosttest.Request) step {
		next := wait.From(r)
		next.Until = w.Model.Asked("again", 0, 1) // Until then the agent still counts as finished.
		return next
	}}
	r := newRun(t, w, script{
		"lead":   {spawn("An editor.", "edit"), wait, again, waitAgain, spawn("A long shot.", "doomed"), wait, {Say: "All over."}},
		"edit":   {spawn("Editor begins.", "facts"), wait, {Say: "Editor reports."}},
		"facts":  worker("Facts", codexRead()),
		"again":  {{Say: "Edited again."}},
		"doomed": failing("Doomed", codexRead()),
	})
	r.headless()
	r.shows(outcome{"An editor. | Waiting. | Once more. | Waiting. | A long shot. | Waiting. | All over.", []agent{
		{"Editor begins. | Waiting. | Editor reports. | Edited again.", "done | done", ""},
		worked("Facts", "Editor begins."),
		{"Doomed begins.", "failed", ""},
	}})
}

func TestCodexRunV2(t *testing.T) {
	t.Parallel()
	w := hosttest.New(t, hosttest.Codex)
	call := func(say, tool string, in input) step {
		return step{Say: say, Calls: calls{{Namespace: "collaboration", Tool: tool, Input: in}}}
	}
	spawn := func(say, cue, inherits string) step {
		return call(say, "spawn_agent", input{"task_name": cue, "message": task(cue), "fork_turns": inherits})
	}
	wait := call("Waiting.", "wait_agent", input{"timeout_ms": 90000})
	// A wait sees only what ends after it is asked for.
	during := func(turn int, list steps) steps {
		list[len(list)-1].Until = w.Model.Asked("lead", turn, 1)
		return list
	}
	r := newRun(t, w, script{
		"lead": {
			spawn("An editor.", "edit", "none"), wait,
			call("Once more.", "followup_task", input{"target": "edit", "message": task("again")}), wait,
			spawn("A long shot.", "doomed", "all"), wait, {Say: "All over."},
		},
		"edit":   during(1, worker("Editor", codexRead())),
		"again":  during(3, steps{{Say: "Edited again."}}),
		"doomed": during(5, failing("Doomed", codexRead())),
	})
	r.headless("--enable", "multi_agent_v2")
	r.shows(outcome{"An editor. | Waiting. | Once more. | Waiting. | A long shot. | Waiting. | All over.", []agent{
		{"Editor begins. | Editor reports. | Edited again.", "done | done", ""}, {"Doomed begins.", "failed", ""},
	}})
}

// Codex has a second model judge each request for approval, in a thread of its own.
func TestCodexApprovalsAreCounted(t *testing.T) {
	t.Parallel()
	w := hosttest.New(t, hosttest.Codex)
	ask := step{From: func(r hosttest.Request) step {
		if strings.Contains(gjson.Get(r.Body, "client_metadata").Raw, "guardian") {
			return step{Say: `{"risk_level":"low","user_authorization":"high","outcome":"allow","rationale":"It only reads."}`}
		}
		read := codexRead()
		read.Input["sandbox_permissions"], read.Input["justification"] = "require_escalated", "May I?"
		return step{Say: "Asking.", Calls: calls{read}}
	}}
	r := newRun(t, w, script{"lead": {ask, {Say: "All over."}}})
	r.headless("-c", `approval_policy="on-request"`, "-c", `approvals_reviewer="auto_review"`)
	r.shows(outcome{"Asking. | All over.", nil})
	const requests = 3 // two of the lead's, and one of the judge's
	if used := gjson.Get(w.Output("agenthue", "report", "--format", "json"), "tokens.input").Int(); used != requests*hosttest.InputTokens {
		t.Errorf("%d requests used %d input tokens", len(w.Model.Requests()), used)
	}
}
