package codex

import "github.com/agenthue/agenthue/internal/run/merge"

// A helperParser reads a thread that Codex starts to serve another, such as the one that
// judges approvals under --approve-for-me. It is no member of the team, so only its tokens
// are kept, as those of a second model.
type helperParser struct {
	parser parser
	steps  merge.Steps
}

func (p *helperParser) Parse(line string, to *merge.Steps) bool {
	p.steps = p.steps[:0]
	defer func() { clear(p.steps) }()
	if !p.parser.Parse(line, &p.steps) {
		return false
	}
	for _, step := range p.steps {
		if step.Kind == merge.Usage && step.Reply.Tokens.Total() > 0 {
			to.Add(merge.Step{Kind: merge.Usage, Time: step.Time, Reply: &merge.Reply{Extra: step.Reply.Tokens}})
		}
	}
	return true
}
