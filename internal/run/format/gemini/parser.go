package gemini

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/format/parts"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A parser reads a session. A message is written again whenever it changes, so
// each of its texts, counts, calls and results is taken the first time.
type parser struct {
	isChild bool
	folder  string

	sessionID  string
	isSubagent bool

	out                             *merge.Steps
	said, counted, called, returned merge.LineTree
	parts                           []parts.Part

	prompts     []string // their ids, or "" for one that the host has taken back
	answered    int      // how many of the prompts came before the model's last reply
	isExplained bool     // the last of them was cancelled, or got an error

	// Compaction writes the header again, then a summary as a user message, then recent
	// messages under new ids, and last a $patch. Prompts in between are copies. Resuming
	// writes the header and the $patch alone.
	recordsHistory bool // this version writes such copies
	needsPatch     bool // there have been replies since the last $patch
	isCompacting   bool // the header has been written again, and the $patch has not
}

// A record is a line, or a message within one.
type record struct {
	id, timestamp, kind, model string
	content, display           string // this and the rest as JSON
	tokens, set, messages      string
	calls                      []call
	sessionID, sessionKind     string
	rewindTo                   string
	isPatch                    bool
}

func (r *record) scan(s *jsonscan.Scanner) {
	for key := range s.Fields {
		switch key {
		case "id":
			r.id = s.Text()
		case "timestamp":
			r.timestamp = s.Text()
		case "type":
			r.kind = s.Text()
		case "model":
			r.model = s.Text()
		case "content":
			r.content = s.Raw()
		case "displayContent":
			r.display = s.Raw()
		case "tokens":
			r.tokens = s.Raw()
		case "toolCalls":
			for range s.Items {
				r.calls = append(r.calls, scanCall(s))
			}
		case "sessionId":
			r.sessionID = s.Text()
		case "kind":
			r.sessionKind = s.Text()
		case "messages":
			r.messages = s.Raw()
		case "$set":
			r.set = s.Raw()
		case "$rewindTo":
			r.rewindTo = s.Text()
		case "$patch":
			r.isPatch = true
		}
	}
}

func (p *parser) Parse(line string, to *merge.Steps) bool {
	var r record
	s := jsonscan.New(line)
	r.scan(s)
	if !s.Valid() {
		return false
	}
	p.out = to
	p.addRecord(&r)
	p.out = nil
	return true
}

func (p *parser) addRecord(r *record) {
	switch {
	case r.id != "":
		p.addMessage(r)
	case r.set != "":
		var set record
		set.scan(jsonscan.New(r.set))
		if set.messages != "" {
			// Some versions write the whole history again, under any ids. Only the first such list is read.
			if len(p.prompts) == 0 {
				p.addMessages(set.messages)
			}
			p.needsPatch, p.isCompacting = false, false
		} else if set.sessionID != "" {
			p.isCompacting = p.recordsHistory && p.needsPatch
		}
	case r.isPatch:
		p.needsPatch, p.isCompacting = false, false
	case r.rewindTo != "":
		p.addRewind(r.rewindTo)
	case r.sessionID != "" && p.sessionID == "":
		p.sessionID, p.isSubagent = strings.Clone(r.sessionID), r.sessionKind == "subagent"
		if p.folder != "" {
			p.out.Add(merge.Step{Kind: merge.Folder, Text: p.folder})
		}
		p.addMessages(r.messages)
	}
}

func (p *parser) addMessages(list string) {
	s := jsonscan.New(list)
	for range s.Items {
		var message record
		message.scan(s)
		if message.id != "" {
			p.addMessage(&message)
		}
	}
}

// addRewind reads a $rewindTo. The host also writes one to take back a request that got
// no reply, and in a headless run that is the only record of the error.
func (p *parser) addRewind(id string) {
	at := slices.Index(p.prompts, id)
	if at < 0 {
		return
	}
	switch {
	case p.isChild:
	case at >= p.answered && !p.isExplained:
		p.out.Add(merge.Step{Kind: merge.Fail, Text: "the request got no reply"})
	case at < p.answered:
		p.out.Add(merge.RewindBy(len(p.prompts) - at))
		p.prompts, p.answered = p.prompts[:at], at
	}
	clear(p.prompts[at:]) // they are still shown, so a later rewind must count them
	p.needsPatch = false  // the replies may be gone
}

func (p *parser) addMessage(m *record) {
	first := len(*p.out)
	switch {
	case m.kind == "gemini":
		p.addReply(m)
	case !p.said.Add(m.id):
	case m.kind == "user":
		p.addPrompt(m)
	case m.kind == "error":
		p.isExplained = true
		p.out.Add(merge.Step{Kind: merge.Fail, Text: errorText(p.textOf(m.content))})
	case m.kind == "info" && m.content == `""`: // the only trace of a /compress that saved nothing
		p.noteUnrecorded()
	case m.kind == "info" && m.content == `"Request cancelled."`:
		p.isExplained = true
		p.out.Add(merge.Step{Kind: merge.Stop, Status: run.Stopped})
	}
	if len(*p.out) > first {
		at := run.ParseTime(m.timestamp)
		for i := first; i < len(*p.out); i++ {
			if step := &(*p.out)[i]; step.Time.IsZero() {
				step.Time = at
			}
		}
	}
}

// noteUnrecorded is called at each sign of a request whose tokens are in no file.
func (p *parser) noteUnrecorded() {
	p.out.Add(merge.Step{Kind: merge.Gap, Text: "the tokens of summaries and web tools, which Gemini CLI does not record"})
}

func (p *parser) textOf(content string) string {
	p.parts = parts.Scan(jsonscan.New(content), p.parts[:0])
	defer clear(p.parts)
	return parts.Text(p.parts)
}

// errorText takes a message out of "[API Error: …]", and drops the advice after it.
func errorText(message string) string {
	if inner, ok := strings.CutPrefix(message, "[API Error: "); ok {
		if end := strings.LastIndexByte(inner, ']'); end >= 0 {
			return inner[:end]
		}
	}
	return message
}

func (p *parser) addPrompt(m *record) {
	typed := merge.WithoutTag(p.textOf(m.content), "hook_context")
	switch trimmed := strings.TrimSpace(typed); {
	case strings.HasPrefix(trimmed, "<session_context>"):
		p.recordsHistory = true
		return
	case strings.HasPrefix(trimmed, "<") && strings.Contains(trimmed, "</state_snapshot>"):
		p.isCompacting = true
		p.noteUnrecorded()
		return
	case trimmed == "" || isFromHost(trimmed, p.isChild):
		return
	case m.display != "" && m.display != "null":
		typed = p.textOf(m.display)
	}
	p.isExplained = false
	p.prompts = append(p.prompts, strings.Clone(m.id))
	if p.isCompacting {
		return
	}
	if command, ok := strings.CutPrefix(typed, "I ran the following shell command:\n```sh\n"); ok {
		command, _, _ = strings.Cut(command, "\n```")
		typed = "! " + command
	} else if p.isChild && strings.HasPrefix(typed, "Your task is") { // a built-in agent's template
		for _, tag := range []string{"objective", "question", "task"} {
			if task := merge.Between(typed, tag); task != "" {
				typed = task
				break
			}
		}
	}
	p.out.Add(merge.Step{Kind: merge.Prompt, Text: typed})
}

func isFromHost(text string, isChild bool) bool {
	return strings.HasPrefix(text, "System: Potential loop detected") || text == "System: Please continue." ||
		strings.HasPrefix(text, "Background execution update:\n") ||
		strings.HasPrefix(text, "Here is the user's editor context as a JSON object.") ||
		strings.HasPrefix(text, "Here is a summary of changes in the user's editor context,") ||
		isChild && strings.Contains(text, "You have one final chance to complete the task")
}

func (p *parser) addReply(m *record) {
	if m.model == "" && len(m.calls) == 0 && strings.HasPrefix(m.content, "[") {
		return // the host wrote it in the model's name
	}
	p.answered, p.needsPatch, p.isCompacting = len(p.prompts), true, false
	isNew := m.content != `""` && p.said.Add(m.id)
	if isNew {
		p.out.Add(merge.Step{Kind: merge.Say, Text: p.textOf(m.content)})
	}
	if strings.HasPrefix(m.tokens, "{") && p.counted.Add(m.id) {
		p.out.Add(merge.Step{Kind: merge.Usage, Reply: &merge.Reply{Model: m.model, Tokens: tokensOf(gjson.Parse(m.tokens))}})
	}
	// Calls, if there are any, follow at once.
	if isNew && len(m.calls) == 0 && !p.isChild {
		p.out.Add(merge.Step{Kind: merge.Stop})
	}
	p.addCalls(m.calls)
}

// tokensOf reads counts whose input includes what was cached, and whose output leaves out thoughts.
func tokensOf(counts gjson.Result) (t run.Tokens) {
	for key, value := range counts.ForEach {
		switch n := int(value.Int()); key.Str {
		case "input", "tool":
			t.Input += n
		case "output", "thoughts":
			t.Output += n
		case "cached":
			t.CacheRead = n
		}
	}
	t.Input = max(t.Input-t.CacheRead, 0)
	return t
}
