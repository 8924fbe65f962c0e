package live

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/theme"

	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/ledger"
	"github.com/agenthue/agenthue/internal/run/runteam"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

const (
	bash     = `{"type":"tool_use","id":"t","name":"Bash","input":{}}`
	question = `{"type":"tool_use","id":"t","name":"AskUserQuestion","input":{}}`
)

// A home is a scratch one, with Claude Code's sessions in it.
type home struct {
	*testing.T
	Reader
	config string
}

func newHome(t *testing.T) home {
	dir := ostest.TempDir(t)
	return home{t, Reader{Env: ostest.Env(dir), NewRun: Colorless}, filepath.Join(dir, ".claude")}
}

func (h home) write(name string, ago time.Duration, fields, block string) string {
	path, at := filepath.Join(h.config, "projects", "-work", name+".jsonl"), time.Now().Add(-ago)
	runtest.Append(h, path, `{"type":"assistant","sessionId":"s","cwd":"/work",`+fields+`"timestamp":"`+at.Format(time.RFC3339Nano)+`","message":{"content":[`+block+"]}}\n")
	if err := os.Chtimes(path, at, at); err != nil {
		h.Fatal(err)
	}
	return path
}

// open makes this process the host of a run.
func (h home) open(id string) {
	path := filepath.Join(h.config, "sessions", "1.json")
	_ = os.Remove(path)
	runtest.Append(h, path, fmt.Sprintf(`{"pid":%d,"sessionId":%q,"status":"busy"}`, os.Getpid(), id))
}

func names(runs []Summary) (listed string) {
	for _, r := range runs {
		if r.IsLive {
			listed += strings.TrimSuffix(filepath.Base(r.Path), ".jsonl") + " "
		}
	}
	return listed
}

func (h home) wantSurvey(want string) {
	h.Helper()
	if live, faults := h.Survey(h.Context(), ""); names(live) != want || len(faults) > 0 {
		h.Errorf("surveyed %q with %v, want %q", names(live), faults, want)
	}
}

func (h home) await(m *Machine, what string, holds func(listed string) bool) {
	h.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		runs, hasLooked := m.Runs()
		if hasLooked && holds(names(runs)) {
			return
		} else if time.Now().After(deadline) {
			h.Fatalf("got %q, want %s", names(runs), what)
		}
	}
}

func (h home) awaitList(m *Machine, want string) {
	h.Helper()
	h.await(m, want, func(listed string) bool { return listed == want })
}

func TestWhatIsLiveByTime(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	busy := h.write("busy", 0, "", bash)
	h.write("asked", time.Minute, "", question)
	h.write("waiting", time.Hour, "", question)
	h.write("abandoned", time.Hour, "", bash)
	h.write("old", 48*time.Hour, "", question)
	h.write("delegating", time.Hour, "", `{"type":"tool_use","id":"t","name":"Agent","input":{"prompt":"Go."}}`)
	h.write("delegating/subagents/agent-a", 0, `"agentId":"a","isSidechain":true,`, bash)
	runtest.Append(t, filepath.Join(filepath.Dir(busy), "delegating", "subagents", "agent-a.meta.json"), `{"toolUseId":"t"}`)
	h.wantSurvey("waiting asked busy delegating ")
	m := h.FollowAll(t.Context(), func() {})
	h.awaitList(m, "waiting asked busy delegating ")
	if err := os.Rename(busy, filepath.Join(filepath.Dir(busy), "moved.jsonl")); err != nil {
		t.Fatal(err)
	}
	h.awaitList(m, "waiting asked delegating moved ")
}

func TestWhatIsLiveByItsHost(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.write("open", 48*time.Hour, "", bash)
	closed := h.write("closed", 5*time.Second, "", question)
	h.open("open")
	h.wantSurvey("open ")

	copied := filepath.Join(t.TempDir(), "closed.jsonl")
	content, _ := os.ReadFile(closed)
	runtest.Append(t, copied, string(content))
	if s, err := h.Named(t.Context(), copied); err != nil || !s.IsLive {
		t.Errorf("a fresh copy is not live: %v", err)
	}

	m := h.FollowAll(t.Context(), func() {})
	h.awaitList(m, "open ")
	h.open("closed")
	h.awaitList(m, "closed ")
}

func TestAHostOutOfSightGoesByTime(t *testing.T) {
	h := newHome(t)
	h.open("another")
	record := func(id, status string) string {
		path := filepath.Join(h.config, "sessions", id+".json")
		runtest.Append(t, path, fmt.Sprintf(`{"pid":%d,"sessionId":%q,"pidDomain":"linux::pid:[1]","status":%q,"waitingFor":"permission prompt","statusUpdatedAt":%d}`,
			1<<30, id, status, time.Now().UnixMilli()))
		return path
	}
	for id, ago := range map[string]time.Duration{"asking": time.Hour, "busy": time.Minute, "killed": time.Hour} {
		h.write(id, ago, "", bash)
	}
	record("asking", "waiting")
	record("killed", "busy")
	busy := record("busy", "busy")
	h.wantSurvey("asking busy ")
	if err := os.Remove(busy); err != nil {
		t.Fatal(err)
	}
	h.open("killed")
	h.wantSurvey("asking killed ")
}

func TestAStreamInAFileEndsWhenItsWriterClosesIt(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells whether a file has a writer")
	}
	for _, ago := range []time.Duration{0, time.Hour} {
		h, path := newHome(t), filepath.Join(t.TempDir(), "out.jsonl")
		runtest.Append(t, path, `{"type":"assistant","session_id":"s","message":{"content":[`+bash+"]}}\n")
		writer, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err = errors.Join(err, os.Chtimes(path, time.Time{}, time.Now().Add(-ago))); err != nil {
			t.Fatal(err)
		}
		for _, want := range []run.Status{run.Running, run.Stopped} {
			if s, err := h.Named(t.Context(), path); err != nil || s.Agents[0].Reported() != want || s.TimedOut > 0 {
				t.Errorf("after %v: got %+v and %v, want %v", ago, s.Snapshot, err, want)
			}
			_ = writer.Close()
		}
	}
}

func TestARunThatNeedsYouIsNeverDropped(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	const count = mostFollowed + 30
	for i := range count {
		h.write(fmt.Sprint("busy", i), time.Duration(i)*time.Second, "", bash)
	}
	h.write("oldest", 20*time.Minute, "", question)
	m := h.FollowAll(t.Context(), func() {})
	h.await(m, "the oldest first, and all the others", func(listed string) bool {
		return strings.HasPrefix(listed, "oldest ") && strings.Count(listed, "busy") == count
	})
	last := fmt.Sprint("busy", count-1) // past those that are followed
	h.write(last, 0, "", question)
	h.await(m, last+" next", func(listed string) bool { return strings.HasPrefix(listed, "oldest "+last+" ") })
}

func TestARunWhoseHostDiesInALongCallIsKeptToBeAnnounced(t *testing.T) {
	h := newHome(t)
	h.write("long", time.Hour, "", bash)
	h.open("long")
	m := h.load(t.Context(), slices.Collect(find.Search{Env: h.Env}.Runs())[0], find.RunningHosts(h.Env), Colorless())
	h.open("")
	if m.NoteHosts(find.RunningHosts(h.Env)); m.Snapshot().CutOff != 1 || !m.mayGoOn() {
		t.Errorf("it is dropped, or not cut off: %+v", m.Snapshot())
	}
	if m.Host.Gone = time.Now().Add(-2 * time.Minute); m.mayGoOn() {
		t.Error("it is kept for good")
	}
}

func TestAStoreThatCannotBeReadIsNamed(t *testing.T) {
	h := newHome(t)
	runtest.Append(t, filepath.Join(filepath.Dir(h.config), ".local", "share", "opencode", "opencode.db"), run.StoreOpening+strings.Repeat("x", 5000))
	m := h.FollowAll(t.Context(), func() {})
	h.awaitList(m, "")
	if _, faults := h.Survey(t.Context(), ""); len(faults) != 1 || faults[0].Error() != m.Warning() || !strings.Contains(m.Warning(), "opencode.db") {
		t.Errorf("the faults are %v, and the warning is %q", faults, m.Warning())
	}
}

func TestAHostThatGoesOnToAnotherRun(t *testing.T) {
	h := newHome(t)
	path := h.write("before", 0, "", bash)
	h.open("before")
	m := h.load(t.Context(), slices.Collect(find.Search{Env: h.Env}.Runs())[0], find.RunningHosts(h.Env), Colorless())
	h.open("after")
	if m.NoteHosts(find.RunningHosts(h.Env)); m.Successor != "after" || m.Snapshot().IsLive {
		t.Errorf("%s is followed by %q", path, m.Successor)
	}
}

func TestAnOldLogIsNotLiveUntilItGrows(t *testing.T) {
	var out run.Emitter
	m := Load(t.Context(), Target{Recording: run.Recording{Updated: time.Now().Add(-time.Hour)}, Read: func(_ context.Context, sink run.Sink) error {
		out.Sink = sink
		return sink.CaughtUp() // while the reader is unsure of the format
	}}, Colorless())
	for _, want := range []bool{false, true} {
		out.Emit(run.Event{Kind: run.Message, Text: "a line"})
		if _ = out.Sink.CaughtUp(); m.Snapshot().IsLive != want {
			t.Errorf("live is not %v", want)
		}
	}
}

// A host that keeps no record of its processes is known through its shim.
func TestWhatIsLiveByItsShim(t *testing.T) {
	h := newHome(t)
	h.write("run", 20*time.Hour, "", bash)
	stamp, _ := project.ProcessStart(os.Getpid())
	open := ledger.Presence{PID: os.Getpid(), Started: stamp, Pane: "%3", Waiting: map[string]time.Time{"lead": time.Now()}}
	say := func(p ledger.Presence) {
		ledger.Update(h.Env, ledger.Key{Host: "claude", Run: "run"}, func(l *ledger.Ledger) { l.Presence = p })
	}
	say(open)
	if live, _ := h.Survey(t.Context(), ""); len(live) != 1 || live[0].Host.Pane != "%3" || !strings.HasPrefix(live[0].Agents[0].OpenQuestion(), "Allow Bash") {
		t.Fatalf("surveyed %+v", live)
	}
	h.write("run", 0, "", bash)
	closed, killed := open, open
	closed.Ended, killed.PID = time.Now(), 1<<30
	for _, gone := range []ledger.Presence{closed, killed} {
		say(gone)
		h.wantSurvey("")
	}
	contained := killed
	contained.Namespace = "pid:[1]"
	say(contained)
	h.wantSurvey("run ")
}

func TestOnlyARunAtWorkGetsALedger(t *testing.T) {
	h := newHome(t)
	h.NewRun = func() *runteam.Run {
		return runteam.New(runteam.NewTeam(theme.Default(), colorprofile.TrueColor, agenthue.ByOrder), &runteam.Options{Env: h.Env})
	}
	h.write("surveyed", 0, "", bash)
	copied := h.write("copied", 99*time.Hour, "", bash)
	if err := os.Chtimes(copied, time.Time{}, time.Now()); err != nil {
		t.Fatal(err)
	}
	h.wantSurvey("copied surveyed ")
	h.write("printed", 0, "", bash)
	for recording := range (find.Search{Env: h.Env}).Runs() {
		into, target := h.NewRun(), TargetOf(find.Request{Path: recording.Path, ID: recording.ID}, recording)
		if recording.ID != "surveyed" {
			if err := target.Read(t.Context(), Sharing(into, into, target, h.Env)); err != nil {
				t.Fatal(err)
			}
		}
	}
	if got, want := ledger.Keys(h.Env), (map[ledger.Key]bool{{Host: "claude", Run: "surveyed"}: true, {Host: "claude", Run: "printed"}: true}); !maps.Equal(got, want) {
		t.Errorf("the ledgers are %v", got)
	}
}
