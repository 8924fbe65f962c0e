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

func parseTOML(f File, data []byte) (Content, error) {
	if err := cmp.Or(checkIsText(data), checkDepth(data)); err != nil {
		return Content{}, err
	}
	var table map[string]any
	if err := toml.Unmarshal(text.TrimBOM(data), &table); err != nil {
		fault := &fileio.Error{Cause: errors.New("invalid TOML: " + strings.TrimPrefix(err.Error(), "toml: "))}
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			fault.Line, _ = placed.Position()
		}
		return Content{}, fault
	}
	d := &document{data: data}
	d.readAllLines()
	fields := convertTOML(table)
	color := d.placeTOML(fields)
	def := newDefinition(fields, newView(f.Host, f.Host.Validate(host.Reading{Fields: fields}), color))
	def.Name = cmp.Or(strings.TrimSpace(fields.Get("name").Text), path.Base(f.PathName))
	edits := func(def *Definition, color string) ([][]splice, error) {
		if color != "" { // no host that reads TOML has colours
			return nil, errLayout
		}
		removal, err := d.removeColor(def.Color)
		return [][]splice{removal}, err
	}
	return Content{Definitions: []*Definition{def}, edits: edits}, nil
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
		i, _ := slices.BinarySearchFunc(fields.Items, name, func(field value.Value, name string) int { return strings.Compare(field.Key, name) })
		fields.Items[i].Line = d.lineAt(key.start)
		if host.IsColorKey(name) {
			written := spanOf(parser.Expression().Value().Raw)
			if written.start < key.end { // the parser places only scalars
				written = span{key.end, d.lines[fields.Items[i].Line-1].end}
			}
			c = d.colorAt(key, written, fields.Items[i])
		}
	}
	return c
}
