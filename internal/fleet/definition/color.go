package definition

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/yamlfile"
)

const misspeltKey = `the key must be spelt "color"`

// Color is a definition's color field.
type Color struct {
	Value        string // what the author meant; "" if absent or empty
	Line, Column int    // of the value; 0 if the map has no such key of its own
	Source       string // that line

	// SyntaxProblem says why the host does not see Value as it stands.
	SyntaxProblem string
	HostSeesKey   bool // it finds a key color, whatever the value

	keyLine    int
	key, value span
	quote      string
	lastLine   int
	rewriteKey bool
}

func (d *document) color() Color { return d.colorIn(d.root) }

func (d *document) colorIn(fields *yaml.Node) Color {
	if fields == nil || fields.Kind != yaml.MappingNode {
		return Color{}
	}
	var key, value *yaml.Node
	for pair := range slices.Chunk(fields.Content, 2) {
		// Hosts read the last key that is spelt color. A misspelt key counts only if there is none.
		if host.IsColorKey(pair[0].Value) && (key == nil || pair[0].Value == "color") {
			key, value = pair[0], pair[1]
		}
	}
	if key == nil {
		return Color{Value: yamlfile.Text(yamlfile.Get(fields, "color"))} // merged in by <<, if anything
	}
	return d.readColor(key, value)
}

func (d *document) readColor(key, value *yaml.Node) Color {
	keyAt, lineEnd := d.offset(key), d.lines[key.Line-1].end
	afterColon := keyAt + bytes.IndexByte(d.data[keyAt:lineEnd], ':') + 1
	rest := strings.TrimLeft(string(d.data[afterColon:lineEnd]), " \t")
	restAt := lineEnd - len(rest)
	c := Color{Value: yamlfile.Text(yamlfile.Resolve(value)), Line: key.Line, keyLine: key.Line, key: span{keyAt, afterColon}, lastLine: key.Line}

	quote := map[yaml.Style]string{yaml.SingleQuotedStyle: `'`, yaml.DoubleQuotedStyle: `"`}[value.Style]
	written, valueAt := quote+value.Value+quote, d.offset(value)
	switch hex := yamlfile.LeadingHex(rest); {
	case written == "" && value.Kind == yaml.ScalarNode && hex != "":
		c.Value, c.value = hex, span{restAt, restAt + len(hex)}
		c.SyntaxProblem = "it has no quotes, so YAML reads it as a comment"
	case written == "" && value.Kind == yaml.ScalarNode:
		c.value = span{afterColon, afterColon}
	case value.Kind == yaml.ScalarNode && bytes.HasPrefix(d.data[valueAt:], []byte(written)):
		c.Line, c.lastLine, c.value, c.quote = value.Line, value.Line, span{valueAt, valueAt + len(written)}, quote
	default:
		// A list, a block, an alias or the like: the value is all that is indented under the key.
		for n := key.Line + 1; n < d.closing && isUnder(d.line(n), key.Column); n++ {
			if more := strings.TrimSpace(d.line(n)); more != "" && more[0] != '#' {
				c.lastLine = n
			}
		}
		c.value = span{restAt, d.lines[c.lastLine-1].end}
		if last := strings.TrimRight(string(d.data[c.value.start:c.value.end]), " \t"); value.LineComment != "" {
			c.value.end = c.value.start + len(strings.TrimRight(strings.TrimSuffix(last, strings.TrimSpace(value.LineComment)), " \t"))
		}
		if value.Kind == yaml.AliasNode {
			c.value.end = min(c.value.end, restAt+len("*"+value.Value))
		}
		if yamlfile.Resolve(value).Kind != yaml.ScalarNode {
			c.Value = strings.Join(strings.Fields(string(d.data[c.value.start:c.value.end])), " ")
		}
	}
	c.Source = d.line(c.Line)
	c.Column = utf8.RuneCount(d.data[d.lines[c.Line-1].start:c.value.start]) + 1

	switch {
	case key.Value != "color":
		c.SyntaxProblem, c.rewriteKey = misspeltKey, true
	case c.value.start == afterColon && c.Value != "" && value.Style == 0 && value.Line == key.Line:
		c.SyntaxProblem = "a space must follow the colon"
	case c.Value != "" && value.Kind == yaml.ScalarNode && value.Value != "" && value.Value != c.Value:
		c.SyntaxProblem = "it has stray spaces"
	}
	return c
}

func isUnder(line string, column int) bool {
	body := strings.TrimLeft(line, " \t")
	indent := len(line) - len(body)
	return body == "" || indent >= column || indent == column-1 && strings.HasPrefix(body, "- ")
}
