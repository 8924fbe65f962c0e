package host

import (
	"github.com/agenthue/agenthue/internal/host/jsyaml"
	"github.com/agenthue/agenthue/internal/host/value"
)

// Outcome is what a host does with a definition.
type Outcome int

// The outcomes.
const (
	Loads Outcome = iota
	Skips
	Stops     // the host does not start
	TurnedOff // its author asked for that
)

// Fault is something wrong at a line, in words that say how to mend it.
type Fault struct {
	Line int // 0 for the definition as a whole
	Text string
}

// Source is a Markdown file.
type Source struct {
	Data    []byte // without a byte-order mark
	Bundled bool   // it is part of a plugin or an extension
	Parser  *jsyaml.Parser
}

// Reading is a definition as a host sees it.
type Reading struct {
	Outcome Outcome
	Fields  value.Value
	Body    []byte
	Bundled bool

	// IsDeclared says that the host's [Layout.RoleFile] names the agent, so its own file needs fewer fields.
	IsDeclared bool

	// Teammates are the names in its team file, for a host that has those.
	Teammates map[string]bool

	// Settings is the top level of the settings file that applies to the agent, if any.
	Settings value.Value

	// Fault is why the host does not load it or, if it does, why it may see less
	// than was written.
	Fault     *Fault
	BadSyntax bool // the fault lies in the YAML or around it, not in a field

	// IsUnknown says that the only fault is a key or a tool that [Host.Tried] does
	// not know. A newer release may load the definition.
	IsUnknown bool

	// End is the offset at which the frontmatter ends, and 0 if the host found none.
	End int

	// Unseen says that the agent is loaded but never on screen, so it needs no colour.
	Unseen bool
}

// ReadMarkdown is what the host makes of a file. It is false where the host's
// parser is not known.
func (h *Host) ReadMarkdown(src Source) (Reading, bool) {
	if h.split == nil {
		return Reading{}, false
	}
	r := h.split(src)
	r.Bundled = src.Bundled
	return h.Validate(r), true
}

// Validate applies the host's rules to every field of a reading but color.
func (h *Host) Validate(r Reading) Reading {
	if r.Outcome != Loads || h.validate == nil {
		return r
	}
	c := checker{penalty: Skips}
	switch h.validate(&c, r); {
	case c.fault != nil && r.BadSyntax: // the field's fault follows from the syntax's, so report that one
		r.Outcome = c.penalty
	case c.fault != nil:
		r.Outcome, r.Fault = c.penalty, c.fault
	case c.unknown != nil:
		r.Outcome, r.Fault, r.IsUnknown = c.penalty, c.unknown, true
	case c.turnedOff:
		r.Outcome = TurnedOff
	}
	r.Unseen = c.unseen
	return r
}
