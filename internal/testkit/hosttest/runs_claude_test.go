//go:build hosts && linux

package hosttest_test

import (
	"errors"
	"fmt"
	"maps"
	"testing"

	"github.com/agenthue/agenthue/internal/testkit/hosttest"
)

// claudeWorld has the agents "architect", which is purple, and "builder", which is green.
func claudeWorld(t *testing.T) (w *hosttest.World, read hosttest.Call) {
	t.Helper()
	w = hosttest.New(t, hosttest.Claude)
	defineAgents(w, map[string]string{"architect": "purple", "builder": "green"})
	return w, hosttest.Call{Tool: "Read", Input: input{"file_path": w.Path("project/README.md")}}
}

func defineAgents(w *hosttest.World, colors map[string]string) {
	for name, color := range colors {
		w.Write("project/.claude/agents/"+name+".md", fmt.Sprintf("---\nname: %s\ndescription: Helps.\ncolor: %s\n---\nHelp.\n", name, color))
	}
}

// claudeAgent starts an agent in the background, unless the extra input says otherwise.
func claudeAgent(kind, cue string, extra ...input) hosttest.Call {
	in := input{"subagent_type": kind, "description": "Part " + cue, "prompt": task(cue)}
	for _, more := range extra {
		maps.Copy(in, more)
	}
	return hosttest.Call{Tool: "Agent", Input: in}
}

func foreground() input { return input{"run_in_background": false} }

// loadTool asks for a tool that Claude Code offers only on demand.
func loadTool(name string) hosttest.Call {
	return hosttest.Call{Tool: "ToolSearch", Input: input{"query": "select:" + name, "max_results": 1}}
}

func sendMessage(to string, message any) hosttest.Call {
	return hosttest.Call{Tool: "SendMessage", Input: input{"to": to, "summary": "A note", "message": message}}
}

// claudeScreen starts Claude Code on a terminal, and waits for its prompt.
func claudeScreen(w *hosttest.World, columns, rows int, flags ...string) *hosttest.Screen {
	screen := w.Screen(columns, rows, append([]string{"claude"}, flags...)...)
	screen.WaitFor("manual mode on")
	return screen
}

// triplets is three agents of one type and task, of which the first to start is the last to end.
func triplets(w *hosttest.World, read hosttest.Call, extra input) (script, outcome) {
	call := claudeAgent("Explore", "search", extra)
	search := func(turn int) step {
		return step{From: func(r hosttest.Request) step {
			next := worker(fmt.Sprint("Searcher ", r.Instance), read)[turn]
			if turn == 1 && r.Instance == 1 {
				next.Until = w.Model.Asked("search", 1, 3)
			}
			return next
		}}
	}
	s := script{"lead": {{Say: "Three will search.", Calls: calls{call, call, call}}, {Say: "Over to them."}}, "search": {search(0), search(1)}}
	return s, outcome{"Three will search. | Over to them.", []agent{worked("Searcher 1", ""), worked("Searcher 2", ""), worked("Searcher 3", "")}}
}

func TestClaudeForeground(t *testing.T) {
	t.Parallel()
	w, read := claudeWorld(t)
	s, want := triplets(w, read, foreground())
	r := newRun(t, w, s)
	r.headless()
	r.shows(want)
}

func TestClaudeBackground(t *testing.T) {
	t.Parallel()
	w, read := claudeWorld(t)
	s, want := triplets(w, read, nil)
	r := newRun(t, w, s)
	r.headless()
	r.shows(want)
}

func nested(read hosttest.Call) (script, outcome) {
	s := script{
		"lead":   worker("Lead", claudeAgent("architect", "design", foreground())),
		"design": worker("Architect", claudeAgent("builder", "build", foreground())),
		"build":  worker("Builder", claudeAgent("Explore", "check", foreground())),
		"check":  worker("Checker", read),
	}
	agents := []agent{worked("Architect", ""), worked("Builder", "Architect begins."), worked("Checker", "Builder begins.")}
	return s, outcome{"Lead begins. | Lead reports.", agents}
}

func TestClaudeNested(t *testing.T) {
	t.Parallel()
	w, read := claudeWorld(t)
	s, want := nested(read)
	r := newRun(t, w, s)
	r.headless()
	r.shows(want)
}

func TestClaudeStream(t *testing.T) {
	t.Parallel()
	w, read := claudeWorld(t)
	s, want := nested(read)
	w.Model.Play(s)
	piped := w.Output("bash", "-o", "pipefail", "-c",
		`claude -p "$0" --output-format stream-json --verbose --forward-subagent-text </dev/null | tee ../stream | agenthue cat --format json`, prompt)
	for name, output := range map[string]string{"piped": piped, "saved": w.Output("agenthue", "cat", "../stream", "--format", "json")} {
		if err := want.matches(parseEvents(t, output)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestClaudeFailures(t *testing.T) {
	t.Parallel()
	w, read := claudeWorld(t)
	r := newRun(t, w, script{
		"lead": {
			{Say: "In front.", Calls: calls{claudeAgent("builder", "front", foreground()), claudeAgent("undefined", "front", foreground())}},
			{Say: "Behind.", Calls: calls{claudeAgent("builder", "behind"), claudeAgent("architect", "stuck"), loadTool("TaskStop")}},
			{From: func(r hosttest.Request) step {
				ids := r.Find(`agentId: (\w+)`)
				stop := hosttest.Call{Tool: "TaskStop", Input: input{"task_id": ids[len(ids)-1]}}
				return step{Say: "Enough.", Calls: calls{stop}, Until: w.Model.Asked("stuck", 1, 1)}
			}},
			{Say: "A poor day."},
		},
		"front":  failing("Front", read),
		"behind": failing("Behind", read),
		"stuck":  {{Say: "Stuck begins.", Calls: calls{read}}, {Until: hosttest.Never}},
	})
	r.headless()
	r.shows(outcome{"In front. | Behind. | Enough. | A poor day.", []agent{
		{"Front begins.", "failed", ""}, {"Behind begins.", "failed", ""}, {"Stuck begins.", "stopped", ""},
	}})
}

func TestClaudeResume(t *testing.T) {
	t.Parallel()
	w, read := claudeWorld(t)
	r := newRun(t, w, script{
		"lead": {
			{Say: "One job.", Calls: calls{claudeAgent("builder", "draft", foreground()), loadTool("SendMessage")}},
			{From: func(r hosttest.Request) step {
				return step{Say: "And another.", Calls: calls{sendMessage(r.Find(`agentId: (\w+)`)[0], task("polish"))}}
			}},
			{Say: "That will do."},
		},
		"draft":  {{Say: "Drafted."}},
		"polish": worker("Polishing", read),
		"later":  worker("Next day", claudeAgent("builder", "check", foreground())),
		"check":  worker("Checker", read),
	})
	r.headless()
	w.Output(w.Prompt("Go on, cue-later.", "--continue")...)
	r.shows(outcome{"One job. | And another. | That will do. | Next day begins. | Next day reports.", []agent{
		{"Drafted. | Polishing begins. | Polishing reports.", "done | done", ""}, worked("Checker", ""),
	}})
}

func TestClaudeWorkflow(t *testing.T) {
	t.Parallel()
	w, read := claudeWorld(t)
	workflow := `export const meta = {name: 'survey', description: 'Two at once, then one'}
await parallel(['north', 'south'].map(side => () => agent('Your part is cue-' + side + '.', {label: side})))
return agent('Your part is cue-sum.', {agentType: 'builder'})`
	r := newRun(t, w, script{
		"lead":  worker("Lead", hosttest.Call{Tool: "Workflow", Input: input{"script": workflow}}),
		"north": worker("North", read),
		"south": failing("South", read),
		"sum":   worker("Sum", read),
	})
	r.headless()
	r.shows(outcome{"Lead begins. | Lead reports.", []agent{worked("North", ""), {"South begins.", "failed", ""}, worked("Sum", "")}})
}

func TestClaudeTeam(t *testing.T) {
	for _, mode := range []string{"in-process", "tmux"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			testClaudeTeam(t, mode)
		})
	}
}

func testClaudeTeam(t *testing.T, mode string) {
	w, _ := claudeWorld(t)
	w.Setenv("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", "1")
	messaging := loadTool("SendMessage")
	dismiss := input{"type": "shutdown_request", "reason": task("leave")}
	r := newRun(t, w, script{
		"lead": worker("Lead", messaging),
		"form": {
			{Say: "A team of two.", Calls: calls{claudeAgent("builder", "ada", input{"name": "ada"}), claudeAgent("general-purpose", "ben", input{"name": "ben"})}},
			{Say: "They have it."},
		},
		"ada": {
			{Say: "Ada begins.", Calls: calls{messaging}},
			{Say: "Ada asks Ben.", Calls: calls{sendMessage("ben", task("proof"))}, Until: w.Model.Asked("ben", 1, 1)},
			{Say: "Ada is idle."},
		},
		"ben":   worker("Ben", messaging),
		"proof": {{Say: "Ben proofreads.", Calls: calls{sendMessage("team-lead", "It reads well, cue-dismiss.")}}, {Say: "Ben is idle."}},
		"dismiss": {
			{Say: "Home time.", Calls: calls{sendMessage("ada", dismiss), sendMessage("ben", dismiss)}, Until: func() bool {
				return w.Model.Asked("ada", 2, 1)() && w.Model.Asked("proof", 1, 1)()
			}},
			{Say: "Both are told."},
		},
		"leave": {{From: func(r hosttest.Request) step {
			approval := input{"type": "shutdown_response", "approve": true, "request_id": r.Find(`(shutdown-\d+@\w+)`)[0]}
			return step{Say: "Goodbye.", Calls: calls{sendMessage("team-lead", approval)}}
		}}, {Until: hosttest.Never}},
	})
	screen := claudeScreen(w, 200, 50, "--teammate-mode", mode)
	screen.Submit(prompt)
	r.follow()
	screen.WaitFor("Lead reports.")
	screen.Submit("Now cue-form.")
	w.Eventually(func() error {
		for _, request := range w.Model.Requests() {
			if request.Cue == "dismiss" && len(request.Find(`("type": ?"shutdown_approved")`)) == 2 {
				return nil
			}
		}
		return errors.New("the lead has not heard that both have left:\n" + screen.Text())
	})
	r.shows(outcome{"Lead begins. | Lead reports. | A team of two. | They have it. | Home time. | Both are told.", []agent{
		{"Ada begins. | Ada asks Ben. | Ada is idle. | Goodbye.", "done", ""},
		{"Ben begins. | Ben reports. | Ben proofreads. | Ben is idle. | Goodbye.", "done", ""},
	}})
}
