package qwen

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

var _ run.ProcessLister = Format{}

func (Format) ProcessFolder(env project.Env) string {
	if home := host.Qwen.ConfigDir(env); filepath.IsAbs(home) {
		return filepath.Join(home, "sessions")
	}
	return ""
}

// KeepsProcessRecord is false for a headless run, which Qwen Code 0.24 does not register.
// Only its terminal interface leaves ID.runtime.json beside the session.
func (Format) KeepsProcessRecord(recording run.Recording) bool {
	_, err := os.Stat(strings.TrimSuffix(recording.Path, ".jsonl") + ".runtime.json")
	return err == nil
}

// Processes reads the file that each Qwen Code keeps in sessions/ while it runs.
// That file also holds a token, so nothing here shares its memory.
func (f Format) Processes(env project.Env) (found []run.Process) {
	folder := f.ProcessFolder(env)
	for _, name := range merge.Names(folder) {
		if filepath.Ext(name) != ".json" {
			continue
		}
		data, _ := fileio.Read(filepath.Join(folder, name), nil) // It may have just exited.
		field := func(key string) gjson.Result { return gjson.GetBytes(data, key) }
		p := run.Process{RunID: field("sessionId").Str, PID: int(field("pid").Int()), Began: run.UnixMilli(field("startedAt").Int())}
		_, started, _ := strings.Cut(field("procStart").Str, ":") // "BOOT:TICKS" on Linux, and null elsewhere
		if namespace := field("pidNs"); namespace.Type == gjson.Number {
			p.IsOutOfSight = project.IsOtherNamespace("pid:[" + namespace.Raw + "]")
		}
		if p.RunID != "" && (p.IsOutOfSight || project.IsRunning(p.PID, started)) {
			found = append(found, p)
		}
	}
	return found
}
