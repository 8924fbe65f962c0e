package fleet

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fleet/definition"
	"github.com/agenthue/agenthue/internal/host"
)

// Place is where a file lies, and what that says of it.
type Place struct {
	Path string // as the user would write it
	Abs  string
	Real string // with links resolved
	File definition.File

	// Scope is the agents folder, or the file of several agents, that holds it.
	Scope string

	// FolderHost is the host that the path names, if --host set another.
	FolderHost *host.Host

	// SharedWith is another host that loads the file, through a link or a second manifest.
	SharedWith *host.Host

	Soft bool // as in [host.Folder]

	teamDir    string
	project    string       // the folder in which the host offers it; "" for everywhere
	plugin     string       // the name of the plugin that loads it, if any
	loaders    []*host.Host // every host that loads it
	bundle     *bundle      // the plugin, extension or marketplace around it, if any
	isInSkill  bool
	isBySuffix bool // only the end of its name, as in x.agent.md, says which host it is for

	passedOver error // why its host never reads it
	isUnlisted bool
}

// Dir is the absolute folder of the file. It is quicker than [filepath.Dir], as Abs is clean.
func (p *Place) Dir() string {
	if end := strings.LastIndexByte(p.Abs, filepath.Separator); end > len(filepath.VolumeName(p.Abs)) {
		return p.Abs[:end]
	}
	return filepath.Dir(p.Abs)
}

// Team is the agents that a host loads together, among which names should be unique.
type Team struct {
	host *host.Host
	dir  string
}

// Team is the agent's team.
func (a *Entry) Team() Team { return Team{a.Host, a.teamDir} }

// place is where a file in the folder lies. It is false for a file that cannot define agents.
func (l *locator) place(f folder, at location) (Place, bool) {
	p := Place{Path: at.path, Abs: at.abs, Real: at.resolved, bundle: f.bundle, isInSkill: f.hasSkills}
	name := filepath.Base(at.abs)
	extension := strings.ToLower(filepath.Ext(name))
	if extension == ".toml" {
		if r := l.rolesAround(at.abs); r != nil {
			return r.place(at, definition.TOML, r.byFile[at.abs]), true
		}
	}
	switch b, dir := f.bundle, p.Dir(); {
	case b == nil || b.lister == nil:
	case b.listed[at.abs]:
		f = b.folder(dir, b.lister)
	case b.listedDirs[dir] && f.kind != hostAgents && f.kind != prompts && extension == ".md":
		// Beside the agents that a manifest lists, only what looks like one was forgotten.
		isPlaced := p.inHostFolder(b.unlistedFolder(dir), name, extension, at.isLink)
		p.File.Location = definition.Elsewhere
		return p, isPlaced && !definition.IsDocumentation(p.File.PathName)
	}
	switch h := hostOfSettings(name); {
	case extension == ".yaml" || extension == ".yml":
		p.File.Format, p.Scope, p.teamDir = definition.TeamYAML, at.abs, at.abs
		return p, true
	case h != nil && f.kind == elsewhere:
		return l.settingsPlace(p, h), true
	case f.kind == hostAgents:
		return p, p.inHostFolder(f, name, extension, at.isLink)
	case extension != ".md" || f.kind < elsewhere || isPromptFile(name):
		return p, false
	}
	p.Scope, p.teamDir, p.File.PathName = f.scope, f.scope, f.pathName(at.abs, extension)
	if f.kind == namedAgents {
		p.File.Location = definition.AgentsFolder
	}
	if h, suffix := hostOfSuffix(name); h != nil {
		p.Scope, p.teamDir = filepath.Dir(at.abs), filepath.Dir(at.abs)
		p.File = definition.File{Location: definition.HostFolder, Host: h, PathName: name[:len(name)-len(suffix)]}
		p.loaders, p.isBySuffix = []*host.Host{h}, true
		return p, true
	}
	return p, !definition.IsDocumentation(p.File.PathName)
}

func (l *locator) settingsPlace(p Place, h *host.Host) Place {
	p.File = definition.File{Format: definition.Settings, Location: definition.HostFolder, Host: h}
	p.Scope, p.teamDir, p.project = p.Abs, filepath.Dir(p.Abs), filepath.Dir(p.Abs)
	if team, project, isBase := l.base(h, filepath.Dir(p.Abs)); isBase {
		p.teamDir, p.project = team, project
	}
	return p
}

// inHostFolder reports whether the file is, or was meant as, one of the host's definitions.
func (p *Place) inHostFolder(f folder, name, extension string, isLink bool) bool {
	h := f.hosts[0]
	i := slices.IndexFunc(h.Suffixes, func(suffix string) bool { return strings.HasSuffix(strings.ToLower(name), suffix) })
	if i < 0 && extension != ".md" || h.HiddenPrefix != "" && strings.HasPrefix(name, h.HiddenPrefix) {
		return false
	}
	suffix := extension
	if i >= 0 {
		suffix = h.Suffixes[i]
	}
	p.Scope, p.teamDir, p.project, p.Soft, p.loaders = f.scope, f.teamDir, f.project, f.spec.Soft, slices.Clip(f.hosts)
	p.File = definition.File{Location: definition.HostFolder, Host: h, Bundled: f.plugin != "", PathName: f.pathName(p.Abs, suffix)}
	p.plugin = f.plugin
	switch extension {
	case ".toml":
		p.File.Format = definition.TOML
	case ".json":
		p.File.Format = definition.JSON
	}
	switch {
	case f.isUnlisted:
		p.passedOver, p.isUnlisted = fmt.Errorf("%s does not load it, as agents in %s leaves it out: add it there, or remove it", h.Title, f.bundle.listedIn), true
	case i < 0 || !strings.HasSuffix(name, extension) && !p.File.Bundled:
		p.passedOver = fmt.Errorf("%s skips this file, as it loads only those whose names end in %s", h.Title, h.Suffixes[0])
	case isLink && h.SkipsLinks:
		p.passedOver = fmt.Errorf("%s skips this file, as it is a symbolic link: put a copy here", h.Title)
	default:
		return true
	}
	p.File.Location, p.loaders = definition.AgentsFolder, nil
	return true
}

func (f folder) pathName(abs, suffix string) string {
	inScope := strings.TrimLeft(strings.TrimPrefix(abs, f.scope), string(filepath.Separator))
	return filepath.ToSlash(inScope[:len(inScope)-len(suffix)])
}

func hostOfSettings(name string) *host.Host {
	if strings.Contains(name, ".json") {
		for _, h := range host.All() {
			if slices.Contains(h.Settings, name) {
				return h
			}
		}
	}
	return nil
}

// hostOfSuffix finds the host of a file whose name has two endings, such as x.agent.md.
func hostOfSuffix(name string) (*host.Host, string) {
	for _, h := range host.All() {
		for _, suffix := range h.Suffixes {
			if strings.Count(suffix, ".") > 1 && strings.HasSuffix(strings.ToLower(name), suffix) {
				return h, suffix
			}
		}
	}
	return nil, ""
}

func isPromptFile(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, ".prompt.md") || strings.HasSuffix(name, ".instructions.md")
}

// merge joins two paths to one file, as a link makes. It keeps the path that says more
// about the file, and every host that loads either.
func (p *Place) merge(other Place) {
	loaders, named := append(slices.Clip(p.loaders), other.loaders...), p.File.Named || other.File.Named
	if other.rank() > p.rank() {
		*p = other
	}
	p.loaders, p.File.Named = loaders, named
}

func (p *Place) rank() int {
	rank := 2 * int(p.File.Location)
	if p.File.Host != nil && p.File.Host.Colors.HasField() {
		rank++
	}
	return rank
}

// settleHosts applies the host that the user set, if any, and notes the other hosts that
// must judge the file: those that load it too, and the folder's own if a colour can break it.
func (p *Place) settleHosts(override *host.Host) {
	fits := override != nil && (override.UsesTeamFiles() && p.File.Format == definition.TeamYAML ||
		slices.Contains(override.Suffixes, ".md") && p.File.Format == definition.Markdown)
	if fits && override != p.File.Host && p.passedOver == nil {
		p.File.Host, p.FolderHost = override, p.File.Host
	}
	for _, h := range p.loaders {
		if h == p.File.Host || slices.Contains(p.File.OtherHosts, h) || p.File.Host == nil {
			continue
		}
		isShared := h != p.FolderHost || slices.Contains(p.loaders, p.File.Host)
		if isShared {
			p.SharedWith = h
		}
		if isShared || h.Colors.Strict {
			p.File.OtherHosts = append(p.File.OtherHosts, h)
		}
	}
}
