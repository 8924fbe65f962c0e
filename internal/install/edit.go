package install

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/jsonedit"
)

// undo takes an edit out of the document, but for the values that the person has changed
// since. It reports whether there were no such values.
func (s *Settings) undo(e edit) (isIntact bool) {
	isIntact = true
	for _, k := range slices.Backward(e.Keys) {
		isOurs := func(value string) bool { return sameValue(value, k.Value) }
		item := slices.IndexFunc(s.Items(k.Path...), isOurs)
		switch {
		case k.IsItem && item >= 0:
			s.update(s.DeleteItem(k.Path, item))
		case k.IsItem || !isOurs(s.Raw(k.Path...)):
			isIntact = false
		case k.Previous != "":
			s.update(s.Replace(k.Path, k.Previous))
		default:
			s.update(s.Delete(k.Path))
		}
	}
	for _, path := range slices.Backward(e.Objects) {
		if isEmpty(s.Raw(path...)) {
			s.update(s.Delete(path))
		}
	}
	return isIntact
}

// own returns the file as it would be had we never touched it, or nil if it would not be there.
func (s *Settings) own() []byte {
	start := s.last.Start
	if !s.WasEdited() && !bytes.Equal(s.Bytes(), s.before) {
		// With no record, a file that held nothing but our keys is ours.
		start = cmp.Or(s.Start, emptyObject)
	}
	switch {
	case jsonedit.IsBlank(s.before):
		return s.before
	case withoutSpace(string(s.Bytes())) != withoutSpace(start) || s.plan.isLink(s.Name) && s.last.Blank == nil:
		return s.Bytes()
	case s.last.Blank != nil:
		return append([]byte{}, *s.last.Blank...)
	}
	return nil
}

// edited returns the file with the wanted keys and no others of ours, and how to undo them.
func (s *Settings) edited() (after []byte, e edit, err error) {
	own := s.own()
	if s.wanted == nil {
		return own, e, nil
	}
	isSame := func(a, b key) bool { return slices.Equal(a.Path, b.Path) && a.Value == b.Value }
	if s.isIntact && slices.EqualFunc(s.wanted, s.last.Keys, isSame) {
		return s.before, s.last, nil
	}
	e, document := edit{Start: s.last.Start, Blank: s.last.Blank}, s.Document
	if jsonedit.IsBlank(own) {
		e.Start, e.Blank = cmp.Or(s.Start, emptyObject), nil
		if own != nil {
			e.Blank = new(string(own))
		}
		if document, err = jsonedit.Parse([]byte(e.Start)); err != nil {
			return nil, e, err
		}
	}
	for _, k := range s.wanted {
		if document, err = e.add(document, k); err != nil {
			return nil, e, err
		}
	}
	// The person may have made the change by hand, or another machine that shares the file.
	if s.Exists() && sameValue(string(s.before), string(document.Bytes())) {
		return s.before, e, nil
	}
	return document.Bytes(), e, nil
}

// add puts a key or item into a document, with the objects and array that it lies in, and notes how to undo that.
func (e *edit) add(document jsonedit.Document, k key) (_ jsonedit.Document, err error) {
	for depth := 1; depth < len(k.Path) || k.IsItem && depth == len(k.Path); depth++ {
		path := k.Path[:depth]
		if document.Raw(path...) != "" {
			continue
		}
		brackets := "{}"
		if depth == len(k.Path) {
			brackets = "[]"
		}
		if (depth == 1 || k.IsItem) && bytes.Contains(bytes.TrimSpace(document.Bytes()), []byte("\n")) {
			brackets = brackets[:1] + "\n" + brackets[1:]
		}
		if document, err = document.Set(path, brackets); err != nil {
			return document, err
		}
		e.Objects = append(e.Objects, path)
	}
	if k.IsItem {
		e.Keys = append(e.Keys, k)
		return document.Append(k.Path, k.Value)
	}
	k.Previous = document.Raw(k.Path...)
	e.Keys = append(e.Keys, k)
	return document.Set(k.Path, k.Value)
}

// sameValue ignores layout, escapes and the order of keys, which change when a host writes its settings back.
func sameValue(a, b string) bool { return a == b || jsonedit.Equal(a, b) }

// Compact returns JSON text without its white space.
func Compact(raw string) string { return gjson.Get(raw, "@ugly").Raw }

func isEmpty(raw string) bool { return withoutSpace(raw) == "{}" || withoutSpace(raw) == "[]" }

func withoutSpace(s string) string { return strings.Join(strings.Fields(s), "") }
