package policy

import (
	"strings"
	"testing"
)

func TestWithoutCommonEnd(t *testing.T) {
	for _, test := range []struct{ end, want string }{
		{"", ""},
		{"\nshort\nand unended", "\nshort\nand unended"},
		{strings.Repeat("\nline", 100), strings.Repeat("\nline", 19) + "\n"},
	} {
		a, b := withoutCommonEnd([]byte("color: teal"+test.end), []byte("color: cyan"+test.end))
		if string(a) != "color: teal"+test.want || string(b) != "color: cyan"+test.want {
			t.Errorf("with %q, kept %q and %q", test.end, a, b)
		}
	}
}
