package qwen

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/format/parts"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A stream reads stream-json. Of a sub-agent it has the task, the calls and the
// outcome, but not the words between them.
type stream struct {
	calls calls
}

type block struct {
	kind, text, call, tool, json string
	isError                      bool
}

func scanBlock(s *jsonscan.Scanner) (b block) {
	for key := range s.Fields {
		switch key {
		case "type":
			b.kind = s.Text()
		case "text":
			b.text = s.Text()
		case "id", "tool_use_id":
			b.call = s.Text()
		case "name":
			b.tool = s.Text()
		case "input", "content":
			b.json = s.Raw()
		case "is_error":
			b.isError = s.Bool()
		}
	}
	return b
}

func (p *stream) Parse(line string, to *merge.Steps) bool {
	var kind, parent string
	var blocks []block
	var reply merge.Reply
	s := jsonscan.New(line)
	for key := range s.Fields {
		switch key {
		case "type":
			kind = s.Text()
		case "parent_tool_use_id":
			parent = s.Text()
		case "message":
			blocks, reply = scanMessage(s)
		}
	}
	if !s.Valid() {
		return false
	}
	first := len(*to)
	switch kind {
	case "system":
		addStreamNews(gjson.Parse(line), to)
	case "result":
		to.Add(merge.Step{Kind: merge.Total, Reply: &merge.Reply{Tokens: streamTokens(gjson.Get(line, "usage"))}})
		stop := merge.Step{Kind: merge.Stop}
		if gjson.Get(line, "is_error").Bool() {
			stop.Status, stop.Text = run.Failed, cmp.Or(gjson.Get(line, "error.message").Str, "an error")
		}
		to.Add(stop)
	case "assistant", "user":
		for _, b := range blocks {
			p.addBlock(b, kind == "assistant", parent != "", to)
		}
		if len(p.calls) > 0 {
			to.Add(merge.Step{Kind: merge.AgentsGap, Text: "each sub-agent's own tokens, which a stream gives only as a sum at its end"})
		}
		if kind == "assistant" {
			to.Add(merge.Step{Kind: merge.Usage, Reply: &reply})
		}
	}
	for i := first; i < len(*to); i++ {
		(*to)[i].SpeakerCall = parent
	}
	return true
}

func scanMessage(s *jsonscan.Scanner) (blocks []block, reply merge.Reply) {
	for key := range s.Fields {
		switch key {
		case "model":
			reply.Model = s.Text()
		case "content":
			for range s.Items {
				blocks = append(blocks, scanBlock(s))
			}
		case "usage":
			reply.Tokens = streamTokens(gjson.Parse(s.Raw()))
		}
	}
	return blocks, reply
}

func streamTokens(usage gjson.Result) run.Tokens {
	count := func(key string) int { return int(usage.Get(key).Int()) }
	cached := count("cache_read_input_tokens")
	return run.Tokens{Input: max(count("input_tokens")-cached, 0), Output: count("output_tokens"), CacheRead: cached}
}

func (p *stream) addBlock(b block, isReply, isChild bool, to *merge.Steps) {
	switch {
	case b.kind == "text" && isReply && strings.HasPrefix(b.text, "[API Error: "): // the result has it too
	case b.kind == "text" && isReply:
		to.Add(merge.Step{Kind: merge.Say, Text: b.text})
	case b.kind == "text" && isChild: // the lead's are the host's notices
		to.Add(merge.Step{Kind: merge.Prompt, Text: b.text})
	case b.kind == "tool_use":
		to.Add(p.calls.call(b.call, b.tool, b.json))
	case b.kind == "tool_result":
		to.Add(p.calls.result(parts.Part{Call: b.call, JSON: b.json, IsError: b.isError}, ""))
	}
}

func addStreamNews(line gjson.Result, to *merge.Steps) {
	data := line.Get("data")
	step := merge.Step{Agent: data.Get("task_id").Str, Call: data.Get("tool_use_id").Str}
	switch line.Get("subtype").Str {
	case "init":
		step.Kind, step.Text = merge.Folder, line.Get("cwd").Str
	case "task_started":
		step.Kind, step.Status = merge.Launch, run.Running
	case "task_notification":
		step.Kind, step.Status = merge.Report, merge.StatusOf(data.Get("status").Str)
	default:
		return
	}
	to.Add(step)
}
