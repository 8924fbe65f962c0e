package jsonedit

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// An entry is a member of an object, or an item of an array.
type entry struct {
	first hujson.Value // the member's key, or the item itself
	value hujson.Value
}

func entriesOf(parent *hujson.Value) (entries []entry) {
	switch v := parent.Value.(type) {
	case *hujson.Object:
		for _, member := range v.Members {
			entries = append(entries, entry{member.Name, member.Value})
		}
	case *hujson.Array:
		for _, item := range v.Elements {
			entries = append(entries, entry{item, item})
		}
	}
	return entries
}

// Set gives a key the value that raw spells. A new key goes last in its object, which must exist.
// A line feed in raw starts a line at the key's indent, with the file's own line end.
func (d Document) Set(path []string, raw string) (Document, error) {
	if value := d.find(path); value != nil {
		return d.Replace(path, breakLines(raw, d.lineBreakAt(value)))
	}
	parent := d.find(path[:len(path)-1])
	if objectOf(parent) == nil {
		return d, fmt.Errorf("%q is not an object", strings.Join(path[:len(path)-1], "."))
	}
	return d.addEntry(parent, Quote(path[len(path)-1])+": "+raw)
}

// Replace puts back what [Document.Raw] returned, byte for byte. The key must exist.
func (d Document) Replace(path []string, raw string) (Document, error) {
	value := d.find(path)
	return Parse(slices.Concat(d.text[:value.StartOffset], []byte(raw), d.text[value.EndOffset:]))
}

// Unindented is [Document.Raw] in the form that [Document.Set] takes, to move a value to another depth.
func (d Document) Unindented(path ...string) string {
	raw := d.Raw(path...)
	if !strings.Contains(raw, "\n") {
		return raw
	}
	return strings.NewReplacer(d.lineBreakAt(d.find(path)), "\n", "\r\n", "\n").Replace(raw)
}

// lineBreakAt starts a line at the indent of that on which a value begins. In a document of one line, it is a space.
func (d Document) lineBreakAt(value *hujson.Value) string {
	if !bytes.Contains(d.text[d.root.StartOffset:d.root.EndOffset], []byte("\n")) {
		return " "
	}
	line, _ := lastLine(string(d.text[:value.StartOffset]))
	return d.newline() + strings.TrimSuffix(line, strings.TrimLeft(line, " \t"))
}

// breakLines puts lineBreak in the place of each line feed. If that starts no line, the indents go too.
func breakLines(raw, lineBreak string) string {
	if strings.Contains(lineBreak, "\n") {
		return strings.ReplaceAll(raw, "\n", lineBreak)
	}
	return regexp.MustCompile(`\n *`).ReplaceAllLiteralString(raw, lineBreak)
}

func (d Document) newline() string {
	if bytes.Contains(d.text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// Append adds an item to the end of an array, which must exist.
func (d Document) Append(path []string, raw string) (Document, error) {
	array := d.find(path)
	if array == nil || array.Value.Kind() != '[' {
		return d, fmt.Errorf("%q is not a list", strings.Join(path, "."))
	}
	return d.addEntry(array, raw)
}

// addEntry puts a new entry after any comments, so that they stay beside what they describe.
func (d Document) addEntry(parent *hujson.Value, text string) (Document, error) {
	end := len(bytes.TrimRight(d.text[:parent.EndOffset-1], space))
	gap := d.gapBeforeEntry(parent, end)
	text = gap + breakLines(text, gap)
	entries := entriesOf(parent)
	if len(entries) == 0 {
		return Parse(slices.Concat(d.text[:end], []byte(text), d.text[end:]))
	}
	last := entries[len(entries)-1].value
	if hasTrailingComma(last) {
		return Parse(slices.Concat(d.text[:end], []byte(text+","), d.text[end:]))
	}
	return Parse(slices.Concat(d.text[:last.EndOffset], []byte(","), d.text[last.EndOffset:end], []byte(text), d.text[end:]))
}

// gapBeforeEntry is the white space that suits a new last entry of parent, whose content stops at end.
func (d Document) gapBeforeEntry(parent *hujson.Value, end int) string {
	entries, topLevel := entriesOf(parent), entriesOf(&d.root)
	closingIndent, closesOnOwnLine := lastLine(string(d.text[end : parent.EndOffset-1]))
	newline := d.newline()
	switch {
	case !closesOnOwnLine && len(entries) == 0:
		return ""
	case !closesOnOwnLine:
		return " "
	case len(entries) > 0:
		if indent, found := indentOf(entries[0]); found {
			return newline + indent
		}
	case len(topLevel) > 0:
		if step, found := indentOf(topLevel[0]); found {
			return newline + closingIndent + step
		}
	}
	return newline + closingIndent + "  "
}

// indentOf returns an entry's indent, if it begins a line.
func indentOf(e entry) (string, bool) {
	indent, found := lastLine(string(e.first.BeforeExtra))
	return indent, found && strings.Trim(indent, space) == ""
}

// lastLine returns what follows the last line feed, and whether there is one.
func lastLine(s string) (string, bool) {
	i := strings.LastIndexByte(s, '\n')
	return s[i+1:], i >= 0
}

// hasTrailingComma reports whether a comma follows the last value of an object or array.
func hasTrailingComma(last hujson.Value) bool { return last.AfterExtra != nil }

// Delete removes a key, if it is there, with its comma and its line. Comments around it stay.
func (d Document) Delete(path []string) (Document, error) {
	parent := d.find(path[:len(path)-1])
	i := indexOf(objectOf(parent), path[len(path)-1])
	if i < 0 {
		return d, nil
	}
	return d.deleteEntry(entriesOf(parent), i)
}

// DeleteItem removes the i-th of an array's [Document.Items], as [Document.Delete] does a key.
func (d Document) DeleteItem(path []string, i int) (Document, error) {
	return d.deleteEntry(entriesOf(d.find(path)), i)
}

func (d Document) deleteEntry(entries []entry, i int) (Document, error) {
	value, text := entries[i].value, bytes.Clone(d.text)
	start, end := entries[i].first.StartOffset, value.EndOffset
	switch {
	case i < len(entries)-1 || hasTrailingComma(value):
		comma := end + len(value.AfterExtra)
		text = slices.Delete(text, comma, comma+1)
	case i > 0:
		previous := entries[i-1].value
		comma := previous.EndOffset + len(previous.AfterExtra)
		text, start, end = slices.Delete(text, comma, comma+1), start-1, end-1
	}
	before, after := bytes.TrimRight(text[:start], space), bytes.TrimLeft(text[end:], " \t")
	// If more follows on its line, the line stays: joined to the one above, it could become part of a comment.
	if bytes.Contains(text[len(before):start], []byte("\n")) && after[0] != '\r' && after[0] != '\n' {
		return Parse(slices.Concat(text[:start], after))
	}
	return Parse(slices.Concat(before, text[end:]))
}
