package claude

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// addRewind marks a rewind at the first line after it, which is a prompt only if the
// human ran no command first. Claude Code 2.1.358 has no line for the rewind itself.
func (p *parser) addRewind(text string) {
	parent := p.parentUUID
	switch {
	case !p.isLead():
		return
	case p.noteSession() && parent == "" && p.subtype != "compact_boundary": // sessions that were joined into one input
		p.history.StartOver(p.uuid)
		return
	case p.kind == "assistant" && p.hasOpenCommand: // a skill or a shell command, which can be rewound like a prompt
		p.hasOpenCommand = false
		p.history.BeginTurn(p.uuid)
		return
	case p.subtype == "compact_boundary":
		// Summing up a part of the session also goes on from an earlier line, and abandons nothing.
		if how := gjson.Get(text, "compactMetadata"); how.Get("trigger").Str == "manual" && !how.Get("messagesSummarized").Exists() {
			parent = gjson.Get(text, "logicalParentUuid").Str
		}
	case p.kind != "user" && p.kind != "system" && p.kind != "attachment":
		return
	case slices.ContainsFunc(p.blocks, func(b block) bool { return b.kind == "tool_result" }): // its parent is its call
		return
	}
	if parent == "" && !isCommandLine(text) {
		return
	}
	if rewind, ok := p.history.GoOn(p.uuid, parent); ok {
		p.out.Add(rewind)
	}
}

// noteSession reports whether the line names another session or folder than the line before.
func (p *parser) noteSession() (hasChanged bool) {
	if p.uuid == "" || p.sessionID == "" || p.sessionID == p.lastSessionID && p.cwd == p.lastFolder {
		return false
	}
	p.lastSessionID, p.lastFolder = strings.Clone(p.sessionID), strings.Clone(p.cwd)
	return true
}

func isCommandLine(text string) bool {
	return slices.ContainsFunc([]string{`"<command-name>`, `"<command-message>`, `"<local-command-caveat>`, `"<bash-input>`}, func(opening string) bool {
		return strings.Contains(text, opening)
	})
}
