package yamlfile

import (
	"fmt"
	"strings"
	"testing"
)

func TestErrorsNameTheCause(t *testing.T) {
	for file, want := range map[string]string{
		"a:\n\tb: 1\n":          "not tabs",
		"```yaml\na: 1\n```\n":  "Markdown fence",
		"a:\u00a01\nb: 2\n":     "no-break space",
		"name: *-review\n":      "needs quotes",
		"a: 1\n---\nb: 2\n":     "second YAML document",
		"---\na: 1\n---\n# end": "<nil>",
	} {
		if _, err := ParseWhole([]byte(file)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}

func TestMerges(t *testing.T) {
	root, err := Parse([]byte("a: &a {x: 1, y: 1}\nb: &b {<<: *a, y: 2, z: 2}\nc: &c {<<: [*b, *c], z: 3}\n"))
	if err != nil {
		t.Fatal(err)
	}
	got := ""
	for key, value := range Pairs(Get(root, "c")) {
		got += key.Value + value.Value
	}
	if got != "z3y2x1" {
		t.Errorf("got %s", got)
	}
}
