package render

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"
	"pgregory.net/rapid"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/testkit/markdowntest"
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
	p, markdown := palette.New(theme.Default(), colorprofile.TrueColor), &Markdown{}
	property.Check(t, func(t *rapid.T) {
		source, width := markdowntest.Text().Draw(t, "source"), rapid.IntRange(10, 80).Draw(t, "width")
		lines := markdown.Lines(p, source, width)
		for _, line := range lines {
			if ansi.StringWidth(line) > width || strings.Contains(line, "\x1b[2J") || strings.Contains(line, "\n") {
				t.Fatalf("drew %q", line)
			}
		}
		if all := ansi.Strip(strings.Join(lines, "\n")); markdowntest.LosesAWord(source, all) {
			t.Fatalf("lost a word of %q:\n%s", source, all)
		}
	})
}

func TestMarkdownCostsASmallMultipleOfItsText(t *testing.T) {
	p, markdown := palette.New(theme.Default(), colorprofile.TrueColor), &Markdown{}
	for _, width := range []int{200, 1 << 16} {
		markdowntest.CheckCosts(t, func(source string) int { return len(strings.Join(markdown.Lines(p, source, width), "\n")) })
	}
}

func TestTheHumansWordsAreAsTyped(t *testing.T) {
	const typed = "    if x:\n        rm *.log* and __init__.py\n# not a heading"
	painter := Painter{Team: agenthue.NewTeam(agenthue.WithProfile(colorprofile.NoTTY)), Width: 80, Markdown: &Markdown{}}
	drawn := string(painter.Append(nil, &Item{Kind: run.Message, Text: typed}, "lead"))
	if !strings.Contains(strings.ReplaceAll(drawn, "│ ", ""), typed) {
		t.Errorf("drew\n%s", drawn)
	}
}

func TestMarkdownDropsNoCell(t *testing.T) {
	lines := new(Markdown).Lines(nil, "Before.\n| a | b |\n|---|---|\n| 1 | 2 |\n| `x || y` | last |", 80)
	if all := strings.Join(lines, "\n"); !strings.Contains(all, "last") || strings.Count(all, "Before") != 1 {
		t.Errorf("drew\n%s", all)
	}
}

func TestArgumentSections(t *testing.T) {
	p := palette.New(theme.Default(), colorprofile.NoTTY)
	for _, c := range [][2]string{
		{`{"old_string":"a\nb\nc","new_string":"a\nB\nc","file_path":"f","replace_all":true}`, "file_path: f|replace_all: true||  a|- b|+ B|  c"},
		{`{"path":"f","edits":[{"oldText":"a","newText":""},{"oldText":"","newText":"b"}]}`, "path: f||edits:|  - a||  + b"},
		{`{"oldString":"a","newString":"a"}`, "  a"},
		{`{"file_path":"f","content":"one\ntwo\n"}`, "file_path: f||+ one|+ two"},
		{`"*** Begin Patch\n@@\n-a\n+b\n*** End Patch"`, "  *** Begin Patch|  @@|- a|+ b|  *** End Patch"},
		{`{"command":"a\u001b[2J\nb","args":[1,2],"env":{"K":"v"}}`, "args: [1,2]||command:|  a|  b||env:|  K: v"},
		{`{"cut":"sho`, `{"cut":"sho`},
	} {
		var lines []string
		for _, section := range ArgumentSections(c[0]) {
			for _, line := range section.Lines(p, &Markdown{}, 60) {
				lines = append(lines, strings.TrimRight(line, " "))
			}
		}
		if got := strings.Join(lines, "|"); got != c[1] {
			t.Errorf("%s:\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}
