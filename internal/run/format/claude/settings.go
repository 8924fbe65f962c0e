package claude

import (
	"bytes"
	"cmp"
	"os"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/text"
)

// settings is the name and colour that /rename and /color gave a session.
type settings struct{ name, color string }

// lastSettings looks near the end of a session's file, where the host writes them
// again and again. Knowing them early, the lead has one look throughout.
func lastSettings(path string) (last settings) {
	const searched = 256 << 10
	file, err := os.Open(path)
	if err != nil {
		return last
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return last
	}
	tail := make([]byte, min(info.Size(), searched))
	n, _ := file.ReadAt(tail, info.Size()-int64(len(tail)))
	for line := range bytes.Lines(tail[:n]) {
		if len(line) > 1<<10 || !bytes.Contains(line, []byte(`"agent-`)) {
			continue
		}
		switch line := gjson.ParseBytes(text.TrimBOM(line)); line.Get("type").Str {
		case "agent-name":
			last.name = cmp.Or(run.Brief(line.Get("agentName").Str), last.name)
		case "agent-color":
			last.color = cmp.Or(run.Brief(line.Get("agentColor").Str), last.color)
		}
	}
	return last
}

// news is the value of a setting that a line gives, or "" while the line comes
// before the last that was known from the start.
func news(value string, last *string) string {
	if *last == "" {
		return value
	} else if run.Brief(value) == *last {
		*last = ""
	}
	return ""
}
