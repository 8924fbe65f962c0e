package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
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
	if runtime.GOOS == "linux" {
		records[own+`"procStart":"1"}`] = "[]"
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
