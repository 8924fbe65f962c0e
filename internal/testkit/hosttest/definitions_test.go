//go:build hosts && linux

package hosttest_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/testkit/corpus"
	"github.com/agenthue/agenthue/internal/testkit/hosttest"
)

var mutationSeed = flag.Uint64("mutation-seed", 1, "which mixes of mutations to try")

// agentsFolder is where a host finds agents. Without a terminal, Gemini CLI offers only the user's.
func agentsFolder(host hosttest.Host) string {
	if host == hosttest.Gemini {
		return "home/.gemini/agents"
	}
	return "project/." + string(host) + "/agents"
}

func eachHost(t *testing.T, hosts []hosttest.Host, test func(t *testing.T, host hosttest.Host, w *hosttest.World)) {
	t.Parallel()
	for _, host := range hosts {
		t.Run(string(host), func(t *testing.T) {
			t.Parallel()
			test(t, host, hosttest.New(t, host))
		})
	}
}

func allHosts() []hosttest.Host {
	return []hosttest.Host{hosttest.Claude, hosttest.Opencode, hosttest.Pi, hosttest.Qwen, hosttest.Gemini, hosttest.Codex}
}

func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// A claim is what list and check say of one file.
type claim struct {
	isListed, stopsHost, lacksColor bool
	refusal                         string
}

func (c claim) loads() bool { return c.isListed && c.refusal == "" }

func claims(w *hosttest.World, host hosttest.Host) map[string]claim {
	folder, all := w.Path(agentsFolder(host)), map[string]claim{}
	for _, file := range gjson.Get(w.Output("agenthue", "list", folder, "--format", "json"), "agents.#.path").Array() {
		all[stemOf(file.Str)] = claim{isListed: true}
	}
	for _, f := range gjson.Get(w.Run("agenthue", "check", folder, "--format", "json").Stdout, `findings.#(severity=="error")#`).Array() {
		stem, code, message := stemOf(f.Get("path").Str), f.Get("code").Str, f.Get("message").Str
		c := all[stem]
		if code == "unreadable" || code == "unknown-to-host" || code == "unsupported-color" || code == "invalid-color" && host == hosttest.Opencode {
			c.refusal = message
		}
		c.stopsHost = c.stopsHost || strings.Contains(message, "will not start")
		c.lacksColor = c.lacksColor || strings.HasSuffix(code, "-color")
		all[stem] = c
	}
	return all
}

// offered maps the mutants that the host offers to their colours, where it tells those.
func offered(w *hosttest.World, host hosttest.Host) map[string]string {
	names, mutant := map[string]string{}, regexp.MustCompile(`(m\d{4}q)(\.md|\.toml)?`)
	if host == hosttest.Opencode {
		w.Output("sh", "-c", "opencode debug config >../tmp/config.json") // a pipe gets only the start
		for name, agent := range gjson.Get(w.Read("tmp/config.json"), "agent").Map() {
			// What it cannot parse becomes the prompt.
			if stem := mutant.FindString(name); stem != "" && !strings.HasPrefix(strings.TrimLeft(agent.Get("prompt").Str, " \r\n\ufeff"), "---") {
				names[stem] = agent.Get("color").Str
			}
		}
		return names
	}
	before := len(w.Model.Requests())
	w.Output(w.Prompt("Hello.")...)
	for _, request := range w.Model.Requests()[before:] {
		for _, match := range mutant.FindAllStringSubmatch(request.Body, -1) {
			if match[2] == "" { // and not a file in a listing of the project, which Qwen Code sends too
				names[match[1]] = ""
			}
		}
	}
	return names
}

func TestCheckAgreesOnMutatedDefinitions(t *testing.T) {
	eachHost(t, allHosts(), func(t *testing.T, host hosttest.Host, w *hosttest.World) {
		compareWithHost(t, host, w, mutants(host, *mutationSeed))
	})
}

func TestCheckAgreesOnMutatedRealDefinitions(t *testing.T) {
	root := corpus.Path(t, "fleets")
	paths, _ := doublestar.FilepathGlob(root + "/**/agents/*.md")
	eachHost(t, []hosttest.Host{hosttest.Claude, hosttest.Pi}, func(t *testing.T, host hosttest.Host, w *hosttest.World) {
		random, mutations, files := rand.New(rand.NewPCG(*mutationSeed, 2)), markdownMutations(), map[string]string{}
		for i, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			file, name := mutations[random.IntN(len(mutations))](setting("name", "name: NAME")(string(data))), fmt.Sprintf("m%04dq", i)
			if strings.Contains(file, "NAME") { // by which to tell that it loaded
				files[name+".md"] = strings.ReplaceAll(file, "NAME", name)
			}
		}
		compareWithHost(t, host, w, files)
	})
}

// compareWithHost checks that the host loads just the files that check passes, and still does after fix.
func compareWithHost(t *testing.T, host hosttest.Host, w *hosttest.World, files map[string]string) {
	for name, file := range files {
		w.Write(agentsFolder(host)+"/"+name, file)
	}
	claimed := claims(w, host)
	// What stops opencode in agents/ is only dropped in modes/, so one run can try them all.
	var stoppers []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if claimed[stemOf(name)].stopsHost {
			stoppers = append(stoppers, name)
			w.Write("project/.opencode/modes/"+name, files[name])
			if err := os.Remove(w.Path(agentsFolder(host) + "/" + name)); err != nil {
				t.Fatal(err)
			}
		}
	}
	loaded := offered(w, host)
	for name, file := range files {
		c := claimed[stemOf(name)]
		switch color, loads := loaded[stemOf(name)]; {
		case loads != c.loads():
			t.Errorf("the host loads it: %v, but check says %+v of\n%q", loads, c, file)
		case loads && host == hosttest.Opencode && c.lacksColor != (color == ""):
			t.Errorf("the host sees the colour %q, but check says %+v of\n%q", color, c, file)
		}
	}
	t.Logf("the host loads %d of %d", len(loaded), len(files))
	if len(loaded) < len(files)/10 || len(loaded) > len(files)*9/10 {
		t.Error("that is too one-sided to prove anything")
	}

	w.Run("agenthue", "fix", w.Path(agentsFolder(host)))
	claimed, fixed := claims(w, host), offered(w, host)
	for stem := range loaded {
		if color, loads := fixed[stem]; !loads || host == hosttest.Opencode && claimed[stem].lacksColor != (color == "") {
			t.Errorf("after fix, the host loads %s: %v, in %q", stem, loads, color)
		}
	}
	for i := 0; i < len(stoppers); i += 1 + len(stoppers)/3 {
		w.Write(agentsFolder(host)+"/alone.md", files[stoppers[i]])
		if w.Run("opencode", "debug", "config").Status == 0 {
			t.Errorf("opencode starts with\n%q", files[stoppers[i]])
		}
	}
}

// offeredTools starts each agent, and returns the names of the tools that the host gives it.
func offeredTools(w *hosttest.World, host hosttest.Host, agents []string) map[string][]string {
	var starts calls
	s := script{}
	for _, name := range agents {
		switch host {
		case hosttest.Gemini:
			starts = append(starts, hosttest.Call{Tool: "invoke_agent", Input: input{"agent_name": name, "prompt": task(name)}})
			s[name] = steps{{Calls: calls{{Tool: "complete_task", Input: input{"result": "Done."}}}}}
		default:
			tool := map[hosttest.Host]string{hosttest.Claude: "Agent", hosttest.Pi: "Agent", hosttest.Opencode: "task", hosttest.Qwen: "agent"}[host]
			starts, s[name] = append(starts, startWith(tool, foreground())(name, name)), steps{{Say: "Done."}}
		}
	}
	s["lead"] = steps{{Calls: starts}, {Say: "All done."}}
	w.Model.Play(s)
	var flags []string
	if host == hosttest.Gemini {
		flags = []string{"--yolo"} // or it holds back the tools that change files
	}
	w.Output(w.Prompt(prompt, flags...)...)
	tools := map[string][]string{}
	for _, request := range w.Model.Requests() {
		names := gjson.Get(request.Body, "[tools.#.name,tools.#.function.name,tools.0.functionDeclarations.#.name]|@flatten").Array()
		// By its task and not by Cue, which a request with no tools lacks.
		if cues := request.Find(`cue-(\w+)`); len(cues) > 0 && len(tools[cues[0]]) == 0 {
			tools[cues[0]] = []string{}
			for _, name := range names {
				tools[cues[0]] = append(tools[cues[0]], name.Str)
			}
		}
	}
	return tools
}

func hasAny(tools []string, names string) bool {
	return slices.ContainsFunc(tools, func(tool string) bool { return slices.Contains(strings.Fields(names), tool) })
}

func TestCanMatchesTheToolsOnOffer(t *testing.T) {
	forms := map[hosttest.Host][]string{
		hosttest.Claude: {
			"model: inherit", "tools:", "tools: Read Task", "tools: Read, MultiEdit, edit", "tools: Agent(a, b), Edit(docs/**)", "tools: [Read, Agent(a, b)]", "tools: {Edit: true}",
			"tools: Read\nmemory: project", "tools: Read\nmemory: true", "tools: Edit, Agent, Read\ndisallowedTools: Edit(a), Agent(b)", "Tools: Read", "x: a --- b\ntools: Read",
		},
		hosttest.Opencode: {
			"mode: subagent", "mode: subagent\npermission: {task: allow, write: deny}", "mode: subagent\npermission: {'*': allow}", "mode: subagent\ntools: {write: false, task: true}",
			"mode: subagent\npermission: {task: {a: allow, '*': deny}, edit: {'**/*': deny}}", "mode: subagent\npermission: {edit: allow, 'e*': deny}",
		},
		hosttest.Pi:     {"tools:", "tools: read, Edit", "tools: ALL\ndisallowed_tools: edit, write", "tools: [write]\nallowed_subagents: a", "allowed_subagents: true\nisolated: true"},
		hosttest.Qwen:   {"tools: []", "tools: task, replace, glob", "tools: Task, WriteFile", "tools: glob, edit\ndisallowedTools: Edit"},
		hosttest.Gemini: {"model: inherit", "tools: []", "tools: [invoke_agent, replace]"},
	}
	eachHost(t, slices.Collect(maps.Keys(forms)), func(t *testing.T, host hosttest.Host, w *hosttest.World) {
		var agents []string
		for i, form := range forms[host] {
			agents = append(agents, fmt.Sprint("form", i))
			w.Write(fmt.Sprintf("%s/form%d.md", agentsFolder(host), i), fmt.Sprintf("---\nname: form%d\ndescription: Works.\n%s\n---\nYou do the work.\n", i, form))
		}
		tools := offeredTools(w, host, agents)
		for ability, givers := range map[string]string{"dispatch": "Agent task agent invoke_agent", "edit": "Edit Write edit write write_file replace"} {
			w.Write("tmp/rules.yaml", "rules: [{when: {can: "+ability+"}, color: red}]")
			for i, name := range agents {
				explained := w.Output("agenthue", "explain", name, w.Path(agentsFolder(host)), "--policy", w.Path("tmp/rules.yaml"), "--format", "json")
				if can := gjson.Get(explained, "agents.0.rules.0.outcome").Str == "matched"; tools[name] == nil || can != hasAny(tools[name], givers) {
					t.Errorf("%q: can %s is %v, but the host offers %q", forms[host][i], ability, can, tools[name])
				}
			}
		}
	})
}

func TestWhatNewWritesWorks(t *testing.T) {
	eachHost(t, allHosts(), func(t *testing.T, host hosttest.Host, w *hosttest.World) {
		const name = "m0001q"
		command := []string{"agenthue", "new", name, "--dir", w.Path(agentsFolder(host)), "--description", `Mends: "tests" # and more`}
		if host == hosttest.Codex {
			w.Output(command...)
			if _, loads := offered(w, host)[name]; !loads {
				t.Error("the host does not load it")
			}
			return
		}
		asked := map[hosttest.Host]string{hosttest.Qwen: "READ_FILE,edit", hosttest.Gemini: "READ_FILE,replace"}[host]
		w.Output(append(command, "--tools", cmp.Or(asked, "READ,Edit"))...)
		tools := offeredTools(w, host, []string{name})[name]
		if !hasAny(tools, "Read read read_file") || !hasAny(tools, "Edit edit replace") || hasAny(tools, "Bash bash run_shell_command") {
			t.Errorf("the host offers it %q", tools)
		}
	})
}
