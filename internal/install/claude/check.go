package claude

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host/claudetheme"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/project"
)

// pluginID is what the host calls a plugin among the skills.
const pluginID = "agenthue@skills-dir"

// Check implements [install.Installer]. The host turns a plugin off in silence.
func (Installer) Check(p *install.Plan) (problems []install.Problem) {
	files := settingsFiles(p)
	if file, value := setting(files, "disableAllHooks"); value.Bool() {
		problems = append(problems, install.Problem{
			What: fmt.Sprintf(`"disableAllHooks" in %s turns the plugin off, so agents have no colours of their own.`, file),
			Mend: `Remove "disableAllHooks" from that file.`,
		})
	}
	if file, value := setting(files, "enabledPlugins."+gjson.Escape(pluginID)); value.Type == gjson.False {
		problems = append(problems, install.Problem{
			What: fmt.Sprintf("The plugin is disabled in %s, so agents have no colours of their own.", file),
			Mend: fmt.Sprintf(`Run "claude plugin enable %s", or remove it from "enabledPlugins" there.`, pluginID),
		})
	}
	return problems
}

// settingsFiles lists the person's settings that apply in the working folder, the strongest first.
func settingsFiles(p *install.Plan) []string {
	folder, _ := os.Getwd() // Without one, the paths are relative.
	folder = filepath.Join(project.Root(folder, p.Env, ".claude"), ".claude")
	return []string{
		filepath.Join(folder, "settings.local.json"), filepath.Join(folder, claudetheme.SettingsFile),
		p.Path(claudetheme.SettingsFile),
	}
}

// setting returns a value from the first file that has it.
func setting(files []string, path string) (file string, value gjson.Result) {
	for _, file := range files {
		content, _ := fileio.Read(file, nil) // Most are not there.
		if value := gjson.GetBytes(content, path); value.Exists() {
			return file, value
		}
	}
	return "", gjson.Result{}
}
