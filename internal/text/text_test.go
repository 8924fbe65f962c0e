package text

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestClean(t *testing.T) {
	for in, want := range map[string]string{
		"plain text, long enough for words\n\tkept": "plain text, long enough for words\n\tkept",
		"a\x1b[31mred\x1b[0m":                       "ared",
		"a\x1b]0;title\ab":                          "ab",
		"a\x1b]52;c;aGk=\x1b\\b":                    "ab",
		"a\x1b]0;never ends\nnext":                  "a0;never ends\nnext",
		"a\x1bcb\x1b(Bc\x1b":                        "abc",
		"12345678\x7f\r\b\x00\u009b2J":              "12345678\n2J",
		"10%\r50%\r\x1b[K100%\r\r\nnext\r":          "10%\n50%\n100%\nnext",
		"\r\x1b[Kfirst\n\rsecond\r\xff":             "first\nsecond\n\ufffd",
		"a\u202eb\u202cc\u2066d\u2069 \u200fשלום":   "abcd \u200fשלום",
		"代理 👩‍💻 caf\xe9":                            "代理 👩‍💻 caf\ufffd",
	} {
		if got := Clean(in); got != want {
			t.Errorf("Clean(%q) = %q, want %q", in, got, want)
		}
	}
	if got := Line(" two\n\tlines \u202eevil "); got != "two lines evil" {
		t.Errorf("Line gave %q", got)
	}
	if got := Clip("代理", 4); got != "代…" {
		t.Errorf("Clip gave %q", got)
	}
}

func FuzzClean(f *testing.F) {
	f.Add("0123456789\x1b[1;2H\x1b]0;x\a\xc2\x9b\xff")
	f.Add("\xffsuper \xe9\xe9t\xc3 and on, for sixteen bytes\n\xff\n")
	f.Fuzz(func(t *testing.T, s string) {
		got := Clean(s)
		unsafe := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' || IsOverride(r) }
		if !utf8.ValidString(got) || strings.ContainsFunc(got, unsafe) {
			t.Fatalf("%q is not clean", got)
		}
		if !strings.ContainsFunc(s, unsafe) && got != string([]rune(s)) {
			t.Fatalf("clean text became %q", got)
		}
		if added := strings.Count(got, "\n") - strings.Count(s, "\n"); added < 0 || added > strings.Count(s, "\r") {
			t.Fatalf("a line was lost or made up: %q", got)
		}
	})
}

func TestLikely(t *testing.T) {
	known := []string{"background", "red", "green"}
	for word, want := range map[string]string{"bakground": "background", "Gren": "green", "tan": "", "editor_bg": ""} {
		if got := Likely(word, known); got != want {
			t.Errorf("Likely(%q) = %q, want %q", word, got, want)
		}
	}
}
