// Package host describes the programs that load agent definitions: where they
// look, what they refuse, and the colours that they draw. Each host has one file
// and one entry in [All]. See docs/hosts.md for which facts were seen by running
// the host, and which were read.
package host

import (
	"strings"

	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/text"
)

// Host is one program. Its fields are never changed.
type Host struct {
	Name  string // as written in flags, configs and JSON
	Title string // as its makers write it

	Layout
	Colors Colors

	// BuiltIns are the names of its own agents, which a new definition would displace.
	BuiltIns []string

	// split finds and parses a Markdown file's frontmatter. It is nil where the
	// host's parser is not known.
	split func(Source) Reading

	// validate applies its rules to the fields that it read, all but color. It may be nil.
	validate func(*checker, Reading)

	tools      func(Reading) Tools
	vocabulary *vocabulary

	// draft gives a new definition's fields after its name and description. If it
	// is nil they are the model and a list of tools.
	draft func(Draft) ([]value.Value, error)
}

// Default is the host of a fleet that shows no sign of another.
func Default() *Host { return Claude }

// Guess is the host that a Markdown file's fields suggest.
func Guess(fields value.Value) *Host {
	if looksLikeOpencode(fields) {
		return Opencode
	}
	return Default()
}

// All lists the hosts.
func All() []*Host {
	return []*Host{Claude, Opencode, Pi, Qwen, Gemini, Copilot, DockerAgent, Codex, Kilo, Augment, Cursor, Factory, Kiro}
}

// Names lists the hosts' names.
func Names() (names []string) {
	for _, h := range All() {
		names = append(names, h.Name)
	}
	return names
}

// Named finds a host, in any letter case.
func Named(name string) (*Host, error) {
	for _, h := range All() {
		if strings.EqualFold(h.Name, strings.TrimSpace(name)) {
			return h, nil
		}
	}
	return nil, text.Unknown("host", name, Names())
}
