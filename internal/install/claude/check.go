package claude

import (
	"fmt"
	"os"
	"slices"

	"github.com/agenthue/agenthue/internal/host/claudetheme"
	"github.com/agenthue/agenthue/internal/install"
)

// pluginID is what the host calls a plugin among the skills.
const pluginID = "agenthue@skills-dir"

// Check implements [install.Installer]. The host turns a plugin off in silence.
func (Installer) Check(p *install.Plan) (problems []install.Problem) {
	folder, _ := os.Getwd() // Without one, the paths are relative.
	settings := install.ReadLayers(claudetheme.SettingsPaths(p.Env, folder)...)
	settings = slices.DeleteFunc(settings, func(file install.Layer) bool { return !file.IsStandard() }) // which the host ignores
	if value, file := settings.Find("disableAllHooks"); value == "true" {
		problems = append(problems, install.Problem{
			What: fmt.Sprintf(`"disableAllHooks" in %s turns the plugin off, so agents have no colours of their own.`, file),
			Mend: `Remove "disableAllHooks" from that file.`,
		})
	}
	if value, file := settings.Find("enabledPlugins", pluginID); value == "false" {
		problems = append(problems, install.Problem{
			What: fmt.Sprintf("The plugin is disabled in %s, so agents have no colours of their own.", file),
			Mend: fmt.Sprintf(`Run "claude plugin enable %s", or remove it from "enabledPlugins" there.`, pluginID),
		})
	}
	return problems
}
