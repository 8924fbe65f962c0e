package definition

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/text"
)

// CheckName refuses a name that is no plain file name.
func CheckName(name string) error {
	const maxLength = 100
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	isOdd := func(r rune) bool { return !isWord(r) && !strings.ContainsRune("-_.", r) }
	if len(name) > maxLength || strings.IndexFunc(name, isWord) != 0 || strings.ContainsFunc(name, isOdd) {
		return fmt.Errorf("%q cannot name an agent: use up to %d letters, digits, hyphens, underscores and dots, starting with a letter or digit",
			text.Clip(name, maxLength), maxLength)
	}
	return nil
}

// Render is a draft as a file for a host, without a colour.
func Render(h *host.Host, format Format, draft host.Draft) ([]byte, error) {
	draft.Description, draft.Model = text.Line(draft.Description), text.Line(draft.Model)
	if draft.Description == "" {
		return nil, errors.New("an agent needs a description")
	}
	fields, err := h.Fields(draft)
	if err != nil {
		return nil, err
	}
	if format == TOML {
		return renderTOML(fields)
	}
	frontmatter, err := yaml.Dump(toNode(value.Value{Kind: value.Map, Items: fields}), yaml.WithLineWidth(-1))
	return slices.Concat([]byte(fence+"\n"), frontmatter, []byte(fence+"\n\n"+draft.Prompt()+"\n")), err
}

// renderTOML keeps the order of the fields, all of which are text.
func renderTOML(fields []value.Value) (file []byte, err error) {
	for _, field := range fields {
		line, err := toml.Marshal(map[string]string{field.Key: field.Text})
		if err != nil {
			return nil, err
		}
		file = append(file, line...)
	}
	return file, nil
}

func toNode(v value.Value) *yaml.Node {
	node := &yaml.Node{Kind: yaml.SequenceNode}
	switch v.Kind {
	case value.Map:
		node.Kind = yaml.MappingNode
	case value.String:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: v.Text}
	default:
	}
	for _, item := range v.Items {
		if v.Kind == value.Map {
			node.Content = append(node.Content, toNode(value.Value{Kind: value.String, Text: item.Key}))
		}
		node.Content = append(node.Content, toNode(item))
	}
	return node
}
