package pi

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// delegateTool is the one tool of the unscoped pi-subagents. It starts an agent, a list
// of agents or a script of them, or else has an action. The rules here are from 0.88.1.
const delegateTool = "subagent"

// A delegation is a call that names the agents that it starts.
type delegation struct {
	call  string
	tasks int // in its list; 0 if it starts a single agent
}

// callOf returns the id under which a task is shown. Tasks count from 1, as the extension's keys do.
func (d delegation) callOf(task int) string {
	if d.tasks == 0 {
		return d.call
	}
	return d.call + "/" + strconv.Itoa(task)
}

func (p *parser) addDelegation(call merge.Step, input gjson.Result) {
	action, tasks := input.Get("action").Str, input.Get("tasks").Array()
	if input.Get("workflow").Str == "parallel" {
		tasks = input.Get("args.tasks").Array()
	}
	d := delegation{call: strings.Clone(call.Call), tasks: len(tasks)}
	switch {
	case action == "steer" || action == "resume":
		call.Kind, call.Text, call.Name = merge.Send, input.Get("message").Str, cmp.Or(input.Get("id").Str, input.Get("runId").Str)
		p.out.Add(call)
		return
	case action != "":
		call.Text = action
		p.out.Add(call)
		return
	case len(tasks) == 0 && input.Get("agent").Str == "": // Only a script knows what agents it will start.
		p.noteSubagent()
		call.Text = strings.TrimSpace("workflow " + input.Get("workflow").Str)
		p.out.Add(call)
		return
	case len(tasks) == 0:
		tasks = []gjson.Result{input}
	}
	p.noteSubagent()
	p.await(d.call, d)
	for i, task := range tasks {
		info := run.AgentInfo{Type: task.Get("agent").Str, IsBackground: input.Get("async").Bool()}
		p.out.Add(merge.Step{
			Kind: merge.Spawn, Call: d.callOf(i + 1), Tool: call.Tool, JSON: task.Raw, Text: task.Get("task").Str, Task: &merge.Task{AgentInfo: info},
		})
	}
}

func (p *parser) await(key string, d delegation) {
	if p.delegations == nil {
		p.delegations = map[string]delegation{}
	}
	p.delegations[key] = d
}

func (p *parser) addDelegationResult(result merge.Step, m *message) {
	details := gjson.Parse(m.details)
	d, isAwaited := p.delegations[m.call]
	delete(p.delegations, m.call)
	results, backgroundID := details.Get("results").Array(), details.Get("asyncId").Str
	switch {
	case !isAwaited:
		if details.Get("mode").Str == "workflow" {
			p.addScriptedEnds(results)
		}
		p.out.Add(result)
	case backgroundID != "" && d.tasks > 0: // Its agents are named only when it ends.
		p.await(strings.Clone(backgroundID), d)
	case backgroundID != "":
		task := &merge.Task{AgentInfo: run.AgentInfo{IsBackground: true}}
		p.out.Add(merge.Step{Kind: merge.Return, Call: d.call, Agent: backgroundID, Status: run.Running, Task: task})
	default:
		text := m.text()
		if strings.HasPrefix(text, "Run fan-out: ") {
			_, text, _ = strings.Cut(text, "\n")
		}
		p.addReturns(d, results, merge.Step{Status: result.Status, Text: text})
	}
}

// addReturns ends each task of a delegation. A call that fails has no results, and then
// only the text of the whole names its agents.
func (p *parser) addReturns(d delegation, results []gjson.Result, whole merge.Step) {
	ends := tracedEnds(whole.Text)
	for i, result := range results {
		ends[cmp.Or(result.Get("workflowKey").Str, taskKey(i+1))] = endOf(result)
	}
	for task := 1; task <= max(d.tasks, 1); task++ {
		end, ok := ends[taskKey(task)]
		if !ok {
			end = whole
			if why, path, hasRun := strings.Cut(whole.Text, "\nOutput artifact: "); hasRun && d.tasks == 0 {
				path, _, _ = strings.Cut(path, "\n")
				end.Agent, _, _ = strings.Cut(path[strings.LastIndexAny(path, `/\`)+1:], "_")
				end.Text, _, _ = strings.Cut(why, "\n\nOutput:\n")
			}
		}
		end.Kind, end.Call = merge.Return, d.callOf(task)
		p.out.Add(end)
	}
}

func taskKey(task int) string { return "task-" + strconv.Itoa(task) }

// tracedEnds reads the lines such as "- run task-2: failed (ID) — why" of a workflow's result.
func tracedEnds(text string) map[string]merge.Step {
	ends := map[string]merge.Step{}
	for line := range strings.Lines(text) {
		rest, isTrace := strings.CutPrefix(line, "- run ")
		key, rest, _ := strings.Cut(rest, ": ")
		word, rest, _ := strings.Cut(rest, " (")
		id, rest, hasID := strings.Cut(rest, ")")
		if status := merge.StatusOf(word); isTrace && hasID && status.IsFinal() {
			_, why, _ := strings.Cut(rest, " — ")
			ends[key] = merge.Step{Agent: id, Status: status, Text: strings.TrimSpace(why)}
		}
	}
	return ends
}

// endOf reads how a delegate ended, from a call's result or from a notice.
func endOf(result gjson.Result) merge.Step {
	session := cmp.Or(result.Get("sessionFile").Str, result.Get("sessionValue").Str)
	end := merge.Step{Agent: cmp.Or(delegateID(session), result.Get("runId").Str), Status: run.Done}
	switch word := result.Get("status").Str; {
	case result.Get("detached").Bool():
		end.Status = run.Running
	case result.Get("interrupted").Bool(), result.Get("stopped").Bool(), word == "paused":
		end.Status = run.Stopped
	case result.Get("exitCode").Int() != 0:
		end.Status = run.Failed
	case word != "":
		end.Status = merge.StatusOf(word)
	}
	end.Text = result.Get("error").Str
	if end.Status == run.Done {
		end.Text = beforeLast(result.Get("finalOutput").Str, "\n\nOutput saved to: ")
	}
	return end
}

// addScriptedEnds reports the agents of a script, which have no calls of their own.
func (p *parser) addScriptedEnds(results []gjson.Result) {
	for _, result := range results {
		if end := endOf(result); end.Agent != "" {
			task := &merge.Task{AgentInfo: run.AgentInfo{Type: result.Get("agent").Str}, Prompt: result.Get("task").Str}
			p.out.Add(merge.Step{Kind: merge.Launch, Agent: end.Agent, Task: task})
			end.Kind = merge.Report
			p.out.Add(end)
		}
	}
}

// addBackgroundEnds reads a notice. Only its text has the answer, or the cause of a failure.
func (p *parser) addBackgroundEnds(content string, runs []gjson.Result) {
	for _, ended := range runs {
		end, id := endOf(ended), ended.Get("runId").Str
		children := cmp.Or(ended.Get("childOutputs").Raw, ended.Get("childRuns").Raw)
		if d, isAwaited := p.delegations[id]; isAwaited {
			delete(p.delegations, id)
			p.addReturns(d, gjson.Parse(children).Array(), merge.Step{Status: end.Status, Text: content})
		} else if children != "" {
			p.addScriptedEnds(gjson.Parse(children).Array())
		} else {
			if _, outcome, ok := strings.Cut(content, "\n\n"+ended.Get("agent").Str+":\n"); ok && len(runs) == 1 {
				end.Text = beforeLast(beforeLast(outcome, "\n\nSession file: "), "\n\nRetention-managed async directory: ")
			}
			end.Kind = merge.Report
			p.out.Add(end)
		}
	}
}
