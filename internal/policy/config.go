package policy

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/internal/yamlfile"
	"github.com/agenthue/agenthue/palette"
)

const (
	// ConfigName is the file that is looked for, upwards from a fleet.
	ConfigName = ".agenthue.yaml"

	// DefaultPreset applies where no rule does.
	DefaultPreset = "distinct"

	otherConfigName = ".agenthue.yml"

	configVersion = "1"
	maxRules      = 1000
)

//go:embed presets/*.yaml
var presets embed.FS

// Config is one .agenthue.yaml, or the defaults.
type Config struct {
	Path   string // "" for the defaults
	Dir    string // absolute; paths in the file start here
	Policy string // what to call its rules
	Rules  []*Rule

	host      *fleet.Host
	paths     []string
	pathsLine int
	pins      map[string]*Pin
	exempt    []condition
}

// Pin fixes one agent's colour, whatever the rules say.
type Pin struct {
	Agent, Color string
	Line         int
}

// PresetNames lists the built-in policies.
func PresetNames() (names []string) {
	entries, _ := presets.ReadDir("presets")
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".yaml"))
	}
	return names
}

func preset(name string) (*Config, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	data, err := presets.ReadFile("presets/" + name + ".yaml")
	if err != nil {
		return nil, text.Unknown("policy", name, PresetNames())
	}
	config, err := parseConfig(name, data)
	if err == nil {
		config.Path, config.Policy = "", name
	}
	return config, err
}

// namedPolicy is a preset, or a file in the same language.
func namedPolicy(name string) (*Config, error) {
	if extension := filepath.Ext(name); extension != ".yaml" && extension != ".yml" {
		return preset(name)
	}
	config, err := loadConfig(name)
	if err == nil && (len(config.pins)+len(config.paths)+len(config.exempt) > 0 || config.host != nil) {
		err = fmt.Errorf("%s: --policy reads only policy and rules: keep host, paths, pins and exempt in %s", name, ConfigName)
	}
	return config, err
}

func loadConfig(path string) (*Config, error) {
	data, err := yamlfile.Read(path, nil)
	if err != nil {
		return nil, err
	}
	config, err := parseConfig(path, data)
	if err == nil {
		config.Dir, err = filepath.Abs(filepath.Dir(path))
	}
	return config, err
}

type configFile struct {
	yamlfile.Faults
	config Config
	preset *Config
}

func parseConfig(path string, data []byte) (*Config, error) {
	root, err := yamlfile.ParseWhole(data)
	if err != nil {
		return nil, yamlfile.Wrap(path, err)
	}
	f := configFile{Faults: yamlfile.Faults{Path: path}, config: Config{Path: path, pins: map[string]*Pin{}}}
	if version := yamlfile.Get(root, "version"); version != nil && yamlfile.Text(version) != configVersion {
		f.Add(version, "format version %q is not supported: this release reads version %s", version.Value, configVersion)
		return nil, f.Err()
	}
	f.Fields(root, "the config", f.read)
	if c := &f.config; len(c.Rules) > 0 {
		c.Policy = path
	}
	if f.preset != nil {
		f.config.Policy = cmp.Or(f.config.Policy, f.preset.Policy)
		f.config.Rules = append(f.config.Rules, f.preset.Rules...)
	}
	return &f.config, f.Err()
}

func (f *configFile) read(name string, key, value *yaml.Node) {
	var err error
	switch c := &f.config; name {
	case "version", "$schema":
	case "policy":
		f.preset, err = preset(yamlfile.Text(value))
	case "host":
		c.host, err = fleet.HostNamed(yamlfile.Text(value))
	case "paths":
		c.paths, c.pathsLine = f.patterns(key, value), key.Line
	case "exempt":
		patterns := f.patterns(key, value)
		c.exempt = []condition{{key: "name", patterns: patterns}, {key: "path", patterns: patterns}}
	case "pins":
		f.Fields(value, "pins", func(_ string, agent, color *yaml.Node) {
			c.pins[strings.TrimPrefix(agent.Value, "./")] = &Pin{agent.Value, f.color(agent, color), agent.Line}
		})
	case "rules":
		if items := yamlfile.Items(value); len(items) > maxRules {
			err = fmt.Errorf("%d rules are past the limit of %d", len(items), maxRules)
		} else {
			for _, item := range items {
				c.Rules = append(c.Rules, f.rule(item))
			}
		}
	default:
		err = text.Unknown("key", key.Value, []string{"version", "policy", "rules", "paths", "host", "pins", "exempt"})
	}
	if err != nil {
		f.Add(key, "%w", err)
	}
}

func (f *configFile) rule(node *yaml.Node) *Rule {
	rule := &Rule{Name: fmt.Sprintf("rule %d", len(f.config.Rules)+1), Source: f.Path, Line: node.Line}
	hasColor := false
	f.Fields(node, "a rule", func(name string, key, value *yaml.Node) {
		switch name {
		case "name":
			rule.Name = cmp.Or(text.Line(yamlfile.Text(value)), rule.Name)
		case "color":
			if hasColor, rule.Color = true, anyColor; !strings.EqualFold(yamlfile.Text(value), anyColor) {
				rule.Color = f.color(key, value)
			}
		case "when":
			if rule.when = f.conditions(value); yamlfile.IsNull(value) {
				f.Add(key, "when is empty: remove it if the rule is for every agent")
			}
		case "unless":
			rule.unless = f.conditions(value)
		default:
			f.Add(key, "%w", text.Unknown("key", key.Value, []string{"name", "when", "unless", "color"}))
		}
	})
	if !hasColor && (node.Kind == yaml.MappingNode || yamlfile.IsNull(node)) {
		f.Add(node, "the rule has no color")
	}
	return rule
}

func (f *configFile) conditions(node *yaml.Node) (conditions []condition) {
	f.Fields(node, "a condition", func(name string, key, value *yaml.Node) {
		switch {
		case name == "fields":
			f.Fields(value, "fields", func(field string, key, value *yaml.Node) {
				conditions = append(conditions, condition{name, field, f.choices(name, key, value)})
			})
		case slices.Contains(conditionKeys, name):
			conditions = append(conditions, condition{name, "", f.choices(name, key, value)})
		default:
			f.Add(key, "%w", text.Unknown("key", key.Value, conditionKeys))
		}
	})
	return conditions
}

func (f *configFile) choices(name string, key, value *yaml.Node) []string {
	patterns := f.patterns(key, value)
	if name == "tools" && value.Kind == yaml.ScalarNode && !strings.Contains(value.Value, "{") {
		patterns = fleet.SplitTools(value.Value)
	}
	if len(patterns) == 0 {
		f.Add(key, "%s is empty, so the rule can never match", key.Value)
	}
	abilities := []string{string(fleet.Dispatch), string(fleet.Edit)}
	if known := map[string][]string{"lists": abilities, "can": abilities, "host": fleet.HostNames()}[name]; known != nil {
		for i, pattern := range patterns {
			if patterns[i] = strings.ToLower(pattern); !slices.Contains(known, patterns[i]) {
				f.Add(key, "%w", text.Unknown("value", pattern, known))
			}
		}
	}
	return patterns
}

func (f *configFile) patterns(key, value *yaml.Node) (patterns []string) {
	const maxPatterns, maxChoices = 1000, 4
	items := yamlfile.Items(value)
	if len(items) > maxPatterns {
		f.Add(key, "%s has %d entries, past the limit of %d", key.Value, len(items), maxPatterns)
		return nil
	}
	for _, item := range items {
		// Matching tries every combination of {a,b} groups.
		if pattern := yamlfile.Text(item); pattern == "" || !doublestar.ValidatePattern(pattern) || strings.Count(pattern, "{") > maxChoices {
			f.Add(item, "%s: %q is not a name or a glob with at most %d {…} groups", key.Value, pattern, maxChoices)
		} else {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

func (f *configFile) color(key, value *yaml.Node) string {
	pref, err := palette.ParsePreference(yamlfile.Color(key, value))
	if err != nil {
		f.Add(key, "%w", err)
	}
	return pref.String()
}

// roots are the config's paths, or its own folder. The error is for a path that
// leads nowhere.
func (c *Config) roots() (roots []fleet.Root, err error) {
	if len(c.paths) == 0 {
		return []fleet.Root{{Path: displayPath(c.Dir)}}, nil
	}
	for _, pattern := range c.paths {
		matches := []string{pattern}
		if hasWildcard(pattern) {
			matches, _ = doublestar.Glob(os.DirFS(c.Dir), strings.TrimPrefix(pattern, "./"), doublestar.WithNoFollow())
		}
		before := len(roots)
		for _, match := range matches {
			if !filepath.IsAbs(match) {
				match = filepath.Join(c.Dir, match)
			}
			if _, err := os.Stat(match); !errors.Is(err, os.ErrNotExist) {
				roots = append(roots, fleet.Root{Path: displayPath(match)})
			}
		}
		if len(roots) == before {
			err = &yamlfile.Error{Path: c.Path, Line: c.pathsLine, Cause: fmt.Errorf("paths: nothing is at %q", pattern)}
		}
	}
	return roots, err
}

// displayPath is an absolute path as seen from the working folder.
func displayPath(abs string) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, abs); err == nil && len(relative) <= len(abs) {
			return relative
		}
	}
	return abs
}
