package config

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/yamlfile"
)

// Schema is the JSON Schema of a config.
//
//go:embed agenthue.schema.json
var Schema string

const template = `# How this fleet's agents get their colours. "agenthue check" enforces it, and
# "agenthue fix" applies it. For editors, "agenthue schema" prints its JSON Schema.
version: 1

# distinct:   any valid colour stands, and an agent without one gets one that
#             differs from those of the agents it works with.
# role:       purple dispatches, yellow edits, green reviews, cyan is the rest.
# capability: the same, by what an agent can really do on its host.
policy: %s

# Your own rules come before the policy's. The first match wins.
# rules:
#   - name: security
#     when: {path: "**/security/**"}   # or name, host, model, tools, lists, can, fields
#     color: red

# The host of the files whose folder names none.
%s

# Where the agents are, from this folder. Without it, everywhere below.
%s

# One agent's colour, whatever the rules say.
# pins:
#   release-manager: orange

# Agents to leave alone, by name or path.
%s

# Agents who work together, and may share a colour all the same.
# share:
#   - [code-reviewer, test-writer]

# How much each kind of finding matters: error, warning or off.
# severity:
#   missing-color: warning

# The background on which hex that fix writes must be readable. Without it, opencode's default theme.
# background: "#1e1e2e"
`

// Draft is what a new config sets. Each field may be empty.
type Draft struct {
	Policy, Host  string
	Paths, Exempt []string
}

// Lines are the draft's host, paths and exempt as YAML. Each is "" if it is not set.
func (d Draft) Lines() (hostLine, pathsLine, exemptLine string) {
	list := func(key string, patterns []string) string {
		quoted := make([]string, len(patterns))
		for i, pattern := range patterns {
			quoted[i] = strconv.Quote(pattern)
		}
		switch {
		case len(patterns) == 0:
			return ""
		case len(patterns) > 4:
			return key + ":\n  - " + strings.Join(quoted, "\n  - ")
		}
		return key + ": [" + strings.Join(quoted, ", ") + "]"
	}
	if d.Host != "" {
		hostLine = "host: " + d.Host
	}
	return hostLine, list("paths", d.Paths), list("exempt", d.Exempt)
}

// CheckNone fails if dir has a config.
func CheckNone(dir string) error {
	if existing := configsIn(dir); len(existing) > 0 {
		return fmt.Errorf("%s already exists", filepath.ToSlash(existing[0]))
	}
	return nil
}

// Init writes a commented config into dir, and returns its path.
func Init(dir string, draft Draft) (string, error) {
	chosen, err := preset(cmp.Or(draft.Policy, DefaultPreset))
	if err != nil {
		return "", err
	}
	hostLine, pathsLine, exemptLine := draft.Lines()
	path := filepath.ToSlash(filepath.Join(dir, Name))
	return path, fileio.Create(path, fmt.Appendf(nil, template, chosen.Policy,
		cmp.Or(hostLine, "# host: claude"), cmp.Or(pathsLine, "# paths: [.claude/agents]"), cmp.Or(exemptLine, `# exempt: ["vendor/**"]`)))
}

// File is the config's path, or the one that it would have.
func (c *Config) File() string { return cmp.Or(c.Path, fleet.DisplayPath(filepath.Join(c.Dir, Name))) }

// AddPin records a pin and keeps the rest of the file as it is.
func (c *Config) AddPin(agent, color string) error {
	entry := strconv.Quote(agent) + ": " + strconv.Quote(color)
	if c.Path == "" {
		return fileio.Create(c.File(), fmt.Appendf(nil, "version: 1\npolicy: %s\npins:\n  %s\n", c.PresetName(), entry))
	}
	before, err := fileio.Read(c.Path, nil)
	if err != nil {
		return err
	}
	after := withPin(before, entry)
	if edited, err := Parse(c.Path, after); err != nil || edited.Pins[agent] == nil || len(edited.Pins) != len(c.Pins)+1 {
		return fmt.Errorf("%s: cannot add to pins as they are laid out: add %s by hand", c.Path, entry)
	}
	return fileio.Replace(c.Path, before, after)
}

func withPin(data []byte, entry string) []byte {
	newline := "\n"
	if bytes.Contains(data, []byte("\r\n")) {
		newline = "\r\n"
	}
	lines := strings.SplitAfter(string(data), "\n")
	if last := len(lines) - 1; lines[last] != "" {
		lines[last] += newline
	}
	root, _ := yamlfile.Parse(data)
	for key, pins := range yamlfile.Pairs(root) {
		switch {
		case !strings.EqualFold(key.Value, "pins"):
			continue
		case pins.Style == yaml.FlowStyle && len(pins.Content) == 0:
			lines[pins.Line-1] = strings.Replace(lines[pins.Line-1], "{", "{"+entry, 1)
		case pins.Style == yaml.FlowStyle:
			lines[pins.Line-1] = strings.Replace(lines[pins.Line-1], "{", "{"+entry+", ", 1)
		case len(pins.Content) == 0:
			lines[key.Line-1] += "  " + entry + newline
		default:
			lines[key.Line-1] += strings.Repeat(" ", pins.Column-1) + entry + newline
		}
		return []byte(strings.Join(lines, ""))
	}
	return []byte(strings.Join(lines, "") + "pins:" + newline + "  " + entry + newline)
}
