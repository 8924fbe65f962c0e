package jsyaml

import (
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
)

// parseSimple reads frontmatter in which every line is a plain "key: value", as
// most is, several times faster than a YAML parser. It is nil for anything else.
// FuzzSimpleAgreesWithYAML holds it to the parser's result.
func (p *Parser) parseSimple(source string, firstLine int) *yaml.Node {
	count := 2 * (strings.Count(source, "\n") + 1)
	nodes, line := slices.Grow(p.nodes, min(count, 64)), firstLine
	for entry := range strings.SplitSeq(source, "\n") {
		key, text, _ := strings.Cut(entry, ": ")
		style := yaml.Style(0)
		if len(text) > 2 && text[0] == '"' && text[len(text)-1] == '"' {
			text, style = text[1:len(text)-1], yaml.DoubleQuotedStyle
		}
		if !isSimpleKey(key) || !isSimpleValue(text, style) {
			return nil
		}
		nodes = append(nodes, TextNode(key, 0, line, 1), TextNode(text, style, line, len(key)+len(": ")+1))
		line++
	}
	root := &yaml.Node{Kind: yaml.MappingNode, Line: firstLine, Column: 1, Content: make([]*yaml.Node, count)}
	for i := range root.Content {
		root.Content[i] = &nodes[len(p.nodes)+i]
	}
	p.nodes = nodes
	return root
}

// TextNode is a scalar at a place.
func TextNode(text string, style yaml.Style, line, column int) yaml.Node {
	return yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Style: style, Value: text, Line: line, Column: column}
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isSimpleKey(key string) bool {
	const longest = 64
	for i := range len(key) {
		if c := key[i]; !isLetter(c) && (i == 0 || c != '-' && c != '_') {
			return false
		}
	}
	return key != "" && len(key) < longest
}

func isSimpleValue(text string, style yaml.Style) bool {
	for _, r := range text {
		if r < ' ' || r > '~' && (!unicode.IsPrint(r) || r == unicode.ReplacementChar) {
			return false
		}
	}
	if text == "" || style == yaml.DoubleQuotedStyle {
		return text != "" && !strings.ContainsAny(text, `"\`)
	}
	last := text[len(text)-1]
	return isLetter(text[0]) && last != ' ' && last != ':' && !strings.Contains(text, ": ") && !strings.Contains(text, " #") && !strings.EqualFold(text, "null")
}
