//go:build hosts && linux

package hosttest_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/testkit/hosttest"
)

// A job is one of the four agents that a lead starts at once. The last asks for permission.
type job struct{ name, title, cue string }

func jobs() []job {
	return []job{
		{"checkout", "Map the checkout flow", "work"}, {"tax", "Find the tax rules", "work"},
		{"tests", "List payment tests", "work"}, {"orders", "Migrate the orders", "ask"},
	}
}

// A shimHost says how to drive one host through [TestShim].
type shimHost struct {
	host          hosttest.Host
	columns, rows int

	prepare  func(w *hosttest.World)                // makes the host ask before a command
	setTheme func(w *hosttest.World, isLight bool)  // nil if the host follows the terminal
	open     func(s *hosttest.Screen, isFirst bool) // waits for the prompt

	start   func(jobs []job) steps // the lead's
	command hosttest.Call          // needs permission
	asks    string                 // on the screen while the host asks

	onlyLeadAsks  bool
	keeps         []string // of the host's own screen, with or without us
	marksWhoWaits bool
}

// TestShim installs once, and then runs each host dark, light, and after an uninstall.
func TestShim(t *testing.T) {
	t.Parallel()
	for _, h := range shimHosts() {
		t.Run(string(h.host), func(t *testing.T) {
			t.Parallel()
			w := hosttest.New(t, h.host)
			h.prepare(w)
			w.Output("agenthue", "install", strings.TrimSuffix(string(h.host), "2"))
			h.showsTheTeam(t, w, false)
			h.showsTheTeam(t, w, true)
			w.Output("agenthue", "uninstall")
			h.showsNothing(t, w)
		})
	}
}

// begin starts the host and its four agents. The command that needs permission comes once mayAsk is set.
func (h shimHost) begin(w *hosttest.World, isLight, isFirst bool, mayAsk *atomic.Bool) *hosttest.Screen {
	style, colors := "fg=#eeeeee,bg=#101010", "15;0"
	if isLight {
		style, colors = "fg=#101010,bg=#ffffff", "0;15"
	}
	if h.setTheme != nil {
		h.setTheme(w, isLight)
	} else {
		w.Setenv("COLORFGBG", colors)
	}
	working, asking := steps{{Until: hosttest.Never}}, steps{{Calls: calls{h.command}, Until: mayAsk.Load}, {Until: hosttest.Never}}
	s := script{"lead": h.start(jobs()), "work": working, "ask": asking}
	if h.onlyLeadAsks {
		s["lead"], s["ask"] = append(s["lead"], asking...), working
	}
	w.Model.Play(s)
	screen := w.StyledScreen(style, h.columns, h.rows, h.host.Command())
	h.open(screen, isFirst)
	screen.Submit(prompt)
	return screen
}

func (h shimHost) showsTheTeam(t *testing.T, w *hosttest.World, isLight bool) {
	var mayAsk atomic.Bool
	screen := h.begin(w, isLight, !isLight, &mayAsk)
	defer screen.Close()
	var team []event
	w.Eventually(func() (err error) {
		team, err = matchesCat(t, w, screen, isLight)
		return err
	})
	screen.WaitFor(append([]string{"⌂  project"}, h.keeps...)...)
	expectWaiting(w, "")
	if !h.marksWhoWaits {
		keepShimScreen(t, screen, isLight)
	}

	mayAsk.Store(true)
	screen.WaitFor(h.asks)
	asker := "lead"
	if !h.onlyLeadAsks {
		asker = team[slices.IndexFunc(team, func(e event) bool { return strings.Contains(e.Text, "cue-ask") })].Label
	}
	expectWaiting(w, asker)
	if h.marksWhoWaits {
		w.Eventually(func() error {
			if shown := strings.Join(strings.Fields(strings.ReplaceAll(screen.Text(), "△", "")), " "); !strings.Contains(shown, asker+" needs you") {
				return fmt.Errorf("%s has no mark in\n%s", asker, screen.Text())
			}
			return nil
		})
		keepShimScreen(t, screen, isLight)
	}
	// One run is answered, and the other's host is killed.
	if isLight {
		screen.Close()
		if h.host == hosttest.Opencode2 {
			w.Run("opencode", "service", "stop")
		}
	} else {
		screen.Answer(h.asks)
	}
	expectWaiting(w, "")
	for _, request := range w.Model.Requests() {
		if strings.Contains(request.Body, "⌂") || strings.Contains(request.Body, `\u001b`) {
			t.Fatalf("a badge has reached the model: %s", request.Body)
		}
	}
}

func (h shimHost) showsNothing(t *testing.T, w *hosttest.World) {
	var mayAsk atomic.Bool
	mayAsk.Store(true)
	screen := h.begin(w, false, false, &mayAsk)
	defer screen.Close()
	screen.WaitFor(h.keeps...)
	screen.WaitFor(h.asks)
	for _, sign := range []string{"⌂", "needs you", "agenthue", "Hook", "failed"} {
		if shown := screen.Text(); strings.Contains(shown, sign) {
			t.Errorf("after uninstall, the screen has %q:\n%s", sign, shown)
		}
	}
}

// matchesCat returns the four agents, each with its task for a text, if the screen has each one's badge as cat draws it.
func matchesCat(t *testing.T, w *hosttest.World, screen *hosttest.Screen, isLight bool) (team []event, err error) {
	cat := []string{"agenthue", "cat", "--profile", "truecolor", "--theme", "default"}
	if isLight {
		cat[len(cat)-1] = "catppuccin-latte"
	}
	tasks := map[string]string{}
	for _, e := range parseEvents(t, w.Run(append(cat, "--format", "json")...).Stdout) {
		if e.Kind == "transfer" {
			tasks[e.To] = e.Text
		} else if e.Kind == "start" {
			e.Text = tasks[e.Agent]
			team = append(team, e)
		}
	}
	drawn, shown, fills := hosttest.RowsOf(w.Run(append(cat, "--color", "always")...).Stdout), screen.Rows(), map[string]bool{}
	for _, agent := range team {
		want := fillsOf(drawn, agent.Label)
		if got := fillsOf(shown, agent.Label); len(want) == 0 || !slices.Contains(got, want[0]) {
			return nil, fmt.Errorf("%s is on %q, and in cat on %q, in\n%s", agent.Label, got, want, screen.Text())
		}
		fills[want[0]] = true
	}
	if len(fills) != len(jobs()) {
		return nil, fmt.Errorf("cat has %d colours for %v, and the screen is\n%s", len(fills), team, screen.Text())
	}
	return team, nil
}

// fillsOf lists the backgrounds behind a label.
func fillsOf(rows []hosttest.Row, label string) (fills []string) {
	for _, row := range rows {
		if _, fill := row.Colors(" " + label + " "); fill != "" {
			fills = append(fills, fill)
		}
	}
	return fills
}

// expectWaiting waits until status has this agent as waiting and no other. "" is none.
func expectWaiting(w *hosttest.World, label string) {
	w.Eventually(func() error {
		status := w.Run("agenthue", "status", "--format", "json")
		var waiting []string
		for _, found := range gjson.Get(status.Stdout, `runs.#.agents.#(status=="waiting")#.label|@flatten`).Array() {
			waiting = append(waiting, found.Str)
		}
		if strings.Join(waiting, ", ") != label || !gjson.Get(status.Stdout, "runs").IsArray() {
			return fmt.Errorf("%q wait, want %q: %s%s", waiting, label, status.Stdout, status.Stderr)
		}
		return nil
	})
}

// keepShimScreen saves a screen for scripts/pictures-of-hosts, if -screens asks for that.
func keepShimScreen(t *testing.T, screen *hosttest.Screen, isLight bool) {
	t.Helper()
	t.Run(map[bool]string{false: "dark", true: "light"}[isLight], func(t *testing.T) { keepScreen(t, screen) })
}

// Gemini CLI draws nothing of ours, and does not say which agent asks.
func TestGeminiTellsThatItWaits(t *testing.T) {
	t.Parallel()
	w := hosttest.New(t, hosttest.Gemini)
	w.Output("agenthue", "install", "gemini")
	w.Model.Play(script{"lead": {{Calls: calls{{Tool: "run_shell_command", Input: input{"command": "touch orders.sql"}}}}, {Say: "All over."}}})
	screen := w.Screen(100, 40, "gemini")
	screen.WaitFor("Type your message")
	screen.Submit(prompt)
	screen.WaitFor("Allow once")
	expectWaiting(w, "lead")
	screen.Answer("Allow once")
	screen.WaitFor("All over.")
	expectWaiting(w, "")
}
