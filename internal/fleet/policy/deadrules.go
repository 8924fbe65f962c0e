package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fleet/config"
)

func whyDead(earlier []*config.Rule, rule *config.Rule) string {
	if contradicts(rule) {
		return "its unless excepts every agent that its when takes"
	}
	if i := slices.IndexFunc(earlier, func(r *config.Rule) bool { return shadows(r, rule) }); i >= 0 {
		return fmt.Sprintf("%q on line %d takes all of its agents first", earlier[i].Name, earlier[i].Line)
	}
	if shadowedInParts(rule, earlier) {
		return "the rules above take all of its agents between them"
	}
	return ""
}

// shadows reports whether r takes every agent that later would.
func shadows(r *config.Rule, later *config.Rule) bool {
	return len(r.Unless) == 0 && !slices.ContainsFunc(r.When, func(c config.Condition) bool {
		return !alwaysHolds(c) && !slices.ContainsFunc(later.When, func(narrower config.Condition) bool { return covers(c, narrower) })
	})
}

// shadowedInParts reports whether earlier rules take all of r's agents between them:
// one of r's conditions has several patterns, and each pattern is shadowed.
func shadowedInParts(r *config.Rule, earlier []*config.Rule) bool {
	part := &config.Rule{}
	for i, c := range r.When {
		isLeft := func(pattern string) bool {
			part.When = append(part.When[:0], r.When...)
			part.When[i].Patterns = []string{pattern}
			return !slices.ContainsFunc(earlier, func(other *config.Rule) bool { return shadows(other, part) })
		}
		if len(c.Patterns) > 1 && !slices.ContainsFunc(c.Patterns, isLeft) {
			return true
		}
	}
	return false
}

func alwaysHolds(c config.Condition) bool {
	return c.Key == "name" && slices.Contains(c.Patterns, "*") || (c.Key == "name" || c.Key == "path") && slices.Contains(c.Patterns, "**")
}

// contradicts reports whether the rule's unless holds for every agent that its when matches.
func contradicts(r *config.Rule) bool {
	return slices.ContainsFunc(r.Unless, func(c config.Condition) bool {
		return alwaysHolds(c) || slices.ContainsFunc(r.When, func(narrower config.Condition) bool { return covers(c, narrower) })
	})
}

// covers reports whether c holds whenever narrower does. It may miss some cases.
func covers(c config.Condition, narrower config.Condition) bool {
	if c.Key != narrower.Key || c.Field != narrower.Field {
		return false
	}
	return !slices.ContainsFunc(narrower.Patterns, func(narrow string) bool {
		return !slices.ContainsFunc(c.Patterns, func(wide string) bool { return globCovers(c, wide, narrow) })
	})
}

// globCovers reports whether wide matches all that narrow does.
func globCovers(c config.Condition, wide, narrow string) bool {
	switch {
	case wide == narrow:
		return true
	case !config.HasWildcard(narrow):
	case strings.ContainsAny(wide+narrow, "?[{"):
		return false // matching one glob as text against another is sound only for stars
	case c.Key == "path" && strings.Contains(narrow, "**") && (!strings.HasSuffix(wide, "**") || strings.Count(wide, "*") != 2):
		return false // and one star does not cover the several folders of **
	}
	return glob(c, wide, narrow)
}
