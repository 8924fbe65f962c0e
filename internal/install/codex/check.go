package codex

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/hook"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/text"
)

// config is what config.toml says of hooks.
type config struct {
	Features struct {
		Hooks    *bool
		OldHooks *bool `toml:"codex_hooks"`
	}
	Hooks struct {
		// State is keyed by FILE:EVENT:GROUP:HOOK, where the last two are indexes.
		State map[string]hookState
	}
}

type hookState struct {
	Enabled     *bool
	TrustedHash string `toml:"trusted_hash"`
}

// readConfig takes a missing file for an empty one.
func readConfig(path string) (c config, err error) {
	data, err := fileio.Read(path, nil)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	return c, cmp.Or(err, toml.Unmarshal(text.TrimBOM(data), &c))
}

// checkFeature finds hooks that are turned off. The nearest of a project's files decides, and else the person's own.
func checkFeature(p *install.Plan) []install.Problem {
	own := p.Path(configFile)
	for _, path := range append(p.ProjectPaths(".codex/"+configFile), own) {
		c, _ := readConfig(path) // Codex itself reports a project's broken file.
		isOn := cmp.Or(c.Features.Hooks, c.Features.OldHooks)
		if isOn == nil {
			continue
		} else if *isOn {
			return nil
		}
		mend := `Remove "hooks" from "features" in that file.`
		if path == own {
			mend = `Run "codex features enable hooks".`
		}
		return []install.Problem{{What: "Hooks are turned off in " + path + ".", Mend: mend}}
	}
	return nil
}

// Check implements [install.Installer].
func (Installer) Check(p *install.Plan) []install.Problem {
	c, err := readConfig(p.Path(configFile))
	if err != nil {
		return []install.Problem{{What: fmt.Sprintf("%s cannot be read: %v.", p.Path(configFile), err), Mend: "Mend the file."}}
	}
	problems := checkFeature(p)
	settings, err := p.Open(hooksFile)
	if err != nil {
		return problems // The caller reports settings that do not parse.
	}
	if !json.Valid(settings.OnDisk.Bytes()) {
		return append(problems, install.Problem{
			What: p.Path(hooksFile) + " has a comment, a trailing comma or a byte-order mark, so Codex loads none of its hooks.",
			Mend: "Save it as plain JSON, in UTF-8 without the mark.",
		})
	}
	var isUntrusted, isDisabled bool
	for _, event := range settings.OnDisk.Keys("hooks") {
		for i, group := range settings.OnDisk.Items("hooks", event) {
			if hook.IsOurs(group) {
				state := c.stateOf(p.Path(hooksFile), snakeCase(event), i)
				isUntrusted = isUntrusted || state.TrustedHash != hash(snakeCase(event), gjson.Get(group, "hooks.0"))
				isDisabled = isDisabled || state.Enabled != nil && !*state.Enabled
			}
		}
	}
	if isUntrusted {
		problems = append(problems, install.Problem{What: "The hooks are not yet trusted.", Mend: "Start Codex, and trust the hooks when it asks. Or type /hooks there."})
	}
	if isDisabled {
		problems = append(problems, install.Problem{What: "Some of agenthue's hooks are turned off.", Mend: "Type /hooks in Codex, and turn them on."})
	}
	return problems
}

// stateOf finds the first hook of a group. Codex may spell the file's path in another way than we do.
func (c config) stateOf(file, event string, group int) hookState {
	for key, state := range c.Hooks.State {
		if path, ok := strings.CutSuffix(key, fmt.Sprintf(":%s:%d:0", event, group)); ok && project.SameFolder(path, file) {
			return state
		}
	}
	return hookState{}
}

func snakeCase(event string) string {
	return strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(event, "_$0"))
}

// hash is what Codex 0.177 stores once the person trusts a hook: the SHA-256 of the hook as compact JSON with sorted keys.
func hash(event string, entry gjson.Result) string {
	type object = map[string]any
	fields := object{"async": false}
	for key, value := range entry.ForEach {
		fields[key.Str] = value.Value()
	}
	var compact bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(object{"event_name": event, "hooks": []object{fields}}) // The values come from JSON.
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(compact.Bytes())))
}
