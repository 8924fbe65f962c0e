package claude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
)

func (p *parser) addCall(b block) {
	step := merge.Step{Kind: merge.Call, Call: b.id, Tool: b.name, JSON: b.input}
	switch b.name {
	case "Agent", "Task":
		step.Kind = merge.Spawn
		step.Task, step.Text = merge.ScanTask(b.input)
		p.out.Add(step)
		if at := slices.IndexFunc(p.early, func(early merge.Step) bool { return early.Call == b.id }); at >= 0 {
			p.out.Add(p.early[at])
			p.early = slices.Delete(p.early, at, at+1)
		} else {
			remember(&p.tools, b.id, "Agent")
		}
		return
	case "Skill":
		remember(&p.tools, b.id, "Skill")
	case "TaskStop":
		remember(&p.tools, b.id, "TaskStop")
	case "SendMessage":
		p.addSend(step)
		return
	case "SubagentHandback":
		p.out.Add(merge.Step{Kind: merge.Say, Text: gjson.Get(b.input, "message").Str})
		p.out.Add(merge.Step{Kind: merge.Stop})
		return
	}
	p.out.Add(step)
}

func (p *parser) addResult(b block) {
	tool := p.tools[b.id]
	delete(p.tools, b.id)
	switch o := &p.outcome; {
	case tool == "Agent":
		p.out.Add(p.readReturn(b))
		return
	case tool == "" && o.agentID != "" && isAgentStatus(o.status): // its call may be written after it
		const mostEarly = 16 // most never get a call, such as a workflow's
		p.early = append(p.early[max(len(p.early)+1-mostEarly, 0):], p.readReturn(b))
	case tool == "Skill" && o.status == "forked" && o.agentID != "":
		p.out.Add(merge.Step{Kind: merge.Launch, Agent: o.agentID, Task: &merge.Task{}})
		if answer := jsonscan.Unquote(o.result); !strings.Contains(b.content, "in the background") {
			p.out.Add(merge.Step{Kind: merge.Report, Agent: o.agentID, Status: run.Done, Text: answer, IsLast: true})
		}
	case tool == "TaskStop" && !b.isError && o.stoppedTask != "":
		p.out.Add(merge.Step{Kind: merge.Report, Agent: o.stoppedTask, Status: run.Stopped})
	}
	step := merge.Step{Kind: merge.Result, Call: b.id, JSON: b.content}
	if answers := answersOf(p.outcome.answers); answers != "" {
		step.JSON = string(run.ContentOf(answers))
	}
	// A sub-agent's file may lack the outcome, and a message that was not sent is no error to the host.
	if b.isError || p.outcome.hasFailed || strings.HasPrefix(b.content, `[{"type":"text","text":"{\"success\":false`) {
		step.Status = run.Failed
		if _, why, ok := strings.Cut(b.content, `"<tool_use_error>`); ok && b.content[0] == '"' {
			step.JSON = `"` + strings.Replace(why, "</tool_use_error>", "", 1)
		} else if whole := run.Content(b.content).Decode(); b.isError && (strings.HasPrefix(whole, refusal) || isInterruption(whole)) {
			step.JSON = refusedResult(whole)
		} else if why := gjson.Get(whole, "message"); !b.isError && why.Str != "" {
			step.JSON = why.Raw
		}
	}
	p.out.Add(step)
}

// isAgentStatus reports whether a call that starts an agent can have this status in its outcome.
func isAgentStatus(status string) bool {
	return status == "completed" || status == "async_launched" || status == "teammate_spawned"
}

// answersOf is what the human answered to questions, a line for each, without the
// host's instructions to the model.
func answersOf(byQuestion string) string {
	var answers []string
	if parsed := gjson.Parse(byQuestion); parsed.IsObject() {
		for _, answer := range parsed.ForEach {
			answers = append(answers, answer.String())
		}
	}
	return strings.Join(answers, "\n")
}

const refusal = "The user doesn't want to proceed"

// refusedResult is the JSON to show for a call that the human stopped: their own words,
// without the host's instructions to the model.
func refusedResult(result string) string {
	shown := "You refused or interrupted it."
	if _, said, ok := strings.Cut(result, "the user said:\n"); ok {
		said, _, _ = strings.Cut(said, "\n\nNote: The user's next message")
		shown = "You refused it: " + said
	}
	return string(run.ContentOf(shown))
}

// readReturn reads the result of a call that gave an agent a task.
func (p *parser) readReturn(b block) merge.Step {
	o := &p.outcome
	step := merge.Step{Kind: merge.Return, Call: b.id, Agent: o.agentID, Status: merge.StatusOf(o.status)}
	if o.tokens+o.toolUses > 0 {
		step.Reply = &merge.Reply{Context: o.tokens, ToolUses: o.toolUses}
	}
	step.Task = &merge.Task{AgentInfo: run.AgentInfo{Name: o.name, Color: o.color}, IsTeammate: o.status == "teammate_spawned"}
	if strings.HasPrefix(o.content, "[") && !b.isError {
		step.Text = unframe(answerOf(o))
		return step
	}
	whole := run.Content(b.content).Decode()
	answer, id := splitTrailer(whole)
	step.Agent, step.Text = cmp.Or(step.Agent, id), unframe(answer)
	switch {
	case b.isError && (p.isRejected || isInterruption(whole) || strings.HasPrefix(whole, refusal)):
		step.Status, step.Text = run.Stopped, "interrupted"
	case b.isError:
		why, advice, _ := strings.Cut(whole, "\n\nThis agent can ")
		_, advice, _ = strings.Cut(advice, "to: '")
		id, _, _ = strings.Cut(advice, "'")
		step.Agent, step.Status, step.Text = cmp.Or(step.Agent, id), run.Failed, cmp.Or(o.error, merge.Between(why, "tool_use_error"), why)
	case step.Status == run.Running || strings.HasPrefix(whole, launchNotice):
		step.Status, step.Text, step.Task.IsBackground = run.Running, "", !step.Task.IsTeammate
	}
	return step
}

// answerOf is an agent's answer without the notes that the host put around it.
func answerOf(o *outcome) string {
	if o.notesBefore+o.notesAfter == 0 {
		return run.Content(o.content).Decode()
	}
	var parts []string
	blocks := gjson.Parse(o.content).Array()
	for i := o.notesBefore; i < len(blocks)-o.notesAfter; i++ {
		parts = append(parts, blocks[i].Get("text").Str)
	}
	return strings.Join(parts, "\n")
}

const launchNotice = "Async agent launched"

// splitTrailer separates an agent's answer from the "agentId: …" line that follows it.
func splitTrailer(result string) (answer, agentID string) {
	at := lastLineWith(result, "agentId: ")
	if at < 0 {
		return result, ""
	}
	line, after, _ := strings.Cut(result[at+len("agentId: "):], "\n")
	id, remark, _ := strings.Cut(strings.TrimSpace(line), " ")
	// An answer may well hold such a line of its own, with more of the answer after it.
	after = strings.TrimSpace(after)
	isTrailer := after == "" || after[0] == '<' || strings.Contains(remark, "this agent") || strings.HasPrefix(result, launchNotice)
	if id == "" || !isTrailer {
		return result, ""
	}
	return result[:at], id
}

// lastLineWith is the index of the last line that begins with opening, or -1.
func lastLineWith(text, opening string) int {
	last := -1
	for at := 0; ; at += len(opening) {
		next := strings.Index(text[at:], opening)
		if next < 0 {
			return last
		} else if at += next; at == 0 || text[at-1] == '\n' {
			last = at
		}
	}
}

// unframe drops the notes that the host puts before a task or an answer. Under
// some headings, it also indents the text.
func unframe(text string) string {
	at := max(lastLineWith(text, "[Subagent hand-back]"), lastLineWith(text, "[Workflow harness"))
	if at >= 0 {
		_, body, _ := strings.Cut(text[at:], "\n")
		text = strings.ReplaceAll("\n"+body, "\n  ", "\n")[1:]
	}
	if strings.HasPrefix(text, "[harness: ") || strings.HasPrefix(text, "Base directory for this skill: ") {
		_, text, _ = strings.Cut(text, "\n\n")
	}
	return merge.WithoutTag(text, "tools-used-before-summary")
}
