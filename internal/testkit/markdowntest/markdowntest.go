// Package markdowntest holds each way of drawing Markdown to the same tests: it loses
// no word, and costs a small multiple of its text.
package markdowntest

import (
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Text generates Markdown, well formed or not, whose words are Z and 7.
func Text() *rapid.Generator[string] {
	pieces := rapid.SampledFrom([]string{
		"Z", "Z ", "代理", "\n", "\n\n", "# ", "> ", "- ", "1. ", "\n7. ", "    ", "\t", "**", "_", "`", "\n```", "\n```\n", "~~", "|", `\|`, "\n|a|b|\n|-|-|\n",
		"\n---\n", "[", "](a", "](Z)", `](a "Z")`, "][Z]", "\n\n[Z]: a 'Z'\n", ")", "![", "<", ">", "<!--", "-->", "<div>", "&#x1b;[2J", "&#10;", "[x] ", ": ",
	})
	return rapid.Map(rapid.SliceOfN(pieces, 1, 40), func(pieces []string) string { return strings.Join(pieces, "") })
}

// LosesAWord reports whether drawn lacks a word of a [Text]. A link whose words are its
// address may be drawn once.
func LosesAWord(source, drawn string) bool {
	source = strings.ReplaceAll(source, "Z](Z)", "Z")
	return strings.Count(drawn, "Z") < strings.Count(source, "Z") || strings.Count(drawn, "7") < strings.Count(source, "7")
}

// CheckCosts has draw return the size of its output for texts that are made to be costly.
func CheckCosts(t *testing.T, draw func(source string) int) {
	const size, mostOutput, mostAllocated = 30_000, 16, 1000 // the last two for each byte of the text
	// The race detector empties every sync.Pool at random, so allocations then say nothing.
	build, _ := debug.ReadBuildInfo()
	isRacing := slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	many := func(piece string) string { return strings.Repeat(piece, size/len(piece)) }
	for name, source := range map[string]string{
		"link references":       "[a]: " + many("x") + "\n\n" + many("[a] "),
		"a wide cell":           "|a|b|\n|-|-|\n|" + many("x") + "|b|\n" + many("|||\n"),
		"a wide header":         "|" + many("x ") + strings.Repeat("|a", 40) + "\n" + strings.Repeat("|-", 41) + "\n" + many(strings.Repeat("|a", 41)+"\n"),
		"short rows":            strings.Repeat("|a", 500) + "\n" + strings.Repeat("|-", 500) + many("\nb"),
		"many columns":          many("|aaa") + "\n" + many("|---"),
		"one long line of code": "```\n" + many("x") + many("\n") + "x\n```",
		"rules":                 many("***\n"),
		"a deep quote":          strings.Repeat(">", 30) + many("a\n"),
		"a deeper quote":        many(">"),
		"nested lists":          many("- "),
		"nested emphasis":       many("*a **a ") + many(" a** a*"),
		"nested images":         many("![aa") + many("](b)"),
		"open links":            many("[a]("),
		"open brackets":         many("[") + many("]"),
		"brackets over lines":   many("[\n") + many("]\n"),
		"open code spans":       many("`a``"),
		"short code spans":      many("`a` "),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		output := draw(source)
		runtime.ReadMemStats(&after)
		if allocated := int(after.TotalAlloc - before.TotalAlloc); output > mostOutput*len(source) || allocated > mostAllocated*len(source) && !isRacing {
			t.Errorf("%s: %d bytes give %d, and allocate %d", name, len(source), output, allocated)
		}
	}
}
