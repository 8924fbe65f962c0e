package fleet

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/internal/yamlfile"
)

const (
	byteOrderMark  = "\ufeff"
	maxFrontmatter = 256 << 10
)

// A document is the YAML part of a file, with each line's place in the file.
type document struct {
	data  []byte
	lines []span // without line ends; lines[0] is line 1
	root  *yaml.Node
	flaw  *Flaw

	runOnToEnd int // the line of a description that runs on to the closing ---
}

type span struct{ start, end int }

// Flaw is a fault that a definition can be read past.
type Flaw struct {
	Line    int
	Message string
	Loads   bool // the host still loads the file

	editable bool // the colour can be changed all the same
	runOn    bool
}

func (d *document) line(n int) string { return string(d.data[d.lines[n-1].start:d.lines[n-1].end]) }

// offset is the place in the file of a node, whose column counts characters.
func (d *document) offset(node *yaml.Node) int {
	line := d.lines[min(node.Line, len(d.lines))-1]
	at := line.start
	for column := 1; column < node.Column && at < line.end; column++ {
		_, size := utf8.DecodeRune(d.data[at:line.end])
		at += size
	}
	return at
}

// nextLine adds a line, if there is one, and returns its text.
func (d *document) nextLine() ([]byte, bool) {
	start := len(d.data) - len(bytes.TrimPrefix(d.data, []byte(byteOrderMark)))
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

func (d *document) lineEnd(n int) span {
	end := d.lines[n-1].end
	if bytes.HasPrefix(d.data[end:], []byte("\r\n")) {
		return span{end, end + 2}
	}
	return span{end, min(end+1, len(d.data))}
}

func (d *document) parseLines(from, to int) (*yaml.Node, error) {
	source := d.data[d.lines[from-1].start:d.lineEnd(to).end]
	// YAML 1.1 counts these as line ends. No editor does.
	for _, lineEnd := range []string{"\u0085", "\u2028", "\u2029"} {
		if bytes.Contains(source, []byte(lineEnd)) {
			source = bytes.ReplaceAll(source, []byte(lineEnd), []byte(" "))
		}
	}
	return yamlfile.Parse(source)
}

func checkIsText(data []byte) error {
	if bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff}) {
		return errors.New("saved as UTF-16, which hosts do not read: save it as UTF-8")
	}
	if bytes.IndexByte(data[:min(len(data), 1024)], 0) >= 0 {
		return errors.New("not a text file")
	}
	return nil
}

var (
	errNoFrontmatter = errors.New("no frontmatter")
	errMisplaced     = errors.New("the frontmatter must open with --- on line 1")
)

// parseFrontmatter reads the block that opens a Markdown file. The last of its
// lines is the closing ---.
func parseFrontmatter(data []byte) (*document, error) {
	if err := checkIsText(data); err != nil {
		return nil, err
	}
	d := &document{data: data}
	line, more := d.nextLine()
	for more && len(bytes.TrimSpace(line)) == 0 && len(d.lines) < 10 {
		line, more = d.nextLine()
	}
	if !isFence(line) {
		return nil, d.whyNoFrontmatter(line)
	}
	opening := len(d.lines)
	for line, more = d.nextLine(); !isFence(line); line, more = d.nextLine() {
		if !more {
			return nil, &yamlfile.Error{Line: opening, Cause: errors.New("the frontmatter is never closed by a line of ---")}
		}
		if d.lines[len(d.lines)-1].end > maxFrontmatter {
			return nil, fmt.Errorf("the frontmatter is larger than the limit of %d KiB", maxFrontmatter>>10)
		}
	}

	var err error
	if d.root = d.parseSimple(opening+1, len(d.lines)-1); d.root == nil {
		d.root, err = d.parseLines(1, len(d.lines)-1)
	}
	switch {
	case errors.Is(err, yamlfile.ErrTooDeep):
		return nil, err
	case err != nil || d.root.Kind != yaml.MappingNode:
		d.parseLeniently(opening+1, len(d.lines)-1)
	default:
		d.findRunOn(nil, true)
	}
	d.findRepeatedKey()
	if opening > 1 {
		d.note(Flaw{Line: 1, Message: "hosts look for the opening --- on line 1: remove the blank lines above it", Loads: true, editable: true})
	}
	return d, nil
}

func isFence(line []byte) bool { return string(bytes.TrimRight(line, " \t")) == "---" }

func opensSample(line []byte) bool {
	return bytes.HasPrefix(line, []byte("```")) || bytes.HasPrefix(line, []byte("~~~"))
}

// whyNoFrontmatter tells plain Markdown from a definition that opens wrongly.
func (d *document) whyNoFrontmatter(line []byte) error {
	const nearTheTop = 30
	described := false
	for more := true; more && len(d.lines) < nearTheTop && !opensSample(line); line, more = d.nextLine() {
		if described && isFence(line) {
			return &yamlfile.Error{Line: 1, Cause: errMisplaced}
		}
		described = described || bytes.HasPrefix(line, []byte("description:"))
	}
	return errNoFrontmatter
}

func (d *document) note(flaw Flaw) {
	if d.flaw == nil || d.flaw.editable && !flaw.editable || d.flaw.Loads && !flaw.Loads {
		d.flaw = &flaw
	}
}

func (d *document) findRepeatedKey() {
	seen := make(map[string]int, len(d.root.Content)/2)
	for key := range yamlfile.Pairs(d.root) {
		name := key.Value
		if isColorKey(name) {
			name = "color"
		}
		if line, repeated := seen[name]; repeated && (d.flaw == nil || !d.flaw.runOn || isDefinitionKey(name)) {
			d.note(Flaw{Line: key.Line, Message: fmt.Sprintf("%q is already set on line %d", key.Value, line)})
		}
		seen[name] = key.Line
	}
}

func isColorKey(key string) bool {
	return strings.EqualFold(key, "color") || strings.EqualFold(key, "colour")
}
