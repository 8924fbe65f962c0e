package render

import (
	"cmp"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/here"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/text"
)

// Folders gives runs' folders the colours that agenthue here gives them.
type Folders struct {
	env    project.Env
	slots  *agenthue.Team
	byPath map[string]agenthue.Identity
}

// NewFolders takes its theme and profile from an empty team.
func NewFolders(env project.Env, empty *agenthue.Team) *Folders {
	return &Folders{env, empty, map[string]agenthue.Identity{}}
}

// Identity is a folder's, for [here.Badge]. Its label is cut to width, and keeps the
// part that tells it from the folders asked about before.
func (f *Folders) Identity(path string, width int) agenthue.Identity {
	id, ok := f.byPath[path]
	if !ok {
		folder, err := here.Find(path, f.env)
		if err != nil || path == "" { // it has been removed, or the run does not say
			folder = here.Folder{Path: cmp.Or(text.Line(path), "unknown")}
		}
		id = here.Identity(folder, here.Peek(folder, f.env), f.slots)
		f.byPath[path] = id
	}
	var labels []string
	for _, other := range f.byPath {
		labels = append(labels, other.Label())
	}
	return id.Relabel(draw.Distinct(id.Label(), labels, width))
}
