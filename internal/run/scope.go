package run

import (
	"slices"
	"strings"
)

// MayHold reports whether a run's folder begins like one of the scope's. Letter case
// does not count, since some hosts lower it.
func (s Scope) MayHold(folder string) bool {
	return slices.ContainsFunc(s.Folders, func(within string) bool {
		return len(folder) >= len(within) && strings.EqualFold(folder[:len(within)], within)
	})
}
