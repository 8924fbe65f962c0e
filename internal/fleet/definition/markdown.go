package definition

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/jsyaml"
	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/internal/yamlfile"
)

func parseMarkdown(f File, data []byte) (Content, error) {
	if err := checkIsText(data); err != nil {
		return Content{}, err
	}
	d := &document{data: data, parser: new(jsyaml.Parser)}
	err := d.parseFrontmatter()
	if err != nil && f.Location != HostFolder && isOtherMarkdown(f, data, err) {
		return Content{}, nil
	}
	if errors.Is(err, errTooLarge) || errors.Is(err, yamlfile.ErrTooDeep) {
		return Content{}, err
	}
	h := f.Host
	if h == nil {
		h = host.Guess(d.fields)
	}
	version, otherVersion := h.Versions(d.fields, "")
	reading := d.readAs(version, f, err)
	if errors.Is(err, errUnclosed) && reading.Outcome == host.Loads && reading.End > 0 {
		err = d.parseUpTo(len(data) - len(text.TrimBOM(data)) + reading.End)
	}
	def := newDefinition(d.fields, newView(h, version, reading, d.color()))
	def.Line, def.Guessed, def.flaw = 1, f.Host == nil, d.flaw
	if isAgent, err := def.isAgent(f, data, err); !isAgent {
		return Content{}, err
	}
	def.Name = def.name(f)
	def.explainFault(d, err)
	switch {
	case def.Outcome == host.Loads && (reading.End == 0 && (IsDocumentation(f.PathName) || isNotes(f, data)) || isPage(d.fields, data)):
		def.reading.Unseen = true
		def.Fault = &host.Fault{Text: h.Title + " offers this file as an agent: move it out of the folder, or describe it in frontmatter if it is one"}
	case otherVersion != nil:
		def.OtherVersion = new(newView(h, otherVersion, d.readAs(otherVersion, f, err), d.color()))
	}
	for _, other := range f.OtherHosts {
		def.Others = append(def.Others, newView(other, other, d.readAs(other, f, err), d.color()))
	}
	return Content{Definitions: []*Definition{def}, edits: d.markdownEdits}, nil
}

// readAs reads the file as a host does. Where the host's parser is not known, the
// host is assumed to read what the author meant, provided that is valid YAML.
func (d *document) readAs(h *host.Host, f File, parseErr error) host.Reading {
	r, isKnown := h.ReadMarkdown(host.Source{Data: text.TrimBOM(d.data), Bundled: f.Bundled, Parser: d.parser})
	switch {
	case isKnown:
		return r
	case parseErr != nil:
		return host.Reading{Outcome: host.Skips, BadSyntax: true, Fault: &host.Fault{Text: parseErr.Error()}}
	case d.flaw != nil && !d.flaw.isValidYAML:
		return host.Reading{Outcome: host.Skips, BadSyntax: true, Fault: &d.flaw.Fault}
	}
	return h.Validate(host.Reading{Fields: d.fields, End: d.end})
}

// isOtherMarkdown reports whether a file that cannot be read as a definition was
// never meant as one.
func isOtherMarkdown(f File, data []byte, parseErr error) bool {
	if errors.Is(parseErr, errNoFrontmatter) {
		return true
	}
	isNameless := bytes.HasPrefix(data, []byte(fence)) && !bytes.Contains(data, []byte("name:"))
	return f.Location == Elsewhere && (errors.Is(parseErr, errMisplaced) || isNameless)
}

// isAgent tells definitions from other Markdown, such as a docs page. Whatever a
// host loads from its own folder is a definition. In a folder named agents a file
// needs some field of one, and elsewhere both a name and a description. The error
// is for a file that cannot be parsed, and may have been meant as a definition.
func (d *Definition) isAgent(f File, data []byte, parseErr error) (bool, error) {
	switch {
	case d.Outcome == host.TurnedOff:
		return false, nil
	case f.Location == HostFolder && d.Outcome != host.Skips:
		return true, nil
	case IsDocumentation(f.PathName), parseErr != nil && isOtherMarkdown(f, data, parseErr):
		return false, nil
	case parseErr != nil:
		return false, parseErr
	}
	has := func(key string) bool { return d.written.GetFold(key).Kind != value.Absent }
	named, described := d.written.GetFold("name").Text != "", d.Description != ""
	equipped := d.Model != "" || d.Color.Line > 0 || has("tools")
	switch {
	case f.Location == Elsewhere:
		return named && has("description") && !has("about"), nil // GitHub's issue templates say what they are about
	case named, equipped && (described || f.Location == HostFolder || d.Outcome == host.Loads), described && !has("title"):
		return true, nil
	case d.flaw != nil && !d.flaw.isValidYAML:
		return false, &fileio.Error{Line: d.flaw.Line, Cause: errors.New(d.flaw.Text)}
	}
	return false, nil
}

func (d *Definition) name(f File) string {
	key := d.reading.Fields.Get("name")
	if d.Outcome != host.Loads {
		key = d.written.GetFold("name")
	}
	switch d.Version.Naming {
	case host.ByPath:
		return f.PathName
	case host.ByFile:
		return path.Base(f.PathName)
	case host.ByKeyOrPath:
		return cmp.Or(strings.TrimSpace(key.Text), f.PathName)
	default:
		return cmp.Or(strings.TrimSpace(key.Text), path.Base(f.PathName))
	}
}

// explainFault sets the definition's fault. It prefers the flaw that the lenient
// reading found, which says how to mend the file, to the host parser's message.
func (d *Definition) explainFault(doc *document, parseErr error) {
	hostFault := d.reading.Fault
	switch {
	case d.Outcome != host.Loads && !d.reading.BadSyntax:
	case d.Outcome != host.Loads && d.flaw != nil && strings.HasPrefix(hostFault.Text, invalidYAML):
		d.Fault = &d.flaw.Fault
	case d.Outcome != host.Loads:
		d.Fault = doc.withRemedy(hostFault)
	case d.flaw != nil && (d.flaw.changesMeaning || d.reading.Fields.Kind != value.Map):
		d.Fault = &d.flaw.Fault
	case hostFault == nil || errors.Is(parseErr, errNoFrontmatter):
	case parseErr != nil:
		d.Fault = &host.Fault{Line: hostFault.Line, Text: d.Host.Title + " reads none of its fields, as " + hostFault.Text}
	default:
		if lost := d.lostKeys(); lost != nil {
			why := doc.withRemedy(hostFault).Text
			d.Fault = &host.Fault{Line: hostFault.Line, Text: fmt.Sprintf("%s does not read %s as written, as %s", d.Host.Title, strings.Join(lost, ", "), why)}
		}
	}
}

// lostKeys are the fields that the host misses or misreads. The colour and the
// tools have findings of their own.
func (d *Definition) lostKeys() (keys []string) {
	const mostNamed = 8
	for _, written := range d.written.Entries()[:min(len(d.written.Entries()), 100)] {
		seen := d.reading.Fields.Get(written.Key)
		isCut := written.Kind == value.String && seen.Kind == value.String && d.reading.BadSyntax && seen.Text != written.Text
		hasComment := seen.Kind == value.String && written.Key != "description" && strings.Contains(seen.Text, " #") && !strings.Contains(written.Text, " #")
		isLost := written.IsSet() && seen.Kind == value.Absent || isCut || hasComment
		if isLost && !host.IsColorKey(written.Key) && written.Key != "tools" && len(keys) < mostNamed {
			keys = append(keys, written.Key)
		}
	}
	return keys
}

const invalidYAML = "invalid YAML"

// withRemedy replaces a YAML parser's complaint about a key's line with advice on how to mend it.
func (d *document) withRemedy(fault *host.Fault) *host.Fault {
	if !strings.HasPrefix(fault.Text, invalidYAML) || fault.Line < 1 || fault.Line > len(d.lines) {
		return fault
	}
	key, isEntry := entryKey(d.line(fault.Line))
	if !isEntry {
		return fault
	}
	return &host.Fault{Line: fault.Line, Text: fmt.Sprintf("the value of %s is not valid YAML: put all of it in single quotes", key)}
}
