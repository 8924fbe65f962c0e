package jsyaml

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/yamlfile"
)

// A converter turns nodes into values, and keeps the first thing that its dialect refuses.
type converter struct {
	Dialect
	source    string // "" if there is nothing to check against
	firstLine int
	lines     []string
	last      struct{ line, column, offset int } // of the last node looked up in lines
	shared    map[*yaml.Node]value.Value
	err       error
}

func (c *converter) checkCharacters() {
	for i, r := range c.source {
		if (r < ' ' || r > '~') && isControl(r) && (!c.Controls || r == 0 && !c.NUL) {
			c.fail(c.firstLine+strings.Count(c.source[:i], "\n"), fmt.Sprintf("it holds the control character %U: remove that", r))
			return
		}
	}
	// Go's parser ignores what follows a line of ..., where the JavaScript libraries fail.
	if before, after, found := strings.Cut(c.source, "\n...\n"); found && strings.TrimSpace(after) != "" {
		c.fail(c.firstLine+strings.Count(before, "\n")+1, "a line of ... ends the YAML too early: remove it")
	}
}

// convert makes a value of a node. indent is that of the block around the node, or -1.
func (c *converter) convert(node *yaml.Node, indent int) value.Value {
	if node.Kind == yaml.AliasNode {
		return c.once(node.Alias)
	}
	if node.Style&yaml.TaggedStyle != 0 && !c.UnknownTags && node.Tag != "!" && !strings.HasPrefix(node.Tag, "!!") {
		c.fail(node.Line, "a value that starts with ! needs quotes")
	}
	v := value.Value{Line: node.Line}
	if node.Kind != yaml.ScalarNode && node.Style&yaml.FlowStyle == 0 {
		indent = node.Column - 1
	} else {
		c.checkLayout(node, indent)
	}
	switch node.Kind {
	case yaml.MappingNode:
		v = c.convertMap(node, indent)
	case yaml.SequenceNode:
		v.Kind, v.Items = value.List, make([]value.Value, len(node.Content))
		for i, item := range node.Content {
			v.Items[i] = c.convert(item, indent)
		}
	default:
		if v.Kind = c.scalarKind(node); v.Kind != value.Null {
			v.Text = node.Value
		}
	}
	if node.Anchor != "" {
		c.remember(node, v)
	}
	return v
}

func (c *converter) remember(node *yaml.Node, v value.Value) {
	if c.shared == nil {
		c.shared = map[*yaml.Node]value.Value{}
	}
	c.shared[node] = v
}

// once converts the target of an alias or a merge, and remembers the result, so that
// nested aliases cannot take exponential time. An alias within its own target is null.
func (c *converter) once(node *yaml.Node) value.Value {
	if _, known := c.shared[node]; !known {
		c.remember(node, value.Value{Kind: value.Null})
		c.remember(node, c.convert(node, -1))
	}
	return c.shared[node]
}

func (c *converter) convertMap(node *yaml.Node, indent int) value.Value {
	entries := make([]value.Value, 0, len(node.Content)/2)
	add := func(key *yaml.Node, entry value.Value) {
		entry.Key, entry.Line = key.Value, key.Line
		entries = append(entries, entry)
	}
	if c.MergeKeys && slices.ContainsFunc(node.Content, func(key *yaml.Node) bool { return key.Value == "<<" }) {
		for key, item := range yamlfile.Pairs(node) {
			add(key, c.once(item))
		}
	} else {
		for pair := range slices.Chunk(node.Content, 2) {
			add(pair[0], c.convert(pair[1], indent))
		}
	}
	m, repeated := value.NewMap(node.Line, entries)
	if repeated.Kind != value.Absent && !c.RepeatedKeys {
		c.fail(repeated.Line, fmt.Sprintf("%q is set twice: keep one", repeated.Key))
	}
	return m
}

// checkLayout refuses what Go's parser lets pass in quotes and brackets.
func (c *converter) checkLayout(node *yaml.Node, indent int) {
	if c.source == "" {
		return
	}
	for _, item := range node.Content {
		if item.Line > node.Line && item.Column-1 <= indent && !c.Unindented {
			c.fail(item.Line, "a list or map in brackets runs on over this line: indent it")
		}
	}
	if node.Style == yaml.DoubleQuotedStyle || node.Style == yaml.SingleQuotedStyle {
		c.checkQuoted(node, indent)
	}
}

func (c *converter) checkQuoted(node *yaml.Node, indent int) {
	if c.lines == nil {
		c.lines = strings.Split(c.source, "\n")
	}
	first, quote := node.Line-c.firstLine, byte('"')
	if node.Style == yaml.SingleQuotedStyle {
		quote = '\''
	}
	for n := first; n < len(c.lines); n++ {
		line := c.lines[n]
		if n == first {
			_, line, _ = strings.Cut(c.from(line, node), string(quote))
		} else if rest := strings.TrimLeft(line, " "); strings.TrimSpace(rest) != "" && len(line)-len(rest) <= indent && !c.Unindented {
			c.fail(c.firstLine+n, "text in quotes runs on over this line: indent it")
		}
		for i := 0; i < len(line); i++ {
			switch {
			case quote == '"' && strings.HasPrefix(line[i:], `\'`):
				c.fail(c.firstLine+n, `\' is no escape in YAML: drop the backslash`)
			case quote == '"' && line[i] == '\\', quote == '\'' && strings.HasPrefix(line[i:], "''"):
				i++
			case line[i] == quote:
				return
			}
		}
	}
}

// from is the part of a line that starts at a node. It counts on from the previous
// node, as one line may hold thousands.
func (c *converter) from(line string, node *yaml.Node) string {
	if c.last.line != node.Line || c.last.column > node.Column {
		c.last.line, c.last.column, c.last.offset = node.Line, 1, 0
	}
	c.last.offset += ColumnOffset(line[c.last.offset:], node.Column-c.last.column+1)
	c.last.column = node.Column
	return line[c.last.offset:]
}

// ColumnOffset is the byte in line at a node's column, which counts characters from 1.
func ColumnOffset(line string, column int) int {
	for offset := range line {
		if column--; column == 0 {
			return offset
		}
	}
	return len(line)
}
