package transcript

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func follow(t *testing.T, path string) (await func(want string) string) {
	ctx, stop := context.WithCancel(t.Context())
	l := &log{caughtUp: make(chan string, 1000)}
	done := make(chan error)
	go func() { done <- Read(ctx, Input{Path: path, Follow: true}, l) }()
	t.Cleanup(func() { stop(); <-done })
	return func(want string) string {
		t.Helper()
		for got := ""; ; {
			select {
			case got = <-l.caughtUp:
				if strings.Contains(got, want) {
					return got
				}
			case <-time.After(20 * time.Second):
				t.Fatalf("never saw %q in:\n%s", want, got)
			}
		}
	}
}

func TestFollowingALiveRun(t *testing.T) {
	dir := t.TempDir()
	lead, child := filepath.Join(dir, "s.jsonl"), filepath.Join(dir, "s/subagents/agent-a1.jsonl")
	appendTo(t, lead, "")
	await := follow(t, lead)
	appendTo(t, lead, fmt.Sprintf(humanLine, "hello")+callLine[:50])
	await("hello")
	appendTo(t, lead, callLine[50:])
	appendTo(t, child, fmt.Sprintf(childLine, "user", "look"))
	await("start a1")
	appendTo(t, child, fmt.Sprintf(childLine, "assistant", "found"))
	await("found")
	appendTo(t, lead, `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t1","content":"found"}]},"toolUseResult":{"status":"completed","agentId":"a1"}}`+"\n")
	const want = `meet lead name=lead type= color= parent=
message  hello
meet a1 name=scout type= color= parent=lead
transfer lead>a1 look
start a1 running
message a1 found
end a1>lead done
`
	if got := await("end a1"); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestFollowingARotatedLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	appendTo(t, path, "a | the first file\n")
	await := follow(t, path)
	await("first")
	_ = os.Rename(path, path+".1")
	appendTo(t, path, "a | second\n")
	await("second")
}

func TestFollowingARewrittenLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	appendTo(t, path, "a | 1\n")
	await := follow(t, path)
	await("a 1")
	file, _ := os.OpenFile(path, os.O_WRONLY, 0)
	_, _ = file.WriteString("b | a longer first line\n")
	_ = file.Close()
	await("message b a longer first line")

	appendTo(t, path+".new", "b | a longer first line\nb | more\n")
	_ = os.Rename(path+".new", path)
	if got := await("more"); strings.Count(got, "longer") != 1 {
		t.Errorf("a copy was read again:\n%s", got)
	}
	appendTo(t, path+".new", "c | a longer first line\nb | more\n")
	_ = os.Rename(path+".new", path)
	await("message c")
}

func TestAChildsFileMayComeBeforeItsCall(t *testing.T) {
	dir := t.TempDir()
	lead := filepath.Join(dir, "s.jsonl")
	appendTo(t, lead, fmt.Sprintf(humanLine, "hello"))
	await := follow(t, lead)
	await("hello")
	appendTo(t, filepath.Join(dir, "s/subagents/agent-a1.jsonl"), fmt.Sprintf(childLine+childLine, "user", "look", "assistant", "found"))
	appendTo(t, lead, fmt.Sprintf(humanLine, "meanwhile"))
	await("meanwhile")
	appendTo(t, lead, callLine)
	if got := await("found"); !strings.HasSuffix(got, "meet a1 name=scout type= color= parent=lead\ntransfer lead>a1 look\nstart a1 running\nmessage a1 found\n") {
		t.Errorf("got:\n%s", got)
	}
}

func TestAWrongGuessBetweenEqualPromptsIsUndone(t *testing.T) {
	dir := t.TempDir()
	lead := filepath.Join(dir, "s.jsonl")
	appendTo(t, lead, fmt.Sprintf(humanLine, "hello")+callLine+strings.NewReplacer("t1", "t2", "scout", "twin").Replace(callLine))
	appendTo(t, filepath.Join(dir, "s/subagents/agent-a1.jsonl"), fmt.Sprintf(childLine+childLine, "user", "look", "assistant", "found"))
	await := follow(t, lead)
	await("found")
	appendTo(t, lead, `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t2","content":"found"}]},"toolUseResult":{"status":"completed","agentId":"a1"}}`+"\n")
	if got := await("end "); !strings.Contains(got, "meet a1 name=twin") || !strings.HasSuffix(got, "end a1>lead done\n") {
		t.Errorf("got:\n%s", got)
	}
	appendTo(t, filepath.Join(dir, "s/subagents/agent-a2.jsonl"), fmt.Sprintf(childLine+childLine, "user", "look", "assistant", "the other"))
	if got := await("the other"); !strings.Contains(got, "meet t2 name=scout") || !strings.HasSuffix(got, "message t2 the other\n") {
		t.Errorf("got:\n%s", got)
	}
}

func TestAFileWithNoPromptGoesToTheCallBeforeIt(t *testing.T) {
	dir := t.TempDir()
	at := func(second int, line string) string {
		return fmt.Sprintf(`{"timestamp":"2026-01-01T00:00:0%dZ","sessionId":"s",`, second) + line[1:]
	}
	lead := filepath.Join(dir, "s.jsonl")
	appendTo(t, lead, fmt.Sprintf(humanLine, "hello")+at(2, callLine))
	await := follow(t, lead)
	await("hello")
	appendTo(t, filepath.Join(dir, "agent-warm.jsonl"), at(1, fmt.Sprintf(childLine, "assistant", "ready")))
	appendTo(t, filepath.Join(dir, "agent-a1.jsonl"), at(3, fmt.Sprintf(childLine, "assistant", "found")))
	if got := await("found"); !strings.Contains(got, "meet a1 name=scout") {
		t.Errorf("got:\n%s", got)
	}
}
