package config

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/palette"
)

func TestAddingAPinKeepsTheRest(t *testing.T) {
	for before, want := range map[string]string{
		"policy: role # why":                "policy: role # why\npins:\n  a: red\n",
		"pins:\r\n    b: blue\r\n# end\r\n": "pins:\r\n    a: red\r\n    b: blue\r\n# end\r\n",
		"pins: # none\nhost: pi\n":          "pins: # none\n  a: red\nhost: pi\n",
		"pins: {}\n":                        "pins: {a: red}\n",
		"pins: {b: blue}\n":                 "pins: {a: red, b: blue}\n",
	} {
		if got := string(withPin([]byte(before), "a: red")); got != want {
			t.Errorf("%q became %q", before, got)
		}
	}
}

func TestSchemaAgreesWithTheReader(t *testing.T) {
	type node struct {
		Enum                    []string
		PropertyNames           *node
		AnyOf                   []node
		Properties, Definitions map[string]node
	}
	var schema node
	if err := json.Unmarshal([]byte(Schema), &schema); err != nil {
		t.Fatal(err)
	}
	var conditions []string
	for key := range schema.Definitions["conditions"].Properties {
		conditions = append(conditions, key)
	}
	for _, pair := range [][2][]string{
		{schema.Properties["policy"].Enum, PresetNames()},
		{schema.Definitions["host"].Enum, host.Names()},
		{schema.Definitions["color"].AnyOf[1].Enum, palette.ColorNames()},
		{slices.Sorted(slices.Values(conditions)), slices.Sorted(slices.Values(conditionKeys()))},
		{schema.Properties["severity"].PropertyNames.Enum, finding.Codes()},
		{slices.Sorted(maps.Keys(schema.Properties)), slices.Sorted(slices.Values(append(topKeys(), "$schema")))},
	} {
		if !slices.Equal(pair[0], pair[1]) {
			t.Errorf("the schema has %v, the reader %v", pair[0], pair[1])
		}
	}
	for key := range schema.Properties {
		if _, err := Parse("c", []byte(key+":")); err != nil && strings.Contains(err.Error(), "unknown key") {
			t.Error(err)
		}
	}
}
