//go:build hosts && linux

package hosttest_test

import (
	"testing"

	"github.com/agenthue/agenthue/internal/testkit/hosttest"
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
