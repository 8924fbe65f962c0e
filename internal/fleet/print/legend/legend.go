// Package legend writes agents' colours for a README or a page. Names and
// descriptions are untrusted, and stay text in each format.
package legend

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/text"
)

// Entry is one agent.
type Entry struct {
	ID          agenthue.Identity
	Name        string
	Description string
}

// summary is the start of the description: many run to paragraphs.
func (e Entry) summary() string {
	const longest = 160
	return text.Clip(text.Line(e.Description), longest)
}

// Markdown is a table. GitHub and GitLab drop styles but draw math, so that is what colours each square.
func Markdown(entries []Entry) string {
	var out strings.Builder
	out.WriteString("| | Agent | Colour | Description |\n|---|---|---|---|\n")
	for _, e := range entries {
		fill := e.ID.Swatch().Fill.String()
		fmt.Fprintf(&out, "| $\\color{%s}{\\blacksquare}$ | %s %s | %s | %s |\n", fill, e.ID.Mark(),
			escapeMarkdown(text.Line(e.Name)), strings.TrimSpace(e.ID.ColorName()+" `"+fill+"`"), escapeMarkdown(e.summary()))
	}
	return out.String()
}

func escapeMarkdown(s string) string {
	var out strings.Builder
	for _, r := range s {
		switch {
		case r == '<':
			out.WriteString("&lt;")
		case r == '>':
			out.WriteString("&gt;")
		case strings.ContainsRune("\\`*_[]|&~$", r):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// CSS is three custom properties and two classes for each name. Of agents with one name, the first counts.
func CSS(entries []Entry) string {
	var properties, classes strings.Builder
	seen := map[string]bool{}
	for _, e := range entries {
		name, s := escapeIdentifier(cmp.Or(text.Line(e.Name), "-")), e.ID.Swatch()
		if seen[name] {
			continue
		}
		seen[name] = true
		fmt.Fprintf(&properties, "  --agent-accent-%s: %s;\n  --agent-badge-bg-%[1]s: %[3]s;\n  --agent-badge-fg-%[1]s: %[4]s;\n", name, s.Accent.RGB, s.Fill.RGB, s.Text.RGB)
		fmt.Fprintf(&classes, ".agent-%s { color: var(--agent-accent-%[1]s); }\n", name)
		fmt.Fprintf(&classes, ".agent-%s.badge { color: var(--agent-badge-fg-%[1]s); background: var(--agent-badge-bg-%[1]s); }\n", name)
	}
	return ":root {\n" + properties.String() + "}\n" + classes.String()
}

// escapeIdentifier writes a hyphen for a space, which no class can hold, and other
// signs in hex, so that a name cannot close a rule or a style element.
func escapeIdentifier(name string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(name, " ", "-") {
		if r >= 0x80 || r == '-' || r == '_' || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, `\%06x`, r)
		}
	}
	return out.String()
}
