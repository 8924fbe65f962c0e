package jsyaml

import (
	"testing"

	"github.com/agenthue/agenthue/internal/host/value"
)

func TestEachDialectAllowsItsOwnForm(t *testing.T) {
	for source, dialect := range map[string]Dialect{
		"a: 1\nb:\n  c: 1\n  c: 2": {RepeatedKeys: true},
		"a: !b c":                  {UnknownTags: true},
		"a: b\x01":                 {Controls: true},
		"a: b\x00":                 {Controls: true, NUL: true},
		"a: 'b\nc'":                {Unindented: true},
		"a: [b,\nc]":               {Unindented: true},
		"a:\n\t- b":                {TabIndents: true},
		`a: "b" c: d`:              {RunOnEntries: true},
	} {
		var p Parser
		if _, err := p.Parse(source, 1, Dialect{}); err == nil {
			t.Errorf("%q passes in no dialect", source)
		}
		if fields, err := p.Parse(source, 1, dialect); err != nil || !fields.Get("a").IsSet() {
			t.Errorf("%q: %v, %v", source, fields, err)
		}
	}
}

func TestPlainKinds(t *testing.T) {
	for text, want := range map[string][2]value.Kind{
		"yes": {value.String, value.String}, "True": {value.Bool, value.Bool}, "~": {value.Null, value.Null}, "-1e3": {value.Number, value.Number},
		"1:30": {value.String, value.Number}, "2024-01-01": {value.String, value.Date}, "4 ways": {value.String, value.String},
	} {
		if got := [2]value.Kind{Dialect{}.PlainKind(text), Dialect{Dates: true, OldNumbers: true}.PlainKind(text)}; got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}
