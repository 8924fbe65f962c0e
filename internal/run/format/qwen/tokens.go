package qwen

import (
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
)

// counts are a request's tokens as Qwen Code records them. The prompt includes what was cached.
type counts struct{ prompt, cached, output, thoughts, total int }

// scan reads the value of key if it is a count, by its name in a reply or in telemetry.
func (c *counts) scan(s *jsonscan.Scanner, key string) {
	switch key {
	case "promptTokenCount", "input_token_count":
		c.prompt = s.Int()
	case "cachedContentTokenCount", "cached_content_token_count":
		c.cached = s.Int()
	case "candidatesTokenCount", "output_token_count":
		c.output = s.Int()
	case "thoughtsTokenCount", "thoughts_token_count":
		c.thoughts = s.Int()
	case "totalTokenCount", "total_token_count":
		c.total = s.Int()
	}
}

// tokens converts the counts. Only some providers include thoughts in the output, and the total tells which.
func (c counts) tokens() run.Tokens {
	if c.total != c.prompt+c.output {
		c.output += c.thoughts
	}
	return run.Tokens{Input: max(c.prompt-c.cached, 0), Output: c.output, CacheRead: c.cached}
}

func tokensOf(usage string) run.Tokens {
	var c counts
	s := jsonscan.New(usage)
	for key := range s.Fields {
		c.scan(s, key)
	}
	return c.tokens()
}
