package shim_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/ledger"
	"github.com/agenthue/agenthue/internal/run/runteam"
	"github.com/agenthue/agenthue/internal/shim"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

type fleet map[string]string

func (f fleet) Color(name string) string { return f[name] }
func (f fleet) Common() []string         { return []string{f["reviewer"]} }

// A session is a Claude Code run, which a test writes and asks about.
type session struct {
	*testing.T
	home, id string
	env      project.Env
	fleet    fleet
	lines    int
}

func newSession(t *testing.T) *session {
	s := &session{T: t, home: t.TempDir(), id: "first", fleet: fleet{"reviewer": "green"}}
	s.env = ostest.Env(s.home, "TMUX", "/sockets/mine,12,0", "TMUX_PANE", "%3")
	s.write("user", "Work through the backlog, in secret.")
	return s
}

func (s *session) path() string { return filepath.Join(s.home, s.id+".jsonl") }

func (s *session) options() *runteam.Options {
	return &runteam.Options{Env: s.env, FleetOf: func(_, _ string) runteam.Fleet { return s.fleet }}
}

func (s *session) add(line map[string]any) {
	s.lines++
	line["sessionId"], line["timestamp"] = s.id, time.Date(2026, 3, 9, 9, 0, s.lines, 0, time.UTC)
	file, err := os.OpenFile(s.path(), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		s.Fatal(err)
	}
	defer file.Close()
	if err := json.NewEncoder(file).Encode(line); err != nil {
		s.Fatal(err)
	}
}

func (s *session) write(kind string, content any) {
	s.add(map[string]any{"type": kind, "message": map[string]any{"id": fmt.Sprint("m", s.lines), "content": content}})
}

func (s *session) start(call, agentType string) {
	s.write("assistant", []any{map[string]any{"type": "tool_use", "id": call, "name": "Agent", "input": map[string]any{"subagent_type": agentType, "prompt": "A secret."}}})
	s.add(map[string]any{"type": "assistant", "parent_tool_use_id": call, "message": map[string]any{"content": "Working."}})
}

func (s *session) end(call string) {
	s.write("user", []any{map[string]any{"type": "tool_result", "tool_use_id": call, "content": "Done."}})
}

func (s *session) answer(q shim.Question) shim.Answer {
	s.Helper()
	q.Host, q.Run, q.Path = "claude", s.id, s.path()
	screen := func(shim.Question) shim.Screen {
		return shim.Screen{Theme: theme.Default(), Profile: colorprofile.TrueColor}
	}
	answer, err := shim.Answerer{Options: *s.options(), Screen: screen}.Answer(s.Context(), q)
	if err != nil {
		s.Fatal(err)
	}
	return answer
}

func (s *session) ask(agents ...shim.Agent) map[string]shim.Badge {
	return byID(s.answer(shim.Question{Agents: agents}))
}

func byID(answer shim.Answer) map[string]shim.Badge {
	badges := map[string]shim.Badge{}
	for _, badge := range answer.Agents {
		badges[badge.ID] = badge
	}
	return badges
}

// cat reads the run as cat does.
func (s *session) cat(profile colorprofile.Profile) *runteam.Run {
	s.Helper()
	r := runteam.New(runteam.NewTeam(theme.Default(), profile, agenthue.ByOrder), s.options())
	if err := find.Read(s.Context(), find.Request{Path: s.path(), Env: s.env}, r); err != nil {
		s.Fatal(err)
	}
	return r
}

func (s *session) ledger() *ledger.Ledger {
	return ledger.Read(s.env, ledger.Key{Host: "claude", Run: s.id})
}

func (s *session) wantAsCat(badges map[string]shim.Badge, profile colorprofile.Profile) {
	s.Helper()
	team := s.cat(profile).Team
	for id, badge := range badges {
		if got := team.Identity(id); got.Swatch().Fill.String() != badge.Fill.Hex || got.Label() != badge.Label {
			s.Errorf("cat draws %s as %s in %s, and the host as %s in %s", id, got, got.Swatch().Fill, badge.Label, badge.Fill.Hex)
		}
	}
}

func (s *session) stored() (all string) {
	_ = filepath.WalkDir(s.env.StateDir(), func(path string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		all += string(data)
		return nil
	})
	return all
}

func wantApart(t *testing.T, badges map[string]shim.Badge, floor palette.Floor) {
	t.Helper()
	var swatches []palette.Swatch
	for _, badge := range badges {
		if fill, _ := colormath.ParseHex(badge.Fill.Hex); badge.Status != "done" {
			swatches = append(swatches, palette.Swatch{Fill: palette.Ink{RGB: fill}})
		}
	}
	if got := palette.Measure(swatches); !got.Meets(floor) {
		t.Fatalf("%.1f / %.1f apart: %+v", got.Separation, got.WorstView, badges)
	}
}

func TestALongRunKeepsItsFloorsAndCatAgrees(t *testing.T) {
	for _, c := range []struct {
		types   []string
		depth   int
		profile colorprofile.Profile
		floor   palette.Floor
	}{
		{[]string{"Explore", "Plan"}, 8, colorprofile.ANSI256, palette.Floor{Separation: 14, WorstView: 7}},
		{[]string{"Explore", "reviewer"}, 24, colorprofile.TrueColor, palette.Floor{Separation: 10, WorstView: 4}},
	} {
		s, chance, first := newSession(t), rand.New(rand.NewPCG(1, 1)), map[string]shim.Badge{}
		var working []string
		for n := 0; n < 60; {
			var news shim.Agent
			if len(working) == 5 || len(working) > 0 && chance.IntN(10) < 3 {
				i := chance.IntN(len(working))
				news = shim.Agent{ID: working[i], Status: "done"}
				working = slices.Delete(working, i, i+1)
				s.end(news.ID)
			} else {
				n++
				news = shim.Agent{ID: fmt.Sprint("t", n), Type: c.types[chance.IntN(2)]}
				working = append(working, news.ID)
			}
			badges := byID(s.answer(shim.Question{Agents: []shim.Agent{news}, Depth: c.depth}))
			if news.Type != "" {
				s.start(news.ID, news.Type) // the host shows an agent before it writes the call
				first[news.ID] = badges[news.ID]
			}
			wantApart(t, badges, c.floor)
			for _, id := range working {
				if badges[id].Drawn != first[id].Drawn {
					t.Fatalf("%s was %+v and is %+v", id, first[id], badges[id])
				}
			}
		}
		s.wantAsCat(first, c.profile)
		if strings.Contains(s.stored(), "secret") {
			t.Error("words of the run are stored")
		}
		if err := os.RemoveAll(s.env.StateDir()); err != nil {
			t.Fatal(err)
		}
		if s.wantAsCat(first, c.profile); s.stored() != "" {
			t.Error("reading a run wrote a ledger")
		}
	}
}

func TestTheLedgerOutranksTheOrderOfTheTranscriptAndALaterFleet(t *testing.T) {
	s := newSession(t)
	badges := s.ask(shim.Agent{ID: "t2", Type: "Explore"}, shim.Agent{ID: "t1", Type: "Explore"}, shim.Agent{ID: "t3", Type: "reviewer"})
	s.start("t1", "Explore")
	s.start("t2", "Explore")
	s.start("t3", "reviewer")
	s.fleet = fleet{"reviewer": "red", "Explore": "orange"}
	s.wantAsCat(badges, colorprofile.TrueColor)
	if badges["t2"].Label != "Explore 1" || s.ask()["t3"].Fill != badges["t3"].Fill {
		t.Errorf("got %+v", badges)
	}
}

func TestOnlyTheFirstQuestionReadsTheRun(t *testing.T) {
	s := newSession(t)
	s.start("t1", "Explore")
	s.end("t1")
	s.start("t2", "Explore")
	before := s.cat(colorprofile.TrueColor).Team
	s.ask()
	s.start("unseen", "Explore")
	badges := s.ask(shim.Agent{ID: "t1", Status: "done"}, shim.Agent{ID: "t3", Type: "Explore"})
	for _, id := range []string{"lead", "t1", "t2"} {
		if badges[id].Drawn != before.Identity(id).Badge() {
			t.Errorf("%s is %+v", id, badges[id])
		}
	}
	if _, found := badges["unseen"]; found || badges["t3"].Label != "Explore 3" {
		t.Errorf("got %+v", badges)
	}
}

func TestColorChangesTheLeadAlone(t *testing.T) {
	s := newSession(t)
	before := s.ask(shim.Agent{ID: "t1", Type: "reviewer"})
	s.start("t1", "reviewer")
	s.add(map[string]any{"type": "agent-color", "agentColor": "green"})
	green := s.ask(shim.Agent{ID: "lead", Color: "green"})
	wantApart(t, green, palette.Floor{Separation: 10, WorstView: 4})
	s.wantAsCat(green, colorprofile.TrueColor)
	if green["t1"].Drawn != before["t1"].Drawn || green["lead"].Fill == before["lead"].Fill || s.ask(shim.Agent{ID: "lead"})["lead"].Fill != green["lead"].Fill {
		t.Errorf("%+v became %+v", before, green)
	}
	s.add(map[string]any{"type": "agent-color", "agentColor": "default"})
	if got := s.ask(shim.Agent{ID: "lead", Color: "default"}); got["lead"].Drawn != before["lead"].Drawn {
		t.Errorf("the lead is %+v", got["lead"])
	}
	s.wantAsCat(before, colorprofile.TrueColor)
	s.env = ostest.Env(t.TempDir())
	s.wantAsCat(before, colorprofile.TrueColor)
}

func TestAgentsWorkOnAfterClear(t *testing.T) {
	s := newSession(t)
	s.ask(shim.Agent{ID: "t1", Type: "Explore", Status: "done"}, shim.Agent{ID: "lead", Color: "pink"})
	before := s.ask(shim.Agent{ID: "t2", Type: "Explore", Status: "waiting"})
	s.id = "second"
	s.write("user", "Next.")
	s.cat(colorprofile.TrueColor).Share() // watch is there before the shim
	after := byID(s.answer(shim.Question{Continues: "first", Agents: []shim.Agent{{ID: "t3", Type: "Explore"}}}))
	wantApart(t, after, palette.Floor{Separation: 14, WorstView: 7})
	if after["t2"].Drawn != before["t2"].Drawn || after["t3"].Label != "Explore 3" || after["lead"].Fill == before["lead"].Fill || s.ledger().Waiting["t2"].IsZero() {
		t.Errorf("%+v became %+v", before, after)
	}
}

func TestAnAgentThatComesBackHasAnotherMarkIfItsColourIsTaken(t *testing.T) {
	s := newSession(t)
	first := s.ask(shim.Agent{ID: "t0", Type: "Explore", Aliases: []string{"call"}})["t0"]
	s.ask(shim.Agent{ID: "call", Status: "failed"})
	for n := 1; n < 64; n++ {
		id := fmt.Sprint("t", n)
		if s.ask(shim.Agent{ID: id, Type: "Explore"})[id].Fill == first.Fill {
			badges := s.ask(shim.Agent{ID: "t0"})
			if back := badges["t0"]; back.Fill != first.Fill || back.Label != first.Label || back.Mark != "■" || badges[id].Mark != "" {
				t.Errorf("got %+v", badges)
			}
			return
		}
		s.ask(shim.Agent{ID: id, Status: "done"})
	}
	t.Error("the colour was never given out again")
}

func TestWatchAndAShimTakeEachOthersColours(t *testing.T) {
	s := newSession(t)
	s.start("t1", "Explore")
	s.start("t2", "Explore")
	s.end("t1")
	watch := s.cat(colorprofile.ANSI256)
	watch.Share()
	badges := s.ask(shim.Agent{ID: "t4", Type: "Explore"}, shim.Agent{ID: "a2", Aliases: []string{"t2"}})
	if _, holds := badges["t1"]; holds || badges["a2"].Label != "Explore 2" || badges["t4"].Label != "Explore 3" {
		t.Errorf("got %+v", badges)
	}
	s.start("t3", "Explore")
	s.start("t4", "Explore")
	s.end("t2")
	watch = s.cat(colorprofile.TrueColor)
	watch.Share()
	badges = s.ask()
	wantApart(t, badges, palette.Floor{Separation: 14, WorstView: 7})
	if _, holds := badges["t2"]; holds || badges["t3"].Drawn != watch.Team.Identity("t3").Badge() || badges["t4"].Drawn != watch.Team.Identity("t4").Badge() {
		t.Errorf("got %+v", badges)
	}
}

func TestTheLedgerSaysWhoWaitsAndWhere(t *testing.T) {
	s := newSession(t)
	const gone = 1<<31 - 2
	s.answer(shim.Question{PID: gone, Agents: []shim.Agent{{ID: "cut off", Type: "Explore", Status: "waiting"}}})
	badges := byID(s.answer(shim.Question{PID: os.Getpid(), Agents: []shim.Agent{{ID: "a", Aliases: []string{"call"}, Name: "secret", Status: "waiting"}}}))
	if l := s.ledger(); len(badges) != 2 || badges["a"].Label != "secret" || len(l.Waiting) != 2 || l.Waiting["call"].IsZero() || l.Pane != "%3" || l.Socket != "/sockets/mine" || l.PID != os.Getpid() {
		t.Errorf("got %+v and %+v", badges, l.Presence)
	}
	if s.ask(shim.Agent{ID: "call"}); len(s.ledger().Waiting) > 0 || strings.Contains(s.stored(), "secret") {
		t.Errorf("stored %s", s.stored())
	}
	if s.answer(shim.Question{HasEnded: true}); s.ledger().Ended.IsZero() {
		t.Error("the end is not noted")
	}
	ostest.SkipUnderWine(t, "the parent is no Windows process")
	if s.answer(shim.Question{PID: -1}); !s.ledger().Ended.IsZero() || s.ledger().PID != os.Getppid() {
		t.Errorf("got %+v", s.ledger().Presence)
	}
}

func TestWithNowhereToWriteColoursComeFromTheRun(t *testing.T) {
	s := newSession(t)
	s.env = func(string) string { return "" }
	s.start("t1", "Explore")
	s.end("t1")
	badges := s.ask(shim.Agent{ID: "t2", Type: "Explore"})
	s.start("t2", "Explore")
	s.wantAsCat(badges, colorprofile.TrueColor)
}

func TestBadgesSuitTheHostsBackground(t *testing.T) {
	s := newSession(t)
	for background, ground := range map[string]string{"": "#1c1c22", "dark": "#1c1c22", "light": "#ffffff", "#444444": "#444444", "#dddddd": "#dddddd"} {
		answer := s.answer(shim.Question{Background: background, Folder: s.home})
		accent, _ := colormath.ParseHex(answer.Agents[0].Accent.Hex)
		if on, _ := colormath.ParseHex(ground); colormath.Contrast(accent, on) < 4.5 || !strings.HasPrefix(answer.Folder.Mark, "⌂") {
			t.Errorf("on %q: %+v", background, answer)
		}
	}
}
