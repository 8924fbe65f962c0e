package gemini

import (
	"testing"

	"github.com/agenthue/agenthue/internal/install/hook/hooktest"
	"github.com/agenthue/agenthue/internal/install/installtest"
	"github.com/agenthue/agenthue/internal/jsonedit"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

const settings = ".gemini/settings.json"

func TestConformance(t *testing.T) {
	installtest.Conformance(t, Installer{}, map[string]string{settings: `{"hooks": {"AfterTool": [{"hooks": [{"command": "mine"}]}]}}`})
}

func TestInstall(t *testing.T) {
	h := installtest.New(t, nil, Installer{})
	h.Install()
	h.Expect(settings, "hooks|@keys", `["SessionStart","BeforeAgent","Notification","AfterTool","AfterAgent","SessionEnd"]`)
	h.Expect(settings, "hooks.AfterTool.0.hooks.0.timeout", "2000")
	h.Expect(settings, "hooks.AfterTool.0.hooks.0.name", "agenthue") // or else the screen shows the command
	h.ExpectProblems()
	h.Replace(settings, `"hooks"`, `"hooksConfig": {"enabled": false}, "hooks"`)
	h.ExpectProblems("Hooks are turned off")
	h.Replace(settings, `"enabled": false`, `"disabled": ["mine", "agenthue"]`)
	h.ExpectProblems("/hooks enable agenthue")
}

func TestAProjectsOwnSettingsAreChecked(t *testing.T) {
	h := installtest.New(t, map[string]string{settings: `{"hooksConfig": {"enabled": true, "disabled": ["mine"]}}`}, Installer{})
	h.Install()
	h.EnterProject("app")
	h.Write("app/"+settings, "\ufeff// ours\r\n"+`{"hooksConfig": {"enabled": false, "disabled": ["agenthue"]}}`)
	h.ExpectProblems(h.Path("app/"+settings), "/hooks enable agenthue")
}

func TestHooksTellWhoWaits(t *testing.T) {
	for fields, want := range map[string]string{
		`"SessionStart"`: "lead idle", `"BeforeAgent"`: "lead running", `"AfterTool"`: "lead running", `"AfterAgent"`: "lead idle", `"SessionEnd"`: "ended",
		`"Notification", "notification_type": "ToolPermission"`: "lead waiting",
		`"Notification", "notification_type": "Other"`:          "",
	} {
		run := hooktest.With()
		output, err := Installer{}.Adapt([]byte(`{"hook_event_name": `+fields+`}`), ostest.Env(""), run.Ask)
		if run.Told() != want || output != nil || err != nil {
			t.Errorf("%s: told %q and printed %q, %v; want %q", fields, run.Told(), output, err, want)
		}
	}
	if _, err := (Installer{}).Adapt([]byte("?"), ostest.Env(""), nil); err == nil {
		t.Error("bad input is taken")
	}
}

func TestAnotherAgentsToolDoesNotEndAWait(t *testing.T) {
	calls := func(tool string, statuses ...string) (lines string) {
		for _, status := range statuses {
			lines += `{"id": "m1", "type": "gemini", "toolCalls": [{"name": "` + tool + `", "status": "` + status + `"}]}` + "\n"
		}
		return lines + `{"$set": {}}` + "\n"
	}
	const shell, read = "run_shell_command", "read_file"
	for name, c := range map[string]struct{ asker, other, ended, want string }{
		"another's tool":         {calls(shell, "scheduled"), calls(read, "scheduled"), read, ""},
		"another's of one kind":  {calls(shell, "scheduled"), calls(shell, "scheduled"), shell, ""},
		"the lead's tool":        {calls(shell, "scheduled"), calls(read, "scheduled", "success"), "invoke_agent", ""},
		"the tool that asked":    {calls(shell, "scheduled"), calls(read, "scheduled", "success"), shell, "lead running"},
		"a tool after a refusal": {calls(shell, "scheduled", "cancelled") + calls(read, "scheduled"), "", read, "lead running"},
	} {
		h := installtest.New(t, map[string]string{"chats/s1/a.jsonl": c.asker, "chats/s1/b.jsonl": c.other, "chats/s2/c.jsonl": calls(shell, "scheduled")})
		input := `{"hook_event_name": "AfterTool", "session_id": "s1", "tool_name": "` + c.ended + `", "transcript_path": ` + jsonedit.Quote(h.Path("chats/lead.jsonl")) + "}"
		run := hooktest.With("lead:waiting")
		if _, err := (Installer{}).Adapt([]byte(input), h.Env, run.Ask); run.Told() != c.want || err != nil {
			t.Errorf("%s: told %q, %v; want %q", name, run.Told(), err, c.want)
		}
	}
}
