package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A lineFormat writes runs as a host does.
type lineFormat struct {
	name, agentAndText string // the second is for jq

	// open begins the thread of the agent id, or the lead's if that is empty.
	open  func(r *recorder, id, prompt string) *thread
	say   func(t *thread, text string)
	use   func(t *thread, words, command, output string)
	spawn func(lead *thread, id, prompt string)
	await func(lead *thread, id, prompt, answer string)
}

type recorder struct {
	dir   string
	rng   *rand.Rand
	clock time.Time
	size  int
}

type thread struct {
	*recorder
	path, id string
	lines    strings.Builder
}

// add writes a line, and gives it the time unless it has one.
func (t *thread) add(line object) {
	if t.clock = t.clock.Add(20 * time.Millisecond); line["timestamp"] == nil && line["$set"] == nil {
		line["timestamp"] = t.clock
	}
	t.size += must(t.lines.WriteString(jsonLine(line)))
}

func (r *recorder) newID() string { return fmt.Sprintf("%016x%016x", r.rng.Uint64(), r.rng.Uint64()) }

func (c *commands) formats() {
	if !has("jq") {
		return
	}
	for _, f := range []lineFormat{codexFormat(), geminiFormat(), qwenFormat(), piFormat(false), piFormat(true), copilotFormat()} {
		for _, shape := range []string{"one file", "many agents"} {
			lead, files := c.recording(f, shape)
			t := c.race(5, append([]string{"jq", "-r", f.agentAndText + " | @tsv"}, files...), c.ours("cat", "--color", "always", lead))
			faster("cat, 100 MB of "+f.name+", "+shape, t[1], "jq", t[0], 3)
		}
	}
	c.codexSessions(5000)
}

func (c *commands) recording(f lineFormat, shape string) (lead string, files []string) {
	dir := c.input(strings.ReplaceAll(f.name+" "+shape, " ", "-"), func(dir string) {
		r := &recorder{dir: dir, rng: rand.New(rand.NewPCG(6, 6)), clock: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
		lead := f.open(r, "", "Look around.")
		for n := 1; r.size < 100e6; n++ {
			id, prompt, answer, worker := fmt.Sprintf("%08x", n), prose(r.rng, 600, "\n"), prose(r.rng, 2000, "\n"), lead
			if shape != "one file" {
				f.spawn(lead, id, prompt)
				worker = f.open(r, id, prompt)
			}
			for range 10 {
				f.use(worker, prose(r.rng, 150, " "), prose(r.rng, 80, " "), prose(r.rng, r.rng.IntN(6000), "\n"))
			}
			if f.say(worker, answer); worker != lead {
				if worker.path == lead.path { // One file holds all agents.
					lead.lines.WriteString(worker.lines.String())
				} else {
					write(worker.path, worker.lines.String())
				}
				f.await(lead, id, prompt, answer)
			}
		}
		write(lead.path, lead.lines.String())
	})
	must(0, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".jsonl") {
			files = append(files, path)
		}
		if strings.HasSuffix(path, leadID+".jsonl") {
			lead = path
		}
		return err
	}))
	return lead, files
}

const leadID = "00000000"

func orLead(id string) string { return cmp.Or(id, leadID) }

func codexFormat() lineFormat {
	add := func(t *thread, kind string, payload object) { t.add(object{"type": kind, "payload": payload}) }
	item := func(t *thread, item object) {
		add(t, "event_msg", object{"type": "item_completed", "thread_id": t.id, "turn_id": t.newID(), "item": item})
	}
	speak := func(t *thread, role, kind, text string) {
		item(t, object{"type": kind, "id": t.newID(), "content": []object{{"type": "text", "text": text}}})
		add(t, "response_item", object{"type": "message", "id": t.newID(), "role": role, "content": []object{{"type": "output_text", "text": text}}})
	}
	call := func(t *thread, id, tool string, input, shown object, output string) {
		usage := object{"input_tokens": t.rng.IntN(9000), "cached_input_tokens": 0, "output_tokens": 80, "reasoning_output_tokens": 0}
		add(t, "response_item", object{"type": "function_call", "name": tool, "call_id": id, "arguments": jsonLine(input)})
		add(t, "token_usage_record", object{"model": "a-model", "usage": usage, "turn_token_usage": usage, "thread_token_usage": usage})
		shown["id"] = id
		item(t, shown)
		add(t, "response_item", object{"type": "function_call_output", "call_id": id, "output": output})
		add(t, "event_msg", object{"type": "token_count", "info": object{"total_token_usage": usage, "last_token_usage": usage}})
	}
	return lineFormat{
		name:         "Codex",
		agentAndText: `.payload | select(.item.content) | [.thread_id, (.item.content | map(.text) | join(" "))]`,
		open: func(r *recorder, id, prompt string) *thread {
			day := r.dir + "/sessions/" + r.clock.Format("2006/01/02/rollout-2006-01-02T15-04-05-")
			t := &thread{recorder: r, id: orLead(id), path: day + orLead(id) + ".jsonl"}
			var source any = "cli"
			if id != "" {
				source = object{"subagent": object{"thread_spawn": object{"parent_thread_id": leadID, "agent_role": "explorer"}}}
			}
			// In Codex's order, which has the long prompt late.
			meta := fmt.Sprintf(`{"id":%q,"cwd":"/project","source":%s,"base_instructions":%s,"history_mode":"paginated"}`,
				t.id, must(json.Marshal(source)), jsonLine(object{"text": prose(r.rng, 20000, "\n")}))
			t.add(object{"type": "session_meta", "payload": json.RawMessage(meta)})
			add(t, "event_msg", object{"type": "task_started"})
			speak(t, "user", "UserMessage", prompt)
			return t
		},
		say: func(t *thread, text string) {
			speak(t, "assistant", "AgentMessage", text)
			add(t, "event_msg", object{"type": "task_complete", "last_agent_message": text})
		},
		use: func(t *thread, words, command, output string) {
			speak(t, "assistant", "AgentMessage", words)
			shown := object{"type": "CommandExecution", "command": []string{"bash", "-c", command}, "status": "completed", "aggregated_output": output}
			call(t, t.newID(), "exec_command", object{"cmd": command}, shown, "Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code 0\nOutput:\n"+output)
		},
		spawn: func(t *thread, id, prompt string) {
			shown := object{"type": "CollabAgentToolCall", "tool": "spawn_agent", "prompt": prompt, "receiver_agents": []object{{"thread_id": id}}}
			call(t, "call-"+id, "spawn_agent", object{"agent_type": "explorer", "message": prompt}, shown, jsonLine(object{"agent_id": id}))
		},
		await: func(t *thread, id, _, answer string) {
			states := object{id: object{"completed": answer}}
			call(t, t.newID(), "wait_agent", object{"targets": []string{id}}, object{"type": "CollabAgentToolCall", "tool": "wait", "agents_states": states}, jsonLine(object{"status": states}))
		},
	}
}

func geminiFormat() lineFormat {
	// A message is written again as each of its calls moves on.
	reply := func(t *thread, id, words string, call object) {
		line := object{"id": id, "type": "gemini", "content": words, "model": "a-model", "tokens": object{"input": 9000, "output": 80, "cached": 0, "thoughts": 0}}
		if call != nil {
			line["toolCalls"] = []object{call}
		}
		t.add(line)
	}
	begin := func(t *thread, id, words, tool string, input object) {
		reply(t, id, words, nil)
		t.add(object{"$set": object{"lastUpdated": t.clock}})
		reply(t, id, words, object{"id": id, "name": tool, "args": input, "status": "scheduled"})
	}
	finish := func(t *thread, id, words, tool string, input object, output, agent string) {
		result := []object{{"functionResponse": object{"id": id, "name": tool, "response": object{"output": output}}}}
		reply(t, id, words, object{"id": id, "name": tool, "args": input, "status": "success", "timestamp": t.clock, "result": result, "agentId": agent})
		t.add(object{"id": t.newID(), "type": "user", "content": result})
		t.add(object{"$set": object{"lastUpdated": t.clock}})
	}
	use := func(t *thread, words, tool string, input object, output string) {
		id := t.newID()
		begin(t, id, words, tool, input)
		finish(t, id, words, tool, input, output, "")
	}
	return lineFormat{
		name:         "Gemini CLI",
		agentAndText: `select(.content) | [.type, (.content | if type == "string" then . else map(.text // empty) | join(" ") end)]`,
		open: func(r *recorder, id, prompt string) *thread {
			t := &thread{recorder: r, id: id, path: r.dir + "/chats/session-" + leadID + ".jsonl"}
			if id != "" {
				t.path = r.dir + "/chats/" + leadID + "/" + id + ".jsonl"
			}
			t.add(object{"sessionId": orLead(id), "projectHash": r.newID()})
			t.add(object{"id": r.newID(), "type": "user", "content": []object{{"text": prompt}}})
			return t
		},
		say: func(t *thread, text string) {
			if t.id == "" {
				reply(t, t.newID(), text, nil)
			} else {
				use(t, "", "complete_task", object{"result": text}, "Submitted.")
			}
		},
		use: func(t *thread, words, command, output string) {
			use(t, words, "run_shell_command", object{"command": command}, "<untrusted_context>\nOutput: "+output+"\n</untrusted_context>")
		},
		spawn: func(t *thread, id, prompt string) {
			begin(t, "call-"+id, "", "invoke_agent", object{"agent_name": "scout", "prompt": prompt})
		},
		await: func(t *thread, id, prompt, answer string) {
			finish(t, "call-"+id, "", "invoke_agent", object{"agent_name": "scout", "prompt": prompt}, "Finished.\nTermination Reason: GOAL\nResult:\n"+answer, id)
		},
	}
}

func qwenFormat() lineFormat {
	add := func(t *thread, kind string, parts ...object) {
		line := object{"uuid": t.newID(), "parentUuid": t.newID(), "sessionId": leadID, "type": kind, "cwd": "/project", "message": object{"parts": parts}}
		if t.id != "" {
			line["agentId"], line["isSidechain"] = t.id, true
		}
		if kind == "assistant" {
			line["usageMetadata"] = object{"promptTokenCount": 9000, "candidatesTokenCount": 80, "cachedContentTokenCount": 0, "totalTokenCount": 9080}
		}
		t.add(line)
	}
	call := func(id, tool string, input object) object {
		return object{"functionCall": object{"id": id, "name": tool, "args": input}}
	}
	respond := func(t *thread, id, tool, output string) {
		add(t, "tool_result", object{"functionResponse": object{"id": id, "name": tool, "response": object{"output": output}}})
	}
	return lineFormat{
		name:         "Qwen Code",
		agentAndText: `select(.message) | [.agentId, (.message.parts | map(.text // empty) | join(" "))]`,
		open: func(r *recorder, id, prompt string) *thread {
			t := &thread{recorder: r, path: r.dir + "/chats/" + leadID + ".jsonl"}
			if id != "" {
				stem := r.dir + "/subagents/" + leadID + "/agent-scout-" + id
				t.id, t.path = "scout-"+id, stem+".jsonl"
				write(stem+".meta.json", jsonLine(object{"agentId": t.id, "agentType": "scout", "toolUseId": id, "status": "completed"}))
			}
			add(t, "user", object{"text": prompt})
			return t
		},
		say: func(t *thread, text string) { add(t, "assistant", object{"text": text}) },
		use: func(t *thread, words, command, output string) {
			id := t.newID()
			add(t, "assistant", object{"text": words}, call(id, "run_shell_command", object{"command": command}))
			respond(t, id, "run_shell_command", output)
		},
		spawn: func(t *thread, id, prompt string) {
			add(t, "assistant", call(id, "agent", object{"subagent_type": "scout", "prompt": prompt}))
		},
		await: func(t *thread, id, _, answer string) { respond(t, id, "agent", answer) },
	}
}

// piFormat writes as @tintinweb/pi-subagents does, or as the unscoped pi-subagents.
func piFormat(isUnscoped bool) lineFormat {
	last := map[*thread]string{}
	add := func(t *thread, message object, blocks ...object) {
		id := t.newID()
		message["content"] = blocks
		t.add(object{"type": "message", "id": id, "parentId": last[t], "message": message})
		last[t] = id
	}
	text := func(text string) object { return object{"type": "text", "text": text} }
	reply := func(stop string) object {
		return object{"role": "assistant", "model": "a-model", "stopReason": stop, "usage": object{"input": 9000, "output": 80, "cacheRead": 0, "cacheWrite": 0}}
	}
	call := func(id, tool string, input object) object {
		return object{"type": "toolCall", "id": id, "name": tool, "arguments": input}
	}
	const start = "/2026-01-01T00-00-00-000Z_"
	f := lineFormat{
		name:         "pi",
		agentAndText: `select(.message) | [.message.role, (.message.content | map(.text // empty) | join(" "))]`,
		open: func(r *recorder, id, prompt string) *thread {
			t := &thread{recorder: r, path: r.dir + start + orLead(id) + ".jsonl"}
			if id == "" {
				t.add(object{"type": "session", "id": leadID, "cwd": "/project"})
			} else {
				t.add(object{"type": "session", "id": id, "cwd": "/project", "parentSession": r.dir + start + leadID + ".jsonl"})
				name := "Explore#" + id
				if isUnscoped {
					t.path, name, prompt = r.dir+start+leadID+"/"+id+"/run-0/session.jsonl", "subagent-scout-"+id+"-1", "Task: "+prompt
				}
				t.add(object{"type": "session_info", "id": r.newID(), "name": name})
			}
			add(t, object{"role": "user"}, text(prompt))
			return t
		},
		say: func(t *thread, words string) { add(t, reply("stop"), text(words)) },
		use: func(t *thread, words, command, output string) {
			id := t.newID()
			add(t, reply("toolUse"), text(words), call(id, "bash", object{"command": command}))
			add(t, object{"role": "toolResult", "toolCallId": id, "toolName": "bash"}, text(output))
		},
		spawn: func(t *thread, id, prompt string) {
			add(t, reply("toolUse"), call("call-"+id, "Agent", object{"subagent_type": "Explore", "prompt": prompt}))
		},
		await: func(t *thread, id, _, answer string) {
			add(t, object{"role": "toolResult", "toolCallId": "call-" + id, "toolName": "Agent", "details": object{"agentId": id, "status": "completed"}}, text(answer))
		},
	}
	if isUnscoped {
		f.name = "pi with the unscoped pi-subagents"
		f.spawn = func(t *thread, id, prompt string) {
			add(t, reply("toolUse"), call("call-"+id, "subagent", object{"agent": "scout", "task": prompt, "async": false}))
		}
		f.await = func(t *thread, id, _, answer string) {
			result := object{"exitCode": 0, "finalOutput": answer, "sessionFile": t.dir + start + leadID + "/" + id + "/run-0/session.jsonl"}
			add(t, object{"role": "toolResult", "toolCallId": "call-" + id, "toolName": "subagent", "details": object{"results": []object{result}}}, text(answer))
		}
	}
	return f
}

func copilotFormat() lineFormat {
	add := func(t *thread, agent, kind string, data object) {
		line := object{"type": kind, "data": data, "id": t.newID(), "parentId": t.newID()}
		if agent != "" {
			line["agentId"] = agent
		}
		t.add(line)
	}
	reply := func(t *thread, words string, requests ...object) {
		add(t, t.id, "assistant.turn_start", object{"turnId": "0", "interactionId": t.newID()})
		add(t, t.id, "session.usage_record", object{"usage": object{"model": "a-model", "inputTokens": 9000, "outputTokens": 80, "cacheReadTokens": 0}})
		add(t, t.id, "assistant.message", object{"messageId": t.newID(), "content": words, "toolRequests": requests})
	}
	begin := func(t *thread, id, words, tool string, input object) {
		reply(t, words, object{"toolCallId": id, "name": tool, "arguments": input})
		add(t, t.id, "tool.execution_start", object{"toolCallId": id, "toolName": tool, "arguments": input})
	}
	finish := func(t *thread, id, output string) {
		add(t, t.id, "tool.execution_complete", object{"toolCallId": id, "success": true, "result": object{"content": output, "detailedContent": output}})
		add(t, t.id, "assistant.turn_end", object{"turnId": "0"})
	}
	return lineFormat{
		name:         "Copilot CLI",
		agentAndText: `select(.data.content) | [.agentId, .data.content]`,
		open: func(r *recorder, id, prompt string) *thread {
			t, source := &thread{recorder: r, id: id, path: r.dir + "/" + leadID + ".jsonl"}, "agent-"+leadID
			if id == "" {
				source = "user"
				add(t, "", "session.start", object{"sessionId": leadID, "context": object{"cwd": "/project"}})
			}
			add(t, id, "user.message", object{"content": prompt, "transformedContent": prompt, "source": source})
			return t
		},
		say: func(t *thread, words string) {
			reply(t, words)
			add(t, t.id, "assistant.turn_end", object{"turnId": "0"})
		},
		use: func(t *thread, words, command, output string) {
			id := t.newID()
			begin(t, id, words, "bash", object{"command": command})
			finish(t, id, output)
		},
		spawn: func(t *thread, id, prompt string) {
			begin(t, "call-"+id, "", "task", object{"agent_type": "explore", "prompt": prompt})
			add(t, id, "subagent.started", object{"toolCallId": "call-" + id, "agentName": "explore"})
		},
		await: func(t *thread, id, _, answer string) {
			add(t, id, "subagent.completed", object{"toolCallId": "call-" + id})
			finish(t, "call-"+id, answer)
		},
	}
}

// codexSessions times the search among other projects' rollouts, fifty to a day.
func (c *commands) codexSessions(count int) {
	f, home := codexFormat(), c.scratch+"/.codex"
	r := &recorder{dir: home, rng: rand.New(rand.NewPCG(7, 7)), clock: time.Now().AddDate(-1, 0, 0)}
	var paths []string
	for n := range count {
		r.clock = r.clock.Add(24 * time.Hour / 50)
		t := f.open(r, "", prose(r.rng, 300, " "))
		f.say(t, prose(r.rng, 2000, "\n"))
		id := fmt.Sprintf("%08x", n+1)
		paths = append(paths, strings.Replace(t.path, leadID, id, 1))
		write(paths[n], strings.ReplaceAll(t.lines.String(), `"`+leadID+`"`, strconv.Quote(id)))
		must(0, os.Chtimes(paths[n], time.Time{}, r.clock))
	}
	find := []string{"sh", "-c", `find "$0" -name '*.jsonl' -printf '%T@ %p\n' | sort -rn`, home}
	t := c.race(11, find, c.ours("runs", "--all"), c.ours("cat", paths[0]), c.ours("runs"))
	within("runs --all, 5,000 Codex sessions", t[1], "find and sort", t[0], 3)
	report("cat, the oldest of them", t[2])
	report("runs, in a project with none of them", t[3])
	must(0, os.RemoveAll(home))
}
