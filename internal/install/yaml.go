package install

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/install/yamledit"
)

// YAMLSetting is the one key of a YAML file that may be ours.
type YAMLSetting struct {
	Own    string // the person's own value, or ""
	OnDisk string

	plan        *Plan
	name        string
	key         yamledit.Key
	before, own []byte // the file with and without our value; nil if it is not there
	wanted      string
	err         error
}

// OpenYAML reads a key of a YAML file, which need not exist. A plan has one such key at most,
// which [Installer.Recognize] must open for it to be undone.
func (p *Plan) OpenYAML(name string, k yamledit.Key) (*YAMLSetting, error) {
	if p.yaml != nil {
		return p.yaml, nil
	}
	before, err := p.Read(name)
	if err != nil {
		return nil, err
	}
	found, err := k.Get(before)
	if err != nil && !p.hasNothingToUndo(name, before) {
		return nil, fileio.Wrap(p.Path(name), err)
	}
	s := &YAMLSetting{Own: found.Value, OnDisk: found.Value, plan: p, name: name, key: k, before: before, own: before}
	for _, e := range p.recordedEdits(name) {
		if len(e.Keys) == 1 && e.Keys[0].Value == s.Own {
			s.restore(e.Keys[0].Previous, e.Objects != nil, e.Start != "")
		}
	}
	p.yaml = s
	return s, nil
}

// Restore says that the value is ours although the record lacks it, and what the person had there, or "".
func (s *YAMLSetting) Restore(previous string) {
	if previous != "" {
		previous = s.key.Entry(previous)
	}
	s.restore(previous, true, true)
}

// restore puts back an entry, or deletes the key with the section and the file that were made for it.
func (s *YAMLSetting) restore(entry string, madeSection, madeFile bool) {
	var own []byte
	if entry != "" {
		own, s.err = s.key.Set(s.own, entry)
	} else {
		own, s.err = s.key.Delete(s.own, madeSection)
	}
	if madeFile && len(bytes.TrimSpace(own)) == 0 && !s.plan.isLink(s.name) {
		own = nil
	}
	found, _ := s.key.Get(own)
	s.own, s.Own = own, found.Value
}

// Set plans to give the key a value.
func (s *YAMLSetting) Set(value string) { s.wanted = value }

func (s *YAMLSetting) planChange() error {
	p, after, err := s.plan, s.own, s.err
	if err == nil && s.wanted != "" {
		found, _ := s.key.Get(s.own)
		e := edit{Keys: []key{{Path: []string{s.key.Section, s.key.Name}, Value: s.wanted, Previous: found.Entry}}}
		if !found.HasSection {
			e.Objects = [][]string{{s.key.Section}}
		}
		if s.own == nil {
			e.Start = "\n"
		}
		p.new.Edits[s.name], after = e, s.before
		if s.OnDisk != s.wanted {
			after, err = s.key.Set(s.own, s.key.Entry(s.wanted))
		}
	}
	if errors.Is(err, yamledit.ErrLayout) {
		err = fmt.Errorf("%w: write %s as a block, with one key on each line", err, s.key.Section)
	}
	if err != nil {
		return fileio.Wrap(p.Path(s.name), err)
	}
	p.changeSettings(s.name, s.before, s.own, after)
	return nil
}
