package fleet

import (
	"path/filepath"
	"slices"

	"github.com/agenthue/agenthue/internal/parallel"
	"github.com/agenthue/agenthue/internal/yamlfile"
)

// Fleet is what a search found.
type Fleet struct {
	Agents     []*Agent
	Unreadable []*yamlfile.Error

	// LeftOut counts the definitions outside agents folders that were passed
	// over because there are such folders.
	LeftOut int
}

// Search says how to look.
type Search struct {
	All bool // include what would be left out

	// Budget, if set, ends the search of a root after about this many directory
	// entries outside agents folders.
	Budget int

	// HostFor gives the host that the user set for an absolute folder, or nil.
	HostFor func(dir string) *Host

	// Progress, if set, is told of each file read, from any goroutine.
	Progress func(total int)
}

type reading struct {
	Place
	root   int
	agents []*Agent
	err    error
}

// Find reads the agents under the roots, each file once. It fails only if a root
// cannot be opened.
func Find(roots []Root, search Search) (*Fleet, error) {
	fleet := &Fleet{}
	var files []reading
	byRealPath := map[string]int{}
	for index, root := range roots {
		w := walker{entered: map[visit]bool{}, budget: search.Budget}
		if err := w.walkRoot(root); err != nil {
			return nil, err
		}
		fleet.Unreadable = append(fleet.Unreadable, w.faults...)
		files = slices.Grow(files, len(w.places))
		for _, p := range w.places {
			if i, seen := byRealPath[p.Real]; seen {
				files[i].merge(p)
			} else {
				byRealPath[p.Real] = len(files)
				files = append(files, reading{Place: p, root: index})
			}
		}
	}
	if search.HostFor != nil {
		for i := range files {
			files[i].override(search.HostFor(filepath.Dir(files[i].Abs)))
		}
	}
	parallel.For(len(files), func(i int, buffer *[]byte) {
		files[i].read(buffer)
		if search.Progress != nil {
			search.Progress(len(files))
		}
	})
	fleet.gather(files, len(roots), search.All)
	return fleet, nil
}

// merge keeps the more telling of two ways to one file.
func (r *reading) merge(other Place) {
	first, named := r.Place, r.named || other.named
	if other.kind > r.kind {
		r.Place = other
	}
	r.named = named
	r.noteLoaders(first.Host, first.SharedWith, other.Host)
}

func (r *reading) read(buffer *[]byte) {
	data, err := yamlfile.Read(r.Real, *buffer)
	if err == nil {
		*buffer = data
		r.agents, r.err = Parse(r.Place, data)
	} else if r.kind != teamFile || r.named {
		r.err = err
	}
}

func (f *Fleet) gather(files []reading, roots int, all bool) {
	hasFolders := make([]bool, roots)
	for _, r := range files {
		hasFolders[r.root] = hasFolders[r.root] || r.kind > looseFile && (len(r.agents) > 0 || r.err != nil)
	}
	for _, r := range files {
		if r.kind == looseFile && hasFolders[r.root] && !all && !r.named {
			f.LeftOut += len(r.agents)
			continue
		}
		f.Agents = append(f.Agents, r.agents...)
		if r.err != nil {
			f.Unreadable = append(f.Unreadable, yamlfile.Wrap(r.Path, r.err))
		}
	}
}
