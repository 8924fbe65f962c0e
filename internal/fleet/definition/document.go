package definition

import (
	"bytes"
	"errors"

	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/jsyaml"
	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/text"
)

// A document is a file as its author meant it, with each line's place.
type document struct {
	data   []byte
	lines  []span // without line ends; lines[0] is line 1
	parser *jsyaml.Parser

	root   *yaml.Node
	fields value.Value
	flaw   *flaw

	// The lines of the frontmatter's two fences, and the offset of the closing one.
	opening, closing, end int

	runOnToEnd int // the line of a description that runs on to the closing ---
}

type span struct{ start, end int }

// A flaw is a fault that the lenient reading, of what the author meant, got past.
type flaw struct {
	host.Fault
	isValidYAML    bool
	changesMeaning bool // even a host that loads the file does not read what was meant
	isEditable     bool // the colour's place is clear all the same
	isRunOn        bool
}

// note records a flaw, unless one that matters more is known: one that blocks an edit, or is invalid YAML.
func (d *document) note(f flaw) {
	if d.flaw == nil || d.flaw.isEditable && !f.isEditable || d.flaw.isValidYAML && !f.isValidYAML {
		d.flaw = &f
	}
}

func (d *document) line(n int) string { return string(d.data[d.lines[n-1].start:d.lines[n-1].end]) }

// offset is the place in the file of a node.
func (d *document) offset(node *yaml.Node) int {
	n := min(node.Line, len(d.lines))
	return d.lines[n-1].start + jsyaml.ColumnOffset(d.line(n), node.Column)
}

// nextLine adds a line, if there is one, and returns its text.
func (d *document) nextLine() ([]byte, bool) {
	start := len(d.data) - len(text.TrimBOM(d.data))
	if len(d.lines) > 0 {
		start = d.lineEnd(len(d.lines)).end
	}
	if start == len(d.data) {
		return nil, false
	}
	line := d.data[start:]
	if end := bytes.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	d.lines = append(d.lines, span{start, start + len(line)})
	return line, true
}

func (d *document) readAllLines() {
	for more := true; more; {
		_, more = d.nextLine()
	}
}

func (d *document) lineEnd(n int) span {
	end := d.lines[n-1].end
	if bytes.HasPrefix(d.data[end:], []byte("\r\n")) {
		return span{end, end + 2}
	}
	return span{end, min(end+1, len(d.data))}
}

// newline is the line end that the file uses first.
func (d *document) newline() string {
	if len(d.lines) == 0 || d.lines[0].end == len(d.data) {
		return "\n"
	}
	end := d.lineEnd(1)
	return string(d.data[end.start:end.end])
}

func (d *document) parseLines(from, to int) (*yaml.Node, error) {
	if from > to {
		return d.parser.Nodes("", from)
	}
	return d.parser.Nodes(string(d.data[d.lines[from-1].start:d.lineEnd(to).end]), from)
}

func checkIsText(data []byte) error {
	if bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff}) {
		return errors.New("saved as UTF-16, which hosts do not read: save it as UTF-8")
	}
	if !bytes.HasPrefix(text.TrimBOM(data), []byte(fence)) && bytes.IndexByte(data[:min(len(data), 1024)], 0) >= 0 {
		return errors.New("not a text file")
	}
	return nil
}
