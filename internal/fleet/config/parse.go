package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/internal/yamlfile"
	"github.com/agenthue/agenthue/palette"
)

const (
	version  = "1"
	maxRules = 1000

	// MaxPatterns is the most entries that one list of names or globs may have.
	MaxPatterns = 1000
)

func topKeys() []string {
	return []string{"version", "policy", "rules", "paths", "host", "pins", "exempt", "share", "severity", "background"}
}

func conditionKeys() []string {
	return []string{"name", "path", "host", "model", "tools", "lists", "can", "fields"}
}

type parser struct {
	yamlfile.Faults
	config Config
	preset *Config
}

// Parse reads a config, and reports all of its faults at once.
func Parse(path string, data []byte) (*Config, error) {
	root, err := yamlfile.ParseWhole(data)
	if err != nil {
		return nil, fileio.Wrap(path, err)
	}
	p := parser{Faults: yamlfile.Faults{Path: path}, config: Config{Path: path, Pins: map[string]*Pin{}}}
	if written := yamlfile.Get(root, "version"); written != nil && yamlfile.Text(written) != version {
		p.Add(written, "format version %q is not supported: this release reads version %s", written.Value, version)
		return nil, p.Err()
	}
	p.Fields(root, "the config", p.read)
	c := &p.config
	if len(c.Rules) > 0 {
		c.Policy = path
	}
	if p.preset != nil {
		c.Policy, c.Rules = cmp.Or(c.Policy, p.preset.Policy), append(c.Rules, p.preset.Rules...)
	}
	return c, p.Err()
}

func (p *parser) read(name string, key, value *yaml.Node) {
	var err error
	switch c := &p.config; name {
	case "version", "$schema":
	case "policy":
		p.preset, err = preset(yamlfile.Text(value))
	case "host":
		c.Host, err = host.Named(yamlfile.Text(value))
	case "paths":
		c.Paths = Condition{Key: name, Patterns: p.patterns(key, value), Line: key.Line}
	case "exempt":
		c.Exempt = Condition{Key: name, Patterns: p.patterns(key, value), Line: key.Line}
	case "share":
		err = p.share(key, value)
	case "pins":
		p.Fields(value, name, func(_ string, agent, color *yaml.Node) {
			c.Pins[strings.TrimPrefix(agent.Value, "./")] = &Pin{agent.Value, p.color(agent, color), agent.Line}
		})
	case "severity":
		c.Severities = map[finding.Code]finding.Severity{}
		p.Fields(value, name, p.severity)
	case "background":
		c.Background = new(colormath.RGB)
		*c.Background, err = colormath.ParseHex(yamlfile.Color(key, value))
	case "rules":
		err = p.rules(yamlfile.Items(value))
	default:
		err = text.Unknown("key", key.Value, topKeys())
	}
	if err != nil {
		p.Add(key, "%w", err)
	}
}

// share reads a list of groups. A list of names alone is one group.
func (p *parser) share(key, value *yaml.Node) error {
	groups := yamlfile.Items(value)
	if len(groups) > maxRules {
		return fmt.Errorf("share has %d entries, past the limit of %d", len(groups), maxRules)
	}
	if len(groups) > 0 && !slices.ContainsFunc(groups, func(group *yaml.Node) bool { return group.Kind == yaml.SequenceNode }) {
		groups = []*yaml.Node{value}
	}
	for _, group := range groups {
		p.config.Share = append(p.config.Share, Condition{Key: "share", Patterns: p.patterns(key, group), Line: group.Line})
	}
	return nil
}

func (p *parser) severity(code string, key, value *yaml.Node) {
	severity := strings.ToLower(yamlfile.Text(value))
	switch {
	case !slices.Contains(finding.Codes(), code):
		p.Add(key, "%w", text.Unknown("code", key.Value, finding.Codes()))
	case !slices.Contains(finding.Severities(), severity):
		p.Add(key, "%w", text.Unknown("severity", severity, finding.Severities()))
	}
	p.config.Severities[finding.Code(code)] = finding.Severity(severity)
}

func (p *parser) rules(items []*yaml.Node) error {
	if len(items) > maxRules {
		return fmt.Errorf("%d rules are past the limit of %d", len(items), maxRules)
	}
	for _, item := range items {
		p.config.Rules = append(p.config.Rules, p.rule(item))
	}
	return nil
}

func (p *parser) rule(node *yaml.Node) *Rule {
	rule := &Rule{Name: fmt.Sprintf("rule %d", len(p.config.Rules)+1), Source: p.Path, Line: node.Line}
	hasColor := false
	p.Fields(node, "a rule", func(name string, key, value *yaml.Node) {
		switch name {
		case "name":
			rule.Name = cmp.Or(text.Line(yamlfile.Text(value)), rule.Name)
		case "color":
			if hasColor, rule.Color = true, AnyColor; !strings.EqualFold(yamlfile.Text(value), AnyColor) {
				rule.Color = p.color(key, value)
			}
		case "when":
			if rule.When = p.conditions(value); yamlfile.IsNull(value) {
				p.Add(key, "when is empty: remove it if the rule is for every agent")
			}
		case "unless":
			rule.Unless = p.conditions(value)
		default:
			p.Add(key, "%w", text.Unknown("key", key.Value, []string{"name", "when", "unless", "color"}))
		}
	})
	if !hasColor && (node.Kind == yaml.MappingNode || yamlfile.IsNull(node)) {
		p.Add(node, "the rule has no color")
	}
	return rule
}

func (p *parser) conditions(node *yaml.Node) (conditions []Condition) {
	p.Fields(node, "a condition", func(name string, key, value *yaml.Node) {
		switch {
		case name == "fields":
			p.Fields(value, "fields", func(field string, key, value *yaml.Node) {
				conditions = append(conditions, Condition{name, field, p.choices(name, key, value), key.Line})
			})
		case slices.Contains(conditionKeys(), name):
			conditions = append(conditions, Condition{name, "", p.choices(name, key, value), key.Line})
		default:
			p.Add(key, "%w", text.Unknown("key", key.Value, conditionKeys()))
		}
	})
	return conditions
}

func (p *parser) choices(name string, key, value *yaml.Node) []string {
	patterns := p.patterns(key, value)
	if name == "tools" && value.Kind == yaml.ScalarNode && !strings.Contains(value.Value, "{") {
		patterns = host.SplitTools(value.Value)
	}
	if len(patterns) == 0 {
		p.Add(key, "%s is empty, so the rule can never match", key.Value)
	}
	abilities := []string{host.Dispatch, host.Edit}
	if known := map[string][]string{"lists": abilities, "can": abilities, "host": host.Names()}[name]; known != nil {
		for i, pattern := range patterns {
			if patterns[i] = strings.ToLower(pattern); !slices.Contains(known, patterns[i]) {
				p.Add(key, "%w", text.Unknown("value", pattern, known))
			}
		}
	}
	return patterns
}

func (p *parser) patterns(key, value *yaml.Node) (patterns []string) {
	const maxChoices = 4
	items := yamlfile.Items(value)
	if len(items) > MaxPatterns {
		p.Add(key, "%s has %d entries, past the limit of %d", key.Value, len(items), MaxPatterns)
		return nil
	}
	for _, item := range items {
		// The number of {a,b} groups is limited, as matching tries every combination of them.
		switch pattern := yamlfile.Text(item); {
		case pattern == "" && item.Style == yaml.TaggedStyle: // YAML takes !word for a tag
			p.Add(item, "%s: %q: %s", key.Value, item.Tag, NoNegation)
		case pattern == "" || !doublestar.ValidatePattern(pattern) || strings.Count(pattern, "{") > maxChoices:
			p.Add(item, "%s: %q is not a name or a glob with at most %d {…} groups", key.Value, pattern, maxChoices)
		default:
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

func (p *parser) color(key, value *yaml.Node) string {
	pref, err := palette.ParsePreference(yamlfile.Color(key, value))
	if err != nil {
		p.Add(key, "%w", err)
	}
	return pref.String()
}
