package fleet

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/project"
)

// A folder is what a directory's path says of the files in it.
type folder struct {
	kind  folderKind
	hosts []*host.Host // that load its agents or prompts
	spec  host.Folder

	scope, teamDir, project, plugin string // as in Place

	bundle     *bundle // the plugin or extension around it
	isUnlisted bool    // its manifest names other files in place of this folder's
	inBase     bool    // it lies where a host keeps things other than agents
	hasSkills  bool    // it is a skill's folder, or holds such folders
}

type folderKind int

const (
	noAgents    folderKind = iota // holds other things with a name and a description, such as issue templates
	prompts                       // commands or skills
	elsewhere                     // outside any agents folder
	namedAgents                   // named agents, with no host
	hostAgents                    // where a host looks
)

// A locator works out, from paths and manifests, what each folder holds.
type locator struct {
	env     project.Env
	bundles map[string]*bundle // by folder; nil for one that is none
	offers  map[string][]offer // by the plugin's folder
	roles   map[string]*roles  // by base folder; nil for one that has none

	// leadsToListed has each plugin or agent that a manifest names, and the folders above it.
	leadsToListed map[string]bool
}

func newLocator(env project.Env) *locator {
	if env == nil {
		env = func(string) string { return "" }
	}
	return &locator{env: env, bundles: map[string]*bundle{}, offers: map[string][]offer{}, roles: map[string]*roles{}, leadsToListed: map[string]bool{}}
}

// enter is the folder at dir, whose parent is f.
func (l *locator) enter(f folder, dir string) folder {
	name, parent := filepath.Base(dir), filepath.Dir(dir)
	if own, isHosts := l.hostFolder(parent, name); isHosts {
		return own
	}
	lower := strings.ToLower(name)
	switch {
	case name == host.BundleAgents && f.bundle != nil && f.bundle.dir == parent && len(f.bundle.hosts) > 0:
		return f.bundle.agentsFolder(dir)
	case f.kind == hostAgents && f.spec.Nested:
		f.hosts = slices.DeleteFunc(slices.Clone(f.hosts), func(h *host.Host) bool { return h != f.hosts[0] && !h.Agents[0].Nested })
	case f.kind == namedAgents && lower == "prompts":
	case f.kind == hostAgents || lower == "output-styles" || lower == "issue_template" || lower == "pull_request_template":
		return folder{kind: noAgents, bundle: f.bundle, inBase: f.inBase || isHidden(parent)}
	case lower == host.BundleAgents:
		return folder{kind: namedAgents, scope: dir, bundle: f.bundle, hasSkills: f.hasSkills}
	case host.IsPromptFolder(lower) && f.kind != prompts:
		return l.promptFolder(f, parent, lower)
	case f.kind == elsewhere:
		f.scope = dir
	}
	return f
}

func isHidden(dir string) bool { return strings.HasPrefix(filepath.Base(dir), ".") }

func (l *locator) hostFolder(parent, name string) (folder, bool) {
	for _, h := range host.All() {
		for _, spec := range h.Agents {
			if spec.Name != name {
				continue
			}
			if team, project, isBase := l.base(h, parent); isBase {
				return folder{kind: hostAgents, hosts: []*host.Host{h}, spec: spec, scope: filepath.Join(parent, name), teamDir: team, project: project}, true
			}
		}
	}
	return folder{}, false
}

// promptFolder is a folder of commands or skills. Commands belong to the host in whose
// base folder they lie. Skills belong to none, as hosts read each other's.
func (l *locator) promptFolder(f folder, parent, name string) folder {
	own := folder{kind: prompts, bundle: f.bundle, inBase: f.inBase || isHidden(parent), hasSkills: strings.HasPrefix(name, "skill")}
	for _, h := range host.All() {
		if _, _, isBase := l.base(h, parent); isBase && !own.hasSkills {
			own.hosts = []*host.Host{h}
		}
	}
	return own
}

// base reports whether dir is one of a host's base folders, such as .claude. project is "" for the user's own.
func (l *locator) base(h *host.Host, dir string) (teamDir, project string, isBase bool) {
	switch {
	case h.IsUserDir(dir, l.env) && (!slices.Contains(h.Dirs, filepath.Base(dir)) || slices.Contains(h.UserDirs(l.env), dir)):
		return dir, "", true
	case slices.Contains(h.Dirs, filepath.Base(dir)):
		return filepath.Dir(dir), filepath.Dir(dir), true
	}
	return "", "", false
}

// folderAt classifies the directory where a search starts. Among the folders above it,
// only those of hosts count: a checkout may well lie under a folder named agents or skills.
func (l *locator) folderAt(dir string) folder {
	above := folder{kind: elsewhere}
	if parent := filepath.Dir(dir); parent != dir {
		f := l.folderAt(parent)
		above.bundle = f.bundle
		if f.kind == hostAgents || f.inBase {
			above = f
		}
	}
	f := l.enter(above, dir)
	if b := l.bundleAt(dir); b != nil {
		f.bundle = b
	}
	return f
}

// leadsToHost reports whether a host keeps agents, prompts or settings at or under path.
func leadsToHost(path string) bool {
	name, parent := filepath.Base(path), filepath.Base(filepath.Dir(path))
	return slices.ContainsFunc(host.All(), func(h *host.Host) bool {
		isAgents := slices.ContainsFunc(h.Agents, func(spec host.Folder) bool { return spec.Name == name })
		return slices.Contains(h.Dirs, name) || slices.Contains(h.Settings, name) ||
			slices.Contains(h.Dirs, parent) && (isAgents || slices.Contains(h.Prompts, name) || name == h.RoleFile)
	})
}
