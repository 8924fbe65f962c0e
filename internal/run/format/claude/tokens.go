package claude

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A usage is what a reply used, or one of the iterations that it took.
type usage struct {
	kind   string // of an iteration
	tokens run.Tokens

	// extra sums up the iterations that the reply's own figures leave out: those of
	// an advisor, which is a second model, and of a compaction on the server.
	extra run.Tokens
}

func scanUsage(s *jsonscan.Scanner, isReply bool) (u usage) {
	for key := range s.Fields {
		switch {
		case key == "type":
			u.kind = s.Text()
		case key == "input_tokens":
			u.tokens.Input = s.Int()
		case key == "output_tokens":
			u.tokens.Output = s.Int()
		case key == "cache_read_input_tokens":
			u.tokens.CacheRead = s.Int()
		case key == "cache_creation_input_tokens":
			u.tokens.CacheWrite = s.Int()
		case key == "iterations" && isReply:
			for range s.Items {
				if iteration := scanUsage(s, false); iteration.kind == "advisor_message" || iteration.kind == "compaction" {
					u.extra = u.extra.Plus(iteration.tokens)
				}
			}
		}
	}
	return u
}

// isCopied reports whether a fork has copied the line from the session that it began
// from, where its tokens count. The copy of a sub-agent's line keeps that session's id.
func (p *parser) isCopied() bool {
	return p.isForked || p.requestedIn != "" && p.requestedIn != p.sessionID ||
		p.ownIDs != nil && p.sessionID != "" && !slices.Contains(p.ownIDs, p.sessionID)
}

func (p *parser) addUsage() {
	reply := &merge.Reply{ID: p.id, Model: p.model}
	if !p.isCopied() {
		reply.Tokens, reply.Extra = p.usage.tokens, p.usage.extra
	}
	if reply.Tokens.Total() == 0 && reply.Model == "" {
		return
	}
	p.out.Add(merge.Step{Kind: merge.Usage, Reply: reply})
	if p.isLead() {
		p.stream.add(reply)
	}
	p.stream.isUnsettled = p.stream.isUnsettled || p.isStream() && reply.Tokens.Total() > 0
}

// streamTokens mends a stream's counts. There a reply has the output tokens from when it
// began, and most of the sub-agents' replies are left out. A turn's result has the truth.
type streamTokens struct {
	last            merge.Reply // of the lead
	counted, actual int         // the lead's output tokens, by its replies and by the results
	total           run.Tokens  // of the whole run, by the results
	isUnsettled     bool        // there has been a reply since the last result
}

func (c *streamTokens) add(reply *merge.Reply) {
	if reply.ID != "" && reply.ID == c.last.ID {
		c.counted -= c.last.Tokens.Output
	}
	c.last, c.counted = *reply, c.counted+reply.Tokens.Output
}

// addTurnTokens adds what a turn's result counts beyond the replies before it.
func (p *parser) addTurnTokens(result gjson.Result) {
	c := &p.stream
	c.isUnsettled = false
	c.actual += int(result.Get("usage.output_tokens").Int())
	if c.last.ID != "" && c.actual > c.counted {
		mended := c.last
		mended.Tokens.Output += c.actual - c.counted
		c.add(&mended)
		p.out.Add(merge.Step{Kind: merge.Usage, Reply: &mended})
	}
	// In the versions that have both, modelUsage also counts the session's earlier streams.
	if added := result.Get("model_usage_since_last_result"); added.Exists() {
		c.total = c.total.Plus(sumOfModels(added))
	} else {
		c.total = sumOfModels(result.Get("modelUsage"))
	}
	p.out.Add(merge.Step{Kind: merge.Total, Reply: &merge.Reply{Tokens: c.total}})
}

func sumOfModels(byModel gjson.Result) (sum run.Tokens) {
	for _, used := range byModel.ForEach {
		count := func(key string) int { return int(used.Get(key).Int()) }
		sum = sum.Plus(run.Tokens{
			Input: count("inputTokens"), Output: count("outputTokens"),
			CacheRead: count("cacheReadInputTokens"), CacheWrite: count("cacheCreationInputTokens"),
		})
	}
	return sum
}
