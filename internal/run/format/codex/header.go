package codex

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/format/lines"
)

// A header is a rollout's session_meta.
type header struct {
	run.AgentInfo
	folder, path string // path is as in /root/name, under multi_agent_v2
	firstOrdinal int    // the lines before are copied from its parent

	began   time.Time
	baseEnd int // of a rewind: the ordinal of the first line that it abandons

	isSubagent bool // it is not a run of its own
	isReview   bool // /review started it
	isSideChat bool // /side started it
	isHelper   bool // Codex started it for itself, as to judge approvals
	isRewound  bool // it continues from the middle of the thread's previous file
	hasItems   bool // what is said is recorded in item_completed events
}

// readHeader reports false while a file has no whole line.
func readHeader(path string, buffers *lines.Buffers) (h header, ok bool) {
	const usualLength = 24 << 10
	block, _ := (&lines.File{Path: path, Buffers: buffers}).Next(usualLength, true)
	line, _, _ := strings.Cut(strings.TrimSpace(block.Text), "\n")
	s, isHeader := jsonscan.New(line), false
	for key := range s.Fields {
		switch key {
		case "type":
			isHeader = s.Text() == "session_meta"
		case "payload":
			h = scanHeader(s)
		}
	}
	if ok = s.Valid(); !ok || !isHeader {
		h = header{}
	}
	return h, ok
}

func scanHeader(s *jsonscan.Scanner) (h header) {
	var source gjson.Result
	var parent, forkedFrom, base string
	for key := range s.Fields {
		switch key {
		case "id":
			h.ID = s.Text()
		case "cwd":
			h.folder = s.Text()
		case "source":
			source = gjson.Get(s.Raw(), "subagent")
		case "parent_thread_id":
			parent = s.Text()
		case "thread_source":
			h.isSideChat = s.Text() == "tui_side_chat"
		case "forked_from_id":
			forkedFrom = s.Text()
		case "history_base":
			history := gjson.Parse(s.Raw())
			base, h.baseEnd = history.Get("thread_id").Str, int(history.Get("end_ordinal_exclusive").Int())
		case "history_mode":
			h.hasItems = s.Text() == "paginated"
		case "subagent_history_start_ordinal":
			h.firstOrdinal = s.Int()
		}
	}
	h.isSubagent = source.Exists() || parent != "" || h.isSideChat
	h.isReview, h.isRewound = source.Str == "review", base != "" && forkedFrom == ""
	switch spawn := source.Get("thread_spawn"); {
	case spawn.Exists():
		h.Parent, h.path = cmp.Or(spawn.Get("parent_thread_id").Str, parent), spawn.Get("agent_path").Str
		h.Name, h.Type = cmp.Or(nameOf(h.path), spawn.Get("agent_nickname").Str), cmp.Or(spawn.Get("agent_role").Str, spawn.Get("agent_type").Str)
	case h.isReview:
		h.Parent, h.Type = parent, "review"
	case h.isSideChat:
		h.Parent, h.Type = forkedFrom, "side"
	default:
		h.Parent, h.isHelper = parent, parent != ""
	}
	// The line holds the whole system prompt.
	for _, field := range []*string{&h.ID, &h.Parent, &h.Name, &h.Type, &h.folder, &h.path} {
		*field = strings.Clone(*field)
	}
	return h
}

const rootPath = "/root"

// nameOf keeps the path below the root, since only that is unique.
func nameOf(path string) string { return strings.TrimPrefix(path, rootPath+"/") }
