// Package config reads and writes .agenthue.yaml, and finds the one that governs a folder.
package config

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

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/text"
)

const (
	// Name is the file that is looked for, upwards from a fleet.
	Name = ".agenthue.yaml"

	// DefaultPreset applies where no rule does.
	DefaultPreset = "distinct"

	// AnyColor as a rule's colour lets every valid colour stand.
	AnyColor = "any"

	otherName = ".agenthue.yml"
)

//go:embed presets/*.yaml
var presets embed.FS

// Config is one .agenthue.yaml, or the defaults.
type Config struct {
	Path   string // "" for the defaults
	Dir    string // absolute; paths in the file start here
	Policy string // what to call its rules
	Rules  []*Rule

	Host       *host.Host
	Paths      Condition
	Pins       map[string]*Pin // by name or path
	Exempt     Condition
	Share      []Condition // groups of agents that may share a colour
	Severities map[finding.Code]finding.Severity
	Background *colormath.RGB // on which the hex that is written must be readable
}

// Rule gives a colour to the agents that meet all of When and none of Unless.
type Rule struct {
	Name   string
	Color  string
	Source string // the preset's name or the file's path
	Line   int

	When, Unless []Condition
}

// Condition holds if any of its patterns matches any value of its key.
type Condition struct {
	Key      string
	Field    string // for the key "fields"
	Patterns []string
	Line     int
}

// Pin fixes one agent's colour, whatever the rules say.
type Pin struct {
	Agent, Color string
	Line         int
}

// IsPreset reports whether the rule is built in.
func (r *Rule) IsPreset() bool { return filepath.Ext(r.Source) == "" }

// Severity is the one that the config sets for a code, or else usual.
func (c *Config) Severity(code finding.Code, usual finding.Severity) finding.Severity {
	return cmp.Or(c.Severities[code], usual)
}

// Relative is an absolute path as the config would write it.
func (c *Config) Relative(abs string) string {
	if path, err := filepath.Rel(c.Dir, abs); err == nil {
		abs = path
	}
	return filepath.ToSlash(abs)
}

// PresetNames lists the built-in policies.
func PresetNames() (names []string) {
	entries, _ := presets.ReadDir("presets")
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".yaml"))
	}
	return names
}

// PresetName is the preset that a new config would name.
func (c *Config) PresetName() string {
	if slices.Contains(PresetNames(), c.Policy) {
		return c.Policy
	}
	return DefaultPreset
}

func preset(name string) (*Config, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	data, err := presets.ReadFile("presets/" + name + ".yaml")
	if err != nil {
		return nil, text.Unknown("policy", name, PresetNames())
	}
	config, err := Parse(name, data)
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
	c, err := load(name)
	if err == nil && (len(c.Pins)+len(c.Paths.Patterns)+len(c.Exempt.Patterns)+len(c.Share)+len(c.Severities) > 0 || c.Host != nil || c.Background != nil) {
		err = fmt.Errorf("%s: --policy reads only policy and rules: keep the other keys in %s", name, Name)
	}
	return c, err
}

func load(path string) (*Config, error) {
	data, err := fileio.Read(path, nil)
	if err != nil {
		return nil, err
	}
	config, err := Parse(path, data)
	if err == nil {
		config.Dir, err = filepath.Abs(filepath.Dir(path))
	}
	return config, err
}

// HasWildcard reports whether a pattern is more than a name or a path.
func HasWildcard(pattern string) bool { return strings.ContainsAny(pattern, "*?[{") }

// NoNegation is the message for a pattern that starts with !, as one may in .gitignore.
const NoNegation = "a leading ! does not except anything here: use unless in a rule, or exempt"

// Roots are the config's paths, or its own folder. The error is for a path that
// leads nowhere.
func (c *Config) Roots() (roots []fleet.Root, err error) {
	if len(c.Paths.Patterns) == 0 {
		return []fleet.Root{{Path: fleet.DisplayPath(c.Dir)}}, nil
	}
	for _, pattern := range c.Paths.Patterns {
		matches := []string{pattern}
		if HasWildcard(pattern) {
			matches, _ = doublestar.Glob(os.DirFS(c.Dir), strings.TrimPrefix(pattern, "./"), doublestar.WithNoFollow())
		}
		before := len(roots)
		for _, match := range matches {
			if !filepath.IsAbs(match) {
				match = filepath.Join(c.Dir, match)
			}
			if _, err := os.Stat(match); !errors.Is(err, os.ErrNotExist) {
				roots = append(roots, fleet.Root{Path: fleet.DisplayPath(match)})
			}
		}
		if len(roots) > before {
			continue
		}
		cause := fmt.Errorf("paths: nothing is at %q", pattern)
		if strings.HasPrefix(pattern, "!") {
			cause = fmt.Errorf("%w, and %s", cause, NoNegation)
		}
		err = &fileio.Error{Path: c.Path, Line: c.Paths.Line, Cause: cause}
	}
	return roots, err
}
