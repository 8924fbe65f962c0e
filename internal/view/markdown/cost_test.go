package markdown_test

import (
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/view/markdown"
)

func TestOnlyCostlyTextsAreRefused(t *testing.T) {
	many := strings.Repeat
	for name, c := range map[string]struct {
		source    string
		isRefused bool
	}{
		"brackets over many lines": {many("[\n", 1000) + many("]\n", 1000), true},
		"short rows":               {many("|a", 50) + "\n" + many("|-", 50) + many("\nb", 50), true},
		"a deep quote":             {many("> ", 40) + "a", true},
		"over 64 KiB":              {many("a", 64<<10+1), true},
		"a long list of links":     {many("- [a page](page.md) that says more\n", 1000), false},
		"a long table":             {"|a|b|c|\n|-|-|-|\n" + many("|1|2|3|\n", 5000), false},
		"JSON in a code block":     {"```json\n[\n" + many("  {\n    \"tags\": [\n      \"a\"\n    ]\n  },\n", 200) + "]\n```", false},
	} {
		if document, _ := markdown.NewParser().Parse(c.source); (document == nil) != c.isRefused {
			t.Errorf("%s: refused is %t", name, !c.isRefused)
		}
	}
}
