package policy

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/agenthue/agenthue/internal/fleet"
)

// DeclaredColors maps agents' names to their pinned or declared colours. With no
// paths it takes the project around the working folder; fallback counts last.
func DeclaredColors(paths []string, fallback []fleet.Root) (map[string]string, error) {
	options := Options{Paths: paths, Extra: fallback}
	if here, err := os.Getwd(); err == nil && len(paths) == 0 {
		// Showing a run must not wait on a search of a huge tree.
		const quickSearch = 3000
		root := projectRoot(here)
		options = Options{Paths: []string{root}, Extra: append(fleet.ProjectFolders(root), fallback...), budget: quickSearch}
	}
	s, err := NewSurvey(options)
	if err != nil {
		return nil, err
	}
	colors := map[string]string{}
	for _, v := range slices.Backward(s.Verdicts) {
		if color, _ := v.Preference(); color != "" {
			colors[v.Name] = color
		}
	}
	for name, pin := range s.configs.at(s.configs.here).pins {
		colors[name] = pin.Color
	}
	return colors, nil
}

// projectRoot is the nearest folder upwards that looks like a project's top, or dir.
func projectRoot(dir string) string {
	home, _ := os.UserHomeDir()
	for at := dir; at != home && at != filepath.Dir(at); at = filepath.Dir(at) {
		for _, sign := range []string{ConfigName, ".git", ".claude", ".opencode", ".pi"} {
			if _, err := os.Lstat(filepath.Join(at, sign)); err == nil {
				return at
			}
		}
	}
	return dir
}
