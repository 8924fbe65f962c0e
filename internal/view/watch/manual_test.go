package watch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/live"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

// These tests hold the screen to docs/watch.md.

// sent does something, and returns what the commands that it asks for would send.
func (s screen) sent(do func()) (messages string) {
	s.locked(func() {
		s.commands = nil
		do()
	})
	for _, cmd := range s.commands {
		messages += fmt.Sprint(cmd())
	}
	s.commands = nil
	return messages
}

func (s screen) key(r rune) func() {
	return func() { s.model.press(tea.KeyPressMsg{Code: r, Text: string(r)}) }
}

func TestEscDropsAPreviewedTheme(t *testing.T) {
	s := open(t, finishedDemo(), colorprofile.TrueColor, 80, 24)
	before := s.View().Content
	for _, leave := range []string{"\x1b", "q"} {
		if s.press("tjj"); s.ground() == "" {
			t.Error("the theme is not previewed")
		}
		if s.press(leave); s.View().Content != before {
			t.Errorf("%q kept the theme %s", leave, s.themeName)
		}
	}
	if s.press("tjj\r"); s.ground() == "" {
		t.Error("enter dropped the theme")
	}
}

func TestTheLayoutFollowsTheSize(t *testing.T) {
	for size, want := range map[[2]int]string{{109, 31}: "tabs", {109, 32}: "tree", {110, 31}: "sidebar", {110, 32}: "sidebar timeline"} {
		shown := open(t, script(0, say("lead", "Go."), say("coder", "Gone.")), colorprofile.ASCII, size[0], size[1]).press("")
		hasSidebar := strings.Contains(shown, "all agents")
		var got []string
		for _, part := range []struct {
			name    string
			isShown bool
		}{{"tabs", strings.Contains(shown, "[all]")}, {"tree", !hasSidebar && strings.Contains(shown, "└")}, {"sidebar", hasSidebar}, {"timeline", strings.Contains(shown, "┴")}} {
			if part.isShown {
				got = append(got, part.name)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%v has %q:\n%s", size, got, shown)
		}
	}
	open(t, finishedDemo(), colorprofile.ASCII, 80, 24).want("3", "TOKENS", "!CONTEXT", "!CALLED BY", "!MODEL")
	open(t, finishedDemo(), colorprofile.ASCII, 160, 24).want("s", "CONTEXT", "CALLED BY", "MODEL")
}

func TestKeysOfTheFeed(t *testing.T) {
	s := open(t, script(0,
		say("lead", "From the lead."), call("lead", "Read", `{"file_path":"first"}`), result("lead", "Read", run.Failed, "early fault"),
		say("coder", "From the coder."), call("coder", "Bash", `{"command":"second"}`), result("coder", "Bash", run.Failed, "late fault"),
	), colorprofile.ASCII, 80, 24)
	s.want("ll", "From the coder.", "!From the lead.")
	s.want("a", "From the coder.", "From the lead.")
	s.want("e\r", "late fault", "!early fault")
	s.want("qe\r", "early fault", "!late fault")
	s.want("qE\r", "late fault", "!early fault")
	if copied := s.sent(s.key('y')); copied != "late fault" {
		t.Errorf("y copied %q", copied)
	}
	first := s.feed.all().Entry(0)
	stamp := first.At.Local().Format(time.TimeOnly)
	s.want("qG", "!paused", "!"+stamp)
	s.want("T", stamp)
	s.want("/second\r\r", "command: second")
	if s.press("q"); s.sent(s.key('q')) != fmt.Sprint(tea.QuitMsg{}) {
		t.Error("q does not quit once nothing is open")
	}
}

func TestTheHumansWordsAreShownAsTyped(t *testing.T) {
	const typed = "Remove *.log and *.tmp from __init__.py"
	s := open(t, script(0, say("", typed), say("lead", "It is **done**.")), colorprofile.ASCII, 80, 24)
	s.want("", typed, "It is done.")
	s.want("g\r", typed)
}

func TestIncompleteTotalsSaySo(t *testing.T) {
	open(t, script(0, say("lead", "Go.")), colorprofile.ASCII, 80, 24).want("3", "!incomplete", "!lack")
	s := open(t, script(0, say("lead", "Go."), run.Event{Kind: run.Gap, Text: "some tokens"}), colorprofile.ASCII, 80, 24)
	s.want("", "totals incomplete")
	s.want("3", "The totals lack some tokens.")
}

func TestSilenceAloneAnnouncesNothing(t *testing.T) {
	for want, then := range map[string]func(*live.Monitor){
		"":              func(m *live.Monitor) { m.Heard = time.Now().Add(-time.Hour) },
		"Stopped: Go.":  func(m *live.Monitor) { m.HasEnded = true },
		"Finished: Go.": func(m *live.Monitor) { m.Apply(&run.Event{Kind: run.TurnEnd, Agent: "lead"}) },
	} {
		s := open(t, script(0, say("", "Go."), call("lead", "Bash", `{}`)), colorprofile.ASCII, 80, 24)
		s.options.Bell, s.options.Notifies = false, true
		got := s.sent(func() {
			then(s.run)
			s.refresh()
		})
		if want != "" {
			want = fmt.Sprint(tea.RawMsg{Msg: ansi.Notify("agenthue: " + want)})
		}
		if got != want || s.snapshot.Busy() > 0 {
			t.Errorf("sent %q, want %q", got, want)
		}
	}
}

func TestANotificationPassesThroughTmux(t *testing.T) {
	s := open(t, finishedDemo(), colorprofile.ASCII, 80, 24)
	s.options.Bell, s.options.Notifies, s.options.Env = false, true, ostest.Env(t.TempDir(), "TMUX", "socket,0,0")
	if got := s.alertSequence("news"); got != ansi.TmuxPassthrough(ansi.Notify("agenthue: news")) {
		t.Errorf("sent %q", got)
	}
}

func save(t *testing.T, path, content string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestTheRunAfterClear(t *testing.T) {
	for name, c := range map[string]struct {
		block, keys string
		isOpened    bool
	}{
		"is followed":                {`{"type":"tool_use","id":"t","name":"Bash","input":{}}`, "", true},
		"is offered to a reader":     {`{"type":"tool_use","id":"t","name":"Bash","input":{}}`, "k", false},
		"is offered if nobody works": {`{"type":"text","text":"Done."}`, "", false},
	} {
		t.Run(name, func(t *testing.T) {
			home := ostest.TempDir(t)
			env := ostest.Env(home)
			begin := func(id string) string {
				path, record := filepath.Join(home, ".claude", "projects", "-shop", id+".jsonl"), filepath.Join(home, ".claude", "sessions", "1.json")
				save(t, path, `{"type":"user","sessionId":"`+id+`","message":{"content":"`+id+` words"}}`+"\n"+`{"type":"assistant","message":{"content":[`+c.block+"]}}\n")
				save(t, record, fmt.Sprintf(`{"pid":%d,"sessionId":%q}`, os.Getpid(), id))
				return path
			}
			// Windows removes no folder while a reader still has a file of it open.
			var reading sync.RWMutex
			t.Cleanup(reading.Lock)
			follow := func(r run.Recording) live.Target {
				target := live.TargetOf(find.Request{Path: r.Path, ID: r.ID, Env: env, Follow: true}, r)
				read := target.Read
				target.Read = func(ctx context.Context, sink run.Sink) error {
					reading.RLock()
					defer reading.RUnlock()
					return read(ctx, sink)
				}
				return target
			}
			s := open(t, follow(run.Recording{Path: begin("old")}), colorprofile.ASCII, 100, 24)
			s.options.Env, s.options.Open = env, follow
			poll := func() {
				s.polled = time.Time{}
				s.Update(changed{})
			}
			for poll(); s.snapshot.Counts[run.Running] == 0; poll() {
				<-s.changes
			}
			s.press(c.keys)
			next := begin("new")
			if poll(); !c.isOpened {
				s.want("", "old words", "The session goes on in a new run")
				s.press("o")
			}
			if s.run.Target.Path != next {
				t.Errorf("it reads %s", s.run.Target.Path)
			}
		})
	}
}

func TestPagingAndRedrawing(t *testing.T) {
	s := open(t, chatter(400), colorprofile.ASCII, 80, 24)
	s.want("", "10000398", "!paused")
	s.want("b", "!10000398", "paused")
	s.want("  ", "10000398", "!paused")
	s.want("g", "10000000")
	s.want(" ", "!10000000")
	if got := s.sent(func() { s.model.press(tea.KeyPressMsg{Code: 'l', Mod: tea.ModCtrl}) }); got != fmt.Sprint(tea.ClearScreen()) {
		t.Errorf("ctrl+l sent %q", got)
	}
}
