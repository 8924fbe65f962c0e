package definition

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/text"
)

func readTOML(data []byte) (*document, value.Value, error) {
	if err := cmp.Or(checkIsText(data), checkDepth(data)); err != nil {
		return nil, value.Value{}, err
	}
	var table map[string]any
	if err := toml.Unmarshal(text.TrimBOM(data), &table); err != nil {
		fault := &fileio.Error{Cause: errors.New("invalid TOML: " + strings.TrimPrefix(err.Error(), "toml: "))}
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			fault.Line, _ = placed.Position()
		}
		return nil, value.Value{}, fault
	}
	d := &document{data: data}
	d.readAllLines()
	return d, convertTOML(table), nil
}

// ParseSettingsTOML reads a host's [host.Layout.RoleFile]. Each table has the line
// of its header, and so has each value in it.
func ParseSettingsTOML(data []byte) (value.Value, error) {
	d, settings, err := readTOML(data)
	if err != nil {
		return settings, err
	}
	var parser unstable.Parser
	for parser.Reset(text.TrimBOM(data)); parser.NextExpression(); {
		if parser.Expression().Kind != unstable.Table {
			continue
		}
		table, line := &settings, 0
		for parts := parser.Expression().Key(); parts.Next() && table.Kind == value.Map; {
			table = fieldOf(*table, string(parts.Node().Data))
			line = d.lineAt(len(data) - len(parser.Data()) + int(parts.Node().Raw.Offset))
		}
		table.Line = line
		for i := range table.Items {
			table.Items[i].Line = line
		}
	}
	return settings, nil
}

// fieldOf finds a key that a table from [convertTOML] is known to have.
func fieldOf(table value.Value, key string) *value.Value {
	i, _ := slices.BinarySearchFunc(table.Items, key, func(field value.Value, key string) int { return strings.Compare(field.Key, key) })
	return &table.Items[i]
}

// parseRoles makes a definition of each role. They have no file, so no colour to edit.
func parseRoles(f File, _ []byte) (content Content, err error) {
	for _, role := range f.Roles {
		content.Definitions = append(content.Definitions, tomlDefinition(f, role.Fields, Color{}))
	}
	content.edits = func(*Definition, string) ([][]splice, error) { return nil, errLayout }
	return content, nil
}

func tomlDefinition(f File, fields value.Value, color Color) *Definition {
	reading := f.Host.Validate(host.Reading{Fields: fields, IsDeclared: len(f.Roles) > 0})
	def := newDefinition(fields, newView(f.Host, f.Host, reading, color))
	def.Name = cmp.Or(strings.TrimSpace(fields.Get("name").Text), path.Base(f.PathName))
	return def
}

func parseTOML(f File, data []byte) (Content, error) {
	d, fields, err := readTOML(data)
	if err != nil {
		return Content{}, err
	}
	color := d.placeTOML(fields)
	var definitions []*Definition
	for _, role := range f.Roles {
		definitions = append(definitions, tomlDefinition(f, value.Merge(role.Fields, fields), color))
	}
	if definitions == nil {
		definitions = []*Definition{tomlDefinition(f, fields, color)}
	}
	edits := func(def *Definition, color string) ([][]splice, error) {
		if color != "" { // no host that reads TOML has colours
			return nil, errLayout
		}
		removal, err := d.removeColor(def.Color)
		return [][]splice{removal}, err
	}
	return Content{Definitions: definitions, edits: edits}, nil
}

func convertTOML(decoded any) value.Value {
	switch decoded := decoded.(type) {
	case map[string]any:
		table := value.Value{Kind: value.Map}
		for _, key := range slices.Sorted(maps.Keys(decoded)) {
			entry := convertTOML(decoded[key])
			entry.Key = key
			table.Items = append(table.Items, entry)
		}
		return table
	case []any:
		list := value.Value{Kind: value.List}
		for _, item := range decoded {
			list.Items = append(list.Items, convertTOML(item))
		}
		return list
	case string:
		return value.Value{Kind: value.String, Text: decoded}
	case bool:
		return value.Value{Kind: value.Bool, Text: fmt.Sprint(decoded)}
	case int64, float64:
		return value.Value{Kind: value.Number, Text: fmt.Sprint(decoded)}
	default:
		return value.Value{Kind: value.Date, Text: fmt.Sprint(decoded)}
	}
}

// placeTOML gives the fields above the first table their lines, and finds the colour among them.
func (d *document) placeTOML(fields value.Value) (c Color) {
	var parser unstable.Parser
	parser.Reset(text.TrimBOM(d.data))
	spanOf := func(r unstable.Range) span {
		start := len(d.data) - len(parser.Data()) + int(r.Offset)
		return span{start, start + int(r.Length)}
	}
	for parser.NextExpression() && parser.Expression().Kind == unstable.KeyValue {
		parts := parser.Expression().Key()
		parts.Next()
		key, name := spanOf(parts.Node().Raw), string(parts.Node().Data)
		field := fieldOf(fields, name)
		field.Line = d.lineAt(key.start)
		if host.IsColorKey(name) {
			written := spanOf(parser.Expression().Value().Raw)
			if written.start < key.end { // the parser places only scalars
				written = span{key.end, d.lines[field.Line-1].end}
			}
			c = d.colorAt(key, written, *field)
		}
	}
	return c
}
