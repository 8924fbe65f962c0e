package codex

import (
	"cmp"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// Under Codex's multi_agent_v1, agents go by id and have nicknames. Under multi_agent_v2
// they go by path, and what they write to each other is encrypted.

const encryptedMessage = "(an encrypted message)"

// readable returns text, or the substitute if text is encrypted (a Fernet token).
func readable(text, substitute string) string {
	if strings.HasPrefix(text, "gAAAAA") && !strings.Contains(text, " ") {
		return substitute
	}
	return text
}

// address points a step at an id, a path, or a path below this agent's.
func (p *parser) address(step *merge.Step, target string) {
	if p.header.path != "" && !path.IsAbs(target) && !strings.Contains(target, "-") {
		target = path.Join(p.header.path, target)
	}
	step.Name = nameOf(target)
	if target == rootPath && (p.isChild || p.header.path == "") {
		step.Agent, step.Name = run.LeadID, ""
	}
}

func (p *parser) addAgentCall(step merge.Step) {
	input := gjson.Parse(step.JSON)
	message := cmp.Or(input.Get("message").Str, run.Content(input.Get("items").Raw).Decode())
	if step.Tool != "spawn_agent" {
		step.Kind, step.Text = merge.Send, readable(message, encryptedMessage)
		p.address(&step, cmp.Or(input.Get("target").Str, input.Get("id").Str))
		p.out.Add(step)
		return
	}
	task := run.AgentInfo{Type: input.Get("agent_type").Str, IsBackground: true}
	name := input.Get("task_name").Str
	if name != "" {
		task.Name = nameOf(path.Join(cmp.Or(p.header.path, rootPath), name))
	}
	step.Kind, step.Text, step.Task = merge.Spawn, readable(message, name), &merge.Task{AgentInfo: task}
	p.out.Add(step)
}

func (p *parser) addSpawnOutput(result merge.Step) {
	output := run.Content(result.JSON).Decode()
	step := merge.Step{Kind: merge.Return, Call: result.Call, Status: result.Status, Text: output}
	if result.Status == run.Done {
		step.Status, step.Text, step.Agent = run.Running, "", gjson.Get(output, "agent_id").Str
		step.Task = &merge.Task{AgentInfo: run.AgentInfo{Name: gjson.Get(output, "nickname").Str}}
		p.noteSubagent()
	}
	p.out.Add(step)
}

// noteSubagent is called for each agent that has been started.
func (p *parser) noteSubagent() {
	if p.isAlone && !p.isInherited {
		p.out.Add(merge.Step{Kind: merge.AgentsGap, Text: "the tokens of sub-agents, which only their own files have"})
	}
}

// addActivity reads a SubAgentActivity item, which multi_agent_v2 writes.
func (p *parser) addActivity(item gjson.Result) {
	switch id := item.Get("agent_thread_id").Str; item.Get("kind").Str {
	case "started":
		task := &merge.Task{AgentInfo: run.AgentInfo{Name: nameOf(item.Get("agent_path").Str), IsBackground: true}}
		p.out.Add(merge.Step{Kind: merge.Launch, Call: item.Get("id").Str, Agent: id, Task: task})
	case "interrupted":
		p.report(merge.Step{Agent: id, Status: run.Stopped})
	}
}

// addCollaboration reads a CollabAgentToolCall item, which multi_agent_v1 writes.
func (p *parser) addCollaboration(item gjson.Result, isScripted bool) {
	call, tool, prompt := item.Get("id").Str, item.Get("tool").Str, item.Get("prompt").Str
	switch agent := item.Get("receiver_agents.0"); {
	case !agent.Exists():
	case tool == "spawn_agent":
		info := run.AgentInfo{Name: agent.Get("agent_nickname").Str, Type: agent.Get("agent_role").Str, IsBackground: true}
		p.out.Add(merge.Step{Kind: merge.Launch, Call: call, Agent: agent.Get("thread_id").Str, Task: &merge.Task{AgentInfo: info, Prompt: prompt}})
	case tool == "send_input" && isScripted:
		p.out.Add(merge.Step{Kind: merge.Send, Call: call, Tool: tool, Agent: agent.Get("thread_id").Str, Text: prompt})
	}
}

// addAgentMessage reads what another agent wrote to this one under multi_agent_v2.
func (p *parser) addAgentMessage(author, content string) {
	heading, body, ok := strings.Cut(run.Content(content).Decode(), "\nPayload:\n")
	if !ok {
		heading, body = "", heading
	}
	step := merge.Step{Kind: merge.Receive, Text: body}
	p.address(&step, author)
	if strings.HasPrefix(heading, "Message Type: FINAL_ANSWER") {
		if why, hasFailed := strings.CutPrefix(body, "Agent errored: "); hasFailed {
			step.Status = run.Failed
			step.Text, _, _ = strings.Cut(why, "\n\n")
		} else {
			step.Status = run.Done
		}
		p.report(step)
		return
	}
	if step.Text == "" {
		step.Text = readable(gjson.Get(content, `#(type=="encrypted_content").encrypted_content`).Str, encryptedMessage)
	}
	if p.isChild && author == path.Dir(p.header.path) {
		step.Kind = merge.Prompt
	}
	p.out.Add(step)
}

func (p *parser) addNotification(notification string) {
	agent := cmp.Or(gjson.Get(notification, "agent_path").Str, gjson.Get(notification, "agent_id").Str)
	p.addReport(agent, gjson.Get(notification, "status"))
}

// addReport takes a status such as "shutdown" or {"completed": answer}.
func (p *parser) addReport(agent string, status gjson.Result) {
	word, text := status.Str, ""
	if status.IsObject() {
		for key, value := range status.ForEach {
			word, text = key.Str, value.Str
		}
	}
	p.report(merge.Step{Name: nameOf(agent), Status: statusOf(word), Text: text})
}

func statusOf(word string) run.Status {
	if word == "shutdown" {
		return run.Stopped
	}
	return merge.StatusOf(word)
}

// report passes on news of an agent's end, which comes again with each wait and notice.
func (p *parser) report(step merge.Step) {
	agent, news := step.Agent+step.Name, string(step.Status)+step.Text
	if !p.isAlone || !step.Status.IsFinal() || p.reported[agent] == news {
		return
	} else if p.reported == nil {
		p.reported = map[string]string{}
	}
	step.Kind, p.reported[strings.Clone(agent)] = merge.Report, news
	p.out.Add(step)
}
