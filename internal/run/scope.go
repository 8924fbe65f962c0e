package run

import (
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/project"
)

// MayHold reports whether a run's folder begins like one of the scope's. Letter case
// never counts, since some hosts record a folder in lower case.
func (s Scope) MayHold(folder string) bool {
	key := func(path string) string { return strings.ToLower(project.Key(path)) }
	folder = key(folder)
	return slices.ContainsFunc(s.Folders, func(within string) bool { return strings.HasPrefix(folder, key(within)) })
}
