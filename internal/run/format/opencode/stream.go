package opencode

import (
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A streamParser reads "opencode run --format json", which has the lead's parts,
// each once it is whole.
type streamParser struct {
	hasCalled bool // in the current reply, so the model will be asked again
}

func (sp *streamParser) Parse(line string, to *merge.Steps) bool {
	var p part
	var at int64
	problem := ""
	s := jsonscan.New(line)
	for key := range s.Fields {
		switch key {
		case "timestamp":
			at = s.Int64()
		case "part":
			p.scan(s)
		case "error":
			problem = s.Raw()
		}
	}
	switch {
	case problem != "":
		*to = append(*to, failure(problem, at, true)...)
	case p.isSpeech():
		to.Add(p.beginning())
	case p.kind == "tool" && p.hasReturned():
		sp.hasCalled = sp.hasCalled || !p.isRunByProvider
		result := p.result()
		p.child = result.Agent // a failed call of version 2 names it only in its error
		*to = append(*to, p.beginning(), result)
		if result.Agent != "" {
			to.Add(merge.Step{Kind: merge.AgentsGap, Text: "the tokens and calls of sub-agents, which a stream leaves out"})
		}
	case p.kind == "step-finish":
		to.Add(merge.Step{Kind: merge.Usage, Time: run.UnixMilli(at), Reply: &merge.Reply{Tokens: p.tokens}})
		if endsTurn(p.reason) && !sp.hasCalled {
			to.Add(merge.Step{Kind: merge.Stop})
		}
		sp.hasCalled = false
	}
	return s.Valid()
}
