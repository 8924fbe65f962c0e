package fleet

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/internal/text"
)

// Draft is a definition yet to be written.
type Draft struct {
	Name, Description, Model string
	Tools                    []string // none means all that the host offers
}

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

// Render is the draft as a file for the host, without a colour.
func (d Draft) Render(h *Host) ([]byte, error) {
	fields := struct {
		Name        string `yaml:"name"`
		Description string `yaml:"description"`
		Mode        string `yaml:"mode,omitempty"`
		Model       string `yaml:"model,omitempty"`
		Tools       any    `yaml:"tools,omitempty"`
		Permission  any    `yaml:"permission,omitempty"`
	}{Name: d.Name, Description: text.Line(d.Description), Model: text.Line(d.Model)}
	if fields.Description == "" {
		return nil, errors.New("an agent needs a description")
	}
	switch {
	case h.tools.style == permissions:
		fields.Mode, fields.Permission = "subagent", h.tools.allowOnly(d.Tools)
	case len(d.Tools) == 0:
	case h.tools.asList:
		fields.Tools = d.Tools
	default:
		fields.Tools = strings.Join(d.Tools, ", ")
	}
	frontmatter, err := yaml.Dump(fields, yaml.WithLineWidth(-1))
	return slices.Concat([]byte("---\n"), frontmatter, []byte("---\n\n"+fields.Description+"\n")), err
}

// allowOnly is a permission map. Its denial comes first, since the last match wins.
func (r *toolRules) allowOnly(tools []string) any {
	if len(tools) == 0 {
		return nil
	}
	scalar := func(value string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value} }
	permission := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{scalar("*"), scalar("deny")}}
	seen := map[string]bool{"*": true}
	for _, tool := range tools {
		if tool == "*" {
			return nil
		}
		if tool = r.canonical(strings.ToLower(tool)); !seen[tool] {
			seen[tool] = true
			permission.Content = append(permission.Content, scalar(tool), scalar("allow"))
		}
	}
	return permission
}
