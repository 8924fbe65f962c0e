package codex

import (
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
)

// A payload has the common fields of a line's payload or of its item, as JSON.
// The rare ones are looked up in the line.
type payload struct {
	kind, id, role, call, tool, namespace, status, source string // decoded

	content, input, output, model string
	usage, info, questions        string
}

// scan reads the value of key, if it is one of the common fields.
func (p *payload) scan(s *jsonscan.Scanner, key string) {
	switch key {
	case "type":
		p.kind = s.Text()
	case "id":
		p.id = s.Text()
	case "role":
		p.role = s.Text()
	case "call_id":
		p.call = s.Text()
	case "name", "tool":
		p.tool = s.Text()
	case "namespace", "server":
		p.namespace = s.Text()
	case "status":
		p.status = s.Text()
	case "source":
		p.source = s.Text()
	case "content", "message", "text":
		p.content = s.Raw()
	case "arguments", "input", "action", "command":
		p.input = s.Raw()
	case "output", "aggregated_output", "result":
		p.output = s.Raw()
	case "model":
		p.model = s.Raw()
	case "usage":
		p.usage = s.Raw()
	case "questions":
		p.questions = s.Raw()
	case "info":
		p.info = s.Raw()
	}
}

func (p *payload) text() string { return run.Content(p.content).Decode() }

func (p *payload) hasFailed() bool { return p.status == "failed" || p.status == "declined" }

// tokensOf reads a usage, whose input includes what was cached.
func tokensOf(usage string) (t run.Tokens) {
	s := jsonscan.New(usage)
	for key := range s.Fields {
		switch key {
		case "input_tokens":
			t.Input = s.Int()
		case "cached_input_tokens":
			t.CacheRead = s.Int()
		case "cache_write_input_tokens":
			t.CacheWrite = s.Int()
		case "output_tokens":
			t.Output = s.Int()
		}
	}
	t.Input = max(t.Input-t.CacheRead-t.CacheWrite, 0)
	return t
}
