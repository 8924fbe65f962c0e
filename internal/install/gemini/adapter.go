package gemini

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/install/hook"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/shim"
)

// Adapt implements [shim.Adapter]. Gemini CLI does not say which agent asks, so it is always the lead that waits.
func (Installer) Adapt(input []byte, env project.Env, ask func(shim.Question) (shim.Answer, error)) ([]byte, error) {
	e, err := hook.Parse(host.Gemini.Name, input, env, ask)
	if err != nil {
		return nil, err
	}
	switch e.Name {
	case "SessionStart", "AfterAgent":
		err = e.Report(run.Idle)
	case "BeforeAgent":
		err = e.Report(run.Running)
	case "AfterTool":
		err = afterTool(e)
	case "Notification":
		if e.Get("notification_type").Str == "ToolPermission" {
			err = e.Report(run.Waiting)
		}
	case "SessionEnd":
		err = e.End()
	}
	return nil, err
}

// afterTool ends a wait for permission, since no hook fires at the person's answer.
// But agents work on while one of them waits, so the tool may not be the one that asked.
func afterTool(e hook.Event) error {
	answer, err := e.Ask()
	if lead, _ := hook.Find(answer, run.LeadID); lead.Status == string(run.Waiting) && hasOtherOpenCall(e) {
		return err
	}
	return e.Report(run.Running)
}

// hasOtherOpenCall reports whether an agent has a call with no result, besides the agent whose tool has just ended.
// Gemini CLI 0.72 records that tool's result only after the hook.
func hasOtherOpenCall(e hook.Event) bool {
	folder := filepath.Join(filepath.Dir(e.Question.Path), e.Question.Run)
	transcripts, _ := fs.Glob(os.DirFS(folder), "*.jsonl") // one for each agent but the lead
	hasSeenOwn := false
	for _, name := range transcripts {
		switch tools := openCalls(filepath.Join(folder, name)); {
		case !hasSeenOwn && slices.Contains(tools, e.Get("tool_name").Str):
			hasSeenOwn = true
		case tools != nil:
			return true
		}
	}
	return false
}

// openCalls names the tools of an agent's latest calls that have no result.
func openCalls(transcript string) (tools []string) {
	const longestRecord = 1 << 20
	tail := fileio.ReadTail(transcript, longestRecord)
	at := bytes.LastIndex(tail, []byte(`"toolCalls":`))
	record := tail[bytes.LastIndexByte(tail[:max(at, 0)], '\n')+1:]
	for _, name := range gjson.GetBytes(record, `toolCalls.#(status=="scheduled")#.name`).Array() {
		tools = append(tools, name.Str)
	}
	return tools
}
