package claude

import "github.com/agenthue/agenthue/internal/run/format/jsonscan"

// A line holds the fields that matter, which come in any order. A session's file
// and a stream spell some of them differently.
type line struct {
	kind, subtype, timestamp, cwd string
	sessionID, streamID           string
	requestedIn                   string // the session that made a reply, if a fork has copied it from there
	uuid, parentUUID              string
	agentID, speakerCall          string
	agentName, agentColor, team   string
	operation, title              string
	content, attachment, origin   string // as JSON

	isSidechain, isInjected, isSummary, isAPIError, isRejected, isForked bool

	message
	outcome outcome
}

type message struct {
	id, model, stopReason string
	usage                 usage
	blocks                []block
}

type block struct {
	kind, id, name       string
	text, input, content string // as JSON
	isError              bool
}

// An outcome is the host's own account of a tool's result.
type outcome struct {
	status, agentID, name, color string
	content, result, answers     string // as JSON
	stoppedTask, error           string
	notesBefore, notesAfter      int // blocks of content that the host added
	tokens, toolUses             int
	hasFailed                    bool
}

// scan fills an empty line.
func (l *line) scan(text string) bool {
	s := jsonscan.New(text)
	for key := range s.Fields {
		switch key {
		case "type":
			l.kind = s.Text()
		case "subtype":
			l.subtype = s.Text()
		case "timestamp", "written_at":
			l.timestamp = s.Text()
		case "cwd":
			l.cwd = s.Text()
		case "sessionId":
			l.sessionID = s.Text()
		case "session_id":
			l.streamID = s.Text()
		case "requestSessionId":
			l.requestedIn = s.Text()
		case "forkedFrom":
			l.isForked = s.IsObject()
		case "customTitle":
			l.title = s.Text()
		case "uuid":
			l.uuid = s.Text()
		case "parentUuid":
			l.parentUUID = s.Text()
		case "agentId", "agent_id":
			l.agentID = s.Text()
		case "parent_tool_use_id":
			l.speakerCall = s.Text()
		case "agentName":
			l.agentName = s.Text()
		case "agentColor":
			l.agentColor = s.Text()
		case "teamName":
			l.team = s.Text()
		case "operation":
			l.operation = s.Text()
		case "content":
			l.content = s.Raw()
		case "attachment":
			l.attachment = s.Raw()
		case "origin":
			l.origin = s.Raw()
		case "isSidechain":
			l.isSidechain = s.Bool()
		case "isMeta", "isSynthetic":
			l.isInjected = s.Bool() || l.isInjected
		case "isCompactSummary":
			l.isSummary = s.Bool()
		case "isApiErrorMessage", "is_api_error_message":
			l.isAPIError = s.Bool()
		case "toolDenialKind":
			l.isRejected = s.Text() == "user-rejected"
		case "message":
			l.message.scan(s)
		case "toolUseResult", "tool_use_result":
			l.outcome.scan(s)
		case "toolResultRemedy":
			for key := range s.Fields {
				if key == "message" {
					l.outcome.error = s.Text()
				}
			}
		}
	}
	return s.Valid()
}

func (m *message) scan(s *jsonscan.Scanner) {
	for key := range s.Fields {
		switch key {
		case "id":
			m.id = s.Text()
		case "model":
			m.model = s.Text()
		case "stop_reason":
			m.stopReason = s.Text()
		case "usage":
			m.usage = scanUsage(s, true)
		case "content":
			for range s.Items {
				m.blocks = append(m.blocks, scanBlock(s))
			}
		}
	}
}

func scanBlock(s *jsonscan.Scanner) (b block) {
	if !s.IsObject() {
		return block{kind: "text", text: s.Raw()}
	}
	for key := range s.Fields {
		switch key {
		case "type":
			b.kind = s.Text()
		case "text":
			b.text = s.Raw()
		case "id", "tool_use_id":
			b.id = s.Text()
		case "name":
			b.name = s.Text()
		case "input":
			b.input = s.Raw()
		case "content":
			b.content = s.Raw()
		case "is_error":
			b.isError = s.Bool()
		}
	}
	return b
}

func (o *outcome) scan(s *jsonscan.Scanner) {
	for key := range s.Fields {
		switch key {
		case "status":
			o.status = s.Text()
		case "agentId", "agent_id", "taskId":
			if id := s.Text(); o.agentID == "" {
				o.agentID = id
			}
		case "name":
			o.name = s.Text()
		case "color":
			o.color = s.Text()
		case "content":
			o.content = s.Raw()
		case "result":
			o.result = s.Raw()
		case "answers":
			o.answers = s.Raw()
		case "task_id":
			o.stoppedTask = s.Text()
		case "harnessNoteCount":
			o.notesBefore = s.Int()
		case "harnessTailCount":
			o.notesAfter = s.Int()
		case "totalTokens":
			o.tokens = s.Int()
		case "totalToolUseCount":
			o.toolUses = s.Int()
		case "success":
			o.hasFailed = s.Raw() == "false"
		}
	}
}
