package render

import (
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/palette"
)

// A Section is a part of a call or a message that is shown whole. Each is short
// enough to lay out at once, so that a huge body costs only what is on screen.
type Section struct {
	Kind SectionKind
	Name string // of a field
	Text string

	Indent string
}

// SectionKind says how a section's text is drawn.
type SectionKind int

// The kinds of section.
const (
	PlainSection SectionKind = iota
	HeadingSection
	FailureSection // a heading too
	FieldSection
	MarkdownSection
	DiffSection
)

// Sections splits a text between its lines, or within a line that is very long.
func Sections(kind SectionKind, s string) (sections []Section) {
	const longest = 32 << 10
	for s = strings.TrimRight(text.Clean(s), "\n"); len(s) > longest; {
		if kind == MarkdownSection {
			kind = PlainSection // a cut could fall inside a code block
		}
		end := strings.LastIndexByte(s[:longest], '\n')
		next := end + 1
		if end < 0 {
			for end = longest; !utf8.RuneStart(s[end]); {
				end--
			}
			next = end
		}
		sections, s = append(sections, Section{Kind: kind, Text: s[:end]}), s[next:]
	}
	return append(sections, Section{Kind: kind, Text: s})
}

// ArgumentSections is all of a call's input: each field, and an edit as a diff.
func ArgumentSections(input string) []Section {
	value := gjson.Parse(input)
	if patch := run.Patch(input); strings.HasPrefix(strings.TrimSpace(patch), "*** Begin Patch") {
		return Sections(DiffSection, patch)
	} else if !gjson.Valid(input) {
		return Sections(PlainSection, input)
	} else if !value.IsObject() {
		return Sections(PlainSection, value.String())
	}
	return objectSections(value, 0, NamedFile(value) != "")
}

// NamedFile is the file or folder that a call's input names, or "".
func NamedFile(input gjson.Result) string {
	for _, key := range run.PathKeys() {
		if path := input.Get(key).Str; path != "" {
			return path
		}
	}
	return ""
}

// objectSections puts the short fields first, since they say what the long ones are about.
func objectSections(object gjson.Result, depth int, isEdit bool) []Section {
	const longestField, deepest = 2000, 4
	var short, long []Section
	before, after := editedFields(object)
	object.ForEach(func(key, value gjson.Result) bool {
		field := Section{Kind: FieldSection, Name: text.Line(key.Str)}
		var body []Section
		switch {
		case before != "" && key.Str == after:
			return true
		case before != "" && key.Str == before:
			body = Sections(DiffSection, lineDiff(value.Str, object.Get(after).Str))
		case isEdit && key.Str == "content":
			body = Sections(DiffSection, prefixLines("+", value.String()))
		case key.Str == "plan" && value.Type == gjson.String:
			body = Sections(MarkdownSection, value.Str)
		case value.IsObject() && depth < deepest:
			body = under(field, objectSections(value, depth+1, isEdit))
		case value.IsArray() && value.Get("0").IsObject() && depth < deepest:
			body = under(field, itemSections(value, depth+1, isEdit))
		case len(value.Raw) > longestField || strings.Contains(value.Str, "\n"):
			body = under(field, Sections(PlainSection, valueText(value)))
		default:
			field.Text = text.Clean(valueText(value))
			short = append(short, field)
			return true
		}
		long = append(append(long, Section{}), body...)
		return true
	})
	if len(short) == 0 && len(long) > 0 {
		return long[1:] // no blank line before the first
	}
	return append(short, long...)
}

func valueText(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Raw
}

// under indents sections below the field that they belong to.
func under(field Section, sections []Section) []Section {
	for i := range sections {
		sections[i].Indent += "  "
	}
	return append([]Section{field}, sections...)
}

func itemSections(list gjson.Result, depth int, isEdit bool) (sections []Section) {
	for i, item := range list.Array() {
		if i > 0 {
			sections = append(sections, Section{})
		}
		if item.IsObject() {
			sections = append(sections, objectSections(item, depth, isEdit)...)
		} else {
			sections = append(sections, Sections(PlainSection, valueText(item))...)
		}
	}
	return sections
}

// editedFields names the fields that hold the text before and after an edit, if there are such.
func editedFields(object gjson.Result) (before, after string) {
	for _, name := range []string{"_string", "String", "Text", "_text", "_str"} {
		if object.Get("old"+name).Type == gjson.String && object.Get("new"+name).Type == gjson.String {
			return "old" + name, "new" + name
		}
	}
	return "", ""
}

// Lines draws the section.
func (s Section) Lines(p *palette.Palette, markdown *Markdown, width int) []string {
	lines := s.unindented(p, markdown, width-len(s.Indent))
	for i := range lines {
		lines[i] = s.Indent + lines[i]
	}
	return lines
}

func (s Section) unindented(p *palette.Palette, markdown *Markdown, width int) []string {
	tones := p.Tones()
	switch s.Kind {
	case HeadingSection:
		return []string{"", Bold(p, s.Text)}
	case FailureSection:
		return []string{"", Bold(p, draw.Paint(tones.Error, s.Text))}
	case FieldSection:
		return draw.WrapStyled(draw.Paint(tones.Muted, s.Name+":")+" "+s.Text, width)
	case MarkdownSection:
		return markdown.Lines(p, s.Text, width)
	case DiffSection:
		return diffLines(p, s.Text, width)
	default:
		return draw.Wrap(s.Text, width)
	}
}
