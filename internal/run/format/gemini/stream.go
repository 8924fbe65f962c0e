package gemini

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A stream reads stream-json, which has only the lead's steps. Its words come in
// fragments, so no line holds a whole message to read again.
type stream struct {
	isInTurn bool

	words  strings.Builder
	began  time.Time       // of the words
	spawns map[string]bool // that have not returned
}

func streamThread(files *merge.Files) *merge.Thread {
	s := &stream{spawns: map[string]bool{}}
	t := files.Lead(func() merge.Parser { return s })
	t.Bodies = nil
	files.AtEnd(t, s.end)
	return t
}

// end shows the last words of a stream that was cut off.
func (s *stream) end(to *merge.Steps) {
	s.flush(to)
	if s.isInTurn {
		to.Add(merge.UnfinishedTurn())
	}
}

func (s *stream) flush(to *merge.Steps) {
	if s.words.Len() > 0 {
		to.Add(merge.Step{Kind: merge.Say, Time: s.began, Text: s.words.String()})
		s.words.Reset()
	}
}

func (s *stream) Parse(line string, to *merge.Steps) bool {
	var kind, role, content string
	var c call
	scanner := jsonscan.New(line)
	for key := range scanner.Fields {
		switch key {
		case "type":
			kind = scanner.Text()
		case "timestamp":
			c.timestamp = scanner.Text()
		case "role":
			role = scanner.Text()
		case "content", "message":
			content = scanner.Text()
		case "tool_id":
			c.id = scanner.Text()
		case "tool_name":
			c.tool = scanner.Text()
		case "parameters":
			c.input = scanner.Raw()
		case "status", "severity":
			c.status = scanner.Text()
		case "output":
			c.display = scanner.Raw()
		case "error":
			c.response.JSON = gjson.Get(scanner.Raw(), "message").Raw
		}
	}
	if !scanner.Valid() {
		return false
	}
	at := run.ParseTime(c.timestamp)
	if kind == "message" && role == "assistant" {
		if s.words.Len() == 0 {
			s.began = at
		}
		s.words.WriteString(content)
		return true
	}
	s.flush(to)
	for _, step := range s.stepsOf(kind, content, &c, gjson.Parse(line)) {
		step.Time = at
		to.Add(step)
	}
	return true
}

func (s *stream) stepsOf(kind, content string, c *call, line gjson.Result) []merge.Step {
	switch kind {
	case "init":
		return []merge.Step{{Kind: merge.Usage, Reply: &merge.Reply{Model: line.Get("model").Str}}}
	case "message":
		s.isInTurn = true
		return []merge.Step{{Kind: merge.Prompt, Text: content}}
	case "tool_use":
		if c.isSpawn() {
			s.spawns[strings.Clone(c.id)] = true
		}
		return []merge.Step{c.step()}
	case "tool_result":
		if s.spawns[c.id] {
			delete(s.spawns, c.id)
			c.tool = "invoke_agent"
		}
		return []merge.Step{c.result()}
	case "error":
		if c.status != "warning" {
			return []merge.Step{{Kind: merge.Fail, Text: errorText(content)}}
		}
	case "result":
		s.isInTurn = false
		stats := line.Get("stats")
		tokens := tokensOf(stats.Get(`{"input":input_tokens,"output":output_tokens,cached}`))
		stop := merge.Step{Kind: merge.Stop}
		if c.status == "error" {
			stop.Status, stop.Text = run.Failed, cmp.Or(errorText(jsonscan.Unquote(c.response.JSON)), "an error")
		}
		return []merge.Step{{Kind: merge.Total, Reply: &merge.Reply{Tokens: tokens}}, stop}
	}
	return nil
}
