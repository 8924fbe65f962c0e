package install

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/jsonedit"
)

const emptyObject = "{\n}\n"

// Settings is a JSON file of which only some keys and array items are ours. Values are
// JSON text, in which a line feed starts a line at the indent of the key or item.
type Settings struct {
	// Document is the person's own settings: the file without our part. It is an empty object if that leaves nothing.
	jsonedit.Document

	// OnDisk is the file as it is now, with our part.
	OnDisk jsonedit.Document

	Name string

	// Start is the text to which keys are added if the file is missing or blank. The default is an empty object.
	Start string

	plan   *Plan
	before []byte // the file as it is, or nil
	last   edit   // what the last install did to it; after an interrupted one, the oldest recorded edit
	wanted []key
	err    error // the first error in Restore or DropItems, which planChange reports

	isIntact bool // our part of the file is exactly what the last install wrote
}

// Open reads a settings file, which need not exist. Each name gives the same Settings throughout a plan.
func (p *Plan) Open(name string) (*Settings, error) {
	if i := slices.IndexFunc(p.opened, func(s *Settings) bool { return s.Name == name }); i >= 0 {
		return p.opened[i], nil
	}
	before, err := p.Read(name)
	if err != nil {
		return nil, err
	}
	s := &Settings{Name: name, plan: p, before: before}
	text := before
	if jsonedit.IsBlank(before) {
		text = []byte(emptyObject)
	}
	s.Document, err = jsonedit.Parse(text)
	if err != nil && p.hasNothingToUndo(name, before) {
		s.before = nil
		s.Document, err = jsonedit.Parse([]byte(emptyObject))
	}
	if err != nil {
		return nil, fileio.Wrap(p.Path(name), err)
	}
	s.OnDisk = s.Document
	edits := p.recordedEdits(name)
	for _, e := range edits {
		wasIntact := s.undo(e)
		s.last, s.isIntact = e, wasIntact && len(edits) == 1
	}
	p.opened = append(p.opened, s)
	return s, nil
}

// hasNothingToUndo reports whether an uninstall can pass over a file that does not parse.
func (p *Plan) hasNothingToUndo(name string, content []byte) bool {
	return p.IsUninstall && p.recordedEdits(name) == nil && !bytes.Contains(content, []byte("agenthue"))
}

// recordedEdits lists what earlier installs did to a file, the latest first. It follows a file that was renamed between .json and .jsonc.
func (p *Plan) recordedEdits(name string) (edits []edit) {
	for _, r := range p.old.history() {
		if e, isListed := r.Edits[name]; isListed {
			edits = append(edits, e)
		} else if e, isListed := r.Edits[otherEnding(name)]; isListed && !p.Exists(otherEnding(name)) {
			edits = append(edits, e)
		}
	}
	return edits
}

// otherEnding swaps .json and .jsonc.
func otherEnding(name string) string {
	if path.Ext(name) == ".json" {
		return name + "c"
	}
	return strings.TrimSuffix(name, "c")
}

// Exists reports whether the file is there.
func (s *Settings) Exists() bool { return s.before != nil }

// WasEdited reports whether the record lists keys of ours in the file.
func (s *Settings) WasEdited() bool { return s.last.Keys != nil }

// Set plans to give a key a value. The objects that it lies in are added as needed.
func (s *Settings) Set(path []string, value string) { s.want(key{Path: path, Value: value}) }

// Append plans to add an item to an array. The array, and the objects that it lies in, are added as needed.
func (s *Settings) Append(path []string, item string) {
	s.want(key{Path: path, Value: item, IsItem: true})
}

func (s *Settings) want(k key) {
	if s.wanted = append(s.wanted, k); len(s.wanted) == 1 {
		s.plan.edited = append(s.plan.edited, s)
	}
}

// Restore says that a key's value is ours although the record lacks it, and what the person had there.
// If that is "", the key is deleted, and so are the objects that it leaves empty.
func (s *Settings) Restore(path []string, previous string) {
	s.isIntact = false
	if previous != "" {
		s.update(s.Document.Set(path, previous))
	} else if s.Raw(path...) != "" {
		s.update(s.Delete(path))
		s.dropEmpty(path[:len(path)-1])
	}
}

// DropItems says which items of an array are ours although the record lacks them. They are deleted,
// and so are the array and the objects that they leave empty.
func (s *Settings) DropItems(path []string, isOurs func(item string) bool) {
	for i, item := range slices.Backward(s.Items(path...)) {
		if isOurs(item) {
			s.isIntact = false
			s.update(s.DeleteItem(path, i))
			s.dropEmpty(path)
		}
	}
}

func (s *Settings) dropEmpty(path []string) {
	for ; len(path) > 0 && isEmpty(s.Raw(path...)); path = path[:len(path)-1] {
		s.update(s.Delete(path))
	}
}

func (s *Settings) update(document jsonedit.Document, err error) {
	if s.err = cmp.Or(s.err, err); err == nil {
		s.Document = document
	}
}

// planSettings plans the change to each settings file: first those that get keys, then those that only lose some.
func (p *Plan) planSettings() error {
	for _, r := range p.old.history() {
		for _, name := range slices.Sorted(maps.Keys(r.Edits)) {
			if !p.Exists(name) && p.Exists(otherEnding(name)) {
				name = otherEnding(name)
			}
			if p.yaml != nil && p.yaml.name == name {
				continue
			}
			if _, err := p.Open(name); err != nil {
				return err
			}
		}
	}
	unedited := slices.DeleteFunc(slices.Clone(p.opened), func(s *Settings) bool { return s.wanted != nil })
	for _, s := range slices.Concat(p.edited, unedited) {
		if err := s.planChange(); err != nil {
			return fileio.Wrap(p.Path(s.Name), err)
		}
	}
	if p.yaml != nil {
		return p.yaml.planChange()
	}
	return nil
}

func (s *Settings) planChange() error {
	p := s.plan
	if s.err != nil {
		return s.err
	}
	after, e, err := s.edited()
	if err != nil {
		return err
	}
	if e.Keys != nil {
		p.new.Edits[s.Name] = e
	}
	if e.Keys == nil && after != nil && s.last.Start != "" && s.last.Blank == nil {
		p.remark("%s stays, with your own changes to it.", s.Name)
	}
	p.changeSettings(s.Name, s.before, s.own(), after)
	return nil
}
