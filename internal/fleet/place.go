package fleet

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Place is where a file lies, and what that says of it.
type Place struct {
	Path string // as the user would write it
	Abs  string
	Real string // with links resolved

	// Scope is the folder, or team file, within which names should be unique.
	Scope string

	Host       *Host // nil while unknown
	SharedWith *Host // another host that reaches the file through a link

	kind       fileKind
	named      bool  // the user named the file itself
	folderHost *Host // what the path says, where the user said otherwise
}

type fileKind int

const (
	otherFile  fileKind = iota
	teamFile            // YAML that may hold a team
	looseFile           // Markdown outside any agents folder
	folderFile          // in a folder named agents
	hostFile            // where a host looks
)

// A folder is what a directory's path says of the files in it.
type folder struct {
	kind  fileKind
	host  *Host
	scope string

	ofHost bool // it lies where a host keeps other things
}

// Folders of things that have a name and a description but are no agents.
var notAgents = []string{"skills", "skill", "commands", "command", "prompts", "output-styles", "issue_template", "pull_request_template"}

// enter is the folder at dir, whose parent is f.
func (f folder) enter(dir string) folder {
	name := strings.ToLower(filepath.Base(dir))
	if name == "agents" || name == "agent" {
		if h := hostOfFolder(dir); h != nil {
			return folder{kind: hostFile, host: h, scope: dir}
		}
	}
	switch {
	case f.kind == hostFile && f.host.nested:
		return f
	case f.kind == folderFile && name == "prompts":
		return f
	case f.kind == hostFile || slices.Contains(notAgents, name):
		// Such as .claude/commands, as against a checkout that lies under skills.
		return folder{kind: otherFile, ofHost: f.ofHost || strings.HasPrefix(filepath.Base(filepath.Dir(dir)), ".")}
	case name == "agents":
		return folder{kind: folderFile, scope: dir}
	case f.kind == looseFile:
		return folder{kind: looseFile, scope: dir}
	}
	return f
}

// folderAt classifies the directory where a search starts. Of the folders above
// it only hosts' count: a checkout may well lie under one named agents or skills.
func folderAt(dir string) folder {
	above := folder{kind: looseFile}
	if parent := filepath.Dir(dir); parent != dir {
		if f := folderAt(parent); f.kind == hostFile || f.ofHost {
			above = f
		}
	}
	return above.enter(dir)
}

func hostOfFolder(dir string) *Host {
	slashed := filepath.ToSlash(dir)
	for i := range hosts {
		for _, known := range slices.Concat(hosts[i].Folders, hosts[i].userFolders) {
			if strings.HasSuffix(slashed, "/"+known) {
				return &hosts[i]
			}
		}
	}
	if info, err := os.Stat(filepath.Join(dir, "..", ".claude-plugin")); err == nil && info.IsDir() && filepath.Base(dir) == "agents" {
		return host("claude")
	}
	return nil
}

func (f folder) place(path, abs, resolved string) Place {
	p := Place{Path: path, Abs: abs, Real: resolved, Scope: f.scope, Host: f.host, kind: f.kind}
	name := strings.ToLower(filepath.Base(abs))
	switch extension := filepath.Ext(name); {
	case extension == ".yaml" || extension == ".yml":
		p.kind, p.Host, p.Scope = teamFile, nil, abs
	case extension != ".md" || strings.HasPrefix(name, "readme.") && name != "readme.agent.md" || name == "skill.md" ||
		strings.HasSuffix(name, ".prompt.md") || strings.HasSuffix(name, ".instructions.md"):
		p.kind = otherFile
	case f.host != nil && f.host.hiddenBy != "" && strings.HasPrefix(name, f.host.hiddenBy):
		p.kind = otherFile
	case f.host == nil && strings.HasSuffix(name, host("copilot").Suffix):
		p.kind, p.Host, p.Scope = hostFile, host("copilot"), filepath.Dir(abs)
	}
	return p
}

// Locate is the place of a file, which need not exist yet. A host that is not
// nil overrides what the path says.
func Locate(path string, override *Host) (Place, error) {
	abs, err := filepath.Abs(path)
	p := folderAt(filepath.Dir(abs)).place(path, abs, abs)
	p.override(override)
	return p, err
}

func (p *Place) override(h *Host) {
	if h != nil && h != p.Host && h.UsesTeamFiles() == (p.kind == teamFile) {
		p.Host, p.folderHost = h, p.Host
	}
}

// UserFolders lists the hosts' folders that exist under the home folder.
// claudeConfig, if set, is where Claude Code's is instead.
func UserFolders(home, claudeConfig string) (roots []Root) {
	for i := range hosts {
		known := hosts[i].userFolders
		if known == nil {
			known = hosts[i].Folders
		}
		for _, folder := range known {
			dir := filepath.Join(home, folder)
			if hosts[i].Name == "claude" && claudeConfig != "" {
				dir = filepath.Join(claudeConfig, "agents")
			}
			if _, err := os.Stat(dir); err == nil {
				roots = append(roots, Root{Path: dir, host: &hosts[i]})
			}
		}
	}
	return roots
}

// IsMisplaced reports whether the user gave the file another host than its folder's.
func (p Place) IsMisplaced() bool { return p.folderHost != nil }

// MayDefineAgents reports whether a search would read a file here.
func (p Place) MayDefineAgents() bool { return p.kind != otherFile }
