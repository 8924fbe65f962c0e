// Package fleet finds a project's root and its definitions, and works out which
// agents work together.
package fleet

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/fleet/definition"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/parallel"
	"github.com/agenthue/agenthue/internal/project"
)

// Entry is a definition at its place.
type Entry struct {
	*Place
	*definition.Definition
	Tools host.Tools

	// IsNeighbor says that the search was not for this agent, but it belongs with some that it was for.
	IsNeighbor bool

	// IsOverlaid says that the host lays another definition of the agent over this one.
	IsOverlaid bool
}

// Fleet is what a search found.
type Fleet struct {
	Agents     []*Entry
	Unreadable []*fileio.Error

	// Unlisted are the definitions in a plugin that its manifest leaves out.
	Unlisted []*fileio.Error

	// LeftOut counts the definitions outside agents folders that were passed
	// over because there are such folders.
	LeftOut int

	// Everyone is the agents and their neighbours, in the order of their paths.
	Everyone []*Entry

	prompts []prompt
}

// Search says how to look.
type Search struct {
	All bool // include what would be left out
	Env project.Env

	// Neighbors adds the rest of each project that the roots cover only in part.
	Neighbors bool

	// Quick bounds the search of each root, for when nobody asked for it.
	Quick bool

	// HostFor gives the host that the user set for an absolute folder, or nil.
	HostFor func(dir string) *host.Host

	// Progress, if set, is told of each file read, from any goroutine.
	Progress func(total int)
}

// A file is a place, and what was read there.
type file struct {
	Place
	root       int
	isNeighbor bool

	definitions []*definition.Definition
	settings    value.Value
	err         error
}

// Find reads the agents under the roots, each file once. It fails only if a root
// cannot be opened.
func Find(roots []Root, search Search) (*Fleet, error) {
	w := newWalker(search)
	for index, root := range roots {
		if err := w.walkRoot(root, index); err != nil {
			return nil, err
		}
	}
	fleet := &Fleet{Unreadable: w.faults}
	if search.Neighbors {
		w.walkNeighbors(roots)
	}
	files := w.files
	for _, f := range files {
		var override *host.Host
		if search.HostFor != nil {
			override = search.HostFor(f.Dir())
		}
		f.settleHosts(override)
	}
	parallel.For(len(files), func(i int, buffer *[]byte) {
		files[i].read(buffer)
		if search.Progress != nil {
			search.Progress(len(files))
		}
	})
	fleet.gather(files, len(roots), search.All)
	fleet.prompts = w.prompts
	return fleet, nil
}

func (f *file) read(buffer *[]byte) {
	data, err := fileio.Read(f.Real, *buffer)
	if err != nil {
		if f.File.Named || f.File.Location > definition.Elsewhere {
			f.err = err
		}
		return
	}
	*buffer = data
	content, err := definition.Parse(f.File, data)
	f.definitions, f.settings = content.Definitions, content.Settings
	if f.err = err; err != nil && f.File.Location == definition.HostFolder {
		fault := fileio.Wrap(f.Path, err)
		fault.Cause = fmt.Errorf("%w (%s)", fault.Cause, f.consequence())
		f.err = fault
	}
}

// consequence is what the host does about a file that cannot be parsed.
func (f *file) consequence() string {
	if f.File.Format == definition.Settings {
		return f.File.Host.Colors.Penalty
	}
	return f.File.Host.Title + " does not load this agent"
}

func (fl *Fleet) gather(files []*file, roots int, all bool) {
	hasFolders := make([]bool, roots)
	for _, f := range files {
		if !f.isNeighbor && f.File.Location > definition.Elsewhere && (len(f.definitions) > 0 || f.err != nil) {
			hasFolders[f.root] = true
		}
	}
	var agents []*Entry
	for _, f := range files {
		isLoose := f.File.Location == definition.Elsewhere && f.File.Format == definition.Markdown
		switch {
		case isLoose && hasFolders[f.root] && !all && !f.File.Named:
			if !f.isNeighbor {
				fl.LeftOut += len(f.definitions)
			}
		case f.passedOver == nil && f.err == nil:
			for _, def := range f.definitions {
				agents = append(agents, &Entry{Place: &f.Place, Definition: def, IsNeighbor: f.isNeighbor})
			}
		case f.isNeighbor:
		case f.passedOver == nil:
			fl.Unreadable = append(fl.Unreadable, fileio.Wrap(f.Path, f.err))
		case len(f.definitions) == 0 && f.err == nil:
		case f.isUnlisted:
			fl.Unlisted = append(fl.Unlisted, fileio.Wrap(f.Path, f.passedOver))
		default:
			fl.Unreadable = append(fl.Unreadable, fileio.Wrap(f.Path, f.passedOver))
		}
	}
	agents = mergeLayers(agents, files)
	parallel.For(len(agents), func(i int, _ *struct{}) { agents[i].Tools = agents[i].Definition.Tools() })
	fl.Agents = slices.DeleteFunc(slices.Clone(agents), func(a *Entry) bool { return a.IsNeighbor })
	slices.SortStableFunc(agents, inPathOrder)
	fl.Everyone = agents
}

// With is the fleet with one more agent, whose file need not exist.
func (fl *Fleet) With(a *Entry) *Fleet {
	at, _ := slices.BinarySearchFunc(fl.Everyone, a, inPathOrder)
	return &Fleet{Everyone: slices.Insert(slices.Clone(fl.Everyone), at, a), prompts: fl.prompts}
}

func inPathOrder(a, b *Entry) int { return comparePaths(a.Abs, b.Abs) }

// comparePaths orders paths as a walk comes to them, on every system.
func comparePaths(a, b string) int {
	for i := range min(len(a), len(b)) {
		switch {
		case a[i] == b[i]:
		case a[i] == filepath.Separator:
			return -1
		case b[i] == filepath.Separator:
			return 1
		default:
			return cmp.Compare(a[i], b[i])
		}
	}
	return len(a) - len(b)
}
