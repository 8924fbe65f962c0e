package policy

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/fleet/config"
	"github.com/agenthue/agenthue/internal/fleet/definition"
	"github.com/agenthue/agenthue/internal/host"
)

// PlaceNew is the host and path that a new agent would have. hostName and dir may
// be empty, to go where most agents already are.
func (r *Result) PlaceNew(name, hostName, dir string) (h *host.Host, path string, err error) {
	if err := definition.CheckName(name); err != nil {
		return nil, "", err
	}
	c := r.configs.At(r.here)
	switch h = c.Host; {
	case hostName != "":
		if h, err = host.Named(hostName); err != nil {
			return nil, "", err
		}
	case dir != "":
		abs, _ := filepath.Abs(dir)
		h = cmp.Or(r.hostOf(abs), r.configs.HostAt(abs))
	}
	if dir != "" {
		r.boundary = fleet.NewBoundary(r.project(), []string{dir})
	} else if most, folder := r.largestFolder(h); most != nil {
		h, dir = most, fleet.DisplayPath(folder)
	}
	if h == nil {
		h = r.firstHost(c)
	}
	if h.UsesTeamFiles() {
		return nil, "", fmt.Errorf("%s agents are entries in a team file: add this one there", h.Title)
	}
	if dir == "" {
		dir = fleet.DisplayPath(r.folderFor(c, h))
	}
	path = filepath.ToSlash(filepath.Join(dir, name+h.Suffixes[0]))
	if _, err := os.Lstat(path); err == nil {
		return nil, "", fmt.Errorf("%s already exists", path)
	}
	if !r.boundary.HoldsPath(path) {
		return nil, "", fmt.Errorf("%s leads outside the repository: name it with --dir to write there", dir)
	}
	return h, path, nil
}

// namedFolders are the config's paths that are no globs. They may not exist yet.
func namedFolders(c *config.Config) (folders []fleet.Root) {
	for _, path := range c.Paths.Patterns {
		if !config.HasWildcard(path) && !filepath.IsAbs(path) {
			folders = append(folders, fleet.Root{Path: filepath.Join(c.Dir, path)})
		}
	}
	return folders
}

// anyCovers reports whether a search of the roots takes in an absolute path.
func anyCovers(roots []fleet.Root, path string) bool {
	return slices.ContainsFunc(roots, func(root fleet.Root) bool {
		top, _ := filepath.Abs(root.Path)
		return fleet.Contains(top, path)
	})
}

func (r *Result) hostOf(folder string) *host.Host {
	place, _ := fleet.Locate(filepath.Join(folder, "agent.md"), r.options.Env, nil)
	return place.File.Host
}

// firstHost is the host for a fleet that has no agents yet.
func (r *Result) firstHost(c *config.Config) *host.Host {
	for _, folder := range namedFolders(c) {
		if h := r.hostOf(folder.Path); h != nil {
			return h
		}
	}
	return host.Default()
}

// folderFor is where a host's first agent goes: its usual folder, unless the
// config's paths leave that out and name another for it.
func (r *Result) folderFor(c *config.Config, h *host.Host) string {
	usual, named := filepath.Join(r.project(), h.AgentsFolder()), namedFolders(c)
	if anyCovers(named, usual) {
		return usual
	}
	for _, folder := range named {
		info, err := os.Stat(folder.Path)
		isForAgents := filepath.Base(folder.Path) == host.BundleAgents || err == nil && info.IsDir()
		if own := r.hostOf(folder.Path); own == h || own == nil && h == c.Host && isForAgents {
			return folder.Path
		}
	}
	return usual
}

// largestFolder is the folder with the most agents of a host, or of any host if of is nil.
// The agents of a settings file count for their host's usual folder.
func (r *Result) largestFolder(of *host.Host) (h *host.Host, dir string) {
	sizes, project := map[string]int{}, r.project()
	for _, v := range r.Verdicts {
		if v.Host.UsesTeamFiles() || v.Exempt || len(v.File.Roles) > 0 || of != nil && v.Host != of {
			continue
		}
		folder := v.Scope
		if v.File.Format == definition.Settings || v.Soft {
			folder = filepath.Join(project, v.Host.AgentsFolder())
		}
		if sizes[folder]++; sizes[folder] > sizes[dir] {
			h, dir = v.Host, folder
		}
	}
	return h, dir
}
