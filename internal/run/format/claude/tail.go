package claude

import (
	"bytes"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/text"
)

// tailSize is how much of a session's end is searched for its names. The host
// writes them again and again, so that it too finds them there.
const tailSize = 64 << 10

// lastOfType is the last line of a type, whose name has a dash, in a file's tail.
func lastOfType(tail []byte, kind string) gjson.Result {
	marker := []byte(kind[strings.IndexByte(kind, '-'):] + `"`) // a search is faster for a rare first byte
	if !bytes.Contains(tail, marker) {                          // most files have none, and this is much faster than a search from the end
		return gjson.Result{}
	}
	for at := bytes.LastIndex(tail, marker); at >= 0; at = bytes.LastIndex(tail, marker) {
		start := bytes.LastIndexByte(tail[:at], '\n') + 1
		text, _, _ := bytes.Cut(tail[start:], []byte("\n"))
		if line := gjson.ParseBytes(text); line.Get("type").Str == kind {
			return line
		}
		tail = tail[:start]
	}
	return gjson.Result{}
}

// lastName is the name that /rename last gave a session's lead. Knowing it from the
// start, the lead of a finished run has one label throughout.
func lastName(path string) string {
	return run.Brief(lastOfType(text.TrimBOM(fileio.ReadTail(path, 4*tailSize)), "agent-name").Get("agentName").Str)
}

// lastTitle is the name that the human gave a session, or "". Newer versions also keep
// it in a file of its own, which helps when a long turn has followed the last such line.
func lastTitle(path string) string {
	line := lastOfType(text.TrimBOM(fileio.ReadTail(path, tailSize)), "custom-title")
	if !line.Exists() {
		data, _ := fileio.Read(filepath.Join(filepath.Dir(path), stemOf(path), "custom-title.json"), nil) // most sessions have none
		line = gjson.ParseBytes(text.TrimBOM(data))
	}
	return run.Brief(line.Get("customTitle").Str)
}

// isClosed reports whether a session ends with the costs that the host writes as it leaves one.
func isClosed(path string) bool {
	const costsSize = 16 << 10
	return lastOfType(fileio.ReadTail(path, costsSize), "cost-state").Exists()
}
