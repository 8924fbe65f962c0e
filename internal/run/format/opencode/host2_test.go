package opencode_test

import (
	"fmt"
	"slices"

	"github.com/agenthue/agenthue/internal/testkit/storetest"
)

const schema2 = `
	CREATE TABLE session_v2 (id text PRIMARY KEY, parent_id text, directory text, title text, agent text, revert text, time_created integer, time_updated integer);
	CREATE TABLE session_message (id text PRIMARY KEY, session_id text, type text, seq integer, time_created integer, data text);
	CREATE TABLE session_part (message_id text, ordinal integer, time_created integer, data text);`

// A host2 makes the writes that opencode 2 does, in one of their possible orders.
type host2 struct{ *host }

func session2(id, parent, title, agent string) writes {
	return writes{fmt.Sprintf("INSERT INTO session_v2 VALUES ('%s', nullif('%s', ''), '/project', nullif('%s', ''), nullif('%s', ''), NULL, NOW, NOW)", id, parent, title, agent)}
}

// row has an id that sorts against the order of writing, and a seq with gaps.
func (h host2) row(session, kind, fields string) (id, write string) {
	h.serial++
	id = fmt.Sprintf("msg_%04d", 9999-h.serial)
	seq := fmt.Sprintf("(SELECT coalesce(max(seq), 0) + 3 FROM session_message WHERE session_id = '%s')", session)
	data := storetest.Quote(`{"time":{"created":NOW},` + fields + `}`)
	return id, fmt.Sprintf("INSERT INTO session_message VALUES ('%s', '%s', '%s', %s, NOW, %s)", id, session, kind, seq, data)
}

func (h host2) note(session, kind, fields string) writes {
	_, write := h.row(session, kind, fields)
	return writes{write}
}

func (h host2) ask(session, said string) writes {
	return h.note(session, "user", fmt.Sprintf(`"text":%q`, said))
}

func (h host2) begin() writes { return slices.Concat(session2(lead, "", "", ""), h.ask(lead, "Go.")) }

const (
	failure2        = `"error":{"type":"provider.auth","message":"no credit"}`
	fails2, aborts2 = `"finish":"error",` + failure2, `"finish":"error","error":{"type":"aborted","message":"Step interrupted"}`
)

// reply ends the turn too, unless the model goes on. It is never completed if ending is empty.
func (h host2) reply(session, said, ending string, calls ...call) writes {
	id, write := h.row(session, "assistant", `"agent":"build","model":{"id":"m"},"content":[{"type":"text","text":""}]`)
	set := func(path, value string) string {
		return fmt.Sprintf("UPDATE session_message SET data = json_set(data, '%s', json(%s)) WHERE id = '%s'", path, storetest.Quote(value), id)
	}
	all, lanes := writes{write}, []writes{{set("$.content[0].text", fmt.Sprintf("%q", said)), set("$.time.streamed", "NOW")}}
	for i, c := range calls {
		at := fmt.Sprintf("$.content[%d]", i+1)
		all = append(all, set(at, fmt.Sprintf(`{"type":"tool","id":%q,"name":%q,"state":{"status":"streaming","input":""},"time":{"created":NOW}}`, h.id("call"), c.tool)))
		lane := slices.Concat(writes{set(at+".state", `{"status":"running","metadata":{},"input":`+c.input+`}`)}, c.before, c.during)
		if c.end != "" {
			lane = append(lane, set(at+".state", `{"input":`+c.input+`,`+c.end+`}`)+";"+set(at+".time.completed", "NOW"))
		}
		lanes = append(lanes, lane)
	}
	if all = append(all, h.together(lanes...)...); ending != "" {
		all = append(all, patch("session_message", id, `{"tokens":{"input":9,"output":1},`+ending+`,"time":{"completed":NOW}}`))
	}
	if outcome := map[string]string{stops: `"succeeded"`, fails2: `"failed",` + failure2, aborts2: `"interrupted"`}[ending]; outcome != "" {
		all = append(all, h.note(session, "idle", `"outcome":`+outcome)...)
	}
	return all
}

func returns2(output, metadata string) string {
	return fmt.Sprintf(`"status":"completed","content":[{"type":"text","text":%q}],"metadata":{%s}`, output, metadata)
}

func errs2(kind, why, child string) string {
	return fmt.Sprintf(`"status":"error","error":{"type":%q,"message":%q},"metadata":{"sessionID":%q,"status":"running"}`, kind, why, child)
}

func wrapped2(child, state, answer string) string {
	return fmt.Sprintf("<subagent sessionID=%q state=%q>\n%s\n</subagent>", child, state, answer)
}

func answers2(child, answer string) string {
	return returns2(wrapped2(child, "completed", answer), `"sessionID":"`+child+`","status":"completed"`)
}

func (h host2) task(parent, child, agent, prompt, end string, replies ...writes) call {
	return call{
		tool: "subagent", input: fmt.Sprintf(`{"agent":%q,"description":"Do it","prompt":%q}`, agent, prompt), end: end,
		before: session2(child, parent, "Do it", agent),
		during: slices.Concat(h.ask(child, "You are a subagent spawned by another session.\n"+prompt), slices.Concat(replies...)),
	}
}

// answering is a task whose agent reads a file, and answers.
func (h host2) answering(parent, child, prompt, answer string) call {
	read := call{tool: "read", input: `{"path":"a"}`, end: returns2("words", "")}
	return h.task(parent, child, "scout", prompt, answers2(child, answer), h.reply(child, "Looking.", goesOn, read), h.reply(child, answer, stops))
}
