package host

import (
	"path/filepath"
	"strings"

	"github.com/agenthue/agenthue/internal/project"
)

// A userPath is a place that an environment variable can move.
type userPath struct {
	variable string // names a folder that stands in for usual
	usual    string // under the home folder; "" if only the variable gives the place
	below    string // under either
}

func (p userPath) resolve(env project.Env) string {
	home, base := env.Home(), ""
	if p.variable != "" {
		base = env(p.variable)
	}
	switch rest, hasTilde := strings.CutPrefix(filepath.ToSlash(base)+"/", "~/"); {
	case hasTilde && home != "":
		base = filepath.Join(home, rest)
	case base != "":
	case home == "" || p.usual == "":
		return ""
	default:
		base = filepath.Join(home, p.usual)
	}
	return filepath.Join(base, p.below)
}

// ConfigDir is the folder of the user's own settings, themes and agents. It is ""
// if the environment has no home folder. It need not exist.
func (l *Layout) ConfigDir(env project.Env) string { return l.configDir.resolve(env) }

// DataDir is the folder under which the host records runs. For most hosts that
// is [Layout.ConfigDir].
func (l *Layout) DataDir(env project.Env) string {
	if dir := l.dataDir.resolve(env); dir != "" {
		return dir
	}
	return l.ConfigDir(env)
}
