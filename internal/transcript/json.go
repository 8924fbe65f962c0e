package transcript

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/text"
)

// timeOf is zero for an absent time, and for the year 1 that some writers leave.
func timeOf(value gjson.Result) time.Time {
	at, _ := time.Parse(time.RFC3339, value.Str)
	if at.Year() < 2 {
		return time.Time{}
	}
	return at
}

// textOf joins a string, or the text blocks of a list.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var parts []string
	for _, block := range content.Array() {
		if said := block.Get("text").Str; said != "" {
			parts = append(parts, said)
		}
	}
	return strings.Join(parts, "\n")
}

// summarise folds a tool's input to a line: its most telling argument.
func summarise(input gjson.Result) string {
	const limit = 200
	best, bestRank := input.Raw, 0
	// The others are never unescaped: one may be a whole file.
	s := newScanner(input.Raw)
	s.fields(func(key string) {
		rank := 1
		switch key {
		case "command", "cmd", "pattern", "query", "url":
			rank = 4
		case "file_path", "path", "subject", "skill":
			rank = 3
		case "description":
			rank = 2
		}
		if raw := s.raw(); rank > bestRank && strings.HasPrefix(raw, `"`) {
			best, bestRank = raw, rank
		}
	})
	return text.Line(text.Clip(gjson.Parse(best).Str, limit))
}

// between is the text inside the first <tag>…</tag>. The bodies are not valid XML.
func between(s, tag string) string {
	_, rest, _ := strings.Cut(s, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return strings.TrimSpace(inside)
}

func statusOf(word string) Status {
	switch word {
	case "completed", "steered":
		return Done
	case "failed", "error":
		return Failed
	case "stopped", "killed", "aborted":
		return Stopped
	case "queued", "pending":
		return Queued
	case "":
		return ""
	}
	return Running
}

func (s Status) isFinal() bool { return s == Done || s == Failed || s == Stopped }
