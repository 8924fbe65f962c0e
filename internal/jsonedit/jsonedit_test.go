package jsonedit

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/agenthue/agenthue/internal/testkit/property"
)

func must(d Document, err error) Document {
	if err != nil {
		panic(err)
	}
	return d
}

func TestSetFollowsTheLayout(t *testing.T) {
	for before, want := range map[string]string{
		`{}`:                         `{"k": 1}`,
		"{\n}\n":                     "{\n  \"k\": 1\n}\n",
		`{"a":2}`:                    `{"a":2, "k": 1}`,
		`{"k":2, "k" : 3}`:           `{"k":2, "k" : 1}`,
		"\ufeff{\r\n\t\"a\": 2\r\n}": "\ufeff{\r\n\t\"a\": 2,\r\n\t\"k\": 1\r\n}",
		"{\n \"a\": 2 // two\n}//":   "{\n \"a\": 2, // two\n \"k\": 1\n}//",
		"{\n  \"a\": 2,\n}":          "{\n  \"a\": 2,\n  \"k\": 1,\n}",
	} {
		if got := must(must(Parse([]byte(before))).Set([]string{"k"}, "1")).Bytes(); string(got) != want {
			t.Errorf("%q: got %q, want %q", before, got, want)
		}
	}
}

func TestDeleteKeepsWhatIsAround(t *testing.T) {
	for before, want := range map[string]string{
		"{\n  \"k\": 1,\n  \"a\": 2\n}":         "{\n  \"a\": 2\n}",
		"{\n  // above\n  \"k\": 1, \"a\": 2}":  "{\n  // above\n  \"a\": 2}",
		"{\n  \"a\": 2,\n  \"k\": 1 // mine\n}": "{\n  \"a\": 2\n  // mine\n}",
	} {
		if got := must(must(Parse([]byte(before))).Delete([]string{"k"})).Bytes(); string(got) != want {
			t.Errorf("%q: got %q, want %q", before, got, want)
		}
	}
}

func TestDeleteUndoesSet(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		gap := func() string {
			return rapid.SampledFrom([]string{"", "", " ", "\n", "\n  ", "\r\n\t", " // a, }\n", "// b \r\n ", "/* c\n*/", " \n\n "}).Draw(t, "gap")
		}
		text, members := gap()+"{"+gap(), rapid.IntRange(0, 3).Draw(t, "members")
		for i := range members {
			text += fmt.Sprintf(`"m%d"%s:%s[1]%s`, i, gap(), gap(), gap())
			if i < members-1 || rapid.Bool().Draw(t, "trailing comma") {
				text += "," + gap()
			}
		}
		text += "}" + gap()
		added := must(must(must(Parse([]byte(text))).Set([]string{"k"}, "{\n}")).Set([]string{"k", "l"}, `"x"`))
		if added.String("k", "l") != "x" || len(added.Keys()) != members+1 {
			t.Fatalf("%q became %q", text, added.Bytes())
		}
		if got := must(must(added.Delete([]string{"k", "l"})).Delete([]string{"k"})).Bytes(); string(got) != text {
			t.Fatalf("%q became %q, then %q", text, added.Bytes(), got)
		}
	})
}
