package policy

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/fleet/config"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/text"
)

// A subject is an agent as rules see it. An agent of a run that has no definition has only a name.
type subject struct {
	name  string
	path  string // from the config's folder, with forward slashes
	agent *fleet.Entry
}

// RuleResult is why one rule did or did not match.
type RuleResult struct {
	Rule    *config.Rule
	Matched bool
	Reason  string
}

func matches(r *config.Rule, s *subject) bool {
	holds := func(c config.Condition) bool { return evidence(c, s) != "" }
	return !slices.ContainsFunc(r.When, func(c config.Condition) bool { return !holds(c) }) && !slices.ContainsFunc(r.Unless, holds)
}

func explain(r *config.Rule, s *subject) RuleResult {
	var reasons []string
	for _, c := range r.When {
		if evidence(c, s) == "" {
			return RuleResult{r, false, describe(c, s)}
		}
		reasons = append(reasons, describe(c, s))
	}
	for _, c := range r.Unless {
		if evidence(c, s) != "" {
			return RuleResult{r, false, "excepted, as " + describe(c, s)}
		}
	}
	if reasons == nil {
		return RuleResult{r, true, "it takes every agent that is left"}
	}
	return RuleResult{r, true, strings.Join(reasons, ", and ")}
}

// evidence is the pattern or tool by which the agent meets a condition, or "" if it does not.
func evidence(c config.Condition, s *subject) string {
	if s.agent == nil && c.Key != "name" && c.Key != "path" {
		return ""
	}
	for _, pattern := range c.Patterns {
		var found string
		switch c.Key {
		case "lists":
			found = s.agent.Tools.Lists.Of(pattern)
		case "can":
			found = s.agent.Tools.Can.Of(pattern)
		default:
			if slices.ContainsFunc(values(c, s), func(value string) bool { return value != "" && glob(c, pattern, value) }) {
				found = pattern
			}
		}
		if found != "" {
			return found
		}
	}
	return ""
}

func values(c config.Condition, s *subject) []string {
	switch c.Key {
	case "name":
		return []string{s.name}
	case "path":
		return []string{s.path}
	case "host":
		return []string{s.agent.Host.Name}
	case "model":
		return []string{s.agent.Model}
	case "tools":
		return s.agent.Tools.Listed
	}
	return s.agent.Field(c.Field)
}

// glob matches in any letter case. Only in a path does * stop at a slash, and there
// a pattern that matches a folder covers all that is in it.
func glob(c config.Condition, pattern, value string) bool {
	pattern, value = strings.ToLower(pattern), strings.ToLower(value)
	if c.Key == "path" {
		pattern = path.Clean(strings.TrimLeft(pattern, "/"))
		return doublestar.MatchUnvalidated(pattern, value) || doublestar.MatchUnvalidated(path.Join(pattern, "**"), value)
	}
	if c.Key == "tools" && !strings.Contains(pattern, "(") {
		value = host.ToolName(value)
	}
	return doublestar.MatchUnvalidated(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(value, "/", "\x00"))
}

func describe(c config.Condition, s *subject) string {
	found, wanted := evidence(c, s), strings.Join(c.Patterns, " or ")
	deeds := strings.NewReplacer(host.Dispatch, "dispatch agents", host.Edit, "change files").Replace(wanted)
	switch {
	case c.Key == "lists" && found != "":
		return "it lists " + found
	case c.Key == "lists":
		return "it lists no tool to " + deeds
	case c.Key == "can" && found != "":
		return fmt.Sprintf("it can %s (%s)", deeds, found)
	case c.Key == "can":
		return "it cannot " + deeds
	}
	what, has := c.Key, text.Clip(strings.Join(values(c, s), ", "), 80)
	if c.Key == "fields" {
		what = c.Field
	}
	switch {
	case has == "":
		return "it sets no " + what
	case found != "":
		return fmt.Sprintf("%s %q matches %s", what, has, found)
	}
	return fmt.Sprintf("%s %q does not match %s", what, has, wanted)
}
