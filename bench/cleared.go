package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// cleared checks that a teammate who outlasts many /clears costs no more for each than for a few.
func (c *commands) cleared() {
	report := func(sessions int) []string { return c.ours("report", c.clearedSessions(sessions)) }
	t := c.race(5, report(200), report(20))
	within("report, each of 200 /clears with a teammate", t[0]/200, "each of 20", t[1]/20, sameWithinNoise)
}

// clearedSessions is the last of a chain of Claude Code sessions, the first of which starts a teammate.
func (c *commands) clearedSessions(count int) string {
	at := func(session int) time.Time { return time.Date(2026, 1, 1, 0, session, 0, 0, time.UTC) }
	turn := func(role string, session int, content any) object {
		return object{"type": role, "sessionId": fmt.Sprint(session), "timestamp": at(session), "message": object{"content": content}}
	}
	dir := c.input(fmt.Sprint("cleared-", count), func(dir string) {
		spawned := turn("user", 0, []object{{"type": "tool_result", "tool_use_id": "t"}})
		spawned["toolUseResult"] = object{"status": "teammate_spawned", "agent_id": "pat@session-0"}
		content := jsonLine(turn("assistant", 0, []object{{"type": "tool_use", "id": "t", "name": "Agent", "input": object{"name": "pat"}}})) + jsonLine(spawned)
		for session := range count {
			path := filepath.Join(dir, fmt.Sprint(session, ".jsonl"))
			write(path, content+jsonLine(object{"type": "cost-state"}))
			must(0, os.Chtimes(path, time.Time{}, at(session+1)))
			content = jsonLine(turn("user", session+1, "<command-name>/clear</command-name>"))
		}
		pane := turn("user", 0, "Read.")
		pane["agentName"], pane["teamName"] = "pat", "session-0"
		write(filepath.Join(dir, "pane.jsonl"), jsonLine(pane))
	})
	return filepath.Join(dir, fmt.Sprint(count-1, ".jsonl"))
}
