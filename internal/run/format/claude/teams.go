package claude

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run/format/lines"
)

// teams tells which teammates belong to a session. It searches the lead's file only
// if asked, and each part of it once.
type teams struct {
	path  string
	file  *lines.File
	names map[string]bool // of teams, and the ids of teammates
}

// has reports whether the teammate with this id, NAME@TEAM, is the session's. A team that
// the host named itself outlasts /clear, so there only the lead's own call counts.
func (t *teams) has(id string) bool {
	_, name, _ := strings.Cut(id, "@")
	if strings.HasPrefix(name, "session-") {
		name = id
	}
	return t.search(func() bool { return t.names[name] })
}

// hasAny reports whether the session has started a teammate.
func (t *teams) hasAny() bool { return t.search(func() bool { return len(t.names) > 0 }) }

func (t *teams) search(isFound func() bool) bool {
	if t.file == nil {
		t.file, t.names = &lines.File{Path: t.path}, map[string]bool{}
	}
	for !isFound() {
		block, err := t.file.Next(lines.BlockSize, false)
		if strings.Contains(block.Text, "teammate_spawned") {
			for line := range strings.Lines(block.Text) {
				spawned := strings.Clone(gjson.Get(line, "toolUseResult.agent_id").Str)
				if _, team, ok := strings.Cut(spawned, "@"); ok {
					t.names[spawned], t.names[team] = true, true
				}
			}
		}
		if err != nil {
			break
		}
	}
	return isFound()
}
