package render

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"
	"pgregory.net/rapid"

	"github.com/agenthue/agenthue/internal/testkit/property"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

const sample = "# Title\nOne line\nand **bold _italic_** ~~wrong~~ `a <b>` Vec<T> [docs](https://example.com/x) <https://example.com> &amp; \\*.\n\n" +
	"9. nine\n10. ten\n    - [x] done\n    - [ ] open\n\n> quoted\n> > twice\n\n```go\nif x {\n\treturn\n}\n```\n\n---\n\n" +
	"| Name | Count | Note |\n|---|--:|:-:|\n| a | 1 | a long note that has to be wrapped somewhere |\n| 代理 | 1000 |\n\n<div>\nraw\n</div>\n\n[ref]: https://example.com/r"

func TestMarkdownGolden(t *testing.T) {
	var out strings.Builder
	for _, look := range []struct {
		profile colorprofile.Profile
		width   int
	}{{colorprofile.NoTTY, 70}, {colorprofile.NoTTY, 20}, {colorprofile.TrueColor, 40}} {
		lines := new(Markdown).Lines(palette.New(theme.Default(), look.profile), sample, look.width)
		fmt.Fprintf(&out, "-- %v, %d columns\n%s\n", look.profile, look.width, strings.Join(lines, "\n"))
	}
	golden.RequireEqual(t, out.String())
}

func TestMarkdownFitsKeepsEveryWordAndStaysText(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"Z", "Z ", "代理", "\n", "\n\n", "# ", "> ", "- ", "1. ", "    ", "**", "_", "`", "\n```\n", "~~", "|", "\n|a|b|\n|-|-|\n", "[", "](", ")", "![", "<", ">", "&#27;[2J", "&#10;", "[x] ", ": ",
	})
	p, markdown := palette.New(theme.Default(), colorprofile.TrueColor), &Markdown{}
	property.Check(t, func(t *rapid.T) {
		source, width := strings.Join(rapid.SliceOfN(pieces, 1, 40).Draw(t, "pieces"), ""), rapid.IntRange(10, 80).Draw(t, "width")
		lines := markdown.Lines(p, source, width)
		for _, line := range lines {
			if ansi.StringWidth(line) > width || strings.Contains(line, "\x1b[2J") || strings.Contains(line, "\n") {
				t.Fatalf("drew %q", line)
			}
		}
		if all := strings.Join(lines, "\n"); strings.Count(all, "Z") < strings.Count(source, "Z") && !strings.Contains(source, "](") {
			t.Fatalf("lost a word of %q:\n%s", source, all)
		}
	})
}

func TestMarkdownDropsNoCell(t *testing.T) {
	lines := new(Markdown).Lines(nil, "Before.\n| a | b |\n|---|---|\n| 1 | 2 |\n| `x || y` | last |", 80)
	if all := strings.Join(lines, "\n"); !strings.Contains(all, "last") || strings.Count(all, "Before") != 1 {
		t.Errorf("drew\n%s", all)
	}
}

func TestInputSections(t *testing.T) {
	p := palette.New(theme.Default(), colorprofile.NoTTY)
	for _, c := range [][3]string{
		{"Edit", `{"old_string":"a\nb\nc","new_string":"a\nB\nc","file_path":"f","replace_all":true}`, "file_path: f|replace_all: true||  a|- b|+ B|  c"},
		{"edit", `{"path":"f","edits":[{"oldText":"a","newText":""},{"oldText":"","newText":"b"}]}`, "path: f||edits:|  - a||  + b"},
		{"edit", `{"oldString":"a","newString":"a"}`, "  a"},
		{"Write", `{"file_path":"f","content":"one\ntwo\n"}`, "file_path: f||+ one|+ two"},
		{"apply_patch", `"*** Begin Patch\n@@\n-a\n+b\n*** End Patch"`, "  *** Begin Patch|  @@|- a|+ b|  *** End Patch"},
		{"Bash", `{"command":"a\u001b[2J\nb","args":[1,2],"env":{"K":"v"}}`, "args: [1,2]||command:|  a|  b||env:|  K: v"},
		{"odd", `{"cut":"sho`, `{"cut":"sho`},
	} {
		var lines []string
		for _, section := range InputSections(c[0], c[1]) {
			for _, line := range section.Lines(p, &Markdown{}, 60) {
				lines = append(lines, strings.TrimRight(line, " "))
			}
		}
		if got := strings.Join(lines, "|"); got != c[2] {
			t.Errorf("%s:\n got %q\nwant %q", c[1], got, c[2])
		}
	}
}
