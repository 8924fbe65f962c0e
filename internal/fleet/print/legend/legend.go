// Package legend writes agents' colours for a README or a page. Names and
// descriptions are untrusted, and stay text in each format.
package legend

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/theme"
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

// Render is a legend in one of the formats markdown, svg and css. Only svg has a background, which is the theme's.
func Render(format string, entries []Entry, th theme.Theme) string {
	switch format {
	case "markdown":
		return Markdown(entries)
	case "svg":
		return SVG(entries, th)
	}
	return CSS(entries)
}

// CSS is three custom properties and two classes for each name. Of agents with one name, the first counts.
func CSS(entries []Entry) string {
	var properties, classes strings.Builder
	identifiers := identifiersOf(entries)
	for _, e := range entries {
		name, s := identifiers[e.Name], e.ID.Swatch()
		if name == "" {
			continue
		}
		delete(identifiers, e.Name)
		fmt.Fprintf(&properties, "  --agent-accent-%s: %s;\n  --agent-badge-bg-%[1]s: %[3]s;\n  --agent-badge-fg-%[1]s: %[4]s;\n", name, s.Accent.RGB, s.Fill.RGB, s.Text.RGB)
		fmt.Fprintf(&classes, ".agent-%s { color: var(--agent-accent-%[1]s); }\n", name)
		fmt.Fprintf(&classes, ".agent-%s.badge { color: var(--agent-badge-fg-%[1]s); background: var(--agent-badge-bg-%[1]s); }\n", name)
	}
	return ":root {\n" + properties.String() + "}\n" + classes.String()
}

// identifiersOf gives each name an identifier of its own. Where "a b" and "a-b" would both
// be a-b, the name that needs no change keeps it, and the other becomes a-b-2.
func identifiersOf(entries []Entry) map[string]string {
	usual := func(name string) string { return escapeIdentifier(cmp.Or(text.Line(name), "-")) }
	identifiers, owners := map[string]string{}, map[string]string{}
	for _, e := range entries {
		if _, isTaken := owners[usual(e.Name)]; !isTaken || usual(e.Name) == e.Name {
			owners[usual(e.Name)] = e.Name
		}
	}
	for _, e := range entries {
		if identifiers[e.Name] != "" {
			continue
		}
		identifier := usual(e.Name)
		for number, isTaken := 2, owners[identifier] != e.Name; isTaken; number++ {
			identifier = fmt.Sprintf("%s-%d", usual(e.Name), number)
			_, isTaken = owners[identifier]
		}
		identifiers[e.Name], owners[identifier] = identifier, e.Name
	}
	return identifiers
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
