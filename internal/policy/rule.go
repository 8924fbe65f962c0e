// Package policy turns rules into colours, and differences into findings and fixes.
package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/text"
)

// anyColor as a rule's colour lets every valid colour stand.
const anyColor = "any"

// Rule gives a colour to the agents that meet all of when and none of unless.
type Rule struct {
	Name   string
	Color  string
	Source string // the preset's name or the file's path
	Line   int

	when, unless []condition
}

// A condition holds if any of its patterns matches any value of its key.
type condition struct {
	key      string
	field    string // for the key "fields"
	patterns []string
}

var conditionKeys = []string{"name", "path", "host", "model", "tools", "lists", "can", "fields"}

// A subject is an agent as rules see it.
type subject struct {
	*fleet.Agent
	path  string // from the config's folder, with forward slashes
	tools func() fleet.Tools
}

// Step is why one rule did or did not match.
type Step struct {
	Rule    *Rule
	Matched bool
	Reason  string
}

func (r *Rule) matches(s *subject) bool {
	holds := func(c condition) bool { return c.evidence(s) != "" }
	return !slices.ContainsFunc(r.when, func(c condition) bool { return !holds(c) }) && !slices.ContainsFunc(r.unless, holds)
}

func (r *Rule) explain(s *subject) Step {
	var reasons []string
	for _, c := range r.when {
		if c.evidence(s) == "" {
			return Step{r, false, c.describe(s)}
		}
		reasons = append(reasons, c.describe(s))
	}
	for _, c := range r.unless {
		if c.evidence(s) != "" {
			return Step{r, false, "excepted, as " + c.describe(s)}
		}
	}
	if reasons == nil {
		return Step{r, true, "it takes every agent that is left"}
	}
	return Step{r, true, strings.Join(reasons, ", and ")}
}

// evidence is what meets the condition, or "".
func (c condition) evidence(s *subject) string {
	for _, pattern := range c.patterns {
		var found string
		switch c.key {
		case "lists":
			found = s.tools().Lists[fleet.Ability(pattern)]
		case "can":
			found = s.tools().Can[fleet.Ability(pattern)]
		default:
			if slices.ContainsFunc(c.values(s), func(value string) bool { return value != "" && c.glob(pattern, value) }) {
				found = pattern
			}
		}
		if found != "" {
			return found
		}
	}
	return ""
}

func (c condition) values(s *subject) []string {
	switch c.key {
	case "name":
		return []string{s.Name}
	case "path":
		return []string{s.path}
	case "host":
		return []string{s.Host.Name}
	case "model":
		return []string{s.Model}
	case "tools":
		return s.tools().Listed
	}
	return s.Field(c.field)
}

// glob matches in any letter case. Only in a path does * stop at a slash.
func (c condition) glob(pattern, value string) bool {
	pattern, value = strings.ToLower(pattern), strings.ToLower(value)
	if c.key == "path" {
		pattern = strings.Trim(strings.TrimPrefix(pattern, "./"), "/")
		return doublestar.MatchUnvalidated(pattern, value) || !hasWildcard(pattern) && strings.HasPrefix(value, pattern+"/")
	}
	if c.key == "tools" && !strings.Contains(pattern, "(") {
		value = fleet.ToolName(value)
	}
	return doublestar.MatchUnvalidated(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(value, "/", "\x00"))
}

func hasWildcard(pattern string) bool { return strings.ContainsAny(pattern, "*?[{") }

func (c condition) describe(s *subject) string {
	evidence, wanted := c.evidence(s), strings.Join(c.patterns, " or ")
	deeds := strings.NewReplacer(string(fleet.Dispatch), "dispatch agents", string(fleet.Edit), "change files").Replace(wanted)
	switch {
	case c.key == "lists" && evidence != "":
		return "it lists " + evidence
	case c.key == "lists":
		return "it lists no tool to " + deeds
	case c.key == "can" && evidence != "":
		return fmt.Sprintf("it can %s (%s)", deeds, evidence)
	case c.key == "can":
		return "it cannot " + deeds
	}
	what, values := c.key, text.Clip(strings.Join(c.values(s), ", "), 80)
	if c.key == "fields" {
		what = c.field
	}
	switch {
	case values == "":
		return "it sets no " + what
	case evidence != "":
		return fmt.Sprintf("%s %q matches %s", what, values, evidence)
	}
	return fmt.Sprintf("%s %q does not match %s", what, values, wanted)
}

// shadows reports whether r takes every agent that later would.
func (r *Rule) shadows(later *Rule) bool {
	return len(r.unless) == 0 && !slices.ContainsFunc(r.when, func(c condition) bool {
		return !c.alwaysHolds() && !slices.ContainsFunc(later.when, c.covers)
	})
}

// shadowedInParts reports whether, for one of its conditions, some earlier rule
// takes the agents of each pattern.
func (r *Rule) shadowedInParts(earlier []*Rule) bool {
	part := &Rule{}
	for i, c := range r.when {
		isLeft := func(pattern string) bool {
			part.when = append(part.when[:0], r.when...)
			part.when[i].patterns = []string{pattern}
			return !slices.ContainsFunc(earlier, func(other *Rule) bool { return other.shadows(part) })
		}
		if len(c.patterns) > 1 && !slices.ContainsFunc(c.patterns, isLeft) {
			return true
		}
	}
	return false
}

func (c condition) alwaysHolds() bool {
	return c.key == "name" && slices.Contains(c.patterns, "*") || (c.key == "name" || c.key == "path") && slices.Contains(c.patterns, "**")
}

// contradicts reports whether the rule excepts all that it asks for.
func (r *Rule) contradicts() bool {
	return slices.ContainsFunc(r.unless, func(c condition) bool { return c.alwaysHolds() || slices.ContainsFunc(r.when, c.covers) })
}

// covers reports whether c holds whenever narrower does. It may miss some cases.
func (c condition) covers(narrower condition) bool {
	if c.key != narrower.key || c.field != narrower.field {
		return false
	}
	return !slices.ContainsFunc(narrower.patterns, func(narrow string) bool {
		return !slices.ContainsFunc(c.patterns, func(wide string) bool { return c.globCovers(wide, narrow) })
	})
}

// globCovers reports whether wide matches all that narrow does.
func (c condition) globCovers(wide, narrow string) bool {
	switch {
	case wide == narrow:
		return true
	case !hasWildcard(narrow):
	case strings.ContainsAny(wide+narrow, "?[{"):
		return false // a star can stand for whatever another star does; these cannot
	case c.key == "path" && strings.Contains(narrow, "**") && (!strings.HasSuffix(wide, "**") || strings.Count(wide, "*") != 2):
		return false // nor can one star stand for several folders
	}
	return c.glob(wide, narrow)
}
