package jsonscan

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestDamageIsSeen(t *testing.T) {
	for _, text := range []string{
		``, `{`, `{"a"}`, `{"a":}`, `{"a":1,}`, `{"a":1}{`, `{"a":"b\"}`, `{a:1}`, `[1 2]`, `[,]`, `{"a":[}`, `{"a":nul}`, "{}\x00",
		`{"type":"user","mess{"type":"user"}`, strings.Repeat("[", maxDepth+1) + strings.Repeat("]", maxDepth+1),
	} {
		s := New(text)
		for range s.Fields {
			for range s.Items {
				s.Text()
			}
		}
		if Valid(text) || s.Valid() && len(text) < maxDepth {
			t.Errorf("%.40q is taken for JSON", text)
		}
	}
}

// What encoding/json accepts is valid, and has the same members and strings.
func FuzzAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		`{"a":"x\\","b":["\"",{"c":-1.5e+3}],"d":null}`, ` { "a" : "\u00e9\ud83e\udd16\ud83e\n\/\b\f\r\t" , "b" : { } , "c" : [ ] } `,
		`{"a":"\udd16\ud83e\u0041"}`, `"\u12"`, `{"":""}`, `[true,false]`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := map[string]string{}
		s := New(text)
		for key := range s.Fields {
			got[Unquote(`"`+key+`"`)] = s.Raw()
		}
		Unquote(text)
		if !json.Valid([]byte(text)) || !utf8.ValidString(text) {
			return
		} else if !s.Valid() || !Valid(text) {
			t.Fatal("refused")
		}
		var want map[string]json.RawMessage
		_ = json.Unmarshal([]byte(text), &want)
		for key, raw := range want {
			var decoded string
			if _ = json.Unmarshal(raw, &decoded); got[key] != string(raw) || Unquote(got[key]) != decoded {
				t.Fatalf("%q is %s, or %q; want %s, or %q", key, got[key], Unquote(got[key]), raw, decoded)
			}
		}
	})
}
