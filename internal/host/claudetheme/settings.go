package claudetheme

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/jsonedit"
	"github.com/agenthue/agenthue/internal/project"
)

// SettingsFile is the name of the settings, in the host's folder or a project's.
const SettingsFile = "settings.json"

// ErrNotStandard is why the host skips a file that has a comment or a trailing comma.
var ErrNotStandard = errors.New("it has a comment or a trailing comma, so Claude Code ignores all of it")

// readJSON reads a settings or theme file. Its error is a [*fileio.Error].
func readJSON(path string) (jsonedit.Document, error) {
	data, err := fileio.Read(path, nil)
	if err != nil {
		return jsonedit.Document{}, err
	}
	if jsonedit.IsBlank(data) {
		data = []byte("{}")
	}
	file, err := jsonedit.Parse(data)
	if err == nil && !file.IsStandard() {
		err = ErrNotStandard
	}
	if err != nil {
		return file, fileio.Wrap(path, err)
	}
	return file, nil
}

// OlderSetting returns the theme where earlier versions of the host kept it. It counts if no settings name one.
func OlderSetting(env project.Env) string {
	// The file grows with every project, past any limit that suits settings.
	state, _ := os.ReadFile(filepath.Join(cmp.Or(env("CLAUDE_CONFIG_DIR"), env.Home()), ".claude.json"))
	return gjson.GetBytes(state, "theme").Str
}

// Settings are those that decide the host's colours in one project.
type Settings struct {
	Theme       string
	ProjectFile string      // the project's own file, if that is what chooses the theme
	Env         project.Env // with the variables that the settings add
}

// SettingsPaths lists the settings files that apply in a working folder, in order of precedence. The user's is the last.
// Of the files at the top of the repository, Claude Code 2.1 reads only the local one when it starts below the top.
func SettingsPaths(env project.Env, folder string) []string {
	const local = "settings.local.json"
	paths := []string{filepath.Join(folder, ".claude", local), filepath.Join(folder, ".claude", SettingsFile), filepath.Join(host.Claude.ConfigDir(env), SettingsFile)}
	full, _ := filepath.Abs(folder)
	if root := project.Root(full, env); root != full {
		return slices.Insert(paths, 0, filepath.Join(root, ".claude", local))
	}
	return paths
}

// ReadSettings merges the user's settings with those of the project in a folder.
func ReadSettings(env project.Env, folder string) (Settings, error) {
	s, added := Settings{Theme: OlderSetting(env)}, map[string]string{}
	s.Env = func(name string) string { return cmp.Or(added[name], env(name)) }
	paths := SettingsPaths(env, folder)
	user := paths[len(paths)-1]
	for _, path := range slices.Backward(paths) {
		file, err := readJSON(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return s, err
		}
		if theme := file.String("theme"); theme != "" {
			s.Theme = theme
			// In the home folder, the project's file is the user's.
			if full, _ := filepath.Abs(path); path != user && !project.SameFolder(full, user) {
				s.ProjectFile = path
			}
		}
		for _, name := range file.Keys("env") {
			added[name] = file.String("env", name)
		}
	}
	return s, nil
}
