// Package hook installs hooks and reads their input. Codex, Qwen Code and Gemini CLI give both the same shape.
package hook

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/jsonedit"
	"github.com/agenthue/agenthue/internal/shim"
)

// Set is the hooks that one host gets. Each runs "agenthue shim HOST".
type Set struct {
	File    string // the settings file that has the key "hooks"
	Events  []string
	Timeout int // in the host's unit

	// Name is what the host shows for a hook, in place of its command. It is empty if the host takes none.
	Name string

	// ChoosesShell is set if a hook must ask for PowerShell on Windows. Otherwise that is the host's own choice.
	ChoosesShell bool
}

// Add puts a hook after the person's own for each event.
func (s Set) Add(p *install.Plan) error {
	settings, err := p.Open(s.File)
	if err != nil {
		return err
	}
	for _, event := range s.Events {
		settings.Append([]string{"hooks", event}, s.entry(runtime.GOOS, p))
	}
	return nil
}

// entry is a group with one hook. The hook succeeds even if the program is gone, since
// a host reports a hook that fails, and may block a call for it.
func (s Set) entry(goos string, p *install.Plan) string {
	command, fields := CommandLine(goos, p)+" 2>/dev/null || true", ""
	if goos == "windows" {
		command = fmt.Sprintf("try { & %s %s %s } catch {}; exit 0", quoteForPowerShell(p.Program), shim.Command, p.Host.Name)
		if s.ChoosesShell {
			fields = `, "shell": "powershell"`
		}
	}
	if s.Name != "" {
		fields += `, "name": ` + jsonedit.Quote(s.Name)
	}
	return fmt.Sprintf(`{"hooks": [{"type": "command", "command": %s, "timeout": %d%s}]}`, jsonedit.Quote(command), s.Timeout, fields)
}

// CommandLine runs the host's shim in sh, or in cmd.exe on Windows. In sh it does not begin with
// the program's "~", which Copilot CLI would replace with a path that is not quoted.
func CommandLine(goos string, p *install.Plan) string {
	line := install.CommandLine(p.Env, p.Program, shim.Command, p.Host.Name)
	if goos == "windows" {
		return line
	}
	return pidVariable + "=$PPID " + line
}

// quoteForPowerShell doubles each quote. PowerShell takes the curly ones for quotes too.
func quoteForPowerShell(word string) string {
	return "'" + regexp.MustCompile("['‘’‚‛]").ReplaceAllString(word, "$0$0") + "'"
}

// Recognize marks our hooks, for any event and any path of the program.
func (s Set) Recognize(p *install.Plan) error {
	settings, err := p.Open(s.File)
	if err != nil {
		return err
	}
	for _, event := range settings.Keys("hooks") {
		settings.DropItems([]string{"hooks", event}, IsOurs)
	}
	return nil
}

// IsOurs reports whether a group of hooks has one that install wrote, and no other.
func IsOurs(group string) bool {
	hooks := gjson.Get(group, "hooks").Array()
	if len(hooks) != 1 {
		return false
	}
	command := hooks[0].Get("command").Str
	return slices.ContainsFunc([]string{pidVariable + "=$PPID ", "try { & '"}, func(start string) bool {
		return strings.HasPrefix(command, start) && strings.Contains(command, " "+shim.Command+" ")
	})
}
