package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/project"
)

func TestProcesses(t *testing.T) {
	own := fmt.Sprintf(`{"pid":%d,"sessionId":"s",`, os.Getpid())
	records := map[string]string{
		own + `"status":"busy"}`:                                     "[running false]",
		own + `"status":"idle"}`:                                     "[idle false]",
		own + `"status":"waiting","waitingFor":"permission prompt"}`: "[waiting true]",
		own + `"status":"waiting","waitingFor":"input needed"}`:      "[waiting false]",
		own + `"status":"waiting","waitingFor":"dialog open"}`:       "[running false]",
		`{"pid":2147483646,"sessionId":"s","status":"waiting"}`:      "[]",
		"": "[]",
	}
	if stamp, _ := project.ProcessStart(os.Getpid()); stamp != "" {
		records[own+`"procStart":"1","procStartFt":"1"}`] = "[]"
		records[own+fmt.Sprintf(`"procStart":%q,"procStartFt":%[1]q}`, stamp)] = "[running false]"
	}
	for record, want := range records {
		home := t.TempDir()
		if os.Mkdir(filepath.Join(home, "sessions"), 0o700) != nil || os.WriteFile(filepath.Join(home, "sessions", "1.json"), []byte(record), 0o600) != nil {
			t.Fatal("cannot write to ", home)
		}
		var got []any
		for _, p := range (Format{}).Processes(func(name string) string { return map[string]string{"CLAUDE_CONFIG_DIR": home}[name] }) {
			got = append(got, p.Status, p.WantsPermission)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, want %s", record, got, want)
		}
	}
}

func TestProcessPane(t *testing.T) {
	for place, want := range map[string]string{"0:@0.%0": "%0", "a.%b:@12.%34": "%34", "": "", "work": ""} {
		p, _ := readProcess(gjson.Parse(fmt.Sprintf(`{"pid":7,"startedAt":5000,"tmux":%q}`, place)))
		if p.Pane != want || p.PID != 7 || p.Began.Unix() != 5 {
			t.Errorf("%q: got %+v, want the pane %q", place, p, want)
		}
	}
}
