package agentlog

import (
	"bytes"
	"io"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/text"
)

// How much is held back at most: of an unfinished line, and of an unfinished escape sequence.
const longestLine, longestSequence = 16 << 20, 4 << 10

// Writer puts one agent's name before each line. Call [Writer.Close] after the last,
// to end it. Escape sequences and control characters are dropped, and a lone carriage
// return starts a new line.
//
// A Writer is safe for concurrent use. A zero or nil one discards what it is given.
type Writer struct {
	out  *output
	team *agenthue.Team
	name string

	// ready is how much of the text so far can be shown. The first checked bytes had none.
	ready func(text []byte, checked int) int

	mu          sync.Mutex
	pending     []byte
	author      author
	afterReturn bool // a line feed that comes next belongs to that carriage return
}

// NewWriter returns a writer that shows the named agent's words as they come, as a
// model streams them. If anyone else writes in the middle of its line, the line ends
// there and the rest starts a new one. The agent joins the team unless it is live or retired.
func NewWriter(w io.Writer, team *agenthue.Team, name string) *Writer {
	team = orNew(team)
	if id, live := team.Lookup(name); !live && !id.Retired() {
		team.Join(name)
	}
	return &Writer{out: outputFor(w), team: team, name: name, ready: wholeCharacters}
}

// NewLineWriter is [NewWriter] for text whose lines must stay whole, such as a
// subprocess's. It holds each line back until that ends.
//
//	cmd.Stdout = agentlog.NewLineWriter(os.Stdout, team, "coder")
func NewLineWriter(w io.Writer, team *agenthue.Team, name string) *Writer {
	writer := NewWriter(w, team, name)
	writer.ready = wholeLines
	return writer
}

func orNew(team *agenthue.Team) *agenthue.Team {
	if team == nil {
		return agenthue.NewTeam()
	}
	return team
}

// Write shows as much of p as it can, in one call to the destination. If that fails,
// none of p counts as written.
func (w *Writer) Write(p []byte) (int, error) {
	if w == nil || w.out == nil {
		return len(p), nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	all := append(w.pending, p...) //nolint:gocritic // pending must stay as it is if the write fails
	ready := w.ready(all, len(w.pending))
	if ready == 0 {
		w.pending = all
		return len(p), nil
	}
	if err := w.show(string(all[:ready]), false); err != nil {
		return 0, err
	}
	w.pending = bytes.Clone(all[ready:])
	return len(p), nil
}

func wholeLines(text []byte, checked int) int {
	if last := bytes.LastIndexByte(text[checked:], '\n'); last >= 0 {
		return checked + last + 1
	}
	if len(text) > longestLine {
		return wholeCharacters(text, 0)
	}
	return 0
}

// wholeCharacters leaves out a character or an escape sequence whose end is still to come.
func wholeCharacters(text []byte, _ int) int {
	for at := max(len(text)-longestSequence, bytes.LastIndexByte(text, '\n')+1); ; {
		start := bytes.IndexByte(text[at:], ansi.ESC)
		if start < 0 {
			break
		}
		at += start
		_, _, size, state := ansi.DecodeSequence(text[at:], ansi.NormalState, nil)
		// An ESC at the very end may be the first half of this sequence's terminator.
		if state != ansi.NormalState || string(text[at+size:]) == "\x1b" {
			return at
		}
		at += max(size, 1)
	}
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) && !utf8.FullRune(text[i:]) {
			return i
		}
	}
	return len(text)
}

// show writes the next piece of the agent's text. With isLast, it ends the line.
func (w *Writer) show(piece string, isLast bool) error {
	afterReturn := strings.HasSuffix(piece, "\r")
	if w.afterReturn {
		piece = strings.TrimPrefix(piece, "\n")
	}
	if strings.Contains(piece, "\r") {
		piece = strings.ReplaceAll(strings.ReplaceAll(piece, "\r\n", "\n"), "\r", "\n")
	}
	piece = text.Clean(piece)
	isMidLine := !strings.HasSuffix(piece, "\n") && (piece != "" || w.author.isMidLine)
	if isLast && isMidLine {
		piece, isMidLine = piece+"\n", false
	}
	if err := w.out.write(w.team, w.team.Identity(w.name), []byte(piece), &w.author); err != nil {
		return err
	}
	w.author.isMidLine, w.afterReturn = isMidLine, afterReturn
	return nil
}

// Flush ends an unfinished line, if there is one.
func (w *Writer) Flush() error {
	if w == nil || w.out == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	err := w.show(string(w.pending), true)
	if err == nil {
		w.pending = nil
	}
	return err
}

// Close is [Writer.Flush]. It does not close the destination.
func (w *Writer) Close() error { return w.Flush() }
