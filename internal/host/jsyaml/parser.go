// Package jsyaml parses frontmatter as the JavaScript libraries in hosts do. It
// runs Go's parser, and then applies the ways in which each of them differs.
package jsyaml

import (
	"errors"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/yamlfile"
)

// Dialect is what one library allows beyond the core of YAML 1.2.
type Dialect struct {
	RepeatedKeys bool // the last one wins
	MergeKeys    bool
	UnknownTags  bool
	Controls     bool // control characters other than NUL
	NUL          bool
	Unindented   bool // quotes and brackets may run on over lines that are not indented
	TabIndents   bool // tabs before an entry count for nothing
	RunOnEntries bool // another entry, or a comment, may follow straight on quotes or brackets
	Dates        bool
	OldNumbers   bool // 1_000, 0b1 and 1:30
}

// Parser remembers its last source, since a file is read once for its author and
// once for each host. The zero value is ready for use.
type Parser struct {
	source    string
	firstLine int
	root      *yaml.Node
	err       error
}

// Nodes parses source, which starts on firstLine of its file, in no dialect. The
// caller must not change the nodes. An error is a [*fileio.Error] with a line.
func (p *Parser) Nodes(source string, firstLine int) (*yaml.Node, error) {
	if source = normalizeLineEnds(source); source != p.source || firstLine != p.firstLine {
		p.source, p.firstLine = source, firstLine
		p.root, p.err = parse(source, firstLine)
	}
	return p.root, p.err
}

// Parse is what a library of that dialect makes of source.
func (p *Parser) Parse(source string, firstLine int, d Dialect) (value.Value, error) {
	root, err := p.Nodes(source, firstLine)
	if err != nil && (d.RunOnEntries || strings.Contains(source, "\t")) {
		if retried, retryErr := p.Nodes(d.tidy(p.source), firstLine); retryErr == nil {
			root, err = retried, nil
		}
	}
	if err != nil {
		return value.Value{}, err
	}
	c := converter{Dialect: d, source: p.source, firstLine: firstLine}
	c.checkCharacters()
	converted := c.convert(root, -1)
	return converted, c.err
}

// Convert is the value of a node, whatever a library might have against it.
func Convert(node *yaml.Node) value.Value {
	c := converter{Dialect: Dialect{MergeKeys: true}}
	return c.convert(node, -1)
}

// normalizeLineEnds turns CRLF and CR into LF. It drops the final line end, so that
// hosts that cut it off and hosts that keep it share one parse.
func normalizeLineEnds(source string) string {
	if strings.Contains(source, "\r") {
		source = strings.ReplaceAll(strings.ReplaceAll(source, "\r\n", "\n"), "\r", "\n")
	}
	return strings.TrimSuffix(source, "\n")
}

func parse(source string, firstLine int) (*yaml.Node, error) {
	root, err := yamlfile.Parse([]byte(maskCharacters(source) + "\n"))
	if err == nil {
		shiftLines(root, firstLine-1)
		return root, nil
	}
	fault := fileio.Wrap("", err)
	fault.Line = min(max(fault.Line, 1), strings.Count(source, "\n")+1) + firstLine - 1
	return nil, fault
}

// maskCharacters replaces, one for one, what Go's parser refuses or takes for a
// line end: controls, bytes that are not UTF-8, and escaped halves of a surrogate pair.
func maskCharacters(source string) string {
	source = strings.Map(func(r rune) rune {
		if isControl(r) || r == '\u0085' || r == '\u2028' || r == '\u2029' || r == '\ufeff' {
			return utf8.RuneError
		}
		return r
	}, source)
	const length = len(`\ud83d`)
	if !strings.Contains(source, `\ud`) && !strings.Contains(source, `\uD`) {
		return source
	}
	masked := []byte(source)
	for i := 0; i+length <= len(source); i++ {
		if source[i] == '\\' && source[i+1] == 'u' && source[i+2]|0x20 == 'd' && source[i+3] >= '8' {
			copy(masked[i:], `\ufffd`)
		}
	}
	return string(masked)
}

func isControl(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' || r >= 0x7f && r <= 0x9f && r != '\u0085' || r == 0xfffe || r == 0xffff
}

// tidy takes out of each line what Go's parser rejects and the dialect does not. No
// library rejects tabs before a comment or on a blank line.
func (d Dialect) tidy(source string) string {
	lines := strings.Split(source, "\n")
	for i, line := range lines {
		rest := strings.TrimLeft(line, " \t")
		if d.TabIndents || rest == "" || rest[0] == '#' {
			lines[i] = strings.ReplaceAll(line[:len(line)-len(rest)], "\t", "") + rest
		}
		if d.RunOnEntries && strings.ContainsAny(line, `"']`) {
			lines[i] = runOnEntry().ReplaceAllString(lines[i], "$1")
		}
	}
	return strings.Join(lines, "\n")
}

func shiftLines(node *yaml.Node, by int) {
	node.Line += by
	for _, child := range node.Content {
		shiftLines(child, by)
	}
}

func (c *converter) fail(line int, message string) {
	if c.err == nil {
		c.err = &fileio.Error{Line: line, Cause: errors.New(message)}
	}
}
