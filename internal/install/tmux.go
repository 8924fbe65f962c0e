package install

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/here"
	"github.com/agenthue/agenthue/internal/project"
)

// checkTmux finds lines of tmux's settings that pass a pane's folder to agenthue through a shell,
// as the manual once said to. tmux does not quote line feeds, so a folder's name can run commands.
func checkTmux(env project.Env) (problems []Problem) {
	const mostFiles = 64
	source := regexp.MustCompile(`^[^#]*\bsource(?:-file)?(?: +-\w+)* +["']?([^\s"']+)`)
	inHome := strings.NewReplacer("~", env.Home(), "$HOME", env.Home(), "${HOME}", env.Home())
	config := filepath.Join(env.Home(), ".config")
	files := slices.Compact([]string{
		filepath.Join(env.Home(), ".tmux.conf"), filepath.Join(env.Home(), ".tmux.conf.local"),
		filepath.Join(config, "tmux", "tmux.conf"), filepath.Join(cmp.Or(env("XDG_CONFIG_HOME"), config), "tmux", "tmux.conf"),
	})
	for i := 0; i < len(files) && i < mostFiles; i++ { // The list grows with each file that is sourced.
		content, _ := fileio.Read(files[i], nil) // Most are not there.
		for n, line := range strings.Split(string(content), "\n") {
			if here.PassesPathToShell(line) {
				problems = append(problems, Problem{
					What: fmt.Sprintf("%s:%d passes a folder's name through a shell, so that name can run commands.", files[i], n+1),
					Mend: "Change the part that runs agenthue to this, and reload tmux's settings:\n" + here.TmuxFormat,
				})
			}
			if match := source.FindStringSubmatch(line); match != nil {
				sourced, _ := filepath.Glob(filepath.Clean(inHome.Replace(match[1])))
				files = append(files, slices.DeleteFunc(sourced, func(path string) bool { return slices.Contains(files, path) })...)
			}
		}
	}
	return problems
}
