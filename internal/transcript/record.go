package transcript

import "time"

// A record is one line of a Claude Code or pi session, in terms common to both.
// Parsing one needs no state.
type record struct {
	at   time.Time
	role string // "user", "assistant", or "" for neither

	// Whose line it is, where the file does not say.
	sidechain        bool
	agentID, ownCall string
	uuid, parentUUID string

	texts   []string
	calls   []toolCall
	reports []report
	model   string
	tokens  int
	endTurn bool

	// What the line says of the session's lead.
	leadName, leadColor string
}

type toolCall struct {
	id, tool, summary string
	spawn             *spawn // it starts an agent
	to, message       string // it writes to one
}

type spawn struct {
	name, agentType, description, prompt string
	background                           bool
}

// A report is news of a call or of the agent that it started.
type report struct {
	callID, agentID  string
	status           Status // empty for a tool result that says none
	isResult         bool   // the call itself has returned
	name, color      string
	tokens, toolUses int

	// content is the report's text, and whether it is an error. It is read late,
	// because most results belong to other tools and can be huge.
	content func() (text string, failed bool)
}

func said(text string) func() (string, bool) { return func() (string, bool) { return text, false } }
