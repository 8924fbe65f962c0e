// Package copilot installs a status line that shows Copilot CLI's agents.
package copilot

import (
	"path/filepath"
	"strings"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/hook"
	"github.com/agenthue/agenthue/internal/install/statusline"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/shim"
)

const settingsFile = "settings.json"

// Installer sets up Copilot CLI.
type Installer struct{}

func statusLine() statusline.Setting {
	return statusline.Setting{File: settingsFile, Path: []string{"statusLine"}, Shared: []string{"padding"}}
}

// Target implements [install.Installer].
func (Installer) Target() install.Target {
	return install.Target{Host: host.Copilot, Tried: []string{"1.0.102"}}
}

// Recognize implements [install.Installer].
func (Installer) Recognize(p *install.Plan) error { return statusLine().Recognize(p) }

// Add implements [install.Installer].
func (Installer) Add(p *install.Plan) error {
	p.Note("Its status line shows the agents at work, below what it showed before.")
	return statusLine().Add(p)
}

// Check implements [install.Installer].
func (Installer) Check(p *install.Plan) []install.Problem {
	if settings, err := p.Open(settingsFile); err != nil || settings.Raw("footer", "showCustom") != "false" {
		return nil
	}
	return []install.Problem{{
		What: "The custom status line is turned off.",
		Mend: `Remove "showCustom" from "footer" in ` + p.Path(settingsFile) + ".",
	}}
}

// Adapt implements [shim.Adapter].
func (Installer) Adapt(input []byte, env project.Env, ask func(shim.Question) (shim.Answer, error)) ([]byte, error) {
	e, err := hook.Parse(host.Copilot.Name, input, env, ask)
	if err != nil || statusline.IsNested(env) {
		return nil, err
	}
	badges := statusline.DrawInTime(func() shim.Answer { return agentsAtWork(e) })
	own := statusline.Previous(statusLine().Read(host.Copilot.ConfigDir(env)).Get("statusLine"))
	lines := append(statusline.RunCommand(statusline.CommandOf(own, env), input), badges())
	return []byte(strings.TrimSuffix(strings.Join(lines, "\n"), "\n")), nil
}

// agentsAtWork takes the news from the session's events, since Copilot CLI tells a status line nothing of its agents.
func agentsAtWork(e hook.Event) shim.Answer {
	e.Question.Path = filepath.Join(e.Question.Path, "events.jsonl") // The input has the session's folder.
	var t team
	answer := statusline.Ask(e, func(atWork []shim.Badge) []shim.Agent {
		t = readTeam(e.Question.Path, atWork)
		return t.news(atWork)
	})
	for i, badge := range answer.Agents {
		if t.waiting[badge.ID] {
			answer.Agents[i].Status = string(run.Waiting)
		}
	}
	return answer
}
