// Package value holds what a host has once it has parsed a definition, be that
// YAML, JSON or TOML.
package value

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Kind is a value's type.
type Kind uint8

// The kinds. Absent is what [Value.Get] gives for a key that is not there.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Date
	List
	Map
)

func (k Kind) String() string {
	return [...]string{"missing", "empty", "true or false", "a number", "text", "a date", "a list", "a map"}[k]
}

// Value is a scalar, a list or a map. YAML's aliases share their items, so a walk
// must stop at a fixed depth.
type Value struct {
	Kind  Kind
	Key   string  // under which it stands in a map
	Text  string  // of a scalar
	Items []Value // of a list or a map
	Line  int     // of its key, if it has one
}

// Get is a map's value for a key.
func (v Value) Get(key string) Value {
	for i := range v.Entries() {
		if v.Items[i].Key == key {
			return v.Items[i]
		}
	}
	return Value{Key: key}
}

// GetFold is [Value.Get], but falls back on the key in another letter case.
func (v Value) GetFold(key string) Value {
	found := v.Get(key)
	for i := range v.Entries() {
		if found.Kind == Absent && strings.EqualFold(v.Items[i].Key, key) {
			found = v.Items[i]
		}
	}
	return found
}

// Entries are a map's values, and nothing for other kinds.
func (v Value) Entries() []Value {
	if v.Kind != Map {
		return nil
	}
	return v.Items
}

// Elements are a list's items, or a lone scalar as a list of one.
func (v Value) Elements() []Value {
	switch v.Kind {
	case List:
		return v.Items
	case Absent, Null, Map:
		return nil
	default:
		return []Value{v}
	}
}

// IsSet reports whether the value is neither absent nor null.
func (v Value) IsSet() bool { return v.Kind > Null }

// IsBool reports whether the value is that boolean.
func (v Value) IsBool(b bool) bool {
	return v.Kind == Bool && strings.EqualFold(v.Text, strconv.FormatBool(b))
}

// IsOneOf reports whether the value is one of these strings.
func (v Value) IsOneOf(words ...string) bool {
	return v.Kind == String && slices.Contains(words, v.Text)
}

// Float is a finite number's value, or else NaN.
func (v Value) Float() float64 {
	if v.Kind != Number {
		return math.NaN()
	}
	if whole, err := strconv.ParseInt(v.Text, 0, 64); err == nil {
		return float64(whole)
	}
	if number, err := strconv.ParseFloat(v.Text, 64); err == nil {
		return number
	}
	return math.NaN()
}

// NewMap makes a map. A repeated key keeps its first place and its last value,
// as in JavaScript. repeated is the first entry that repeats a key, if any.
func NewMap(line int, entries []Value) (m, repeated Value) {
	places, unique := map[string]int{}, entries[:0]
	for _, entry := range entries {
		place, seen := places[entry.Key]
		if !seen {
			places[entry.Key], unique = len(unique), append(unique, entry)
			continue
		}
		unique[place] = entry
		if repeated.Kind == Absent {
			repeated = entry
		}
	}
	return Value{Kind: Map, Items: unique, Line: line}, repeated
}

// Merge lays one map over another. It merges nested maps to a depth of three, which
// reaches the patterns in permission.bash. Any other value of over replaces that of under.
func Merge(under, over Value) Value { return merge(under, over, 3) }

func merge(under, over Value, depth int) Value {
	if under.Kind != Map || over.Kind != Map || depth == 0 {
		return over
	}
	entries, earlier := slices.Clone(under.Items), map[string]Value{}
	for _, entry := range under.Items {
		earlier[entry.Key] = entry
	}
	for _, entry := range over.Items {
		entries = append(entries, merge(earlier[entry.Key], entry, depth-1))
	}
	merged, _ := NewMap(over.Line, entries)
	merged.Key = over.Key
	return merged
}
