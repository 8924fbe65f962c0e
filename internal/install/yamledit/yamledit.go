// Package yamledit sets and deletes one key of a section of a YAML file, and changes no
// other byte. Deleting a key that it added gives back the bytes from before.
package yamledit

import (
	"bytes"
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/internal/yamlfile"
)

// ErrLayout reports a file that is written in a way in which the key cannot be changed alone.
var ErrLayout = errors.New("its layout cannot be edited safely")

// Key is a key in a top-level map, such as theme in settings.
type Key struct{ Section, Name string }

// A place is where a key is in a file, or would go.
type place struct {
	sectionKey, section, key, value *yaml.Node // each nil if it is not there
	start, end                      int        // of the key with its value
}

func (k Key) find(text []byte) (at place, err error) {
	root, err := yamlfile.ParseWhole(text)
	if err != nil {
		return at, err
	}
	if root.Kind != yaml.MappingNode {
		return at, errors.New("not a YAML map")
	}
	at.sectionKey, at.section = pair(root, k.Section)
	if at.key, at.value = pair(at.section, k.Name); at.key != nil {
		entry := regexp.MustCompile(`["']?\b` + k.Name + `["']? *:([ \t]+("[^"]*"|'[^']*'|[^\s,#}]+( +[^\s,#}]+)*))?`)
		start, end := line(text, at.key.Line)
		if span := entry.FindIndex(text[start:end]); span != nil {
			at.start, at.end = start+span[0], start+span[1]
		}
	}
	return at, nil
}

func pair(node *yaml.Node, name string) (key, value *yaml.Node) {
	for key, value := range yamlfile.Pairs(node) {
		if key.Value == name {
			return key, value
		}
	}
	return nil, nil
}

// line returns the offsets of the n-th line, without its ending.
func line(text []byte, n int) (start, end int) {
	for l := range bytes.Lines(text) {
		if n--; n == 0 {
			return start, start + len(bytes.TrimRight(l, "\r\n"))
		}
		start += len(l)
	}
	return start, start
}

// Found is what a file has for a key.
type Found struct {
	Value      string
	Entry      string // the key and its value as they are written, or "" if the key is not there
	HasSection bool
}

// Get reads the key.
func (k Key) Get(text []byte) (Found, error) {
	at, err := k.find(text)
	return Found{yamlfile.Text(at.value), string(text[at.start:at.end]), at.section != nil}, err
}

// Entry spells the key with a value.
func (k Key) Entry(value string) string {
	spelt, _ := yaml.Marshal(map[string]string{k.Name: value}) // Strings always encode.
	return strings.TrimSpace(string(spelt))
}

// Set writes an entry in the key's place, or else first in the section, which is added if need be.
func (k Key) Set(text []byte, entry string) ([]byte, error) {
	at, err := k.find(text)
	if err != nil {
		return nil, err
	}
	newline, indent := "\n", "  "
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	var after []byte
	switch {
	case at.key != nil:
		after = splice(text, at.start, at.end, entry)
	case at.section == nil && (len(text) == 0 || text[len(text)-1] == '\n'):
		after = splice(text, len(text), len(text), k.Section+":"+newline+indent+entry+newline)
	case at.section == nil:
		after = splice(text, len(text), len(text), newline+k.Section+":"+newline+indent+entry)
	case at.section.Style&yaml.FlowStyle != 0:
		start, _ := line(text, at.section.Line)
		start += bytes.IndexByte(text[start:], '{') + 1
		after = splice(text, start, start, entry+strings.Repeat(", ", min(len(at.section.Content), 1)))
	default:
		if len(at.section.Content) > 0 {
			indent = strings.Repeat(" ", at.section.Content[0].Column-1)
		}
		_, end := line(text, at.sectionKey.Line)
		after = splice(text, end, end, newline+indent+entry)
	}
	want, _ := k.Get([]byte(k.Section + ":\n " + entry))
	if got, _ := k.Get(after); got != want {
		return nil, ErrLayout
	}
	return after, k.checkRest(text, after)
}

// Delete removes the key, if it is there. With andSection, it also removes a section that this leaves empty.
func (k Key) Delete(text []byte, andSection bool) ([]byte, error) {
	at, err := k.find(text)
	if err != nil || at.key == nil {
		return text, err
	}
	var after []byte
	if at.section.Style&yaml.FlowStyle != 0 {
		after = slices.Concat(text[:at.start], bytes.TrimPrefix(bytes.TrimPrefix(text[at.end:], []byte(",")), []byte(" ")))
	} else if after = deleteLine(text, at.key.Line); andSection && len(at.section.Content) == 2 {
		after = deleteLine(after, at.sectionKey.Line)
	}
	return after, k.checkRest(text, after)
}

func splice(text []byte, start, end int, with string) []byte {
	return slices.Concat(text[:start], []byte(with), text[end:])
}

// deleteLine removes a line with its ending, or with the ending before it if it has none.
func deleteLine(text []byte, n int) []byte {
	start, end := line(text, n)
	next, _ := line(text, n+1)
	if next == end && n > 1 {
		_, start = line(text, n-1)
	}
	return append(bytes.Clone(text[:start]), text[next:]...)
}

// checkRest makes sure that two texts say the same, but for the key.
func (k Key) checkRest(before, after []byte) error {
	rest := func(text []byte) (map[string]any, error) {
		all := map[string]any{}
		err := yaml.Unmarshal(text, &all)
		section, _ := all[k.Section].(map[string]any)
		if delete(section, k.Name); len(section) == 0 {
			delete(all, k.Section)
		}
		return all, err
	}
	a, errA := rest(before)
	b, errB := rest(after)
	if errors.Join(errA, errB) != nil || len(a)+len(b) > 0 && !reflect.DeepEqual(a, b) {
		return ErrLayout
	}
	return nil
}
