package fleet

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/fleet/definition"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/project"
)

// HostSigns are the entries that show a folder to be a project of some host with colours.
func HostSigns() (signs []string) {
	for _, h := range host.All() {
		if h.Colors.HasField() {
			signs = append(append(signs, h.Dirs[0]), h.Settings...)
		}
	}
	return signs
}

// ProjectRoots lists the places in dir where hosts keep agents, commands and skills.
func ProjectRoots(dir string) []Root { return newLocator(nil).projectRoots(dir) }

func (l *locator) projectRoots(dir string) (roots []Root) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		if name == host.BundleAgents || host.IsPromptFolder(name) || hostOfSettings(name) != nil {
			roots = append(roots, Root{Path: path})
		}
		for _, h := range host.All() {
			if slices.Contains(h.Dirs, name) {
				roots = append(roots, rootsInBase(h, path)...)
			}
		}
	}
	if b := l.bundleAt(dir); b != nil {
		for _, path := range slices.Sorted(maps.Keys(b.listed)) {
			roots = append(roots, Root{Path: path})
		}
	}
	return slices.DeleteFunc(roots, isMissing)
}

// UserRoots lists the places where the user keeps agents for every project.
func UserRoots(env project.Env) (roots []Root) {
	for _, h := range host.All() {
		for _, dir := range h.UserDirs(env) {
			roots = append(roots, rootsInBase(h, dir)...)
		}
		if path := h.SettingsFile(env); path != "" {
			roots = append(roots, Root{Path: path, settingsOf: h})
		}
	}
	return slices.DeleteFunc(roots, isMissing)
}

func rootsInBase(h *host.Host, base string) (roots []Root) {
	if !exists(base) {
		return nil
	}
	names := slices.Concat(h.Settings, h.Prompts)
	if h.RoleFile != "" {
		names = append(names, h.RoleFile)
	}
	for _, spec := range h.Agents {
		names = append(names, spec.Name)
	}
	for _, name := range names {
		roots = append(roots, Root{Path: filepath.Join(base, name)})
	}
	return roots
}

func isMissing(root Root) bool {
	_, err := os.Stat(root.Path)
	return err != nil
}

// Locate is the place of a file, which need not exist yet. fallback, which may be
// nil, is its host if the path names none. It is false if a search would read no agents there.
func Locate(path string, env project.Env, fallback *host.Host) (Place, bool) {
	abs, err := filepath.Abs(path)
	l := newLocator(env)
	p, ok := l.place(l.folderAt(filepath.Dir(abs)), location{path: path, abs: abs, resolved: fileio.Resolve(abs)})
	for _, root := range l.projectRoots(cmp.Or(project.RepositoryRoot(filepath.Dir(abs)), p.project)) {
		if inside, isInside := project.Inside(fileio.Resolve(root.Path), p.Real); isInside {
			alias := filepath.Join(root.Path, inside)
			other, _ := l.place(l.folderAt(filepath.Dir(alias)), location{abs: alias})
			p.loaders = append(slices.Clip(p.loaders), other.loaders...)
		}
	}
	if p.File.Host != nil {
		fallback = nil
	}
	p.Path = filepath.ToSlash(p.Path)
	p.settleHosts(fallback)
	return p, ok && err == nil && p.passedOver == nil && p.File.Format != definition.TeamYAML
}

// Contains reports whether an absolute path is dir or lies under it. An empty dir contains all.
func Contains(dir, path string) bool {
	_, isInside := project.Inside(dir, path)
	return dir == "" || isInside
}

// DisplayPath is an absolute path as seen from the working folder, if that is shorter.
// It has forward slashes on every system, as all paths that agenthue prints for a fleet do.
func DisplayPath(abs string) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, abs); err == nil && len(relative) <= len(abs) {
			abs = relative
		}
	}
	return filepath.ToSlash(abs)
}

// Boundary is the folders and files in which a command may write, with links resolved.
type Boundary []string

// NewBoundary takes in a project's root, the paths that the user named, and the repositories around those.
func NewBoundary(root string, named []string) (b Boundary) {
	if root != "" {
		b = append(b, fileio.Resolve(root))
	}
	for _, path := range named {
		abs, _ := filepath.Abs(path)
		b = append(b, fileio.Resolve(abs), fileio.Resolve(cmp.Or(project.RepositoryRoot(abs), abs)))
	}
	slices.Sort(b)
	return slices.Compact(b)
}

// Holds reports whether a resolved path lies within the boundary.
func (b Boundary) Holds(resolved string) bool {
	for path := range fileio.Upwards(resolved) {
		if _, found := slices.BinarySearch(b, path); found {
			return true
		}
	}
	return false
}

// HoldsPath is [Boundary.Holds] for a path that may be relative, or lead through links.
func (b Boundary) HoldsPath(path string) bool {
	abs, _ := filepath.Abs(path)
	return b.Holds(fileio.Resolve(abs))
}
