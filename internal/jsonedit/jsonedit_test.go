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

func TestDeleteItemUndoesAppend(t *testing.T) {
	list := []string{"k"}
	for before, want := range map[string]string{
		`{"k": []}`:                      `{"k": ["x"]}`,
		`{"k": [1,2]}`:                   `{"k": [1,2, "x"]}`,
		"{\"k\": [\r\n\t1, // one\r\n]}": "{\"k\": [\r\n\t1, // one\r\n\t\"x\",\r\n]}",
	} {
		added := must(must(Parse([]byte(before))).Append(list, `"x"`))
		items := added.Items(list...)
		if string(added.Bytes()) != want || items[len(items)-1] != `"x"` {
			t.Errorf("%q: got %q, want %q", before, added.Bytes(), want)
		}
		if got := must(added.DeleteItem(list, len(items)-1)).Bytes(); string(got) != before {
			t.Errorf("%q came back as %q", before, got)
		}
	}
}

func TestEqual(t *testing.T) {
	const a = `{"a": [1, "<"], "b": null}`
	for b, want := range map[string]bool{"\ufeff{\"b\":null,\"a\":[1.0,\"\\u003c\",],} // c": true, `{"a": ["<", 1], "b": null}`: false, "": false} {
		if Equal(a, b) != want {
			t.Errorf("%q: want %v", b, want)
		}
	}
}

func TestAShellLineIsReadableInAFileOfOneLine(t *testing.T) {
	for _, before := range []string{`{"a": 1}`, `{"a": 1, "k": 0}`} {
		got := must(must(Parse([]byte(before))).Set([]string{"k"}, "{\n  \"run\": "+Quote("a >b && c")+"\n}")).Bytes()
		if want := `{"a": 1, "k": { "run": "a >b && c" }}`; string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
