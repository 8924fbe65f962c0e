// Package fleet finds a project's definitions, and works out which agents work together.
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

	// IsNeighbor says that the agent lies outside the search's roots, and was read only
	// because it may work with agents inside them.
	IsNeighbor bool

	// IsOverlaid says that the host lays another definition of the agent over this one.
	IsOverlaid bool
}

// Names are the names by which a host knows the agent: its own, the same after its
// plugin's, and the one that another version of the host gives it.
func (a *Entry) Names() []string {
	names := []string{a.Name}
	if a.plugin != "" {
		names = append(names, a.plugin+":"+a.Name)
	}
	if other := a.OtherVersion; other != nil && other.Version.Naming == host.ByPath && a.File.PathName != "" && a.File.PathName != a.Name {
		names = append(names, a.File.PathName)
	}
	return names
}

// Fleet is what a search found.
type Fleet struct {
	Agents     []*Entry
	Unreadable []*fileio.Error

	// Warnings are about what a plugin's users do not get: the definitions that its
	// manifest leaves out, and the parts of it that git ignores.
	Warnings []*fileio.Error

	// LeftOut are the definitions that no host loads, such as translations and templates.
	LeftOut []*Entry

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

	// Quick bounds the search of each root, and does not ask git what it ignores.
	// It is for a search that the user did not ask for.
	Quick bool

	// HostFor gives the host that the user set for an absolute folder, or nil. It
	// applies only where no folder names a host, unless OverridesFolders is set.
	HostFor          func(dir string) *host.Host
	OverridesFolders bool

	// Progress, if set, is told of each file read, from any goroutine.
	Progress func(total int)
}

// A file is a place, and what was read there.
type file struct {
	Place
	root       int
	isNeighbor bool
	isLeftOut  bool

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
	fleet := &Fleet{Unreadable: w.faults, Warnings: w.ignoredWarnings()}
	for _, fault := range slices.Concat(fleet.Unreadable, fleet.Warnings) {
		fault.Path = filepath.ToSlash(fault.Path)
	}
	if search.Neighbors {
		w.walkNeighbors(roots)
	}
	files := w.files
	for _, f := range files {
		f.Path = filepath.ToSlash(f.Path)
		var set *host.Host
		if search.HostFor != nil && (f.File.Host == nil || search.OverridesFolders) {
			set = search.HostFor(f.Dir())
		}
		f.settleHosts(set)
	}
	parallel.For(len(files), func(i int, buffer *[]byte) {
		files[i].read(buffer)
		if search.Progress != nil {
			search.Progress(len(files))
		}
	})
	if !search.All {
		leaveOut(files, w.roots)
	}
	fleet.gather(files)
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

func (f *file) entries() (entries []*Entry) {
	for _, def := range f.definitions {
		entries = append(entries, &Entry{Place: &f.Place, Definition: def, IsNeighbor: f.isNeighbor})
	}
	return entries
}

// gather sorts the files into the fleet's lists.
func (fl *Fleet) gather(files []*file) {
	var agents []*Entry
	for _, f := range files {
		switch {
		case f.isLeftOut && f.isNeighbor:
		case f.isLeftOut:
			fl.LeftOut = append(fl.LeftOut, f.entries()...)
		case f.passedOver == nil && f.err == nil:
			agents = append(agents, f.entries()...)
		case f.isNeighbor:
		case f.passedOver == nil:
			fl.Unreadable = append(fl.Unreadable, fileio.Wrap(f.Path, f.err))
		case !f.mayDefine():
		case f.isUnlisted:
			fl.Warnings = append(fl.Warnings, fileio.Wrap(f.Path, f.passedOver))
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
