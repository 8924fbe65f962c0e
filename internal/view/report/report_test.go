package report_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"
	"pgregory.net/rapid"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/runteam"
	"github.com/agenthue/agenthue/internal/testkit/property"
	"github.com/agenthue/agenthue/internal/view/report"
	"github.com/agenthue/agenthue/theme"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC
	os.Exit(m.Run())
}

// madeUp is a run of so many agents. Each edits a file of its own, and every
// fourth a shared one too. The last waits, and the one before it fails.
func madeUp(count int, name string, profile colorprofile.Profile) *report.Report {
	r := &report.Report{Run: runteam.New(runteam.NewTeam(theme.Default(), profile, agenthue.ByOrder), nil)}
	now := time.Date(2026, 3, 9, 9, 0, 0, 0, time.UTC)
	add := func(e run.Event) {
		now = now.Add(3 * time.Second)
		e.Time = now
		_ = r.Event(&e)
	}
	add(run.Event{Kind: run.Folder, Text: "/shop"})
	add(run.Event{Kind: run.Join, Agent: "lead", Info: &run.AgentInfo{ID: "lead"}})
	add(run.Event{Kind: run.Message, Text: "Move every package to the new " + name + " API."})
	for i := 1; i < count; i++ {
		id, parent := "a"+strconv.Itoa(i), "lead"
		if i%3 == 0 {
			parent = "a" + strconv.Itoa(i-1)
		}
		add(run.Event{Kind: run.Join, Agent: id, Info: &run.AgentInfo{ID: id, Parent: parent, Type: name, Description: "Move package " + id}})
		add(run.Event{Kind: run.Transfer, Agent: parent, To: id, Call: id})
		add(run.Event{Kind: run.Start, Agent: id, Status: run.Running})
		add(run.Event{Kind: run.Usage, Agent: id, Tokens: run.Tokens{Input: 1000 * (i % 17), Output: 300}})
		for n, path := range []string{"internal/services/" + name + "/" + id + "/client.go", "go.mod"}[:1+min(i%4, 2)%2] {
			add(run.Event{Kind: run.Tool, Agent: id, Tool: "Edit", Call: id + strconv.Itoa(n), Edits: []string{path}})
			add(run.Event{Kind: run.Result, Agent: id, Call: id + strconv.Itoa(n), Status: run.Done})
		}
		switch i {
		case count - 1:
			add(run.Event{Kind: run.Tool, Agent: id, Tool: "ExitPlanMode", Question: "Drop the old client.\nThen tag a release."})
		case count - 2:
			add(run.Event{Kind: run.Result, Agent: id, Status: run.Failed})
			add(run.Event{Kind: run.End, Agent: id, Status: run.Failed, Text: "out of turns"})
		default:
			add(run.Event{Kind: run.End, Agent: id, Status: run.Done})
		}
	}
	return r
}

func TestScreens(t *testing.T) {
	var out strings.Builder
	for _, c := range []struct{ agents, width, height int }{{1, 80, 23}, {5, 80, 23}, {7, 80, 0}, {14, 80, 23}, {500, 80, 23}, {500, 160, 49}, {5, 40, 23}} {
		lines := madeUp(c.agents, "coder", colorprofile.ASCII).Lines(c.width, c.height)
		fmt.Fprintf(&out, "-- %d agents, %d by %d\n%s\n", c.agents, c.width, c.height, strings.Join(lines, "\n"))
	}
	golden.RequireEqual(t, out.String())
}

func TestAScreenFitsAndShowsWhoWaits(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"x", "レビュー担当", "👩‍💻", strings.Repeat("long", 30)}).Draw(t, "name")
		r := madeUp(rapid.IntRange(2, 40).Draw(t, "agents"), name, colorprofile.Profile(rapid.IntRange(2, 5).Draw(t, "profile")))
		width, height := rapid.IntRange(20, 220).Draw(t, "width"), rapid.IntRange(report.LeastHeight, 70).Draw(t, "height")
		lines := r.Lines(width, height)
		screen := ansi.Strip(strings.Join(lines, "\n"))
		if len(lines) > height || !strings.Contains(screen, "asks:") {
			t.Fatalf("%d lines:\n%s", len(lines), screen)
		}
		for _, line := range append(lines, r.Lines(width, 0)...) {
			if ansi.StringWidth(line) > width || strings.Contains(line, "\n") {
				t.Fatalf("drew %q", line)
			}
		}
	})
}

func TestAFullReportLeavesNothingOut(t *testing.T) {
	screen := strings.Join(madeUp(300, "coder", colorprofile.ASCII).Lines(100, 0), "\n")
	for i := 1; i < 300; i++ {
		if !strings.Contains(screen, fmt.Sprintf("/a%d/client.go", i)) || !strings.Contains(screen, fmt.Sprintf("Move package a%d\n", i)) {
			t.Fatalf("agent %d is missing", i)
		}
	}
}

func TestLongNamesStillDiffer(t *testing.T) {
	r := &report.Report{Run: runteam.New(agenthue.NewTeam(agenthue.WithProfile(colorprofile.ASCII)), nil)}
	for _, id := range []string{"review-payments-service-backend", "review-payments-service-frontend"} {
		_ = r.Event(&run.Event{Kind: run.Join, Agent: id, Info: &run.AgentInfo{ID: id, Name: id}})
	}
	if screen := strings.Join(r.Lines(60, 0), "\n"); strings.Count(screen, "backend") != 2 || strings.Count(screen, "frontend") != 2 {
		t.Errorf("the table or the timeline does not tell them apart:\n%s", screen)
	}
}

func TestTheTitleIsTheFirstRequest(t *testing.T) {
	for want, said := range map[string][]string{
		"Fix it.": {"/model", "Fix it.", "", "Thanks."},
		"/review": {"/clear", "/review", "", "Thanks."},
		"Go on.":  {"", "Go on."},
	} {
		r := &report.Report{Run: runteam.New(agenthue.NewTeam(), nil)}
		for _, typed := range said {
			e := run.Event{Kind: run.Message, Text: typed}
			if typed == "" {
				e.Agent, e.Text = "lead", "A reply."
			}
			_ = r.Event(&e)
		}
		if r.Title != want {
			t.Errorf("the title is %q, want %q", r.Title, want)
		}
	}
}

func TestEndlessNamesAreRefused(t *testing.T) {
	r := &report.Report{Run: runteam.New(agenthue.NewTeam(agenthue.WithProfile(colorprofile.NoTTY)), nil)}
	for i := range run.MaxAgents + 1 {
		id := strconv.Itoa(i)
		if err := r.Event(&run.Event{Kind: run.Join, Agent: id, Info: &run.AgentInfo{ID: id}}); (err != nil) != (i == run.MaxAgents) {
			t.Fatalf("name %d gave %v", i, err)
		}
	}
}

func TestWhatIsCounted(t *testing.T) {
	r := madeUp(1, "coder", colorprofile.ASCII)
	start := r.Updated
	for _, step := range []struct {
		second int
		run.Event
	}{
		{10, run.Event{Kind: run.Tool, Agent: "lead", Call: "q", Question: "Which?"}},
		{70, run.Event{Kind: run.Result, Agent: "lead", Call: "q", Status: run.Done}},
		{75, run.Event{Kind: run.Usage, Agent: "lead", Tokens: run.Tokens{Input: 100}}},
		{75, run.Event{Kind: run.TurnEnd, Agent: "lead"}},
		{99, run.Event{Kind: run.Usage, Tokens: run.Tokens{Input: 20}}},
	} {
		step.Time = start.Add(time.Duration(step.second) * time.Second)
		_ = r.Event(&step.Event)
	}
	if got := r.Duration(r.Agents[0]); got != "15s" {
		t.Errorf("without its wait and its rest, the lead worked for %s", got)
	}
	if own, all := r.Agents[0].Tokens.Input, r.Totals().Tokens.Input; own != 100 || all != 120 {
		t.Errorf("the lead has %d tokens of %d", own, all)
	}
}
