package opencode

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A header is what the store and an export both say of a session.
type header struct {
	id, parent, folder, title, agent string
	created, updated                 int64
	revertedTo                       string // the first message that a pending revert abandons
}

var placeholderTitle = regexp.MustCompile(`^(New|Child) session - \d{4}-\d\d-\d\dT[\d:.]+Z`)

// name is the title under which the host lists a run, or "" if it has none yet. The
// host does not record whether the human or a model chose it.
func (h *header) name() string {
	if placeholderTitle.MatchString(h.title) {
		return ""
	}
	return run.Brief(h.title)
}

// opening is the step that comes before a lead's messages.
func (h *header) opening() merge.Step {
	return merge.Step{Kind: merge.Folder, Text: nativeFolder(h.folder), Time: run.UnixMilli(h.created)}
}

// child is a sub-agent's thread. A plugin may start one with no call, and a
// revert deletes calls but not their sessions.
func (h *header) child(path string, reader merge.StepReader) *merge.Thread {
	t := &merge.Thread{Path: path, Reader: reader, MayHaveNoCall: true, EndsItself: true}
	t.ID, t.Parent, t.Type = h.id, h.parent, h.agent
	t.Description = strings.TrimSuffix(h.title, " (@"+h.agent+" subagent)")
	return t
}

// nativeFolder undoes the slashes with which opencode writes a Windows path. A path
// from another system is left as it is.
func nativeFolder(folder string) string {
	if filepath.VolumeName(folder) == "" {
		return folder
	}
	return filepath.FromSlash(folder)
}
