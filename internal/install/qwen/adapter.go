package qwen

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/install/hook"
	"github.com/agenthue/agenthue/internal/install/statusline"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
	"github.com/agenthue/agenthue/internal/shim"
)

// Adapt implements [shim.Adapter], for the hooks and for the status line. A hook prints nothing, as that would reach the model.
func (Installer) Adapt(input []byte, env project.Env, ask func(shim.Question) (shim.Answer, error)) ([]byte, error) {
	e, err := hook.Parse(host.Qwen.Name, input, env, ask)
	if err != nil || statusline.IsNested(env) {
		return nil, err
	}
	e.Question.Folder = cmp.Or(e.Get("workspace.current_dir").Str, e.Question.Folder) // A status line's input has no cwd.
	settings := statusLine().Read(host.Qwen.ConfigDir(env))
	theme := themeOf(statusLine().Read(filepath.Join(e.Question.Folder, projectFolder)), settings)
	e.Question.Background = theme.background
	switch e.Name {
	case "":
		return []byte(splitStyles(drawStatusLine(e, settings, theme, env))), nil
	case "SubagentStart":
		// The id is the agent's type, a dash, and the id of the call that started it.
		agentType := e.Get("agent_type").Str
		_, err = e.Ask(shim.Agent{ID: e.AgentID, Type: agentType, Aliases: []string{strings.TrimPrefix(e.AgentID, agentType+"-")}})
	case "PermissionRequest":
		err = e.Report(run.Waiting)
	case "PreToolUse", "PostToolBatch": // after a yes, and after a no
		err = e.StopWaiting()
	case "SubagentStop":
		err = e.Report(run.Done)
	case "Stop":
		err = e.Report(run.Idle)
	case "SessionEnd":
		err = e.End()
	}
	return nil, err
}

// drawStatusLine puts the badges on the last of the two lines that Qwen Code shows.
func drawStatusLine(e hook.Event, settings gjson.Result, theme hostTheme, env project.Env) string {
	badges := statusline.DrawInTime(func() shim.Answer {
		return statusline.Ask(e, func(atWork []shim.Badge) []shim.Agent { return ended(atWork, e.Question.Run, env) })
	})
	lines := append(previousLines(e, settings, theme, env), "", "")
	return strings.Trim(lines[0]+"\n"+strings.Trim(lines[1]+"  "+badges(), " "), "\n")
}

// splitStyles gives each attribute an escape sequence of its own, and spells a reset with its zero.
// Qwen Code 0.24 drops the colour of text from a sequence that has several, and misses the short reset.
func splitStyles(line string) string {
	attribute := regexp.MustCompile(`[345]8;5;\d+|[345]8;2;\d+;\d+;\d+|\d+`)
	return regexp.MustCompile(`\x1b\[[\d;]*m`).ReplaceAllStringFunc(line, func(sequence string) string {
		return "\x1b[" + cmp.Or(strings.Join(attribute.FindAllString(sequence, -1), "m\x1b["), "0") + "m"
	})
}

// previousLines is what the status line would show without us. Qwen Code would dim it, or else give it the theme's accent.
func previousLines(e hook.Event, settings gjson.Result, theme hostTheme, env project.Env) []string {
	own, dim := statusline.Previous(settings.Get("ui.statusLine")), ansi.Style{}.Faint().Styled
	if line := presetLine(presetItems(own), e.Result, settings.Get("model.reasoningEffort").Str); line != "" {
		if own.Get("useThemeColors").Type == gjson.False {
			return []string{dim(line)}
		}
		return []string{theme.paint(line)}
	}
	lines := statusline.RunCommand(statusline.CommandOf(own, env), []byte(e.Raw))
	if !own.Get("respectUserColors").Bool() {
		for i, line := range lines {
			lines[i] = dim(line)
		}
	}
	return lines
}

// ended returns the agents whose meta files say that they are over. No hook fires when one is cancelled or fails.
func ended(atWork []shim.Badge, session string, env project.Env) (agents []shim.Agent) {
	if len(atWork) == 0 {
		return nil
	}
	projects := filepath.Join(host.Qwen.DataDir(env), "projects")
	folders, _ := fs.Glob(os.DirFS(projects), "*/subagents/"+session)
	for _, folder := range folders {
		for _, badge := range atWork {
			for _, id := range append([]string{badge.ID}, badge.Aliases...) {
				meta, _ := fileio.Read(filepath.Join(projects, folder, "agent-"+id+".meta.json"), nil)
				if status := merge.StatusOf(gjson.GetBytes(meta, "status").Str); status.IsFinal() {
					agents = append(agents, shim.Agent{ID: id, Status: string(status)})
				}
			}
		}
	}
	return agents
}
