//go:build hosts && linux

package hosttest_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/testkit/hosttest"
)

func findingsOf(w *hosttest.World) []gjson.Result {
	return gjson.Get(w.Run("agenthue", "check", "--format", "json").Stdout, "findings").Array()
}

func listedBy(w *hosttest.World) []gjson.Result {
	return gjson.Get(w.Output("agenthue", "list", "--format", "json"), "agents").Array()
}

func TestCheckAgreesWithOpencode2(t *testing.T) {
	t.Parallel()
	w, files := hosttest.New(t, hosttest.Opencode2), mutants(hosttest.Opencode2, *mutationSeed)
	for name, file := range files {
		w.Write("project/.opencode/agents/"+name, file)
	}
	said := map[string]string{}
	for _, f := range findingsOf(w) {
		said[stemOf(f.Get("path").Str)] += fmt.Sprintf("%s [%s]\n", f.Get("message").Str, f.Get("code").Str)
	}
	w.Output("sh", "-c", "opencode debug agents >../tmp/agents.json") // a pipe gets only the start
	loaded := map[string]string{}
	for _, agent := range gjson.Parse(w.Read("tmp/agents.json")).Array() {
		// What has no frontmatter that it can find becomes the prompt.
		if !strings.HasPrefix(strings.TrimLeft(agent.Get("system").Str, " \r\n\ufeff"), "---") {
			loaded[agent.Get("id").Str] = strings.TrimPrefix(agent.Get("color").Str, "#aaaaaa")
		}
	}
	for name, file := range files {
		color, loads := loaded[stemOf(name)]
		said := said[stemOf(name)]
		lacksColor := strings.Contains(said, "-color]") || strings.Contains(said, "opencode 2 draws only")
		isSkipped := strings.Contains(said, "opencode 2 skips") || strings.Contains(said, "opencode does not load")
		if loads == isSkipped || loads && !strings.Contains(said, "opencode 1 skips") && lacksColor != (color == "") {
			t.Errorf("the host loads it: %v, in %q, but check says %q of\n%q", loads, color, said, file)
		}
	}
	if len(loaded) < len(files)/10 || len(loaded) > len(files)*9/10 {
		t.Errorf("it loads %d of %d, which is too one-sided to prove anything", len(loaded), len(files))
	}
}

func TestCheckAgreesOnClaudePlugins(t *testing.T) {
	t.Parallel()
	w := hosttest.New(t, hosttest.Claude)
	const listed = `"agents": ["./team/t.md"]`
	var entries, enabled []string
	for i, form := range []struct{ entry, manifest string }{
		{"", ""}, {listed, ""}, {listed + `, "strict": false`, ""}, {`"agents": []`, ""}, {`"agents": ["./team"]`, ""}, {`"agents": ["team/t.md"]`, ""},
		{"", `{"name": "NAME"}`}, {listed, `{"name": "NAME"}`}, {listed, `{"name": "NAME", "agents": "./team/u.md"}`}, {"", `{"name": "NAME", "agents": []}`},
		{listed + `, "strict": false`, `{"name": "NAME"}`}, {`"commands": ["./team"], "strict": false`, `{"name": "NAME"}`},
		{`"hooks": {}, "strict": false`, `{"name": "NAME"}`}, {`"strict": false`, `{"name": "NAME", ` + listed + `}`},
		{"", `{}`}, {"", `{"name": "NAME x"}`}, {"", `{"name": "NAME", "version": 1}`}, {"", `{"name": "NAME", "agents": null}`}, {"", `{"name": "NAME",}`},
		{"", `{"name": "NAME", "skills": ["team"]}`}, {"", `{"name": "NAME", "skills": ["."]}`}, {"", `{"name": "NAME", "author": "me", "other": 1}`},
		{"", "\ufeff" + `{"name": "NAME"}`},
	} {
		name := fmt.Sprintf("p%02d", i)
		for _, file := range []string{"agents/a", "team/t", "team/u", "templates/agents/b", "skills/s/agents/c"} {
			w.Write(fmt.Sprintf("project/%s/%s.md", name, file), fmt.Sprintf("---\nname: %s-%s\ndescription: Works.\n---\nWork.\n", name, stemOf(file)))
		}
		if form.manifest != "" {
			w.Write("project/"+name+"/.claude-plugin/plugin.json", strings.ReplaceAll(form.manifest, "NAME", name))
		}
		entries = append(entries, strings.TrimSuffix(fmt.Sprintf(`{"name": %q, "source": "./%[1]s", %s`, name, form.entry), ", ")+"}")
		enabled = append(enabled, fmt.Sprintf(`"%s@m": true`, name))
	}
	w.Write("project/.claude-plugin/marketplace.json", `{"name": "m", "owner": {"name": "o"}, "plugins": [`+strings.Join(entries, ",\n")+"]}")
	w.Write("tmp/enabled.json", `{"enabledPlugins": {`+strings.Join(enabled, ",")+"}}")
	w.Output("claude", "plugin", "marketplace", "add", "./")
	stream := w.Output(w.Prompt("Hello.", "--settings", w.Path("tmp/enabled.json"), "--output-format", "stream-json", "--verbose")...)
	loaded := regexp.MustCompile(`p\d\d-\w`).FindAllString(gjson.Get(stream, "..#(agents).agents").Raw, -1)

	broken := ""
	for _, f := range findingsOf(w) {
		if strings.Contains(f.Get("message").Str, "loads none") {
			broken += f.Get("path").Str + f.Get("message").Str
		}
	}
	var claimed []string
	for _, agent := range listedBy(w) {
		if name := agent.Get("name").Str; !strings.Contains(broken, name[:3]) {
			claimed = append(claimed, name)
		}
	}
	slices.Sort(loaded)
	if slices.Sort(claimed); len(loaded) < 10 || !slices.Equal(claimed, loaded) {
		t.Errorf("the host loads\n%v\nbut check says\n%v", loaded, claimed)
	}
}

func TestCheckAgreesOnCodexRoles(t *testing.T) {
	t.Parallel()
	w := hosttest.New(t, hosttest.Codex)
	const described, instructed = "description = 'Works.'\n", "developer_instructions = 'Work.'\n"
	settings := ""
	for i, form := range []struct{ entry, path, file string }{
		{described, "agents/NAME.toml", instructed}, {described, "../roles/NAME.conf", "model = 'm'\n"}, {described, "", ""}, {"", "", ""},
		{"", "NAME.toml", instructed}, {"", "NAME.toml", described}, {described, "NAME.toml", "color = 'red'\n"},
		{described, "NAME.toml", "developer_instructions = ' '\n"}, {described, "NAME.toml", ""},
	} {
		name := fmt.Sprintf("m%04dq", i)
		path := strings.ReplaceAll(form.path, "NAME", name)
		if settings += "[agents." + name + "]\n" + form.entry; path != "" {
			settings += "config_file = '" + path + "'\n"
		}
		if form.file != "" {
			w.Write("project/.codex/"+path, form.file)
		}
	}
	w.Write("project/.codex/config.toml", settings)
	claimed := map[string]string{}
	for _, agent := range listedBy(w) {
		claimed[agent.Get("name").Str] = ""
	}
	for _, f := range findingsOf(w) {
		delete(claimed, f.Get("agent").Str)
	}
	if loaded := offered(w, hosttest.Codex); len(loaded) == 0 || !maps.Equal(claimed, loaded) {
		t.Errorf("the host loads %v, but check says %v", loaded, claimed)
	}
}
