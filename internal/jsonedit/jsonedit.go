// Package jsonedit adds and deletes keys and array items in JSON with comments, and changes
// no other byte. Deleting what it added gives back the bytes from before.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	byteOrderMark = "\ufeff"
	space         = " \t\r\n"
)

// Document is a JSON object's text. Its methods return changed copies.
type Document struct {
	text []byte
	root hujson.Value
}

// Parse reads an object, which may have comments, trailing commas and a byte-order mark.
func Parse(text []byte) (Document, error) {
	// Spaces in place of the mark keep the offsets right.
	source := bytes.Clone(text)
	if bytes.HasPrefix(source, []byte(byteOrderMark)) {
		copy(source, "   ")
	}
	// The parser wants a line feed after a last comment.
	root, err := hujson.Parse(append(source, '\n'))
	if err != nil {
		return Document{}, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return Document{}, errors.New("not a JSON object")
	}
	return Document{text, root}, nil
}

// IsBlank reports whether a file has nothing in it to parse.
func IsBlank(text []byte) bool { return len(bytes.Trim(text, space+byteOrderMark)) == 0 }

// Bytes returns the text.
func (d Document) Bytes() []byte { return d.text }

// IsStandard reports whether the text has no comment or trailing comma.
func (d Document) IsStandard() bool { return d.root.IsStandard() }

// Raw returns the text of the value at a path of keys, or "" if there is none.
func (d Document) Raw(path ...string) string {
	if value := d.find(path); value != nil {
		return string(d.text[value.StartOffset:value.EndOffset])
	}
	return ""
}

// String returns the string at a path, or "" if there is none.
func (d Document) String(path ...string) string {
	if value := d.find(path); value != nil && value.Value.Kind() == '"' {
		return value.Value.(hujson.Literal).String()
	}
	return ""
}

// Keys lists the keys of the object at a path.
func (d Document) Keys(path ...string) (keys []string) {
	if object := objectOf(d.find(path)); object != nil {
		for _, member := range object.Members {
			keys = append(keys, member.Name.Value.(hujson.Literal).String())
		}
	}
	return keys
}

// Items returns the text of each item of the array at a path.
func (d Document) Items(path ...string) (items []string) {
	if array := d.find(path); array != nil && array.Value.Kind() == '[' {
		for _, item := range entriesOf(array) {
			items = append(items, string(d.text[item.value.StartOffset:item.value.EndOffset]))
		}
	}
	return items
}

func (d Document) find(path []string) *hujson.Value {
	value := &d.root
	for _, key := range path {
		i := indexOf(objectOf(value), key)
		if i < 0 {
			return nil
		}
		value = &objectOf(value).Members[i].Value
	}
	return value
}

func objectOf(value *hujson.Value) *hujson.Object {
	if value == nil {
		return nil
	}
	object, _ := value.Value.(*hujson.Object)
	return object
}

// indexOf finds the last member with a key, which is the one that counts, or returns -1.
func indexOf(object *hujson.Object, key string) int {
	if object != nil {
		for i, member := range slices.Backward(object.Members) {
			if member.Name.Value.(hujson.Literal).String() == key {
				return i
			}
		}
	}
	return -1
}

// Quote returns a string as JSON. It leaves &, < and > as they are, so that a shell line stays readable.
func Quote(s string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // A string always encodes.
	return strings.TrimSuffix(quoted.String(), "\n")
}

// Equal reports whether two texts spell the same value, whatever their layout, comments and order of keys.
func Equal(a, b string) bool {
	decode := func(text string) (value any, ok bool) {
		standard, err := hujson.Standardize([]byte(strings.TrimPrefix(text, byteOrderMark) + "\n"))
		ok = err == nil && json.Unmarshal(standard, &value) == nil
		return value, ok
	}
	x, okX := decode(a)
	y, okY := decode(b)
	return okX && okY && reflect.DeepEqual(x, y)
}
