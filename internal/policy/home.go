package policy

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/agenthue/agenthue/internal/fleet"
)

// Home is the host and path that a new agent would have. hostName and dir may be
// empty, to go where most agents already are.
func (s *Survey) Home(name, hostName, dir string) (host *fleet.Host, path string, err error) {
	if err := fleet.CheckName(name); err != nil {
		return nil, "", err
	}
	config := s.configs.at(s.configs.here)
	switch host = config.host; {
	case hostName != "":
		host, err = fleet.HostNamed(hostName)
	case dir != "":
		var place fleet.Place
		place, err = fleet.Locate(filepath.Join(dir, name+".md"), nil)
		host = cmp.Or(s.configs.hostFor(filepath.Dir(place.Abs)), place.Host)
	}
	if err != nil {
		return nil, "", err
	}
	if neighbour := s.inLargestScope(host); neighbour != nil && dir == "" {
		host, dir = neighbour.Host, displayPath(neighbour.Scope)
	}
	if host == nil {
		host = config.firstHost()
	}
	if host.UsesTeamFiles() {
		return nil, "", fmt.Errorf("%s agents are entries in a team file: add this one there", host.Title)
	}
	if dir == "" {
		dir = displayPath(config.folderFor(host, s.configs.project()))
	}
	path = filepath.Join(dir, name+host.Suffix)
	if _, err := os.Lstat(path); err == nil {
		return nil, "", fmt.Errorf("%s already exists", path)
	}
	return host, path, nil
}

// namedFolders are the config's paths that are no globs. They may not exist yet.
func (c *Config) namedFolders() (folders []fleet.Root) {
	for _, path := range c.paths {
		if !hasWildcard(path) && !filepath.IsAbs(path) {
			folders = append(folders, fleet.Root{Path: filepath.Join(c.Dir, path)})
		}
	}
	return folders
}

func hostOf(folder fleet.Root) *fleet.Host {
	place, _ := fleet.Locate(filepath.Join(folder.Path, "agent.md"), nil)
	return place.Host
}

// firstHost is the host for a fleet that has no agents yet.
func (c *Config) firstHost() *fleet.Host {
	for _, folder := range c.namedFolders() {
		if host := hostOf(folder); host != nil {
			return host
		}
	}
	claude, _ := fleet.HostNamed("claude")
	return claude
}

// folderFor is where a host's first agent goes: its usual folder, unless the
// config's paths leave that out and name another for it.
func (c *Config) folderFor(host *fleet.Host, project string) string {
	usual, named := filepath.Join(project, host.Folders[0]), c.namedFolders()
	if covers(named, usual) {
		return usual
	}
	for _, folder := range named {
		info, err := os.Stat(folder.Path)
		isForAgents := filepath.Base(folder.Path) == "agents" || err == nil && info.IsDir()
		if own := hostOf(folder); own == host || own == nil && host == c.host && isForAgents {
			return folder.Path
		}
	}
	return usual
}

// inLargestScope is an agent from where most of the host's are; of any host if it is nil.
func (s *Survey) inLargestScope(host *fleet.Host) (best *Verdict) {
	sizes := map[string]int{}
	for _, v := range s.Verdicts {
		if v.Host.UsesTeamFiles() || v.Exempt || v.IsMisplaced() || host != nil && v.Host != host {
			continue
		}
		if sizes[v.Scope]++; best == nil || sizes[v.Scope] > sizes[best.Scope] {
			best = v
		}
	}
	return best
}
