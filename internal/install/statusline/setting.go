// Package statusline puts the agents into a host's status line, below what that line showed before.
package statusline

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/hook"
	"github.com/agenthue/agenthue/internal/jsonedit"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/shim"
	"github.com/agenthue/agenthue/internal/text"
)

// previousKey holds, within our setting, the person's own: {"previous": VALUE}, or {} if they had none.
// It lets the shim show their line, and uninstall restore it with no record.
const previousKey = "agenthue"

// refreshSeconds is how soon the line shows a new agent. Neither host refreshes it when one starts.
const refreshSeconds = 2

// Setting is where a host keeps its status line.
type Setting struct {
	File string
	Path []string

	// Shared lists the keys that apply to the whole line. Ours has the person's values, and gives back any that they change.
	Shared []string
}

// Add plans to run agenthue for the status line. fields are further ones for the setting, each as `"key": value`.
func (s Setting) Add(p *install.Plan, fields ...string) error {
	settings, err := p.Open(s.File)
	if err != nil {
		return err
	}
	previous := s.in(settings.Document)
	refresh, kept := float64(refreshSeconds), "{}"
	if own := previous.Get("refreshInterval").Float(); own >= 1 {
		refresh = min(refresh, own)
	}
	if previous.Exists() {
		kept = `{"previous": ` + strings.ReplaceAll(settings.Unindented(s.Path...), "\n", "\n  ") + "}"
	}
	for _, key := range s.Shared {
		if value := previous.Get(key); value.Exists() {
			fields = append(fields, jsonedit.Quote(key)+": "+value.Raw)
		}
	}
	command := hook.CommandLine(runtime.GOOS, p) + " || exit 0"
	if own := CommandOf(previous, p.Env); own != "" {
		command = withFallback(p, own)
	}
	fields = append([]string{`"type": "command"`, `"command": ` + jsonedit.Quote(command), fmt.Sprint(`"refreshInterval": `, refresh)}, fields...)
	settings.Set(s.Path, "{\n  "+strings.Join(append(fields, jsonedit.Quote(previousKey)+": "+kept), ",\n  ")+"\n}")
	return nil
}

// Recognize puts the person's own setting back in the place of ours.
func (s Setting) Recognize(p *install.Plan) error {
	settings, err := p.Open(s.File)
	if err != nil {
		return err
	}
	current := s.in(settings.Document)
	if !isOurs(current) {
		if current.Get(previousKey).IsObject() { // The person has replaced our command with their own.
			settings.Restore(s.below(previousKey), "")
		}
		return nil
	}
	settings.Restore(s.Path, settings.Unindented(s.below(previousKey, "previous")...))
	for _, key := range s.Shared {
		if value := current.Get(key); value.Exists() && value.Raw != Previous(current).Get(key).Raw {
			if !Previous(current).IsObject() {
				settings.Restore(s.Path, "{}")
			}
			settings.Restore(s.below(key), value.Raw)
		}
	}
	return nil
}

// below is the path of a key within the setting.
func (s Setting) below(keys ...string) []string { return slices.Concat(s.Path, keys) }

func isOurs(setting gjson.Result) bool {
	return setting.Get(previousKey).IsObject() && strings.Contains(setting.Get("command").Str, " "+shim.Command+" ")
}

// Own returns the person's own setting, as it is without the install.
func (s Setting) Own(p *install.Plan) gjson.Result {
	settings, err := p.Open(s.File)
	if err != nil {
		return gjson.Result{} // Add and Recognize report it.
	}
	current := s.in(settings.Document)
	if isOurs(current) {
		return Previous(current)
	}
	return current
}

// in returns the setting on one line, without comments.
func (s Setting) in(settings jsonedit.Document) gjson.Result { return parse(settings.Raw(s.Path...)) }

// parse reads JSON that may have comments and trailing commas. Anything else gives no value.
func parse(raw string) gjson.Result {
	compact, err := hujson.Minimize([]byte(raw + "\n")) // A line comment needs its end.
	if err != nil {
		return gjson.Result{}
	}
	return gjson.ParseBytes(compact)
}

// Read returns the whole of the host's settings, for a shim. They are empty if they cannot be read.
func (s Setting) Read(folder string) gjson.Result {
	data, _ := fileio.Read(filepath.Join(folder, s.File), nil)
	return parse(text.TrimBOM(string(data)))
}

// Previous returns the person's own setting from within ours.
func Previous(ours gjson.Result) gjson.Result { return ours.Get(previousKey + ".previous") }

// CommandOf returns the shell line that a setting runs, or "".
func CommandOf(setting gjson.Result, env project.Env) string {
	command := strings.TrimSpace(setting.Get("command").Str)
	if kind := setting.Get("type"); kind.Exists() && kind.Str != "command" {
		return ""
	}
	// Copilot CLI also takes the bare path of a script, and itself expands "~" and variables in it.
	// A shell would split that path at a space, and cmd.exe would expand neither.
	path := os.Expand(command, env)
	if rest, isInHome := strings.CutPrefix(path, "~"); isInHome {
		path = filepath.Join(env.Home(), rest)
	}
	if _, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
		return install.CommandLine(env, path)
	}
	return command
}
