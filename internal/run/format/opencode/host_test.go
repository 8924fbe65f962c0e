package opencode_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/agenthue/agenthue/internal/testkit/storetest"
)

const schema = `
	CREATE TABLE session (id text PRIMARY KEY, parent_id text, directory text, title text, revert text, time_created integer, time_updated integer);
	CREATE TABLE message (id text PRIMARY KEY, session_id text, time_created integer, data text);
	CREATE TABLE part (id text PRIMARY KEY, message_id text, session_id text, time_created integer, data text);
	CREATE TABLE event (aggregate_id text, type text, data text);`

// writes is statements in order, in which NOW stands for the time of each.
type writes = []string

// A host makes the writes that opencode does, in one of their possible orders.
type host struct {
	rng    *rand.Rand
	serial int
}

func (h *host) id(prefix string) string { h.serial++; return fmt.Sprintf("%s_%04d", prefix, h.serial) }

func timed(all writes) writes { return timedFrom(1767225600000, all) }

func timedFrom(start int64, all writes) writes {
	for i := range all {
		all[i] = strings.ReplaceAll(all[i], "NOW", strconv.FormatInt(start+int64(i)*100, 10))
	}
	return all
}

// together interleaves writes that are made side by side.
func (h *host) together(lanes ...writes) (all writes) {
	for len(lanes) > 0 {
		i := h.rng.IntN(len(lanes))
		n := min(1+h.rng.IntN(6), len(lanes[i]))
		if all, lanes[i] = append(all, lanes[i][:n]...), lanes[i][n:]; len(lanes[i]) == 0 {
			lanes = slices.Delete(lanes, i, i+1)
		}
	}
	return all
}

func session(id, parent, title string) writes {
	return writes{fmt.Sprintf("INSERT INTO session VALUES ('%s', nullif('%s', ''), '/project', '%s', NULL, NOW, NOW)", id, parent, title)}
}

func (h *host) message(session, fields string) (id, write string) {
	id = h.id("msg")
	return id, fmt.Sprintf(`INSERT INTO message VALUES ('%s', '%s', NOW, '{%s,"time":{"created":NOW}}')`, id, session, fields)
}

func (h *host) part(message, data string) (id, write string) {
	id = h.id("prt")
	return id, fmt.Sprintf("INSERT INTO part VALUES ('%s', '%s', '', NOW, %s)", id, message, storetest.Quote(data))
}

func patch(table, id, data string) string {
	return fmt.Sprintf("UPDATE %s SET data = json_patch(data, %s) WHERE id = '%s'", table, storetest.Quote(data), id)
}

func text(said string) string { return fmt.Sprintf(`{"type":"text","text":%q}`, said) }

func synthetic(said string) string {
	return fmt.Sprintf(`{"type":"text","synthetic":true,"text":%q}`, said)
}

func (h *host) ask(session, agent string, parts ...string) writes {
	id, write := h.message(session, `"role":"user","agent":"`+agent+`"`)
	all := writes{write}
	for _, data := range parts {
		_, write = h.part(id, data)
		all = append(all, write)
	}
	return all
}

// A call ends in the state `end`, unless that is empty.
type call struct {
	tool, input, child string
	before, during     writes
	end                string
}

const (
	stops, goesOn = `"finish":"stop"`, `"finish":"tool-calls"`
	fails         = `"error":{"name":"APIError","data":{"message":"no credit"}}`
	aborts        = `"error":{"name":"MessageAbortedError","data":{"message":"Aborted"}}`
)

// reply is never completed if ending is empty, as when the host is killed.
func (h *host) reply(session, said, ending string, calls ...call) writes {
	id, write := h.message(session, `"role":"assistant","modelID":"m","summary":`+strconv.FormatBool(said == "SUMMARY"))
	textID, textWrite := h.part(id, `{"type":"text","text":"","time":{"start":NOW}}`)
	all, lanes := writes{write, textWrite}, []writes{{patch("part", textID, fmt.Sprintf(`{"text":%q,"time":{"end":NOW}}`, said))}}
	for _, c := range calls {
		callID, write := h.part(id, fmt.Sprintf(`{"type":"tool","tool":%q,"callID":%q,"state":{"status":"pending"}}`, c.tool, h.id("call")))
		lane := slices.Concat(writes{patch("part", callID, `{"state":{"status":"running","input":`+c.input+`,"time":{"start":NOW}}}`)}, c.before)
		if c.child != "" {
			lane = append(lane, patch("part", callID, `{"state":{"metadata":{"sessionId":"`+c.child+`"}}}`))
		}
		if lane = append(lane, c.during...); c.end != "" {
			lane = append(lane, patch("part", callID, `{"state":{`+c.end+`,"time":{"end":NOW}}}`))
		}
		all, lanes = append(all, write), append(lanes, lane)
	}
	if all = append(all, h.together(lanes...)...); ending != "" {
		all = append(all, patch("message", id, `{"tokens":{"input":9,"output":1}}`), patch("message", id, `{`+ending+`,"time":{"completed":NOW}}`))
	}
	return all
}

func returns(output string) string { return fmt.Sprintf(`"status":"completed","output":%q`, output) }

func errs(why string) string { return fmt.Sprintf(`"status":"error","error":%q`, why) }

func wrapped(child, state, answer string) string {
	return fmt.Sprintf("<task id=%q state=%q>\n<task_result>\n%s\n</task_result>\n</task>", child, state, answer)
}

func (h *host) task(parent, child, agent, prompt, end string, replies ...writes) call {
	return call{
		tool: "task", input: fmt.Sprintf(`{"subagent_type":%q,"description":"Do it","prompt":%q}`, agent, prompt), child: child, end: end,
		before: session(child, parent, "Do it (@"+agent+" subagent)"), during: slices.Concat(h.ask(child, agent, text(prompt)), slices.Concat(replies...)),
	}
}

// answering is a task whose agent reads a file, and answers.
func (h *host) answering(parent, child, prompt, answer string) call {
	read := call{tool: "read", input: `{"filePath":"a"}`, end: returns("words")}
	return h.task(parent, child, "scout", prompt, returns(wrapped(child, "completed", answer)), h.reply(child, "Looking.", goesOn, read), h.reply(child, answer, stops))
}

// revert goes back to a message, and then deletes it and those after, as the next prompt does.
func revert(session string, from int) writes {
	first := fmt.Sprintf("(SELECT id FROM message WHERE session_id = '%s' ORDER BY id LIMIT 1 OFFSET %d)", session, from)
	abandoned := fmt.Sprintf("FROM message WHERE session_id = '%s' AND id >= %s", session, first)
	return writes{
		fmt.Sprintf("UPDATE session SET revert = json_object('messageID', %s), time_updated = NOW WHERE id = '%s'", first, session),
		"INSERT INTO event SELECT session_id, 'message.removed.1', json_object('messageID', id) " + abandoned + "; DELETE " + abandoned +
			"; DELETE FROM part WHERE message_id NOT IN (SELECT id FROM message); UPDATE session SET revert = NULL",
	}
}
