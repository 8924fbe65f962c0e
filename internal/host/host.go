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
	Tried string // the release that its rules were checked against; "" if it was never run

	major string // its major version, where several read the same files

	// next is its next major version, if that reads the same files by other rules.
	next *successor

	Layout
	Colors Colors

	// BuiltIns are the names of its own agents, which a new definition would displace.
	BuiltIns []string

	// split finds and parses a Markdown file's frontmatter. It is nil where the
	// host's parser is not known.
	split func(Source) Reading

	// validate applies the host's rules to every field but color. It may be nil.
	validate func(*checker, Reading)

	tools      func(Reading) Tools
	vocabulary *vocabulary

	// draft gives the fields that follow a new definition's name and description.
	// If draft is nil, those are the model and a list of tools.
	draft func(Draft) ([]value.Value, error)
}

// A successor is a host's next major version.
type successor struct {
	// rules picks the rules that it applies to a definition, which differ by the definition's form.
	rules func(fields value.Value, settingsKey string) *Host

	// isMeant reports whether a definition was written for it, and not for the version before.
	isMeant func(fields value.Value, settingsKey string) bool
}

// Versions are the rules that judge a definition: those of the version that it was
// written for, and those of another version that reads it too, or nil. settingsKey
// is the key under which the definition stands in a settings file, or "".
func (h *Host) Versions(fields value.Value, settingsKey string) (main, other *Host) {
	switch {
	case h.next == nil:
		return h, nil
	case !h.next.isMeant(fields, settingsKey):
		return h, h.next.rules(fields, settingsKey)
	case settingsKey != "": // the older version passes over such an entry if it cannot use it
		return h.next.rules(fields, settingsKey), nil
	}
	return h.next.rules(fields, settingsKey), h
}

// VersionTitle is the title, with the major version where that matters.
func (h *Host) VersionTitle() string { return strings.TrimSpace(h.Title + " " + h.major) }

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
