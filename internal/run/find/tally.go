package find

import (
	"strings"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/format/plain"
	"github.com/agenthue/agenthue/internal/text"
)

// A tally counts the kinds of line that an input opens with, to tell a run from a log.
type tally struct {
	path   string
	format run.Format // of the first line that has one

	lines, bytes int
	objects      int // lines that are JSON objects, or damaged ones
	named        int // lines that begin like a log's
	others       int // all other lines, except blank ones
	othersAfter  int // the other lines that came after the first object
	isDocument   bool
}

// add counts whole lines, until the tally is full.
func (t *tally) add(block string) {
	for line := range strings.Lines(block) {
		if t.isFull() {
			return
		}
		t.lines, t.bytes = t.lines+1, t.bytes+len(line)
		switch trimmed := strings.TrimSpace(line); {
		case trimmed == "":
		case t.objects+t.named+t.others == 0 && !t.isDocument && opensDocument(trimmed):
			t.isDocument = true
		case !t.isDocument && opensObject(trimmed):
			t.objects++
			if t.format == nil {
				t.format = formatOfLine(t.path, trimmed)
			}
		case plain.HasName(text.Clean(strings.TrimRight(line, "\r\n"))):
			t.named++
		case t.isDocument && (line[0] == ' ' || line[0] == '\t' || strings.IndexByte(`{}[]"`, line[0]) >= 0):
		default:
			t.others++
			if t.objects > 0 {
				t.othersAfter++
			}
		}
	}
}

func opensDocument(line string) bool {
	return line == "{" || line == "[" || strings.HasPrefix(line, `[{"`)
}

func opensObject(line string) bool {
	rest, ok := strings.CutPrefix(line, "{")
	return ok && (rest == "" || strings.IndexByte("\"} \t", rest[0]) >= 0)
}

func formatOfLine(path, line string) run.Format {
	if !opensObject(line) || !jsonscan.Valid(line) {
		return nil
	}
	return formatOf(run.Opening{Path: path, Text: line})
}

func (t *tally) isFull() bool {
	if t.unknownJSON() != nil {
		return t.lines >= maxUnknownLines
	}
	return t.lines >= openingLines || t.bytes >= openingBytes
}

// isSurelyRun reports whether enough lines are a host's that there is no need to wait for more.
func (t *tally) isSurelyRun() bool {
	const enough = 3
	return t.format != nil && t.named+t.others == 0 && (t.isDocument || t.objects >= enough)
}

// isLog reports whether the lines are a log's, which may quote JSON of any kind.
// Lines with no name are a preamble if they come before a run.
func (t *tally) isLog() bool {
	const strayLines = 5
	switch {
	case t.format == nil:
		return t.named > 0 || t.others > t.objects
	case t.isDocument:
		return false
	}
	return t.named > 0 && t.named >= t.objects || t.othersAfter > t.objects+strayLines
}

// unknownJSON is the error for JSON that is neither a run nor quoted in a log.
func (t *tally) unknownJSON() error {
	switch {
	case t.format != nil || t.isLog():
		return nil
	case t.isDocument:
		return errUnknownDocument
	case t.objects > 0:
		return errUnknownJSON
	}
	return nil
}

// firstLines cuts a block to the lines that a tally counts, so that the size of a read does not change what is learnt.
func firstLines(block string) string {
	var t tally
	t.add(block)
	return block[:t.bytes]
}
