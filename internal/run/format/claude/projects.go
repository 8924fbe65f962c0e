package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// projectFolders lists the folders that may hold the scope's runs. The host names each
// after the project's path, unless CLAUDE_CODE_PROJECT_DIR_NAME gives a name. That may
// have been set for the host alone, so every folder that is named after no path counts.
func projectFolders(scope run.Scope) []string {
	parent := filepath.Join(host.Claude.DataDir(scope.Env), "projects")
	if len(scope.Folders) == 0 || !filepath.IsAbs(parent) {
		return scope.ProjectFolders(parent, run.Slug)
	}
	paths := slices.Clone(scope.Folders)
	for _, path := range scope.Folders {
		if len(path) > 1 && path[1] == ':' { // some Windows programs start the host in \\?\C:\…
			paths = append(paths, `\\?\`+path)
		}
	}
	scope.Folders = paths
	folders := scope.ProjectFolders(parent, run.Slug)
	for _, name := range merge.Names(parent) {
		isOfPath := strings.HasPrefix(name, "-") || strings.HasPrefix(name[1:], "--") // /… or C:\…
		if folder := filepath.Join(parent, name); (!isOfPath || name == scope.Env("CLAUDE_CODE_PROJECT_DIR_NAME")) && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}
