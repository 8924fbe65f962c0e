package fleet

import (
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
)

// parseSimple reads frontmatter in which every line is a plain "key: value", as
// most is, several times faster than a YAML parser. It is nil for anything else.
// FuzzSimpleAgreesWithYAML holds it to the parser's result.
func (d *document) parseSimple(from, to int) *yaml.Node {
	if from > to {
		return nil
	}
	root := &yaml.Node{Kind: yaml.MappingNode, Line: from, Column: 1, Content: make([]*yaml.Node, 0, 2*(to-from+1))}
	for n := from; n <= to; n++ {
		key, value, _ := strings.Cut(d.line(n), ": ")
		column, style := len(key)+len(": ")+1, yaml.Style(0)
		if len(value) > 2 && value[0] == '"' && value[len(value)-1] == '"' {
			value, style = value[1:len(value)-1], yaml.DoubleQuotedStyle
		}
		if !isSimpleKey(key) || !isSimpleValue(value, style) {
			return nil
		}
		root.Content = append(root.Content, textNode(key, 0, n, 1), textNode(value, style, n, column))
	}
	return root
}

func textNode(value string, style yaml.Style, line, column int) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Style: style, Value: value, Line: line, Column: column}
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

func isSimpleValue(value string, style yaml.Style) bool {
	if value == "" || strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' && (!unicode.IsPrint(r) || r == unicode.ReplacementChar) }) {
		return false
	}
	if style == yaml.DoubleQuotedStyle {
		return !strings.ContainsAny(value, `"\`)
	}
	last := value[len(value)-1]
	return isLetter(value[0]) && last != ' ' && last != ':' && !strings.Contains(value, ": ") && !strings.Contains(value, " #") && !strings.EqualFold(value, "null")
}
