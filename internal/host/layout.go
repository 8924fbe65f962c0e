package host

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/project"
)

// BundleAgents is the folder of agents in a plugin or an extension, and the usual
// name for one anywhere.
const BundleAgents = "agents"

// Layout is where a host keeps things. Its agents, prompts and settings lie in a
// base folder: one of Dirs in a project, or one of [Layout.UserDirs].
type Layout struct {
	Dirs     []string
	Agents   []Folder // new agents go in the first
	Prompts  []string // folders of commands and skills, which may name agents
	Settings []string // JSON files that define agents, which may also lie at a project's top

	// SettingsKeys are the keys in a settings file under which its agents stand.
	SettingsKeys []string

	// Manifest is the file that makes its folder a plugin or an extension.
	Manifest string

	// ReadManifest says which agents a manifest names. It is nil if the host's names none.
	ReadManifest func(manifest value.Value) Plugin

	// Marketplace is the file that lists a repository's plugins, and ReadMarketplace
	// reads it. A fault that it returns loses every plugin. Both may be empty.
	Marketplace     string
	ReadMarketplace func(marketplace value.Value) ([]Plugin, *Fault)

	// RoleFile is a TOML file in the base folder that declares agents, and ReadRoles
	// reads it. A fault that it returns stops the host. Both may be empty.
	RoleFile  string
	ReadRoles func(settings value.Value) ([]Role, *Fault)

	Suffixes     []string // of a definition's file; a new one gets the first
	HiddenPrefix string   // of the files that the host passes over
	SkipsLinks   bool     // a definition that is a symbolic link is not loaded
	Copies       string   // a folder in the base that holds whole copies of the project
	Naming       Naming

	configDir, dataDir userPath
	otherUserDirs      []userPath
	settingsFile       userPath
}

// Plugin is what a manifest, or an entry of a marketplace, says of a plugin.
type Plugin struct {
	Name  string
	Line  int
	Fault *Fault // why the host loads none of it

	Agents         []value.Value // the paths of further agents, from the plugin's folder
	ReplacesFolder bool          // the host loads Agents in place of [BundleAgents]

	// Only for an entry of a marketplace.
	Dir             string // from the marketplace's top; "" if the plugin is fetched from elsewhere
	ForbidsManifest bool   // the host loads none of the plugin if it has a manifest too
}

// Role is an agent that a host's [Layout.RoleFile] declares.
type Role struct {
	Fields value.Value // its name and description, which its own file overrides
	File   value.Value // the path of that file from the base folder, or absent
}

// Folder is a folder of definitions in a base folder.
type Folder struct {
	Name   string
	Nested bool // its subfolders are loaded too
	Soft   bool // the host skips a faulty file here, where in its other folders it would not start
}

// Naming is where an agent's name comes from.
type Naming int

// The namings.
const (
	ByKey       Naming = iota // the key name, or else the file's name
	ByKeyOrPath               // the key name, or else the path in the agents folder
	ByPath                    // the path in the agents folder; the key is ignored
	ByFile                    // the file's name; the key is only for display
	ByTeamFile                // its key in a YAML file that holds the whole team
)

// UsesTeamFiles reports whether the host keeps a whole team in one YAML file.
func (l *Layout) UsesTeamFiles() bool { return l.Naming == ByTeamFile }

// AgentsFolder is where a project's first agent goes, from the project's top.
func (l *Layout) AgentsFolder() string { return filepath.Join(l.Dirs[0], l.Agents[0].Name) }

// UserDirs are the user's own base folders. They need not exist.
func (l *Layout) UserDirs(env project.Env) (dirs []string) {
	for _, path := range append([]userPath{l.configDir}, l.otherUserDirs...) {
		if dir := path.resolve(env); dir != "" && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// SettingsFile is a further settings file that the environment names, or "".
func (l *Layout) SettingsFile(env project.Env) string { return l.settingsFile.resolve(env) }

// IsUserDir reports whether an absolute path is one of [Layout.UserDirs], or looks
// like the usual one, as in a repository of dotfiles.
func (l *Layout) IsUserDir(dir string, env project.Env) bool {
	usual := filepath.Join(l.configDir.usual, l.configDir.below)
	return strings.HasSuffix(dir, string(filepath.Separator)+usual) || slices.ContainsFunc(l.UserDirs(env), func(own string) bool {
		own, _ = filepath.Abs(own)
		return own == dir
	})
}

// IsPromptFolder reports whether some host keeps commands or skills in a folder of that name.
func IsPromptFolder(name string) bool {
	return slices.ContainsFunc(All(), func(h *Host) bool { return slices.Contains(h.Prompts, name) })
}
