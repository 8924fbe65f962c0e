package host

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/text"
)

// Draft is a definition yet to be written.
type Draft struct {
	Name, Description, Model string
	Tools                    []string // none means all that the host offers
}

// Prompt is the draft's first instructions.
func (d Draft) Prompt() string { return "You are " + d.Name + ". " + d.Description }

// Fields is a draft in the host's terms, without a colour. It refuses a name or a
// tool that would not work there.
func (h *Host) Fields(d Draft) ([]value.Value, error) {
	if slices.ContainsFunc(h.BuiltIns, func(name string) bool { return strings.EqualFold(name, d.Name) }) {
		return nil, fmt.Errorf("%q would displace %s's own agent of that name: choose another", d.Name, h.Title)
	}
	d.Tools = slices.Clone(d.Tools)
	for i, tool := range d.Tools {
		if h.vocabulary == nil {
			return nil, fmt.Errorf("%s takes no list of tools: leave it out", h.Title)
		}
		if h.vocabulary.knows(tool) {
			continue
		}
		if d.Tools[i] = h.vocabulary.respell(tool); d.Tools[i] == "" {
			return nil, text.Unknown(h.Title+" tool", tool, strings.Fields(h.vocabulary.names))
		}
	}
	rest, err := []value.Value{textField("model", d.Model), listField("tools", d.Tools)}, error(nil)
	if h.draft != nil {
		rest, err = h.draft(d)
	}
	fields := append([]value.Value{textField("name", d.Name), textField("description", d.Description)}, rest...)
	return slices.DeleteFunc(fields, func(field value.Value) bool { return field.Text == "" && field.Items == nil }), err
}

func textField(key, text string) value.Value {
	return value.Value{Kind: value.String, Key: key, Text: text}
}

func listField(key string, items []string) value.Value {
	list := value.Value{Kind: value.List, Key: key}
	for _, item := range items {
		list.Items = append(list.Items, textField("", item))
	}
	return list
}

func draftWithCommas(d Draft) ([]value.Value, error) {
	return []value.Value{textField("model", d.Model), textField("tools", strings.Join(d.Tools, ", "))}, nil
}
