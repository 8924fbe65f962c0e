package fleet

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/fleet/definition"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/project"
)

// Root is a file or folder to search.
type Root struct {
	Path       string
	settingsOf *host.Host // for a settings file that may have any name
}

// quickEntries bounds a quick search, in directory entries outside agents folders.
const quickEntries = 3000

// A walker lists the files that may define or name agents. It follows links, and
// enters a folder once for each host that reaches it.
type walker struct {
	*locator
	files   []*file
	prompts []prompt
	faults  []*fileio.Error
	roots   []string   // absolute, without the neighbours
	ignored []location // the parts of plugins that git ignores

	byRealPath map[string]*file
	entered    map[visit]bool
	ignores    *ignores // nil in a quick search, which does not wait for git

	root                int
	isQuick, isNeighbor bool
	spent               int
}

type visit struct {
	resolved string
	kind     folderKind
	host     *host.Host
}

type location struct {
	path, abs, resolved string
	isLink              bool
}

func (l location) join(name string) location {
	abs := filepath.Join(l.abs, name)
	at := location{path: abs, abs: abs, resolved: abs}
	if l.path != l.abs {
		at.path = filepath.Join(l.path, name)
	}
	if l.resolved != l.abs {
		at.resolved = filepath.Join(l.resolved, name)
	}
	return at
}

func newWalker(search Search) *walker {
	w := &walker{locator: newLocator(search.Env), byRealPath: map[string]*file{}, entered: map[visit]bool{}, isQuick: search.Quick}
	if !search.Quick {
		w.ignores = newIgnores()
	}
	return w
}

func (w *walker) walkRoot(root Root, index int) error {
	at := location{path: filepath.Clean(root.Path)}
	info, err := os.Stat(at.path)
	if err == nil {
		at.abs, err = filepath.Abs(at.path)
	}
	if err == nil {
		at.resolved, err = fileio.RealPath(at.abs)
	}
	if err != nil {
		return fileio.Wrap(root.Path, err)
	}
	w.root, w.spent = index, 0
	if !w.isNeighbor {
		w.roots = append(w.roots, at.abs)
	}
	switch {
	case info.IsDir():
		w.walk(at, w.folderAt(at.abs), gitState{repository: project.RepositoryRoot(at.abs)}, true)
	case root.settingsOf != nil:
		w.add(w.settingsPlace(Place{Path: at.path, Abs: at.abs, Real: at.resolved}, root.settingsOf))
	case w.addRoles(at):
	default:
		own, err := os.Lstat(at.abs)
		at.isLink = err == nil && isLink(own.Mode())
		if p, ok := w.place(w.folderAt(filepath.Dir(at.abs)), at); ok {
			p.File.Named = !w.isNeighbor
			w.add(p)
		}
	}
	return nil
}

// walkNeighbors covers the agents, commands and skills that belong with each root.
func (w *walker) walkNeighbors(roots []Root) {
	w.isNeighbor, w.isQuick = true, true
	seen := map[string]bool{}
	for index, root := range roots {
		for _, dir := range w.projectsAround(root, seen) {
			for _, neighbor := range w.projectRoots(dir) {
				neighbor.Path = DisplayPath(neighbor.Path)
				_ = w.walkRoot(neighbor, index) // a neighbour that cannot be read is ignored
			}
		}
		if abs, _ := filepath.Abs(root.Path); strings.EqualFold(filepath.Ext(abs), ".md") && !seen[filepath.Dir(abs)+"/*"] {
			seen[filepath.Dir(abs)+"/*"] = true
			_ = w.walkRoot(Root{Path: filepath.Dir(root.Path)}, index)
		}
	}
}

// projectsAround are the folders above a root whose agents, commands and skills may belong with it.
func (w *walker) projectsAround(root Root, seen map[string]bool) (dirs []string) {
	abs, _ := filepath.Abs(root.Path)
	top := project.RepositoryRoot(abs)
	add := func(dir string) {
		if !seen[dir] && dir != "" {
			seen[dir], dirs = true, append(dirs, dir)
		}
	}
	const nearby = 3 // reaches the project from .host/agents/folder/file
	for dir, up := filepath.Dir(abs), 0; up <= nearby && Contains(top, dir); dir, up = filepath.Dir(dir), up+1 {
		inside, _ := filepath.Rel(dir, abs)
		first, _, _ := strings.Cut(inside, string(filepath.Separator))
		if next := filepath.Join(dir, first); first == host.BundleAgents || leadsToHost(next) || w.bundleAt(dir) != nil {
			add(dir)
		}
	}
	if top != abs {
		add(top)
	}
	return dirs
}

// add keeps one entry for each file, however many paths lead to it. A path that was
// found among the neighbours only adds to the hosts that load the file.
func (w *walker) add(p Place) {
	if p.plugin != "" || p.File.Location == definition.AgentsFolder {
		// The search may have started below the manifests that decide whether the file loads.
		for b := p.bundle; b != nil; b = b.outer {
			if len(b.faults) > 0 {
				w.reportFaults(b, DisplayPath(b.dir))
			}
		}
	}
	if p.Real != p.Abs && p.File.Format == definition.Markdown {
		if target, ok := w.place(w.folderAt(filepath.Dir(p.Real)), location{abs: p.Real, resolved: p.Real}); ok {
			p.loaders = append(p.loaders, target.loaders...)
		}
	}
	switch f := w.byRealPath[p.Real]; {
	case f == nil || f.passedOver != nil && f.Abs != p.Abs || p.passedOver != nil && f.Abs != p.Abs:
		added := &file{Place: p, root: w.root, isNeighbor: w.isNeighbor}
		w.files = append(w.files, added)
		if p.passedOver == nil || f == nil {
			w.byRealPath[p.Real] = added
		}
	case w.isNeighbor && !f.isNeighbor:
		f.loaders = append(slices.Clip(f.loaders), p.loaders...)
	default:
		f.merge(p)
	}
}

// gitState is what a walk knows of a folder's place in git.
type gitState struct {
	repository string // "" outside one
	isIgnored  bool
}

func (w *walker) walk(dir location, f folder, git gitState, isRoot bool) {
	v := visit{resolved: dir.resolved, kind: f.kind}
	if len(f.hosts) > 0 {
		v.host = f.hosts[0]
	}
	if w.entered[v] || f.kind <= elsewhere && w.isQuick && w.spent > quickEntries {
		return
	}
	w.entered[v] = true
	entries, err := os.ReadDir(dir.abs)
	if err != nil && (isRoot || f.kind > elsewhere || leadsToHost(dir.abs) && f.kind != prompts) {
		w.faults = append(w.faults, fileio.Wrap(dir.path, err))
	}
	if f.kind <= elsewhere {
		w.spent += len(entries)
	}
	if slices.ContainsFunc(entries, isMarker) || w.offers[dir.abs] != nil {
		f.bundle = w.bundleAt(dir.abs)
		w.reportFaults(f.bundle, dir.path)
	}
	f.hasSkills = f.hasSkills || f.kind == elsewhere && !isRoot && hasEntry(entries, "SKILL.md")
	if hasEntry(entries, ".git") {
		git = gitState{repository: dir.abs}
	}
	isHostsOwn := f.kind == hostAgents && f.plugin == "" || f.kind == prompts && f.inBase
	for _, entry := range entries {
		at, isDir, ok := follow(dir, entry)
		if !ok || isDir && isSkipped(at.abs) || !isDir && !mayMatter(entry.Name()) {
			continue
		}
		below := git
		below.isIgnored = !isHostsOwn && (git.isIgnored || w.ignores != nil && w.ignores.has(git.repository, at.abs))
		switch {
		case below.isIgnored && !leadsToHost(at.abs): // a host loads its own folders, whatever git says
			if w.leadsToListed[at.abs] || isDir && f.kind != hostAgents && w.enter(f, at.abs).plugin != "" {
				w.ignored = append(w.ignored, at)
			}
		case isDir:
			w.walk(at, w.enter(f, at.abs), below, false)
		default:
			w.visitFile(f, at)
		}
	}
}

// ignoredWarnings are about the parts of plugins that git ignores, and that no root led into.
func (w *walker) ignoredWarnings() (warnings []*fileio.Error) {
	for _, at := range w.ignored {
		if !slices.ContainsFunc(w.roots, func(root string) bool { return Contains(at.abs, root) }) {
			warnings = append(warnings, fileio.Wrap(at.path, errIgnored))
		}
	}
	return warnings
}

var errIgnored = errors.New("git ignores it, so a clone lacks a plugin or its agents: commit it, or name it to have it checked")

func hasEntry(entries []fs.DirEntry, name string) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
}

// reportFaults reports those of a bundle's manifests once. dir is the bundle's path as the user would write it.
func (w *walker) reportFaults(b *bundle, dir string) {
	for _, fault := range b.faults {
		w.faults = append(w.faults, fileio.Wrap(filepath.Join(dir, fault.Path), fault))
	}
	b.faults = nil
}

func (w *walker) visitFile(f folder, at location) {
	if w.addRoles(at) {
		return
	}
	if p, ok := w.place(f, at); ok {
		w.add(p)
	} else if isPrompt(f, filepath.Base(at.abs)) {
		at.path = filepath.ToSlash(at.path)
		w.prompts = append(w.prompts, prompt{location: at, hosts: f.hosts})
	}
}

func isPrompt(f folder, name string) bool {
	if f.kind != prompts || f.hasSkills {
		return strings.EqualFold(name, "SKILL.md")
	}
	return !definition.IsDocumentation(name) && (strings.HasSuffix(name, ".md") || strings.HasSuffix(name, ".toml"))
}

func mayMatter(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".md", ".yaml", ".yml", ".json", ".jsonc", ".toml":
		return true
	}
	return false
}

// follow resolves an entry that may be a link. It is false for a link to a folder above,
// which would lead the search out of its root.
func follow(dir location, entry fs.DirEntry) (at location, isDir, ok bool) {
	at = dir.join(entry.Name())
	if at.isLink = isLink(entry.Type()); !at.isLink {
		return at, entry.IsDir(), true
	}
	if resolved, err := fileio.RealPath(at.abs); err == nil {
		info, err := os.Stat(resolved)
		at.resolved, isDir = resolved, err == nil && info.IsDir()
	}
	return at, isDir, !Contains(at.resolved, dir.resolved)
}

// isLink counts Windows' junctions, which Go calls irregular files.
func isLink(mode fs.FileMode) bool { return mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 }

func isSkipped(dir string) bool {
	name := filepath.Base(dir)
	return name == ".git" || name == "node_modules" || slices.ContainsFunc(host.All(), func(h *host.Host) bool {
		return h.Copies == name && slices.Contains(h.Dirs, filepath.Base(filepath.Dir(dir)))
	})
}
