package policy

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/agenthue/agenthue/internal/fleet"
)

// quickSearch bounds a search that nobody asked for, which must not wait on a huge tree.
const quickSearch = 3000

// DeclaredColors maps agents' names to their pinned or declared colours. With no
// paths it takes the project around the working folder; fallback counts last.
func DeclaredColors(paths []string, fallback []fleet.Root) (map[string]string, error) {
	options := Options{Paths: paths, Extra: fallback}
	if here, err := os.Getwd(); err == nil && len(paths) == 0 {
		root := projectRoot(here, ".claude", ".opencode", ".pi")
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

// projectRoot is the nearest folder upwards, short of the home folder, with a
// config, a repository or another sign of a project's top. Failing that, it is dir.
func projectRoot(dir string, signs ...string) string {
	home, _ := os.UserHomeDir()
	for at := dir; at != home && at != filepath.Dir(at); at = filepath.Dir(at) {
		for _, sign := range append(signs, ConfigName, otherConfigName, ".git") {
			if _, err := os.Lstat(filepath.Join(at, sign)); err == nil {
				return at
			}
		}
	}
	return dir
}
