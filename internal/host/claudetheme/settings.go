package claudetheme

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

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

// ReadSettings merges the user's settings with those of the project in a folder.
func ReadSettings(env project.Env, project string) (Settings, error) {
	s, added := Settings{Theme: OlderSetting(env)}, map[string]string{}
	s.Env = func(name string) string { return cmp.Or(added[name], env(name)) }
	user := filepath.Join(host.Claude.ConfigDir(env), SettingsFile)
	for _, path := range []string{user, filepath.Join(project, ".claude", SettingsFile), filepath.Join(project, ".claude", "settings.local.json")} {
		file, err := readJSON(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return s, err
		}
		if theme := file.String("theme"); theme != "" {
			s.Theme = theme
			// In the home folder, the project's file is the user's.
			if full, _ := filepath.Abs(path); full != user {
				s.ProjectFile = path
			}
		}
		for _, name := range file.Keys("env") {
			added[name] = file.String("env", name)
		}
	}
	return s, nil
}
