package definition

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
)

// parseLeniently reads frontmatter that strict YAML rejects, one top-level entry
// at a time: a one-line value that is not YAML is text.
func (d *document) parseLeniently(from, to int) {
	d.root = &yaml.Node{Kind: yaml.MappingNode, Line: from, Column: 1}
	var strays []int
	for start := from; start <= to; {
		end := start
		for end < to && continuesEntry(d.line(end+1)) {
			end++
		}
		line := d.line(start)
		if key, isEntry := entryKey(line); isEntry {
			d.addEntry(key, start, end)
		} else if trimmed := strings.TrimSpace(line); trimmed != "" && trimmed[0] != '#' {
			strays = append(strays, start)
		} else {
			end = start
		}
		start = end + 1
	}
	d.findRunOn(strays, false)
}

func continuesEntry(line string) bool {
	return line == "" || strings.ContainsRune(" \t#]}", rune(line[0])) || strings.HasPrefix(line, "- ")
}

func entryKey(line string) (string, bool) {
	key, _, found := strings.Cut(line, ":")
	if key = strings.TrimSpace(key); isQuoted(key) {
		return key[1 : len(key)-1], found
	}
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	return key, found && key != "" && !strings.ContainsFunc(key, isOdd)
}

func (d *document) addEntry(key string, start, end int) {
	entry, err := d.parseLines(start, end)
	if err == nil && entry.Kind == yaml.MappingNode {
		d.root.Content = append(d.root.Content, entry.Content...)
		return
	}
	line := d.line(start)
	_, rest, _ := strings.Cut(line, ":")
	value := strings.TrimSpace(rest)
	column := utf8.RuneCountInString(line) - utf8.RuneCountInString(strings.TrimLeft(rest, " \t")) + 1
	isOneLine := true
	for n := start + 1; n <= end; n++ {
		if more := strings.TrimSpace(d.line(n)); more != "" && more[0] != '#' {
			isOneLine = false
		}
	}
	if fault, ok := errors.AsType[*fileio.Error](err); ok && (!isOneLine || isUnclosed(value)) {
		d.note(flaw{Fault: host.Fault{Line: fault.Line, Text: fault.Cause.Error()}})
	}
	if value != "" && rest == strings.TrimLeft(rest, " \t") && isDefinitionKey(key) && !host.IsColorKey(key) {
		d.note(flaw{Fault: host.Fault{Line: start, Text: "a space must follow the colon"}, isEditable: true})
	}
	if key != "description" && !isQuoted(value) {
		value, _, _ = strings.Cut(value, " #")
	}
	if value = strings.TrimSpace(value); isQuoted(value) {
		value = value[1 : len(value)-1]
	}
	d.root.Content = append(d.root.Content, textNode(key, start, 1), textNode(value, start, column))
}

func textNode(text string, line, column int) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text, Line: line, Column: column}
}

func isQuoted(s string) bool {
	return len(s) > 1 && (s[0] == '"' || s[0] == '\'') && s[len(s)-1] == s[0]
}

func isUnclosed(value string) bool {
	if value == "" {
		return false
	}
	i := strings.IndexByte(`[{"'`, value[0])
	return i >= 0 && strings.IndexByte(value[1:], `]}"'`[i]) < 0
}

func isDefinitionKey(key string) bool {
	return slices.Contains([]string{"name", "description", "tools", "model", "color", "mode", "permission"}, key)
}

// findRunOn finds a description that goes on over unindented lines. They show as
// stray lines, or as the keys of an example dialogue.
func (d *document) findRunOn(strays []int, isValidYAML bool) {
	keys := d.root.Content
	at := 0
	for at < len(keys) && keys[at].Value != "description" {
		at += 2
	}
	if at < len(keys) {
		first, after, runsOn := d.closing, d.closing, false
		for next := at + 2; next < len(keys) && after == d.closing; next += 2 {
			if key := keys[next]; isDefinitionKey(key.Value) {
				after = key.Line
			} else {
				first = min(first, key.Line)
				runsOn = runsOn || strings.EqualFold(key.Value, "user") || strings.EqualFold(key.Value, "assistant")
			}
		}
		strays = slices.DeleteFunc(strays, func(line int) bool {
			inside := line > keys[at].Line && line < after
			if inside {
				first, runsOn = min(first, line), true
			}
			return inside
		})
		if runsOn {
			if d.flaw != nil && d.flaw.Line >= keys[at].Line && d.flaw.Line < after {
				d.flaw = nil // a symptom of the same fault
			}
			message := "the description runs on over this unindented line: indent it under description: |"
			if after == d.closing {
				d.runOnToEnd, message = keys[at].Line, message+", or close the frontmatter above it"
			}
			d.note(flaw{Fault: host.Fault{Line: first, Text: message}, isValidYAML: isValidYAML, changesMeaning: true, isEditable: true, isRunOn: true})
		}
	}
	if len(strays) > 0 {
		d.note(flaw{Fault: host.Fault{Line: strays[0], Text: invalidYAML + ": expected key: value"}})
	}
}
