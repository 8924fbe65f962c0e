package watch

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"
	"pgregory.net/rapid"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/claude"
	"github.com/agenthue/agenthue/internal/run/live"
	"github.com/agenthue/agenthue/internal/run/runteam"
	"github.com/agenthue/agenthue/internal/testkit/property"
	"github.com/agenthue/agenthue/theme"
)

// A screen is the model with nothing behind it: its commands are never run.
type screen struct {
	testing.TB
	*model
}

func open(t testing.TB, source live.Target, profile colorprofile.Profile, width, height int) screen {
	s := screen{t, newModel(t.Context(), Options{
		Target: &source, Env: func(string) string { return "" }, Theme: theme.Default(), Profile: profile,
		Adjust: func(th theme.Theme) theme.Theme { return th }, Bell: true,
		NewTeam: func(th theme.Theme) *agenthue.Team {
			return runteam.NewTeam(th, profile, agenthue.ByOrder)
		},
	})}
	t.Cleanup(s.close)
	for isRead := false; !isRead; {
		<-s.changes
		s.locked(func() { isRead = s.run.HasEnded || s.run.IsLoaded && !source.IsPipe })
	}
	s.Update(tea.WindowSizeMsg{Width: width, Height: height})
	s.Update(changed{})
	return s
}

func finishedDemo() live.Target { return Demo(time.Date(2026, 3, 9, 9, 0, 0, 0, time.Local), 0) }

func (s screen) press(keys string) string {
	for _, r := range keys {
		if s.View(); r == '\r' || r == tea.KeyEscape || r == '\t' {
			s.Update(tea.KeyPressMsg{Code: r})
		} else {
			s.Update(tea.KeyPressMsg{Code: r, Text: string(r)})
		}
	}
	return ansi.Strip(s.View().Content)
}

// click is on the last place where the screen has the text.
func (s screen) click(text string) {
	s.Helper()
	shown := s.press("")
	at := strings.LastIndex(shown, text)
	if at < 0 {
		s.Fatalf("no %q to click in:\n%s", text, shown)
	}
	line := shown[strings.LastIndexByte(shown[:at], '\n')+1 : at]
	s.Update(tea.MouseClickMsg{X: ansi.StringWidth(line), Y: strings.Count(shown[:at], "\n"), Button: tea.MouseLeft})
}

// want checks the screen after some keys. A text that begins with ! must be absent.
func (s screen) want(keys string, texts ...string) {
	s.Helper()
	shown := s.press(keys)
	for _, text := range texts {
		if absent, isAbsent := strings.CutPrefix(text, "!"); strings.Contains(shown, absent) == isAbsent {
			s.Fatalf("after %q, want %q in:\n%s", keys, text, shown)
		}
	}
}

// script is a run whose events are so long ago. It stays open.
func script(ago time.Duration, events ...run.Event) live.Target {
	return live.Target{Read: func(ctx context.Context, sink run.Sink) error {
		out, joined := run.Emitter{Sink: sink}, map[string]bool{"": true}
		out.Open(run.Recording{Format: claude.Format{}})
		for _, e := range events {
			if !joined[e.Agent] {
				profile := run.AgentInfo{ID: e.Agent, Name: e.Agent}
				if joined[e.Agent] = true; e.Agent != run.LeadID {
					profile.Parent = run.LeadID
				}
				out.Join(profile)
			}
			e.Time = time.Now().Add(-ago)
			out.Emit(e)
		}
		_ = sink.CaughtUp()
		<-ctx.Done()
		return nil
	}}
}

func say(agent, text string) run.Event {
	return run.Event{Kind: run.Message, Agent: agent, Text: text}
}

func call(agent, tool, input string) run.Event {
	return run.Event{Kind: run.Tool, Agent: agent, Call: tool, Tool: tool, Input: input}
}

func result(agent, tool string, status run.Status, output string) run.Event {
	return run.Event{Kind: run.Result, Agent: agent, Call: tool, Tool: tool, Status: status, Output: run.ContentOf(output)}
}

func TestDemoScreens(t *testing.T) {
	var screens strings.Builder
	for _, size := range [][2]int{{80, 24}, {80, 36}, {130, 36}} {
		s := open(t, finishedDemo(), colorprofile.ASCII, size[0], size[1])
		steps := []string{"", "gjjjj", "/Edit cart\r\r", "\x1b\x1b2HHj", "3"}
		for _, keys := range steps[:1+(len(steps)-1)*(24/size[1])] {
			fmt.Fprintf(&screens, "-- %d×%d after %q\n%s\n", size[0], size[1], keys, s.press(keys))
		}
	}
	golden.RequireEqual(t, screens.String())
}

func TestEveryFrameFillsTheScreenExactly(t *testing.T) {
	keys := append(strings.Split("l h k j b g G n N s t r ? 1 2 H L w e E T y o a \r \x1b /e\r", " "), " ")
	sources := []live.Target{finishedDemo(), crowd(), chatter(40), script(0)}
	property.Check(t, func(rt *rapid.T) {
		s := open(t, rapid.SampledFrom(sources).Draw(rt, "run"), colorprofile.TrueColor, 80, 24)
		for range 20 {
			width, height := rapid.IntRange(1, 200).Draw(rt, "width"), rapid.IntRange(1, 50).Draw(rt, "height")
			s.Update(tea.WindowSizeMsg{Width: width, Height: height})
			button := rapid.SampledFrom([]tea.MouseButton{tea.MouseLeft, tea.MouseLeft, tea.MouseWheelUp, tea.MouseWheelDown}).Draw(rt, "button")
			s.Update(tea.MouseClickMsg{X: rapid.IntRange(0, width).Draw(rt, "x"), Y: rapid.IntRange(0, height).Draw(rt, "y"), Button: button})
			lines := strings.Split(s.press(rapid.SampledFrom(keys).Draw(rt, "keys")), "\n")
			for _, line := range lines {
				if len(lines) != height || ansi.StringWidth(line) > width {
					rt.Fatalf("%d lines at %d×%d, one of them %q", len(lines), width, height, line)
				}
			}
		}
	})
}

// crowd has ten agents that have finished, then five at work, then three that wait.
func crowd() live.Target {
	events := []run.Event{say("lead", "Go.")}
	for i := range 10 {
		name := "finished-" + strconv.Itoa(i)
		events = append(events, say(name, "Done."), run.Event{Kind: run.End, Agent: name, Status: run.Done})
	}
	for _, part := range []string{"api", "web", "db", "ci", "docs"} {
		events = append(events, call("payments-service-"+part, "Bash", `{"command":"make"}`))
	}
	for _, name := range []string{"ann", "bob", "cy"} {
		events = append(events, call(name, "ExitPlanMode", `{"plan":"# Plan of `+name+`\n- rewrite it all"}`))
	}
	return script(0, events...)
}

func TestThoseWhoNeedTheHumanComeFirst(t *testing.T) {
	s := open(t, crowd(), colorprofile.ASCII, 80, 24)
	s.want("", "ann ?", "cy ?", "Plan of ann", "+1 more", "3 waiting · 6 working", "!finished-0 ✓")
	if l := s.layout(); l.body*(80-l.paneLeft()-1) < 80*24*7/10 {
		t.Errorf("the feed has under 70%% of the screen: %+v", l)
	}
	s.want("w", "ExitPlanMode", "Plan of ann", "• rewrite it all", "No result yet")
	s.want("w", "Plan of bob")
	s.want("\x1ba3", "…api", "…docs")
}

func TestClocksRunOnlyWhileARunIsLive(t *testing.T) {
	events := []run.Event{say("lead", "Go."), call("coder", "Bash", `{"command":"make"}`)}
	open(t, script(5*time.Second, events...), colorprofile.ASCII, 120, 24).want("", "● live", "5s ⠋", "Bash make")
	open(t, script(4*time.Minute, events...), colorprofile.ASCII, 120, 24).want("", "silent 4m ~", "1 silent · 1 working")
	open(t, script(72*time.Hour, events...), colorprofile.ASCII, 120, 40).want("", "3d ago", "no end was recorded", "!⠋", "!live")
}

func TestACallOpensWhole(t *testing.T) {
	output := strings.Repeat("a line of a long result\n", 20000) + "the very end"
	s := open(t, script(0,
		call("lead", "Bash", `{"command":"first\nsecond","timeout":9}`), result("lead", "Bash", run.Failed, output),
		call("lead", "Edit", `{"file_path":"a.go","old_string":"same\nold","new_string":"same\nnew"}`), result("lead", "Edit", run.Done, "saved"),
	), colorprofile.ASCII, 80, 24)
	s.click("Edit a.go")
	s.want("", "  same", "- old", "+ new", "Result", "saved")
	s.want("h", "timeout: 9", "second", "Error", "!the very end")
	s.want("G", "the very end")
	s.want("g/VERY END\r", "the very end")
	s.want("\x1b", "✗ Bash first second", "paused")
}

func TestEverythingTakesClicks(t *testing.T) {
	for _, size := range [][2]int{{100, 24}, {80, 40}, {130, 24}} { // tabs, the tree, the sidebar
		s := open(t, finishedDemo(), colorprofile.ASCII, size[0], size[1])
		s.click(map[int]string{100: "stress ✗", 80: "stress ✗ failed", 130: "stress    "}[size[0]])
		s.want("", "staging database", "!Unreleased", "!Fixed")
	}
	s := open(t, finishedDemo(), colorprofile.ASCII, 80, 24)
	s.click("Timeline")
	s.click("✗━")
	s.want("", "[1 Feed]", "▌│", "✗ Bash go test -run Checkout", "paused")
}

func TestKeysReachEveryLine(t *testing.T) {
	var tall strings.Builder
	for i := range 60 {
		fmt.Fprintf(&tall, "row %d.\n", i)
	}
	s := open(t, script(0, say("lead", "First."), say("coder", tall.String()), say("lead", "Last.")), colorprofile.ASCII, 80, 24)
	for _, key := range []string{"k", "j"} {
		seen := s.press("")
		for range 30 {
			seen += s.press(key)
		}
		for row := range strings.Lines("First.\nLast.\n" + tall.String()) {
			if !strings.Contains(seen, strings.TrimSpace(row)) {
				t.Fatalf("%s never showed %q", key, row)
			}
		}
	}
	s.want("", "!paused")
}

func TestEachChangeRingsOnce(t *testing.T) {
	s := open(t, script(0, say("lead", "Go."), say("coder", "Coding.")), colorprofile.ASCII, 80, 24)
	for _, step := range []struct {
		event run.Event
		rings int
	}{
		{run.Event{Kind: run.Tool, Agent: "coder", Call: "AskUserQuestion", Question: "Which?"}, 1}, {say("lead", "Meanwhile."), 0}, {result("coder", "AskUserQuestion", run.Done, "yes"), 0},
		{run.Event{Kind: run.End, Agent: "coder", Status: run.Failed}, 1}, {run.Event{Kind: run.TurnEnd, Agent: "lead"}, 1},
	} {
		s.locked(func() {
			s.run.Apply(&step.event)
			s.commands = nil
			if s.refresh(); len(s.commands) != step.rings {
				t.Errorf("%d rings after %+v", len(s.commands), step.event)
			}
		})
	}
}

// chatter is twelve agents that write Markdown and call tools, a second apart.
func chatter(events int) live.Target {
	return live.Target{IsPipe: true, Read: func(_ context.Context, sink run.Sink) error {
		out := run.Emitter{Sink: sink}
		for i := range 12 {
			out.Join(run.AgentInfo{ID: "agent-" + strconv.Itoa(i), Name: "agent-" + strconv.Itoa(i)})
		}
		for i := range events {
			agent := "agent-" + strconv.Itoa(i/2*7%12)
			e := say(agent, "Line "+strconv.Itoa(1e7+i)+" of a **long** run, with `code`:\n- one\n- two")
			if i%2 == 1 {
				e = call(agent, "Read", `{"file_path":"a.go"}`)
			}
			e.Time = time.Unix(1.7e9+int64(i), 0)
			out.Emit(e)
		}
		return out.Err
	}}
}

func TestOnlyWhatIsOnScreenIsLaidOut(t *testing.T) {
	s := open(t, chatter(20000), colorprofile.ASCII, 80, 24)
	if s.want("g/10012346\r", "10012346 of"); len(s.feed.pager.drawn) > 50 {
		t.Errorf("%d entries were laid out", len(s.feed.pager.drawn))
	}
}

func TestSearchStepsThroughOneLongMessage(t *testing.T) {
	filler := strings.Repeat("line\n", 60)
	s := open(t, script(0, say("lead", "needle 1\n"+filler+"needle 2\n"+filler+"needle 3\n"+filler)), colorprofile.ASCII, 80, 24)
	for _, step := range [][2]string{{"/needle\r", "3"}, {"n", "2"}, {"lh", "2"}, {"n", "2"}, {"n", "1"}, {"n", "3"}, {"N", "1"}} {
		s.want(step[0], "needle "+step[1])
	}
}

func BenchmarkFrame(b *testing.B) {
	for _, events := range []int{1000, 1000000} {
		b.Run(strconv.Itoa(events), func(b *testing.B) {
			s := open(b, chatter(events), colorprofile.TrueColor, 200, 50)
			for b.Loop() {
				s.feed.pager.forget() // nothing is reused from the frame before
				s.Update(changed{})
				s.View()
			}
		})
	}
}

func TestARunIsAnnouncedOnceUnlessItIsResumed(t *testing.T) {
	s := open(t, script(0, run.Event{Kind: run.Message, Agent: "lead", Text: "Hello."}), colorprofile.NoTTY, 80, 24)
	other := newerRun{Path: "other.jsonl", Title: "The other one"}
	s.Update(other)
	s.want("", "The other one")
	s.press("\x1b")
	s.Update(other)
	s.want("", "!The other one")
	s.locked(func() { s.run.HasEnded = true })
	s.Update(changed{})
	s.Update(other)
	s.want("", "The other one")
}

func TestARunThatMovesIsFollowedAndNotAnnounced(t *testing.T) {
	say := func(text string) live.Target {
		return script(0, run.Event{Kind: run.Message, Agent: "lead", Text: text})
	}
	source := say("Before.")
	source.Path = filepath.Join(t.TempDir(), "id.jsonl")
	s := open(t, source, colorprofile.NoTTY, 80, 24)
	s.options.Open = func(run run.Recording) live.Target {
		moved := say("After.")
		moved.Recording = run
		return moved
	}
	s.Update(newerRun{Path: "elsewhere/id.jsonl", ID: "id"})
	if s.want("", "!A newer run"); s.run.Target.Path != "elsewhere/id.jsonl" {
		t.Errorf("it reads %s", s.run.Target.Path)
	}
}
