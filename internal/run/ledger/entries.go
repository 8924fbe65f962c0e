package ledger

import (
	"bytes"
	"encoding/json"
	"slices"
)

// entries are the lines of RUN.jsonl. A later line with an id replaces an earlier one.
type entries struct {
	stored func() []byte // reads the file when first called; nil if there is none
	added  []byte

	searches int
	parsed   []Entry
	index    map[string]int // into parsed, by id; nil until all lines are parsed
}

func (s *entries) storedLines() []byte {
	if s.stored == nil {
		return nil
	}
	return s.stored()
}

func (s *entries) addLine(e Entry) {
	line, _ := json.Marshal(e) // It holds only strings and numbers.
	s.added = append(append(s.added, line...), '\n')
	if s.index != nil {
		s.addToIndex(e)
	}
}

func (s *entries) findLine(id string) (e Entry, found bool) {
	if id == "" {
		return e, false
	}
	// A shim asks about a few agents, for which a search is cheapest. cat asks about all.
	const fewSearches = 64
	if s.searches++; s.searches > fewSearches || s.index != nil {
		s.parseAll()
		if at, found := s.index[id]; found {
			return s.parsed[at], true
		}
		return e, false
	}
	if e, found = search(s.added, id); found {
		return e, true
	}
	return search(s.storedLines(), id)
}

// After lists the entries that were added after the one with an id, or all if none has it.
func (s *entries) After(id string) []Entry {
	s.parseAll()
	if at, found := s.index[id]; found {
		return s.parsed[at+1:]
	}
	return s.parsed
}

func (s *entries) parseAll() {
	if s.index != nil {
		return
	}
	s.parsed, s.index = nil, map[string]int{}
	for _, lines := range [][]byte{s.storedLines(), s.added} {
		for line := range bytes.Lines(lines) {
			if e := parseEntry(line); len(e.IDs) > 0 {
				s.addToIndex(e)
			}
		}
	}
}

func (s *entries) addToIndex(e Entry) {
	for _, id := range e.IDs {
		s.index[id] = len(s.parsed)
	}
	s.parsed = append(s.parsed, e)
}

// search parses only the lines that have the id in them.
func search(lines []byte, id string) (e Entry, found bool) {
	quoted, _ := json.Marshal(id) // A string always encodes.
	for rest := lines; ; {
		at := bytes.Index(rest, quoted[1:]) // the search is slow if its first byte is a common one
		if at < 0 {
			return e, found
		}
		var line []byte
		line, rest, _ = bytes.Cut(rest[bytes.LastIndexByte(rest[:at], '\n')+1:], []byte("\n"))
		if later := parseEntry(line); slices.Contains(later.IDs, id) {
			e, found = later, true
		}
	}
}

// parseEntry gives an entry with no ids for a damaged line.
func parseEntry(line []byte) (e Entry) {
	if json.Unmarshal(line, &e) != nil {
		return Entry{}
	}
	return e
}
