package claude

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/format/lines"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// An opening is what the first turn in a file says of its session.
type opening struct {
	sessionID      string
	began          time.Time
	teammate, team string // if it is a teammate's session
	isCleared      bool   // /clear began it, so agents of the session before may work on in it
}

// readOpening reports false if the file has no turn yet.
func readOpening(path string) (o opening, found bool) {
	const limit = 1 << 20
	for text := range lines.Head(path, limit) {
		if kind := gjson.Get(text, "type").Str; kind != "user" && kind != "assistant" || !jsonscan.Valid(text) {
			continue
		}
		line := gjson.Parse(text)
		field := func(key string) string { return strings.Clone(line.Get(key).Str) }
		if !found {
			o, found = opening{sessionID: field("sessionId"), began: run.ParseTime(field("timestamp")), teammate: field("agentName"), team: field("teamName")}, true
		}
		// A caveat comes before each command.
		if content := line.Get("message.content").Str; !strings.HasPrefix(content, "<local-command-caveat>") {
			o.isCleared = merge.Between(content, "command-name") == "/clear" && !line.Get("forkedFrom").Exists()
			return o, true
		}
	}
	return o, false
}

func stemOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// sessionID is the id of the session in a file. In the host's own folders that is the
// file's name, but a copy may have been renamed. A sub-agent's file has no session.
func sessionID(path string) string {
	stem := stemOf(path)
	if strings.HasPrefix(stem, "agent-") {
		return ""
	}
	if whole, _ := filepath.Abs(path); filepath.Base(filepath.Dir(filepath.Dir(whole))) == "projects" {
		return stem
	}
	o, _ := readOpening(path)
	return cmp.Or(o.sessionID, stem)
}
