package policy

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/testkit/fleettest"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

func propose(r *Result, name, hostName, dir string, tools ...string) (*Proposal, error) {
	h, path, err := r.PlaceNew(name, hostName, dir)
	if err != nil {
		return nil, err
	}
	return r.Propose(host.Draft{Name: name, Description: "Works.", Tools: tools}, h, path)
}

func mustPropose(t *testing.T, hostName, dir string) *Proposal {
	t.Helper()
	p, err := propose(mustCheck(t, Options{ForNew: true}), "new", hostName, dir)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestWhereANewAgentGoes(t *testing.T) {
	mixed := files{claude + "a.md": "@", pi + "b.md": "@", pi + "c.md": "@", "src/main.go": ""}
	for name, test := range map[string]struct {
		files                       files
		from, name, host, dir, want string
		tools                       []string
	}{
		"the first of all":          {want: "claude .claude/agents/new.md blue"},
		"beside the most":           {files: mixed, want: "pi .pi/agents/new.md #…"},
		"beside the first of a tie": {files: files{claude + "a.md": "@", pi + "b.md": "@"}, want: "claude …"},
		"from a folder below":       {files: mixed, from: "src", want: "pi ../.pi/agents/new.md …"},
		"beside its host's":         {files: mixed, host: "claude", want: "claude .claude/agents/new.md orange"},
		"its host's first":          {files: mixed, host: "gemini", want: "gemini .gemini/agents/new.md "},
		"in a named folder":         {files: mixed, dir: "x/" + claude, want: "claude x/.claude/agents/new.md …"},
		"whose host beats host:":    {files: files{settings: "host: claude"}, dir: pi, want: "pi …"},
		"a named folder's config":   {files: files{"x/" + settings: "host: pi"}, dir: "x/agents", want: "pi x/agents/new.md …"},
		"a named folder outside":    {dir: "../other/" + claude, want: "claude ../other/.claude/agents/new.md …"},
		"not beside the exempt":     {files: files{settings: "exempt: [.pi]", pi + "b.md": "@"}, want: "claude …"},
		"nor a team file":           {files: files{"team.yaml": "agents: {a: {model: m}}"}, want: "claude …"},
		"nor a declared role":       {files: files{".codex/config.toml": "[agents.a]\ndescription = 'd'"}, host: "codex", want: "codex .codex/agents/new.toml "},
		"for agents in settings":    {files: files{"opencode.json": `{"agent": {"a": {}}}`}, want: "opencode .opencode/agents/new.md …"},
		"for modes":                 {files: files{".opencode/modes/a.md": "@"}, want: "opencode .opencode/agents/new.md …"},
		"the host of the paths":     {files: files{settings: "paths: ['x*', sub/.pi/agents]"}, want: "pi sub/.pi/agents/new.md …"},
		"the usual one among them":  {files: files{settings: "paths: [sub/.claude/agents, .claude]"}, want: "claude .claude/agents/new.md …"},
		"a path named agents":       {files: files{settings: "host: pi\npaths: [team.yaml, file, agents]", "file": ""}, want: "pi agents/new.md …"},
		"a path that is a folder":   {files: files{settings: "host: pi\npaths: [team]", "team/keep": ""}, want: "pi team/new.md …"},
		"but only for host:":        {files: files{settings: "host: pi\npaths: [agents]"}, host: "claude", want: "claude .claude/agents/new.md …"},
		"exempt, it gets a colour":  {files: files{settings: "exempt: [new]"}, want: "claude .claude/agents/new.md blue"},
		"by the rule":               {files: files{settings: "policy: role"}, tools: []string{"Edit"}, want: "claude .claude/agents/new.md yellow"},
		"a bad name":                {name: "../x", want: `"../x" cannot name an agent…`},
		"a README":                  {name: "README", host: "pi", want: "pi would not load .pi/agents/README.md as an agent…"},
		"a folder for commands":     {dir: ".claude/commands", want: "Claude Code would not load…"},
		"a bad host":                {host: "x", want: `unknown host "x"…`},
		"a team's host":             {host: "docker-agent", want: "docker-agent agents are entries in a team file…"},
		"a file that exists":        {files: files{claude + "new.md": ""}, want: ".claude/agents/new.md already exists"},
		"a name that exists":        {files: files{claude + "a.md": "@name: new"}, want: `"new" is already the name in .claude/agents/a.md`},
		"in another team it may":    {files: files{claude + "new.md": "@"}, host: "pi", want: "pi …"},
		"a name that the host bans": {name: "main", host: "qwen", want: "Qwen Code would not load .qwen/agents/main.md as it is meant…"},
		"a bad tool":                {tools: []string{"Reed"}, want: "unknown Claude Code tool…"},
		"another host's folder":     {host: "opencode", dir: claude, want: "check would take .claude/agents/new.md for a file of Claude Code: use --dir .opencode/agents"},
		"a folder of no host":       {host: "pi", dir: "agents", want: "check would take agents/new.md for a file of Claude Code: use --dir .pi/agents, or set host: pi in .agenthue.yaml"},
		"a broken config there":     {files: files{"../other/" + settings: "polcy: x"}, dir: "../other/" + claude, want: `…unknown key "polcy"…`},
		"paths that lead outside":   {files: files{settings: "paths: [../other]", "../other/" + claude + "a.md": "@"}, want: "… leads outside the repository…"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(filepath.Join(fleettest.Enter(t, test.files), test.from))
			p, err := propose(mustCheck(t, Options{ForNew: true}), cmp.Or(test.name, "new"), test.host, test.dir, test.tools...)
			got := fmt.Sprint(err)
			if err == nil {
				got = p.Host.Name + " " + p.Path + " " + p.Expected
			}
			expect(t, []string{got}, test.want)
		})
	}
}

func TestChoosingANewAgentsColor(t *testing.T) {
	for _, test := range []struct{ config, host, choice, want string }{
		{"", "claude", " ", "blue false"},
		{"", "claude", " Red", "red false"},
		{"", "claude", "teal", `the policy cannot produce "teal" for Claude Code: choose red, blue, green, yellow, purple, orange, pink, cyan`},
		{"", "qwen", "teal", "…: choose red, …, cyan"},
		{"", "opencode", "red", "#ee4a4a false"},
		{"", "opencode", "nope", "…: choose #418bff, #de52e6, …"},
		{"", "opencode", "primary", "primary false"},
		{"rules: [{when: {name: new}, color: red}]", "opencode", "primary", "primary true"},
		{"", "gemini", "red", "Gemini CLI has no color field"},
		{"policy: role", "claude", "cyan", "cyan false"},
		{"policy: role", "claude", "green", "green true"},
		{"policy: role", "opencode", "green", "#399c4a true"},
		{"rules: [{when: {name: a}, color: teal}, {color: cyan}]", "claude", "red", "…: choose cyan"},
		{"pins: {new: pink}", "claude", "pink", "pink false"},
		{"pins: {new: pink}", "claude", "red", `"new" is pinned to pink (pin at .agenthue.yaml:1): change the pin first`},
	} {
		fleettest.Enter(t, files{settings: test.config})
		color, needsPin, err := mustPropose(t, test.host, "").ValidateChoice(test.choice)
		got := fmt.Sprint(color, " ", needsPin)
		if err != nil {
			got = err.Error()
		}
		expect(t, []string{got}, test.want)
	}
	expect(t, mustPropose(t, "gemini", "").Choices())
}

func TestCreateWritesTheFileAndItsPinOrNeither(t *testing.T) {
	for name, test := range map[string]struct {
		files     files
		dir, want string
		pin       bool
	}{
		"no pin":               {files: files{settings: "policy: role"}, want: "<nil> true policy: role"},
		"a pin":                {files: files{settings: "policy: role"}, pin: true, want: "<nil> true policy: role\npins:\n  \"new\": \"red\"\n"},
		"in a new config":      {pin: true, want: "<nil> true version: 1…\"new\": \"red\"\n"},
		"paths yet to be made": {files: files{settings: "paths: [.claude]"}, pin: true, want: "<nil> true …new…"},
		"outside the paths":    {files: files{settings: "paths: [other]"}, dir: claude, pin: true, want: "… lies outside the paths of .agenthue.yaml… false paths: [other]"},
		"a config above":       {files: files{"../" + settings: ""}, pin: true, want: "../.agenthue.yaml lies outside the repository… false "},
		"pins that take none":  {files: files{settings: "{pins: }"}, pin: true, want: "…cannot add to pins… false {pins: }"},
	} {
		t.Run(name, func(t *testing.T) {
			fleettest.Enter(t, test.files)
			err := mustPropose(t, "", test.dir).Create("red", test.pin)
			isWritten := strings.Contains(fleettest.Read(claude+"new.md"), "color: red")
			expect(t, []string{fmt.Sprint(err, " ", isWritten, " ", fleettest.Read(settings))}, test.want)
		})
	}
	fleettest.Enter(t, files{settings: "policy: role"})
	p := mustPropose(t, "", "")
	fleettest.Write(t, files{claude + "new.md": "Someone else's"})
	if err := p.Create("red", true); err == nil || fleettest.Read(claude+"new.md")+fleettest.Read(settings) != "Someone else'spolicy: role" {
		t.Errorf("a file that came in the meantime: %v", err)
	}
}

func TestAPinInANewConfigGoesToTheProjectsTop(t *testing.T) {
	dir := fleettest.Enter(t, files{"src/main.go": ""})
	t.Chdir("src")
	if err := mustPropose(t, "", "").Create("red", true); err != nil || fleettest.Read(filepath.Join(dir, settings)) == "" {
		t.Error(err)
	}
	t.Chdir(ostest.TempDir(t))
	if err := mustPropose(t, "gemini", "").Create("", false); err != nil || strings.Contains(fleettest.Read(gemini+"new.md"), "color") {
		t.Error(err)
	}
}
