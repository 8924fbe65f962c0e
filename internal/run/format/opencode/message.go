package opencode

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
)

// A row is a message or a part, as JSON.
type row struct {
	key, created int64
	data         string
}

// A message is as it stood when it was read. The host updates it in place.
type message struct {
	row
	parts []row

	mayHavePartRows, isParsed bool

	id, role, agent, model, finish string
	failure                        string // as JSON
	completed                      int64
	tokens                         run.Tokens
	isSummary, isValid             bool

	// Only version 2 has these.
	isV2          bool
	streamed      int64 // when the model stopped writing; the reply is completed once its calls return
	text, command string
	status        string // of a compaction or a turn
}

// parse reads the message's fields, unless that has been done.
func (m *message) parse() {
	if m.isParsed {
		return
	}
	s := jsonscan.New(m.data)
	m.isParsed, m.isValid = true, s.IsObject()
	for key := range s.Fields {
		switch key {
		case "id":
			m.id = s.Text()
		case "role", "type":
			m.role = s.Text()
		case "agent":
			m.agent = s.Text()
		case "modelID":
			m.model = s.Text()
		case "model":
			m.model = cmp.Or(gjson.Get(s.Raw(), "id").Str, m.model)
		case "text":
			m.text = s.Text()
		case "command":
			m.command = s.Text()
		case "status", "outcome":
			m.status = s.Text()
		case "content":
			for range s.Items {
				m.parts = append(m.parts, row{key: int64(len(m.parts) + 1), data: s.Raw()})
			}
		case "finish":
			m.finish = s.Text()
		case "error":
			m.failure = strings.TrimPrefix(s.Raw(), "null")
		case "time":
			m.created, m.streamed, m.completed = scanTimes(s)
		case "tokens":
			m.tokens = scanTokens(s)
		case "summary":
			m.isSummary = s.Bool()
		}
	}
	m.isValid = m.isValid && s.Valid()
}

// isOver reports whether a reply has ended.
func (m *message) isOver() bool { return m.completed > 0 || m.failure != "" }

// isWriting reports whether the model is still writing one of a reply's texts.
func (m *message) isWriting(text *part) bool {
	if m.isV2 {
		return text.text == "" && m.streamed == 0 && !m.isOver()
	}
	return text.end == 0 && !m.isOver()
}

// placeOf is the row in which a part can be found again.
func (m *message) placeOf(part row) int64 {
	if m.isV2 {
		return m.key
	}
	return part.key
}
