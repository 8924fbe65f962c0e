package transcript

import (
	"errors"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

type format int

const (
	undecided format = iota
	plainLog
	claudeSession // also stream-json
	piSession
	dockerEvents
	dockerExport
)

// Unknown JSON lines are passed over for this long in the hope of a known one.
const maxUndecidedLines = 1000

// A run in a pipe may follow this many lines of other output.
const maxPreamble = 50

var errUnknownJSON = errors.New("JSON lines of no known format: name their fields with --agent-field and --text-field")

// detect decides on what has arrived so far, so that a pipe is never held up.
// It consumes nothing.
func detect(lines *lineReader) (format, error) {
	for {
		if f, err := formatOf(lines.block, false); f != undecided || err != nil {
			return f, err
		}
		// Every line of a known format has a type.
		count, isTypeless := strings.Count(lines.block, "\n"), strings.Contains(lines.block, "{") && !strings.Contains(lines.block, `"type"`)
		if count > maxUndecidedLines || isTypeless && count > maxPreamble {
			return undecided, errUnknownJSON
		}
		if err := lines.fill(); errors.Is(err, io.EOF) && (lines.final || isTypeless) {
			if strings.TrimSpace(lines.block) == "" {
				return plainLog, nil
			}
			return undecided, errUnknownJSON
		} else if err != nil {
			return undecided, err
		}
	}
}

// formatOf asks for surer signs of a run if the block is inLog.
func formatOf(block string, inLog bool) (format, error) {
	switch {
	case strings.HasPrefix(block, "SQLite format 3"):
		return undecided, errors.New("this is an SQLite store: use docker-agent's run --json, or a session that /eval saved")
	case strings.HasPrefix(block, "\xff\xfe") || strings.HasPrefix(block, "\xfe\xff"):
		return undecided, errors.New("saved as UTF-16: save it as UTF-8")
	}
	const enough = 20
	objects, others, named, opensDocument, known := 0, 0, 0, false, undecided
	for line := range strings.Lines(block) {
		switch line = strings.TrimSpace(line); {
		case line == "":
		case objects+others == 0 && (line == "{" || line == "["):
			opensDocument = true
			others++
		case objects+others == 0 && strings.HasPrefix(line, "[{") && isExport(gjson.Get(line, "0")):
			return dockerExport, nil
		case line[0] == '{' && !opensDocument:
			if objects++; known == undecided {
				known = formatOfLine(gjson.Parse(line), inLog || named > 0)
			}
		default:
			others++
			if name, _ := splitPrefix(line); name != "" {
				named++
			}
		}
		if named > enough || known != undecided && objects > enough {
			break
		}
	}
	switch {
	case known != undecided && objects >= named: // a log may quote a line of a run
		return known, nil
	case opensDocument && named == 0:
		return dockerExport, nil
	case named > 0 || others > objects:
		return plainLog, nil
	}
	return undecided, nil
}

func isExport(session gjson.Result) bool {
	return session.Get("id").Exists() && session.Get("messages").IsArray()
}

func formatOfLine(line gjson.Result, inLog bool) format {
	has := func(key string) bool { return line.Get(key).Exists() }
	switch kind := line.Get("type").Str; {
	case kind == "":
		if isExport(line) {
			return dockerExport
		}
	case kind == "session" && has("cwd"), has("isSidechain") && has("agentId") && !has("uuid") && has("cwd") && !has("sessionId"):
		return piSession
	case kind == "agent_info", kind == "team_info", kind == "agent_choice", kind == "stream_started":
		return dockerEvents
	case kind == "system" && line.Get("subtype").Str == "init", has("parent_tool_use_id"), has("sessionId") && !inLog, has("parentUuid"), kind == "file-history-snapshot":
		return claudeSession
	case (kind == "user" || kind == "assistant") && has("message.content"):
		return claudeSession
	}
	return undecided
}
