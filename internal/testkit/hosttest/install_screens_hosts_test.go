//go:build hosts && linux

package hosttest_test

import (
	"regexp"
	"strings"

	"github.com/agenthue/agenthue/internal/testkit/hosttest"
)

const shellCommand = "touch orders.sql"

func shimHosts() []shimHost {
	return []shimHost{
		piShim(hosttest.Pi, eachJob(func(j job) hosttest.Call {
			return hosttest.Call{Tool: "Agent", Input: input{"subagent_type": j.kind("Explore", "general-purpose"), "description": j.title, "prompt": task(j.cue), "run_in_background": true}}
		})),
		piShim(hosttest.Pi2, func(jobs []job) steps {
			var tasks []input
			for _, j := range jobs {
				tasks = append(tasks, input{"agent": j.kind("delegate", "reviewer"), "task": j.title + ", cue-" + j.cue + "."})
			}
			// Three as a workflow, and one alone.
			workflow := hosttest.Call{Tool: "subagent", Input: input{"workflow": "parallel", "args": input{"tasks": tasks[:3]}}}
			return steps{{Say: "I will split this up.", Calls: calls{workflow}}, {Calls: calls{{Tool: "subagent", Input: tasks[3]}}}}
		}),
		opencodeShim(hosttest.Opencode, "task", "subagent_type", hosttest.Call{Tool: "bash", Input: input{"command": shellCommand, "description": "Add a file"}}),
		opencodeShim(hosttest.Opencode2, "subagent", "agent", hosttest.Call{Tool: "shell", Input: input{"command": shellCommand}}),
		codexShim(), qwenShim(), copilotShim(),
	}
}

// kind picks the type of a job's agent. Three of the four share one.
func (j job) kind(reader, writer string) string {
	if j.cue == "ask" {
		return writer
	}
	return reader
}

// eachJob is a lead that starts all the jobs in one step.
func eachJob(start func(job) hosttest.Call) func([]job) steps {
	return func(jobs []job) steps {
		first := step{Say: "I will split this up."}
		for _, j := range jobs {
			first.Calls = append(first.Calls, start(j))
		}
		return steps{first}
	}
}

// addSetting puts a member, such as `"key": 1`, first in a JSON file.
func addSetting(w *hosttest.World, file, member string) {
	w.Write(file, strings.Replace(w.Read(file), "{", "{"+member+",", 1))
}

// setTheme changes the "theme" that a JSON file has.
func setTheme(file, dark, light string) func(*hosttest.World, bool) {
	return func(w *hosttest.World, isLight bool) {
		name := map[bool]string{false: dark, true: light}[isLight]
		w.Write(file, regexp.MustCompile(`"theme": *"[^"]*"`).ReplaceAllString(w.Read(file), `"theme": "`+name+`"`))
	}
}

func waitFor(texts ...string) func(*hosttest.Screen, bool) {
	return func(s *hosttest.Screen, _ bool) { s.WaitFor(texts...) }
}

func piShim(host hosttest.Host, start func([]job) steps) shimHost {
	const settings = "home/.pi/agent/settings.json"
	return shimHost{
		host: host, columns: 80, rows: 50, start: start, onlyLeadAsks: true, neverWaits: true, open: waitFor("scripted"), setTheme: setTheme(settings, "dark", "light"),
		command: hosttest.Call{Tool: "bash", Input: input{"command": shellCommand}}, asks: "Run the command?",
		prepare: func(w *hosttest.World) {
			addSetting(w, settings, `"theme": "dark"`)
			// pi itself asks for no permission.
			w.Write("home/.pi/agent/extensions/confirm.js", `export default (pi) => pi.on("tool_call", async (call, { ui }) => {
  if (call.toolName === "bash") await ui.confirm("Run the command?", call.input.command);
});`)
		},
	}
}

func opencodeShim(host hosttest.Host, tool, typeKey string, command hosttest.Call) shimHost {
	return shimHost{
		host: host, columns: 136, rows: 28, command: command, asks: "Permission required", marksWhoWaits: true, neverWaits: true, open: waitFor("Scripted"),
		prepare: func(w *hosttest.World) {
			addSetting(w, "home/.config/opencode/opencode.json", `"permission": {"bash": "ask"}`)
		},
		start: eachJob(func(j job) hosttest.Call {
			return hosttest.Call{Tool: tool, Input: input{typeKey: j.kind("explore", "general"), "description": j.title, "prompt": task(j.cue)}}
		}),
	}
}

func codexShim() shimHost {
	const config = "home/.codex/config.toml"
	return shimHost{
		host: hosttest.Codex, columns: 80, rows: 40, asks: "Would you like to run",
		command: hosttest.Call{Tool: "exec_command", Input: input{"cmd": shellCommand, "login": false, "sandbox_permissions": "require_escalated", "justification": "May I?"}},
		prepare: func(w *hosttest.World) {
			w.Write(config, strings.Replace(w.Read(config), `"never"`, `"on-request"`, 1)+"tui.screen_reader_detection_done = true\ndisable_paste_burst = true\n")
		},
		open: func(s *hosttest.Screen, isFirst bool) {
			if isFirst {
				s.WaitFor("Trust all and continue")
				s.Select("Down", `› \d.*`, "Trust all")
				s.Answer("Trust all and continue")
			}
			s.WaitFor("Ask Codex", "scripted")
		},
		start: func(jobs []job) steps {
			return append(eachJob(func(j job) hosttest.Call {
				return hosttest.Call{Namespace: "multi_agent_v1", Tool: "spawn_agent", Input: input{"agent_type": j.kind("explorer", "worker"), "message": task(j.cue)}}
			})(jobs), step{Until: hosttest.Never})
		},
	}
}

func qwenShim() shimHost {
	const settings = "home/.qwen/settings.json"
	return shimHost{
		host: hosttest.Qwen, columns: 90, rows: 40, asks: "Do you want to proceed?", open: waitFor("Type your message", "Ask permissions"),
		setTheme: setTheme(settings, "Qwen Dark", "Qwen Light"), defaultLine: "➜ project · git:(main) · scripted",
		command: hosttest.Call{Tool: "run_shell_command", Input: input{"command": shellCommand}},
		prepare: func(w *hosttest.World) {
			w.Output("git", "checkout", "--quiet", "-b", "main")
			addSetting(w, settings, `"ui": {"theme": "Qwen Dark", "hideTips": true}, "tools": {"approvalMode": "default", "useRipgrep": false}, "permissions": {"allow": ["agent"]}`)
		},
		start: eachJob(func(j job) hosttest.Call {
			return hosttest.Call{Tool: "agent", Input: input{"subagent_type": j.kind("Explore", "general-purpose"), "description": j.title, "prompt": task(j.cue), "run_in_background": false}}
		}),
	}
}

func copilotShim() shimHost {
	return shimHost{
		host: hosttest.Copilot, columns: 90, rows: 36, asks: "Do you want to run", marksWhoWaits: true, open: waitFor("my own line"), ownLine: "my own line",
		command: hosttest.Call{Tool: "bash", Input: input{"command": shellCommand, "description": "Add a file"}},
		prepare: func(w *hosttest.World) {
			addSetting(w, "home/.copilot/settings.json", `"statusLine": {"type": "command", "command": "echo 'my own line'"}`)
		},
		start: eachJob(func(j job) hosttest.Call {
			return hosttest.Call{Tool: "task", Input: input{"agent_type": j.kind("explore", "general-purpose"), "name": j.name, "description": j.title, "mode": "sync", "prompt": task(j.cue)}}
		}),
	}
}
