package value

import (
	"math"
	"testing"
)

func text(key, text string) Value { return Value{Kind: String, Key: key, Text: text} }

func table(key string, items ...Value) Value { return Value{Kind: Map, Key: key, Items: items} }

func TestGetFoldPrefersTheExactKey(t *testing.T) {
	m := table("", text("A", "first"), text("a", "exact"), text("B", "first"), text("b ", "other"))
	if a, b, c := m.GetFold("a"), m.GetFold("b"), m.GetFold("c"); a.Text != "exact" || b.Text != "first" || c.Kind != Absent || c.Key != "c" {
		t.Error(a, b, c)
	}
	if list := (Value{Kind: List, Items: m.Items}); list.Get("a").IsSet() || len(list.Elements()) != 4 || m.Elements() != nil {
		t.Error("a list has no keys, and a map no elements")
	}
}

func TestFloat(t *testing.T) {
	for written, want := range map[string]float64{"0x10": 16, "1.5": 1.5, "-2": -2} {
		if got := (Value{Kind: Number, Text: written}).Float(); got != want {
			t.Errorf("%s is %v", written, got)
		}
	}
	if !math.IsNaN(text("", "1").Float()) || !math.IsNaN(Value{Kind: Number, Text: ".inf"}.Float()) {
		t.Error("text and infinity are no finite numbers")
	}
}

func TestARepeatedKeyKeepsItsFirstPlaceAndLastValue(t *testing.T) {
	m, repeated := NewMap(1, []Value{text("a", "1"), text("b", "2"), text("a", "3"), text("b", "4")})
	if len(m.Items) != 2 || m.Items[0].Text != "3" || m.Items[1].Text != "4" || repeated.Text != "3" {
		t.Error(m, repeated)
	}
}

func TestMergeGoesThreeMapsDeep(t *testing.T) {
	nested := func(own string) Value {
		return table("agent", text(own, "1"), table("permission", text(own, "2"), table("bash", text(own, "3"), table("deeper", text(own, "4")))))
	}
	merged := Merge(nested("under"), nested("over"))
	bash := merged.Get("permission").Get("bash")
	if merged.Key != "agent" || !merged.Get("under").IsSet() || !bash.Get("under").IsSet() || !bash.Get("over").IsSet() || bash.Get("deeper").Get("under").IsSet() {
		t.Error(merged)
	}
	if got := Merge(nested("under"), text("agent", "text")); got.Text != "text" {
		t.Error(got)
	}
}
