// Package definition parses one file of agent definitions, and edits their
// colours. It reads a file twice: as its author meant it, with the place of each
// part, and as its host does. Where the two differ, something is wrong.
package definition

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/value"
)

// Format is a kind of file.
type Format int

// The formats.
const (
	Markdown Format = iota // one agent, with YAML frontmatter
	TeamYAML               // a whole team
	Settings               // JSON with comments, with agents among other things
	JSON                   // one agent
	TOML                   // one agent
	Roles                  // the roles in a host's settings that have no file of their own
)

// Location is how surely a file's place says that it defines an agent.
type Location int

// The locations, the surest last.
const (
	Elsewhere    Location = iota
	AgentsFolder          // in a folder named agents
	HostFolder            // where a host looks
)

// File is what a file's place says of it.
type File struct {
	Format   Format
	Location Location
	Named    bool // the user named the file itself

	Host       *host.Host   // nil to guess
	OtherHosts []*host.Host // that load the file too
	Bundled    bool         // it is part of a plugin or an extension

	// Roles are the agents that the host's settings declare with this file.
	Roles []host.Role

	// PathName is the file's path in its agents folder, with slashes and without its suffix.
	PathName string
}

// Definition is one agent. Its text is untrusted.
type Definition struct {
	View // its own host's

	Name        string
	Description string
	Model       string
	Line        int  // where it starts
	Guessed     bool // the host is a guess, which is enough to read but not to write

	// Others are the views of [File.OtherHosts].
	Others []View

	// OtherVersion is the view of another version of the host that reads the file too, or nil.
	OtherVersion *View

	// IsReplaced says that the host's next version takes another entry of the same file in this one's place.
	IsReplaced bool

	written value.Value // as its author meant it
	flaw    *flaw
	index   int    // among its file's definitions
	digest  uint32 // of the file as it was read
}

// View is what one host makes of a definition.
type View struct {
	Host    *host.Host
	Version *host.Host // whose rules apply: Host, or one of [host.Host.Versions]
	Outcome host.Outcome
	Color   Color

	// Fault is why the host does not load it or, if it does, what it gets wrong.
	Fault *host.Fault

	reading host.Reading
}

// NeedsColor reports whether the host could show a colour for the agent.
func (v *View) NeedsColor() bool { return v.Host.Colors.HasField() && !v.reading.Unseen }

// HasValidColor reports whether the host sees the colour, and accepts it.
func (v *View) HasValidColor() bool {
	return v.Version.Colors.Accepts(v.Color.Value) && v.Color.SyntaxProblem == ""
}

// HasBadSyntax reports whether the fault lies in the file's syntax, not in one field.
func (v *View) HasBadSyntax() bool { return v.reading.BadSyntax }

// HasOnlyUnknownName reports whether the fault is a key or a tool that a newer release of the host may know.
func (v *View) HasOnlyUnknownName() bool { return v.reading.IsUnknown }

// Content is what one file holds.
type Content struct {
	Definitions []*Definition
	Settings    value.Value // the top level of a settings file

	// edits gives the ways to set a definition's colour, the best first.
	edits func(def *Definition, color string) ([][]splice, error)
}

// Parse reads data. A file of another kind has no definitions. The error is a
// [*fileio.Error] that lacks its path.
func Parse(f File, data []byte) (Content, error) {
	parse := parseMarkdown
	switch f.Format {
	case TeamYAML:
		parse = parseTeam
	case Settings, JSON:
		parse = parseJSON
	case TOML:
		parse = parseTOML
	case Roles:
		parse = parseRoles
	case Markdown:
	}
	content, err := parse(f, data)
	if err != nil {
		return Content{}, fileio.Wrap("", err)
	}
	if len(content.Definitions) > 0 {
		digest := crc32.ChecksumIEEE(data)
		for i, def := range content.Definitions {
			def.index, def.digest = i, digest
		}
	}
	return content, nil
}

func newDefinition(written value.Value, view View) *Definition {
	return &Definition{
		View: view, written: written, Line: max(written.Line, 1),
		Description: strings.TrimSpace(written.GetFold("description").Text),
		Model:       strings.TrimSpace(written.GetFold("model").Text),
	}
}

// newView compares the colour that was written with the one that the host sees.
func newView(h, version *host.Host, r host.Reading, written Color) View {
	v := View{Host: h, Version: version, Outcome: r.Outcome, Color: written, reading: r}
	if r.Outcome != host.Loads {
		v.Fault = r.Fault
	}
	if r.Outcome != host.Loads && r.BadSyntax {
		v.Color.HostSeesKey = written.Line > 0
		return v
	}
	seen := r.Fields.Get("color")
	v.Color.HostSeesKey = seen.Kind != value.Absent
	switch {
	case seen.Kind == value.String && version.Colors.Accepts(seen.Text):
		v.Color.Value, v.Color.SyntaxProblem = strings.TrimSpace(seen.Text), ""
	case written.Value == "" || written.SyntaxProblem != "" || seen.Text == written.Value:
	case r.Fault != nil && r.Outcome == host.Loads:
		v.Color.SyntaxProblem = fmt.Sprintf("%s does not see it, as %s", h.Title, cause(r.Fault))
	case seen.Kind == value.String:
		v.Color.SyntaxProblem = fmt.Sprintf("%s reads it as %q", h.Title, seen.Text)
	default:
		v.Color.SyntaxProblem = h.Title + " does not see it there"
	}
	return v
}

// cause is a fault without its remedy.
func cause(fault *host.Fault) string {
	text, _, _ := strings.Cut(fault.Text, ": ")
	return text
}

// fields are those that the host read. If it could not parse the file, they are those that the author wrote.
func (d *Definition) fields() value.Value {
	if d.Outcome != host.Loads && d.reading.BadSyntax {
		return d.written
	}
	return d.reading.Fields
}

// Tools works out what the agent lists and can do.
func (d *Definition) Tools() host.Tools {
	r := d.reading
	r.Fields = d.fields()
	t := d.Host.Tools(r)
	if written := d.written.GetFold("tools"); written.IsSet() && r.Fields.Get("tools").Kind == value.Absent {
		why := `the key must be spelt "tools"`
		if written.Key == "tools" {
			why = cmp.Or(r.Fault, &host.Fault{Text: "it is not laid out as the host reads it"}).Text
		}
		t.Fault = &host.Fault{Line: written.Line, Text: "it does not see the list, as " + why}
	}
	return t
}

// Field is the values of a field, which may be a dotted path. A list gives its
// items and a map its keys. An absent field gives none.
func (d *Definition) Field(path string) (values []string) {
	field := d.written.GetFold(path)
	if field.Kind == value.Absent {
		field = d.written
		for key := range strings.SplitSeq(path, ".") {
			field = field.GetFold(key)
		}
	}
	for _, entry := range field.Entries() {
		values = append(values, entry.Key)
	}
	for _, item := range field.Elements() {
		if item.Kind < value.List {
			values = append(values, strings.TrimSpace(item.Text))
		}
	}
	return values
}

// Absorb takes in the fields of another definition of the same agent, which the
// host lays under or over this one.
func (d *Definition) Absorb(other *Definition, isOver bool) {
	under, over := other.reading.Fields, d.reading.Fields
	if isOver {
		under, over = over, under
	}
	d.reading.Fields = value.Merge(under, over)
	d.reading.Unseen = d.reading.Unseen || other.reading.Unseen
	d.Description, d.Model = cmp.Or(d.Description, other.Description), cmp.Or(d.Model, other.Model)
}

// SetSettings gives the top level of the settings that apply to the agent.
func (d *Definition) SetSettings(settings value.Value) { d.reading.Settings = settings }
