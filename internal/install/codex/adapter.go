package codex

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/install/hook"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/shim"
)

// Adapt implements [shim.Adapter]. A badge goes out as a systemMessage, which Codex
// shows to the person alone. Plain output would reach the model.
func (Installer) Adapt(input []byte, env project.Env, ask func(shim.Question) (shim.Answer, error)) ([]byte, error) {
	e, err := hook.Parse(host.Codex.Name, input, env, ask)
	if err != nil {
		return nil, err
	}
	badge, err := handle(e)
	if badge == "" {
		return nil, err
	}
	return json.Marshal(map[string]string{"systemMessage": badge})
}

// handle reports an event, and returns the badge to show for it, if any.
func handle(e hook.Event) (badge string, err error) {
	switch e.Name {
	case "SessionStart":
		answer, err := e.Ask()
		if answer.Folder == nil || e.Get("source").Str == "compact" {
			return "", err
		}
		return answer.Folder.Drawn, nil
	case "SubagentStart":
		if agent, ok := childOf(e); ok {
			return announce(e, agent)
		}
	case "UserPromptSubmit": // also when a finished agent is given more work
		if agent, ok := childOf(e); ok {
			_, err = e.Ask(agent)
			return "", err
		}
		return "", e.StopWaiting()
	case "PermissionRequest":
		return "", e.Report(run.Waiting)
	case "PostToolUse":
		return afterTool(e)
	case "SubagentStop":
		return "", e.Report(run.Done)
	case "Stop", "Interrupt":
		return "", e.Report(run.Idle)
	case "SessionEnd":
		return "", e.End()
	}
	return "", nil
}

// announce reports an agent's start. A word follows the badge, since Codex would trim its last space.
func announce(e hook.Event, agent shim.Agent) (string, error) {
	answer, err := e.Ask(agent)
	if badge, found := hook.Find(answer, agent.ID); found {
		return badge.Drawn + " started", nil
	}
	return "", err
}

// afterTool ends a wait for permission, since no hook fires at the person's answer.
func afterTool(e hook.Event) (badge string, err error) {
	if err := e.StopWaiting(); err != nil {
		return "", err
	}
	response := gjson.Parse(e.Get("tool_response").String())
	// The second shape of team puts its namespace before a tool's name.
	switch strings.TrimPrefix(e.Get("tool_name").Str, "collaboration") {
	case "spawn_agent":
		id, path := response.Get("agent_id").Str, response.Get("task_name").Str
		if id != "" || path != "" {
			return announce(e, newAgent(cmp.Or(id, e.Get("tool_use_id").Str), e.Get("tool_input.agent_type").Str, response.Get("nickname").Str, path))
		}
	case "wait_agent": // No hook fires in an agent that fails.
		var failed []shim.Agent
		for id, status := range response.Get("status").ForEach {
			if status.Get("errored").Exists() {
				failed = append(failed, shim.Agent{ID: id.Str, Status: string(run.Failed)})
			}
		}
		if failed != nil {
			_, err = e.Ask(failed...)
		}
	case "close_agent":
		if response.Get("previous_status").Str == "running" {
			_, err = e.Ask(shim.Agent{ID: e.Get("tool_input.target").Str, Status: string(run.Stopped)})
		}
	}
	return "", err
}

// newAgent names an agent as cat does. In Codex's second shape of team an agent has a
// path, such as /root/edit, which is all that its call and its own hooks have in common.
func newAgent(id, role, nickname, path string) shim.Agent {
	agent := shim.Agent{ID: id, Type: role, Name: cmp.Or(strings.TrimPrefix(path, "/root/"), nickname)}
	if path != "" {
		// Aliases are stored, and a path is the model's words.
		agent.Aliases = []string{fmt.Sprintf("%.8x", sha256.Sum256([]byte(path)))}
	}
	return agent
}

// childOf reads the agent in which a hook fired from the first line of its rollout, since the input lacks its name.
// It reports false for the lead, and for the threads that Codex starts to judge approvals or keep memories.
func childOf(e hook.Event) (shim.Agent, bool) {
	file, err := fileio.Open(e.Get("transcript_path").Str)
	if err != nil {
		return shim.Agent{}, false
	}
	defer file.Close()
	line, _ := bufio.NewReader(io.LimitReader(file, fileio.MaxSize)).ReadBytes('\n')
	spawn := gjson.GetBytes(line, "payload.source.subagent.thread_spawn")
	return newAgent(e.AgentID, spawn.Get("agent_role").Str, spawn.Get("agent_nickname").Str, spawn.Get("agent_path").Str), spawn.Exists()
}
