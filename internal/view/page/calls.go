package page

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/internal/view/render"
)

// A call is what an entry has of a tool call and its result.
type call struct {
	tool    string
	subject string   // its description or its question
	files   []string // or else the files that it is about
	input   []argument
	isMade  bool // false while only its result has been read

	status   run.Status
	result   string
	returned time.Time
}

type argument struct{ name, value string }

type callKey struct{ agent, id string }

// pair returns the entry of a call or a result. It is that of the other of the two
// if that has come, whichever came first.
func (c *Conversation) pair(e *run.Event, at time.Time) *call {
	key := callKey{strings.Clone(e.Agent), strings.Clone(e.Call)}
	if other := c.calls[key]; other != nil && other.call.isMade != (e.Kind == run.Tool) {
		delete(c.calls, key)
		return other.call
	}
	item := &entry{kind: run.Tool, at: at, call: &call{tool: c.keep(cmp.Or(e.Tool, "tool"))}}
	if e.Kind == run.Tool || e.Call != "" {
		c.calls[key] = item
	}
	c.add(e, item)
	return item.call
}

func (c *Conversation) addCall(e *run.Event, at time.Time) {
	made, input := c.pair(e, at), gjson.Parse(e.Input)
	made.tool, made.status, made.isMade = strings.Clone(e.Tool), cmp.Or(made.status, e.Status), true
	description, file := input.Get("description").Str, render.NamedFile(input)
	switch {
	case e.Question != "":
		made.subject = c.keep(e.Question)
	case len(e.Edits) > 0:
		for _, path := range e.Edits {
			made.files = append(made.files, c.keep(text.Line(path)))
		}
	case description != "":
		made.subject = c.keep(description)
	case file != "":
		made.files = []string{c.keep(text.Line(file))}
	}
	if c.HasResults && input.Exists() {
		input.ForEach(func(name, value gjson.Result) bool {
			made.input = append(made.input, argument{c.keep(text.Line(name.Str)), c.keep(text.Clean(value.String()))})
			return true
		})
	}
}

// addResult shows a result that has no call too: the call may be shown as a message or
// a task, or be yet to come.
func (c *Conversation) addResult(e *run.Event, at time.Time) {
	if c.calls[callKey{e.Agent, e.Call}] == nil && e.Status == run.Done && !c.HasResults {
		return
	}
	returned := c.pair(e, at)
	returned.status, returned.returned = e.Status, at
	if c.HasResults {
		returned.result = c.keep(cmp.Or(e.Output.Text(), e.Text))
	}
}

// headline is what stands after a call's tool, on one line. With results, a call that
// has no file or description shows its first argument.
func (p *page) headline(c *call) string {
	const longest = 200
	subject := withoutCutWord(c.subject)
	if subject == "" && len(c.files) == 0 && len(c.input) > 0 {
		subject = p.masker.Field(c.input[0].name, c.input[0].value)
	}
	for _, path := range c.files {
		subject += " " + p.ShortPath(path)
	}
	// Masking comes first, since a credential that is cut short may lose its form.
	return text.Line(text.Clip(strings.TrimSpace(p.masker.Text(subject)), longest))
}
