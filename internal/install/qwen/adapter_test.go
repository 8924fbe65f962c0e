package qwen

import (
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/install/hook/hooktest"
	"github.com/agenthue/agenthue/internal/install/installtest"
	"github.com/agenthue/agenthue/internal/jsonedit"
)

const statusInput = `{"session_id": "s1", "version": "0.24.4", "model": {"display_name": "[Cloud] qwen3"},
"workspace": {"current_dir": "/work/app"}, "git": {"branch": "main"}, "metrics": {"files": {"total_lines_added": 0, "total_lines_removed": 3}},
"context_window": {"context_window_size": 1000000, "used_percentage": 4.56, "remaining_percentage": 95.0, "current_usage": 45600, "total_input_tokens": 1000, "total_output_tokens": 999}}`

func TestHooks(t *testing.T) {
	h := installtest.New(t, nil)
	for fields, want := range map[string]string{
		`"SubagentStart", "agent_id": "my-scout-call_1", "agent_type": "my-scout"`: "my-scout-call_1 type=my-scout alias=call_1 running",

		`"PermissionRequest", "agent_id": "a1"`: "a1 waiting", `"PermissionRequest"`: "lead waiting",
		`"PreToolUse", "agent_id": "w1"`: "w1 running", `"PostToolBatch", "agent_id": "w1"`: "w1 running",
		`"SubagentStop", "agent_id": "a1"`: "a1 done", `"Stop"`: "lead idle", `"SessionEnd"`: "ended", `"Notification"`: "",
	} {
		run := hooktest.With("w1:waiting")
		output, err := Installer{}.Adapt([]byte(`{"hook_event_name": `+fields+`}`), h.Env, run.Ask)
		if run.Told() != want || output != nil || err != nil {
			t.Errorf("%s: told %q and printed %q, %v; want %q", fields, run.Told(), output, err, want)
		}
	}
	if _, err := (Installer{}).Adapt([]byte("?"), h.Env, nil); err == nil {
		t.Error("bad input is taken")
	}
}

func TestAProjectsThemeComesFirst(t *testing.T) {
	h := installtest.New(t, map[string]string{settings: `{"ui": {"theme": "Qwen Dark"}}`, "app/" + settings: `{"ui": {"theme": "Qwen Light"}}`})
	for folder, want := range map[string]string{"app": "light", "other": "dark"} {
		run := hooktest.With()
		_, err := Installer{}.Adapt([]byte(`{"workspace": {"current_dir": `+jsonedit.Quote(h.Path(folder))+`}}`), h.Env, run.Ask)
		if got := run.Questions[0].Background; got != want || err != nil {
			t.Errorf("in %s: got %q, %v", folder, got, err)
		}
	}
}

func TestStatusLine(t *testing.T) {
	const badges, usual = "{/work/app}  [a1]", "➜ app · git:(main) · qwen3 high · 1.0m Context 4.6% used\x1b[0m\n"
	for name, c := range map[string]struct{ ui, want, background string }{
		"no theme": {``, "\x1b[35m" + usual + badges, ""},
		"dark":     {`"theme": "Qwen Dark"`, "\x1b[38;2;203;166;247m" + usual + badges, "dark"},
		"light":    {`"theme": "Xcode"`, "\x1b[38;2;170;13;145m" + usual + badges, "light"},
		"own theme": {
			`"theme": "v1.0", "customThemes": {"v1.0": {"background": {"primary": "#FFEEDD"}, "text": {"accent": "#010203"}}}`,
			"\x1b[38;2;1;2;3m" + usual + badges, "#ffeedd",
		},
		"own theme of names": {`"theme": "Mine", "customThemes": {"Mine": {"Background": "black"}}`, "\x1b[35m" + usual + badges, ""},
		"plain preset":       {`"statusLine": {"type": "preset", "items": ["model"], "useThemeColors": false}`, "\x1b[2mqwen3\x1b[0m\n" + badges, ""},
		"none":               {`"statusLine": null`, badges, ""},
		"command":            {`"statusLine": {"type": "command", "command": "echo one"}`, "\x1b[2mone\x1b[0m\n" + badges, ""},
		"two lines":          {`"statusLine": {"type": "command", "command": "echo one&& echo two", "respectUserColors": true}`, "one\ntwo  " + badges, ""},
	} {
		t.Run(name, func(t *testing.T) {
			h := installtest.New(t, map[string]string{settings: "\ufeff// mine\n" + `{"model": {"reasoningEffort": "high"}, "ui": {` + c.ui + `}}`}, Installer{})
			h.Install()
			run := hooktest.With("a1:running")
			if got, err := (Installer{}).Adapt([]byte(statusInput), h.Env, run.Ask); string(got) != c.want || run.Questions[0].Background != c.background || err != nil {
				t.Errorf("got %q on %q, %v; want %q", got, run.Questions[0].Background, err, c.want)
			}
			h.Vars["AGENTHUE_IN_STATUS_LINE"] = "1"
			if got, _ := (Installer{}).Adapt([]byte(statusInput), h.Env, run.Ask); got != nil {
				t.Errorf("within the person's own command, got %q", got)
			}
		})
	}
}

func TestStatusLineDropsAgentsThatEndedWithNoHook(t *testing.T) {
	const folder = ".qwen/projects/-work-app/subagents/"
	h := installtest.New(t, map[string]string{
		folder + "s1/agent-a1.meta.json": `{"status": "cancelled"}`, folder + "s1/agent-a2.meta.json": `{"status": "running"}`,
		folder + "s1/agent-a3.meta.json": `{"status": "failed"}`, folder + "s2/agent-a4.meta.json": `{"status": "failed"}`,
	})
	run := hooktest.With("a1:waiting", "a2:waiting", "a3:running", "a4:running")
	if _, err := (Installer{}).Adapt([]byte(statusInput), h.Env, run.Ask); run.Told() != "a1 stopped; a3 failed" || err != nil {
		t.Errorf("told %q, %v", run.Told(), err)
	}
}

func TestSplitStyles(t *testing.T) {
	got := splitStyles("\x1b[1;38;2;0;0;1;48;5;200m 1;2m \x1b[m")
	if want := "\x1b[1m\x1b[38;2;0;0;1m\x1b[48;5;200m 1;2m \x1b[0m"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPresetLine(t *testing.T) {
	all := []string{
		"session-id", "used-tokens", "context-window-size", "qwen-version", "context-used", "branch-changes", "current-dir",
		"total-output-tokens", "total-input-tokens", "context-remaining", "model", "model-with-reasoning", "git-branch", "project-name",
	}
	for input, want := range map[string]string{
		statusInput: "➜ app · git:(main) · qwen3 · qwen3 · Context 95% left · 1.0k total in · 999 total out · /work/app · +0 -3 · " +
			"1.0m Context 4.6% used · v0.24.4 · 1.0m window · 45.6k used · s1",
		`{"session_id": "s1", "version": "1"}`: "0 total in · 0 total out · v1 · s1",
		`{"session_id": "s1", "version": "1", "context_window": {"context_window_size": 8, "remaining_percentage": 100}}`: "Context 100% left · 0 total in · 0 total out · v1 · 8 window · s1",
	} {
		if got := presetLine(all, gjson.Parse(input), ""); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
