package fleet

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agenthue/agenthue/internal/yamlfile"
)

// Root is a file or folder to search.
type Root struct {
	Path string
	host *Host // whose folder it is, where the path does not say
}

// A walker lists the files that may define agents. It follows links, and enters
// a folder once for each host that reaches it.
type walker struct {
	places  []Place
	faults  []*yamlfile.Error
	entered map[visit]bool

	budget, spent int // directory entries outside agents folders; a budget of 0 is no limit
}

type visit struct {
	resolved string
	kind     fileKind
	host     *Host
}

type location struct{ path, abs, resolved string }

func (l location) join(name string) location {
	return location{filepath.Join(l.path, name), filepath.Join(l.abs, name), filepath.Join(l.resolved, name)}
}

func (w *walker) walkRoot(root Root) error {
	at := location{path: filepath.Clean(root.Path)}
	info, err := os.Stat(at.path)
	if err == nil {
		at.abs, err = filepath.Abs(at.path)
	}
	if err == nil {
		at.resolved, err = filepath.EvalSymlinks(at.abs)
	}
	switch {
	case err != nil:
		return yamlfile.Wrap(root.Path, err)
	case root.host != nil:
		w.walk(at, folder{kind: hostFile, host: root.host, scope: at.abs})
	case info.IsDir():
		w.walk(at, folderAt(at.abs))
	default:
		if p := folderAt(filepath.Dir(at.abs)).place(at.path, at.abs, at.resolved); p.kind != otherFile {
			p.named = true
			w.places = append(w.places, p)
		}
	}
	return nil
}

func (w *walker) walk(dir location, f folder) {
	isElsewhere := f.kind <= looseFile
	if w.entered[visit{dir.resolved, f.kind, f.host}] || isElsewhere && w.budget > 0 && w.spent > w.budget {
		return
	}
	w.entered[visit{dir.resolved, f.kind, f.host}] = true
	entries, err := os.ReadDir(dir.abs)
	if err != nil {
		w.faults = append(w.faults, yamlfile.Wrap(dir.path, err))
	}
	if isElsewhere {
		w.spent += len(entries)
	}
	for _, entry := range entries {
		at, isDir := dir.join(entry.Name()), entry.IsDir()
		if entry.Type()&fs.ModeSymlink != 0 {
			if resolved, err := filepath.EvalSymlinks(at.abs); err == nil {
				info, err := os.Stat(resolved)
				at.resolved, isDir = resolved, err == nil && info.IsDir()
			}
			// A link up the tree would lead the search out of where it was sent.
			if inside, err := filepath.Rel(at.resolved, dir.resolved); err == nil && filepath.IsLocal(inside) {
				continue
			}
		}
		if !isDir {
			if p := f.place(at.path, at.abs, at.resolved); p.kind != otherFile {
				w.places = append(w.places, p)
			}
		} else if !isSkipped(at.abs) {
			w.walk(at, f.enter(at.abs))
		}
	}
}

// InWalkOrder compares paths by the order in which a search comes to them.
func InWalkOrder(a, b string) int {
	const separator = string(filepath.Separator)
	return strings.Compare(strings.ReplaceAll(a, separator, "\x00"), strings.ReplaceAll(b, separator, "\x00"))
}

// Claude Code keeps whole copies of a project in .claude/worktrees.
func isSkipped(dir string) bool {
	name := filepath.Base(dir)
	return name == ".git" || name == "node_modules" || name == "worktrees" && filepath.Base(filepath.Dir(dir)) == ".claude"
}

// MarkShared finds the agents that another host also loads, through a link from
// or into a folder that the search did not cover.
func MarkShared(agents []*Agent) {
	w := walker{entered: map[visit]bool{}}
	projects := map[string]bool{}
	for _, a := range agents {
		// Hosts' folders lie beside the agents folder, or beside the folder above it.
		for project, up := filepath.Dir(a.Scope), 0; up < 2 && !projects[project]; project, up = filepath.Dir(project), up+1 {
			projects[project] = true
			for _, root := range ProjectFolders(project) {
				_ = w.walkRoot(root) // a folder that cannot be read shares nothing
			}
		}
	}
	loaders := map[string][]*Host{}
	for _, p := range w.places {
		loaders[p.Real] = append(loaders[p.Real], p.Host)
	}
	for _, a := range agents {
		others := loaders[a.Real]
		if a.Real != a.Abs {
			own, _ := Locate(a.Abs, nil)
			target, _ := Locate(a.Real, nil)
			others = append(others, own.Host, target.Host)
		}
		a.noteLoaders(others...)
	}
}

// OtherLoader is a host besides h whose folder is dir too, through a link, or nil.
func OtherLoader(project, dir string, h *Host) *Host {
	target, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil
	}
	for _, root := range ProjectFolders(project) {
		if resolved, _ := filepath.EvalSymlinks(root.Path); resolved == target {
			if other := hostOfFolder(root.Path); other != nil && other != h {
				return other
			}
		}
	}
	return nil
}

// noteLoaders records a second host among those that load the file.
func (p *Place) noteLoaders(loaders ...*Host) {
	var first *Host
	for _, h := range loaders {
		switch {
		case h == nil || h == first:
		case first == nil:
			first = h
		case h == p.Host:
			p.SharedWith = first
		default:
			p.SharedWith = h
		}
	}
}

// ProjectFolders lists the hosts' folders, and any named agents, that exist in dir.
func ProjectFolders(dir string) (roots []Root) {
	known := []string{"agents"}
	for i := range hosts {
		known = append(known, hosts[i].Folders...)
	}
	for _, folder := range known {
		if info, err := os.Stat(filepath.Join(dir, folder)); err == nil && info.IsDir() {
			roots = append(roots, Root{Path: filepath.Join(dir, folder)})
		}
	}
	return roots
}
