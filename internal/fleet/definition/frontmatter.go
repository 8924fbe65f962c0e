package definition

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/jsyaml"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/internal/yamlfile"
)

const (
	fence          = "---"
	maxFrontmatter = 256 << 10
)

var (
	errNoFrontmatter = errors.New("no frontmatter")
	errMisplaced     = errors.New("the frontmatter must open with --- on line 1")
	errUnclosed      = errors.New("the frontmatter is never closed by a line of ---")
	errTooLarge      = errors.New("the frontmatter is larger than the limit of 256 KiB")
)

// parseFrontmatter reads the block that opens a Markdown file.
func (d *document) parseFrontmatter() error {
	line, more := d.nextLine()
	for more && len(bytes.TrimSpace(line)) == 0 && len(d.lines) < 10 {
		line, more = d.nextLine()
	}
	if !isFence(line) {
		if looksLikeFrontmatter(d.data) {
			return &fileio.Error{Line: 1, Cause: errMisplaced}
		}
		return errNoFrontmatter
	}
	d.opening = len(d.lines)
	for line, more = d.nextLine(); !isFence(line); line, more = d.nextLine() {
		if !more {
			return &fileio.Error{Line: d.opening, Cause: errUnclosed}
		}
		if d.lines[len(d.lines)-1].end > maxFrontmatter {
			return errTooLarge
		}
	}
	d.closing, d.end = len(d.lines), d.lines[len(d.lines)-1].start
	return d.parseBlock()
}

// parseUpTo reads frontmatter that has no closing line, up to the offset at which its host ends it.
func (d *document) parseUpTo(end int) error {
	d.data, d.end = d.data[:end], end
	d.lines = d.lines[:0]
	d.readAllLines()
	d.closing = len(d.lines) + 1
	return d.parseBlock()
}

func (d *document) parseBlock() (err error) {
	d.root, err = d.parseLines(d.opening+1, d.closing-1)
	switch {
	case errors.Is(err, yamlfile.ErrTooDeep):
		return err
	case err != nil || d.root.Kind != yaml.MappingNode:
		d.parseLeniently(d.opening+1, d.closing-1)
	default:
		d.findRunOn(nil, true)
	}
	d.fields = jsyaml.Convert(d.root)
	d.findRepeatedKey()
	switch {
	case d.opening > 1:
		d.note(flaw{
			Fault:      host.Fault{Line: 1, Text: "the frontmatter must open on line 1: remove the blank lines above it"},
			isEditable: true, isValidYAML: true, changesMeaning: true,
		})
	case len(d.fields.Items) == 1 && d.fields.Get("color").IsSet() && looksLikeFrontmatter(d.data[min(d.end+len(fence), len(d.data)):]):
		d.note(flaw{
			Fault:      host.Fault{Line: d.closing + 1, Text: "the fields below the frontmatter are only part of the prompt: move them into it"},
			isEditable: true, isValidYAML: true, changesMeaning: true,
		})
	}
	return nil
}

func isFence(line []byte) bool { return bytes.HasPrefix(line, []byte(fence)) }

// looksLikeFrontmatter tells plain Markdown from a definition that opens wrongly.
func looksLikeFrontmatter(data []byte) bool {
	const nearTheTop = 30
	described, count := false, 0
	for line := range bytes.Lines(text.TrimBOM(data)) {
		if count++; count > nearTheTop || bytes.HasPrefix(line, []byte("```")) || bytes.HasPrefix(line, []byte("~~~")) {
			break
		}
		if described && isFence(line) {
			return true
		}
		described = described || bytes.HasPrefix(line, []byte("description:"))
	}
	return false
}

func (d *document) findRepeatedKey() {
	seen := map[string]int{}
	for pair := range slices.Chunk(d.root.Content, 2) {
		key, name := pair[0], pair[0].Value
		if host.IsColorKey(name) {
			name = "color"
		}
		if line, repeated := seen[name]; repeated && (d.flaw == nil || !d.flaw.isRunOn || isDefinitionKey(name)) {
			d.note(flaw{Fault: host.Fault{Line: key.Line, Text: fmt.Sprintf("%q is already set on line %d: keep one", key.Value, line)}, changesMeaning: true})
		}
		seen[name] = key.Line
	}
}
