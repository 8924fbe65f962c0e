package claude

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run/format/lines"
)

// teams tells which teams a session has started teammates in. It searches the
// lead's file only if asked, and each part of it once.
type teams struct {
	path  string
	file  *lines.File
	names map[string]bool
}

func (t *teams) has(name string) bool {
	if t.file == nil {
		t.file, t.names = &lines.File{Path: t.path}, map[string]bool{}
	}
	for !t.names[name] {
		block, err := t.file.Next(lines.BlockSize, false)
		if strings.Contains(block.Text, "teammate_spawned") {
			for line := range strings.Lines(block.Text) {
				if _, team, ok := strings.Cut(gjson.Get(line, "toolUseResult.agent_id").Str, "@"); ok {
					t.names[strings.Clone(team)] = true
				}
			}
		}
		if err != nil {
			break
		}
	}
	return t.names[name]
}
