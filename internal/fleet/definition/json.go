package definition

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/jsonedit"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/internal/yamlfile"
)

// A jsonDocument is JSON that may have comments and trailing commas.
type jsonDocument struct {
	document
	tree hujson.Value
}

func readJSON(data []byte, hasPlaceholders bool) (*jsonDocument, error) {
	if err := cmp.Or(checkIsText(data), checkDepth(data)); err != nil {
		return nil, err
	}
	d := &jsonDocument{document: document{data: data}}
	d.readAllLines()
	// A byte-order mark becomes spaces, so that offsets stay. The parser needs a line end after a final comment.
	source := slices.Concat(bytes.Repeat([]byte(" "), len(data)-len(text.TrimBOM(data))), text.TrimBOM(data), []byte("\n"))
	var err error
	if d.tree, err = hujson.Parse(source); err != nil && hasPlaceholders {
		d.tree, err = hujson.Parse(quotePlaceholders(source))
	}
	if err != nil {
		fault := &fileio.Error{Cause: fmt.Errorf("invalid JSON: %w", cmp.Or(errors.Unwrap(err), err))}
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &fault.Line)
		return nil, fault
	}
	return d, nil
}

// checkDepth guards parsers that have no limit of their own. It counts the brackets
// in strings too, so its limit is far looser than YAML's.
func checkDepth(data []byte) error {
	depth := 0
	for _, c := range data {
		switch c {
		case '[', '{':
			if depth++; depth > 10*yamlfile.MaxDepth {
				return yamlfile.ErrTooDeep
			}
		case ']', '}':
			depth = max(0, depth-1)
		}
	}
	return nil
}

// ParseManifest reads the JSON file that describes a plugin or an extension.
func ParseManifest(data []byte) (value.Value, error) {
	d, err := readJSON(data, false)
	switch {
	case err != nil:
		return value.Value{}, err
	case !d.tree.IsStandard():
		return value.Value{}, errors.New("invalid JSON: it has a comment, or a comma before a closing bracket")
	}
	return d.convert(&d.tree), nil
}

func (d *document) lineAt(offset int) int {
	n, isStart := slices.BinarySearchFunc(d.lines, offset, func(line span, offset int) int { return line.start - offset })
	if isStart {
		n++
	}
	return max(n, 1)
}

func (d *jsonDocument) convert(node *hujson.Value) value.Value {
	v := value.Value{Line: d.lineAt(node.StartOffset)}
	switch part := node.Value.(type) {
	case *hujson.Object:
		entries := make([]value.Value, len(part.Members))
		for i := range part.Members {
			member := &part.Members[i]
			entries[i] = d.convert(&member.Value)
			entries[i].Key, entries[i].Line = keyOf(member), d.lineAt(member.Name.StartOffset)
		}
		v, _ = value.NewMap(v.Line, entries)
	case *hujson.Array:
		v.Kind = value.List
		for i := range part.Elements {
			v.Items = append(v.Items, d.convert(&part.Elements[i]))
		}
	case hujson.Literal:
		switch v.Text = part.String(); part.Kind() {
		case '"':
			if v.Kind = value.String; d.data[node.StartOffset] == '{' { // a placeholder without quotes
				v.Text = string(d.data[node.StartOffset:node.EndOffset])
			}
		case '0':
			v.Kind = value.Number
		case 't', 'f':
			v.Kind = value.Bool
		default:
			v.Kind, v.Text = value.Null, ""
		}
	}
	return v
}

func keyOf(member *hujson.ObjectMember) string { return member.Name.Value.(hujson.Literal).String() }

// membersOf maps an object's keys to their values. The last of a repeated key wins.
func membersOf(node *hujson.Value) map[string]*hujson.Value {
	members := map[string]*hujson.Value{}
	if object, ok := node.Value.(*hujson.Object); ok {
		for i := range object.Members {
			members[keyOf(&object.Members[i])] = &object.Members[i].Value
		}
	}
	return members
}

func parseJSON(f File, data []byte) (Content, error) {
	if f.Format == Settings && jsonedit.IsBlank(data) {
		return Content{}, nil
	}
	d, err := readJSON(data, f.Format == Settings)
	if err != nil {
		return Content{}, err
	}
	top := d.convert(&d.tree)
	if top.Kind != value.Map {
		return Content{}, errors.New("it must hold a JSON object")
	}
	var content Content
	var nodes []*hujson.Value
	add := func(name, settingsKey string, fields value.Value, node *hujson.Value) *Definition {
		version, otherVersion := f.Host.Versions(fields, settingsKey)
		def := newDefinition(fields, d.view(f.Host, version, fields, node))
		if def.Name = name; otherVersion != nil {
			def.OtherVersion = new(d.view(f.Host, otherVersion, fields, node))
		}
		content.Definitions, nodes = append(content.Definitions, def), append(nodes, node)
		return def
	}
	content.edits = func(def *Definition, color string) ([][]splice, error) {
		return d.edit(nodes[def.index], def.Color, color)
	}
	if f.Format == JSON {
		add(cmp.Or(top.Get("name").Text, path.Base(f.PathName)), "", top, &d.tree)
		return content, nil
	}
	content.Settings = top
	earlier := map[string]*Definition{}
	for _, key := range f.Host.SettingsKeys {
		agents := top.Get(key)
		if agents.Kind == value.Absent {
			continue
		}
		members := membersOf(membersOf(&d.tree)[key])
		for _, fields := range append([]value.Value{agents}, agents.Entries()...) {
			if version, _ := f.Host.Versions(fields, key); fields.Kind != value.Map && version == f.Host { // its next version passes over such an entry
				return Content{}, &fileio.Error{Line: fields.Line, Cause: fmt.Errorf("%q must be an object, but is %s", fields.Key, fields.Kind)}
			}
		}
		for _, fields := range agents.Entries() {
			if fields.Kind != value.Map {
				continue
			}
			def := add(fields.Key, key, fields, members[fields.Key])
			if old := earlier[def.Name]; old != nil && old.Version != def.Version {
				old.IsReplaced, old.OtherVersion.Outcome = true, host.Skips
				old.OtherVersion.Fault = &host.Fault{Line: old.Line, Text: fmt.Sprintf("it uses only the entry of this name under %s: keep one", key)}
			}
			earlier[def.Name] = def
		}
	}
	return content, nil
}

func (d *jsonDocument) view(h, version *host.Host, fields value.Value, node *hujson.Value) View {
	var c Color
	for _, member := range node.Value.(*hujson.Object).Members {
		if key := keyOf(&member); key == "color" || host.IsColorKey(key) && c.Line == 0 {
			c = d.colorAt(span{member.Name.StartOffset, member.Name.EndOffset}, span{member.Value.StartOffset, member.Value.EndOffset}, fields.Get(key))
		}
	}
	r := version.Validate(host.Reading{Fields: withoutPlaceholders(fields)})
	if r.Fields = fields; hasPlaceholder(c.Value) {
		return View{Host: h, Version: version, Outcome: r.Outcome, Fault: r.Fault, reading: host.Reading{Fields: fields, Unseen: true}}
	}
	return newView(h, version, r, c)
}

// colorAt describes a color field from the offsets of its key and value, as JSON's and TOML's parsers give them.
func (d *document) colorAt(key, written span, field value.Value) Color {
	const longestSource = 200
	c := Color{Value: strings.TrimSpace(field.Text), Line: d.lineAt(written.start), key: key, value: written}
	c.keyLine, c.lastLine = d.lineAt(key.start), d.lineAt(written.end)
	if field.Kind >= value.List {
		c.Value = strings.Join(strings.Fields(string(d.data[written.start:written.end])), " ")
	}
	line := d.lines[c.Line-1]
	if c.Column = utf8.RuneCount(d.data[line.start:written.start]) + 1; line.end-line.start < longestSource {
		c.Source = d.line(c.Line)
	}
	if field.Key != "color" {
		c.SyntaxProblem, c.rewriteKey = misspeltKey, true
	}
	return c
}

// edit sets or removes one agent's colour. It parses only that agent's object again,
// so that editing every agent takes time linear in the file's size.
func (d *jsonDocument) edit(node *hujson.Value, c Color, color string) ([][]splice, error) {
	if c.Line > 0 {
		if old, _ := hujson.Parse(d.data[c.value.start:c.value.end]); c.lastLine > c.Line || !old.IsStandard() {
			return nil, textWouldBeLost(c)
		}
		if color != "" {
			return [][]splice{{{c.key, `"color"`}, {c.value, jsonedit.Quote(color)}}}, nil
		}
	}
	object, err := jsonedit.Parse(d.data[node.StartOffset:node.EndOffset])
	switch {
	case err != nil:
		return nil, errLayout
	case color != "":
		object, err = object.Set([]string{"color"}, jsonedit.Quote(color))
	case c.Line > 0:
		object, err = object.Delete([]string{hujson.Literal(d.data[c.key.start:c.key.end]).String()})
	}
	return [][]splice{{{span{node.StartOffset, node.EndOffset}, string(object.Bytes())}}}, err
}
