package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

func (c *commands) stores() {
	cat := func(path string) []string { return c.ours("cat", "--color", "always", path) }
	if has("sqlite3") {
		for _, store := range []struct{ host, path, rows string }{
			{"opencode", c.opencodeStore(), "SELECT * FROM message; SELECT * FROM part"},
			{"opencode 2", c.opencode2Store(), "SELECT * FROM session_message"},
			{"docker-agent", c.dockerStore(), "SELECT * FROM session_items"},
		} {
			t := c.race(7, cat(store.path), []string{"sqlite3", store.path, store.rows})
			within("cat, a 100 MB store of "+store.host, t[0], "sqlite3", t[1], 7)
		}
	}
	if has("jq") {
		const agentAndText = `select(.type == "agent_choice") | [.agent_name, .content] | @tsv`
		events := c.dockerEvents()
		t := c.race(3, cat(events), []string{"jq", "-r", agentAndText, events})
		faster("cat, 100 MB of docker-agent's events", t[0], "jq", t[1], 3)
	}
}

// A script is SQL that fills a store.
type script struct{ strings.Builder }

func (s *script) insert(table string, values ...any) {
	literals := make([]string, len(values))
	for i, value := range values {
		switch value := value.(type) {
		case nil:
			literals[i] = "NULL"
		case object:
			literals[i] = "'" + string(must(json.Marshal(value))) + "'"
		default:
			literals[i] = fmt.Sprintf("'%v'", value)
		}
	}
	fmt.Fprintf(s, "INSERT INTO %s VALUES (%s);\n", table, strings.Join(literals, ","))
}

// store has fill add a task at a time, until the store has about 100 MB.
func (c *commands) store(name, schema string, fill func(s *script, task int)) string {
	return c.input(name, func(path string) {
		const sqlFor100MB = 88e6
		var s script
		for task := 0; s.Len() < sqlFor100MB; task++ {
			fill(&s, task)
		}
		must(0, os.MkdirAll(filepath.Dir(path), 0o777))
		cmd := exec.Command("sqlite3", "-bail", path)
		cmd.Stdin, cmd.Stderr = strings.NewReader("BEGIN;"+schema+s.String()+"COMMIT; PRAGMA journal_mode = WAL;"), os.Stderr
		must(0, cmd.Run())
	})
}

// opencodeStore holds one run, whose sub-agents do what those of [commands.run] do.
func (c *commands) opencodeStore() string {
	const schema = `
		CREATE TABLE session (id text PRIMARY KEY, parent_id text, directory text, title text, time_created integer, time_updated integer);
		CREATE TABLE message (id text PRIMARY KEY, session_id text, time_created integer, data text);
		CREATE TABLE part (id text PRIMARY KEY, message_id text, session_id text, time_created integer, data text);
		CREATE INDEX a ON session (parent_id);
		CREATE INDEX b ON message (session_id, time_created, id);
		CREATE INDEX c ON part (message_id, id);
		CREATE INDEX d ON part (session_id);`
	rng, now := rand.New(rand.NewPCG(4, 4)), int64(1767225600000)
	tokens := object{"input": 9000, "output": 80, "reasoning": 0, "cache": object{"read": 0, "write": 0}}
	message := func(s *script, session string, at int64, data object, parts ...object) {
		id := fmt.Sprintf("msg_%026d", at)
		s.insert("message", id, session, at, data)
		for i, part := range parts {
			s.insert("part", fmt.Sprintf("prt_%025d%d", at, i), id, session, at, part)
		}
	}
	ask := func(s *script, session, text string) {
		now += 1000
		message(s, session, now, object{"role": "user", "agent": "build", "time": object{"created": now}}, object{"type": "text", "text": text})
	}
	reply := func(s *script, session string, at int64, text, tool string, state object) {
		finish, parts := "stop", []object{{"type": "step-start"}, {"type": "text", "text": text, "time": object{"start": at, "end": at}}}
		if now += 1000; tool != "" {
			state["status"], state["time"] = "completed", object{"start": at, "end": now}
			finish, parts = "tool-calls", append(parts, object{"type": "tool", "tool": tool, "callID": fmt.Sprint("call_", at), "state": state})
		}
		message(s, session, at, object{
			"role": "assistant", "agent": "build", "modelID": "a-model", "providerID": "a-provider", "finish": finish, "tokens": tokens,
			"path": object{"cwd": "/project", "root": "/project"}, "time": object{"created": at, "completed": now},
		}, append(parts, object{"type": "step-finish", "reason": finish, "tokens": tokens})...)
	}
	return c.store("opencode.db", schema, func(s *script, task int) {
		const lead = "ses_lead"
		if task == 0 {
			s.insert("session", lead, nil, "/project", "A run", now, now)
			ask(s, lead, "Look around.")
		}
		id, called, prompt, answer := fmt.Sprintf("ses_%026d", task), now+1, prose(rng, 600, "\n"), prose(rng, 2000, "\n")
		s.insert("session", id, lead, "/project", "Look around (@explore subagent)", called, called)
		ask(s, id, prompt)
		for range 10 {
			output := prose(rng, rng.IntN(6000), "\n")
			reply(s, id, now+1, prose(rng, 150, " "), "bash", object{"input": object{"command": prose(rng, 80, " ")}, "output": output, "metadata": object{"output": output, "exit": 0}})
		}
		reply(s, id, now+1, answer, "", nil)
		reply(s, lead, called, "One more.", "task", object{
			"input": object{"subagent_type": "explore", "description": "Look around", "prompt": prompt}, "metadata": object{"sessionId": id},
			"output": fmt.Sprintf("<task id=%q state=\"completed\">\n<task_result>\n%s\n</task_result>\n</task>", id, answer),
		})
	})
}

// opencode2Store holds the same run as [commands.opencodeStore].
func (c *commands) opencode2Store() string {
	const schema = `
		CREATE TABLE session_v2 (id text PRIMARY KEY, parent_id text, directory text, title text, agent text, time_created integer, time_updated integer);
		CREATE TABLE session_message (id text PRIMARY KEY, session_id text, type text, seq integer, time_created integer, data text);
		CREATE TABLE session_part (message_id text, ordinal integer, time_created integer, data text, PRIMARY KEY (message_id, ordinal));
		CREATE INDEX a ON session_v2 (parent_id);
		CREATE UNIQUE INDEX b ON session_message (session_id, seq);
		CREATE INDEX c ON session_message (session_id, type, seq);
		CREATE INDEX d ON session_message (session_id, time_created, id);`
	rng, now, seq := rand.New(rand.NewPCG(4, 4)), int64(1767225600000), 0
	message := func(s *script, session, kind string, at int64, data object) {
		seq, now = seq+1, now+1000
		data["time"] = object{"created": at, "completed": now}
		s.insert("session_message", fmt.Sprintf("msg_%026d", seq), session, kind, seq, at, data)
	}
	reply := func(s *script, session string, at int64, text, tool string, input, metadata object, output string) {
		finish, content := "stop", []object{{"type": "text", "text": text}}
		if tool != "" {
			state := object{"status": "completed", "input": input, "metadata": metadata, "content": []object{{"type": "text", "text": output}}}
			finish = "tool-calls"
			content = append(content, object{"type": "tool", "name": tool, "id": fmt.Sprint("call_", seq), "state": state, "time": object{"created": at, "completed": now}})
		}
		message(s, session, "assistant", at, object{
			"agent": "build", "model": object{"id": "a-model"}, "content": content, "finish": finish, "tokens": object{"input": 9000, "output": 80},
		})
	}
	return c.store("opencode2.db", schema, func(s *script, task int) {
		const lead = "ses_lead"
		if task == 0 {
			s.insert("session_v2", lead, nil, "/project", "A run", nil, now, now)
			message(s, lead, "user", now, object{"text": "Look around."})
		}
		id, called, prompt, answer := fmt.Sprintf("ses_%026d", task), now, prose(rng, 600, "\n"), prose(rng, 2000, "\n")
		s.insert("session_v2", id, lead, "/project", "Look around", "explore", called, called)
		message(s, id, "user", now+1, object{"text": prompt})
		for range 10 {
			reply(s, id, now+1, prose(rng, 150, " "), "shell", object{"command": prose(rng, 80, " ")}, object{"exit": 0}, prose(rng, rng.IntN(6000), "\n"))
		}
		reply(s, id, now+1, answer, "", nil, nil, "")
		message(s, id, "idle", now, object{"outcome": "succeeded"})
		reply(s, lead, called, "One more.", "subagent", object{"agent": "explore", "description": "Look around", "prompt": prompt},
			object{"sessionID": id}, fmt.Sprintf("<subagent sessionID=%q state=\"completed\">\n%s\n</subagent>", id, answer))
	})
}

func dockerCall(id, tool string, arguments object) object {
	return object{"id": id, "type": "function", "function": object{"name": tool, "arguments": string(must(json.Marshal(arguments)))}}
}

func (c *commands) dockerStore() string {
	const schema = `
		CREATE TABLE sessions (id TEXT PRIMARY KEY, created_at TEXT, working_dir TEXT, parent_id TEXT);
		CREATE TABLE session_items (id INTEGER PRIMARY KEY, session_id TEXT, position INTEGER, item_type TEXT, agent_name TEXT, message_json TEXT, implicit BOOLEAN, subsession_id TEXT);
		CREATE INDEX a ON sessions (parent_id);
		CREATE INDEX b ON session_items (session_id, position);`
	const lead, at = "lead", "2026-01-01T00:00:00Z"
	rng, position := rand.New(rand.NewPCG(5, 5)), 0
	add := func(s *script, session, agent string, message object) {
		position++
		message["created_at"] = at
		s.insert("session_items", nil, session, position, "message", agent, message, 0, nil)
	}
	reply := func(s *script, session, agent, text string, calls ...object) {
		add(s, session, agent, object{"role": "assistant", "content": text, "tool_calls": calls, "model": "a-model", "usage": object{"input_tokens": 9000, "output_tokens": 80}})
	}
	return c.store("docker-agent.db", schema, func(s *script, task int) {
		if task == 0 {
			s.insert("sessions", lead, at, "/project", nil)
			add(s, lead, "", object{"role": "user", "content": "Look around."})
		}
		id, agent, answer := fmt.Sprintf("%036d", task), fmt.Sprint("scout-", task%7), prose(rng, 2000, "\n")
		reply(s, lead, "root", "One more.", dockerCall(id, "transfer_task", object{"agent": agent, "task": prose(rng, 600, "\n")}))
		s.insert("sessions", id, at, "", lead)
		for step := range 10 {
			call := fmt.Sprint("call_", task, step)
			reply(s, id, agent, prose(rng, 150, " "), dockerCall(call, "shell", object{"cmd": prose(rng, 80, " ")}))
			add(s, id, agent, object{"role": "tool", "tool_call_id": call, "content": prose(rng, rng.IntN(6000), "\n")})
		}
		reply(s, id, agent, answer)
		position++
		s.insert("session_items", nil, lead, position, "subsession", nil, nil, 0, id)
		add(s, lead, "root", object{"role": "tool", "tool_call_id": id, "content": answer})
	})
}

// dockerEvents has a line for each word that is said, as the host streams them.
func (c *commands) dockerEvents() string {
	return c.input("docker-agent.jsonl", func(path string) {
		var out strings.Builder
		rng, clock := rand.New(rand.NewPCG(6, 6)), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
		for step := 0; out.Len() < 100e6; step++ {
			emit := func(kind string, event object) {
				clock = clock.Add(time.Millisecond)
				event["type"], event["agent_name"], event["timestamp"], event["session_id"] = kind, fmt.Sprint("scout-", step/10%7), clock, fmt.Sprintf("%036d", step/10)
				out.Write(append(must(json.Marshal(event)), '\n'))
			}
			for word := range strings.SplitAfterSeq(prose(rng, 150, " "), " ") {
				emit("agent_choice", object{"content": word})
			}
			call, output := dockerCall(fmt.Sprint("call_", step), "shell", object{"cmd": prose(rng, 80, " ")}), prose(rng, rng.IntN(6000), "\n")
			emit("message_added", object{})
			emit("token_usage", object{"usage": object{"context_length": 9080, "last_message": object{"input_tokens": 9000, "output_tokens": 80}}})
			emit("tool_call", object{"tool_call": call})
			emit("tool_call_response", object{"tool_call": call, "response": output, "result": object{"output": output}})
		}
		write(path, out.String())
	})
}
