//go:build hosts && linux

package hosttest_test

import (
	"fmt"
	"regexp"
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
	ownLine       string // of the person's status line, which shows even if agenthue hangs
	defaultLine   string // of the host's, which ours replaces
	marksWhoWaits bool
	neverWaits    bool // for agenthue, so it is tried with one that hangs
}

// TestShim installs once, and then runs each host dark, light, with the program gone or hung, and after an uninstall.
func TestShim(t *testing.T) {
	t.Parallel()
	for _, h := range shimHosts() {
		t.Run(string(h.host), func(t *testing.T) {
			t.Parallel()
			w := hosttest.New(t, h.host)
			h.prepare(w)
			w.Output("agenthue", "install", h.host.Command())
			h.showsTheTeam(t, w, false)
			h.showsTheTeam(t, w, true)
			if problems := w.Run("agenthue", "doctor", h.host.Command(), "--format", "json").Stdout; !hasNoProblemButItsVersion(problems) {
				t.Errorf("the colours show, but doctor says %s", problems)
			}
			const program = "home/.local/share/agenthue/agenthue"
			w.Output("rm", w.Path(program))
			if h.neverWaits || h.ownLine != "" {
				w.Write(program, "#!/bin/sh\nexec sleep 100\n")
				w.Output("chmod", "+x", w.Path(program))
			}
			h.showsNothing(t, w, h.ownLine)
			w.Output("agenthue", "uninstall")
			h.showsNothing(t, w, h.ownLine, h.defaultLine)
		})
	}
}

// hasNoProblemButItsVersion reads doctor's JSON. The suite is also run on hosts newer than those tried.
func hasNoProblemButItsVersion(report string) bool {
	problems := gjson.Get(report, "hosts.0.problems")
	return problems.IsArray() && !problems.Get(`#(what!%"*newer*")`).Exists()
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
	var flags []string
	if isLight && h.setTheme != nil {
		flags = []string{"--theme", "catppuccin-latte"} // which stands in where only the host is known to be light
	}
	w.Eventually(func() (err error) {
		team, err = matchesCat(t, w, screen, flags)
		return err
	})
	screen.WaitFor("⌂  project", h.ownLine, h.defaultLine)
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
		screen.WaitFor("⌂  project")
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

func (h shimHost) showsNothing(t *testing.T, w *hosttest.World, kept ...string) {
	var mayAsk atomic.Bool
	screen := h.begin(w, false, false, &mayAsk)
	defer screen.Close()
	screen.WaitFor(kept...)
	mayAsk.Store(true)
	screen.WaitFor(h.asks)
	// Whole words, since Codex draws its agents' names at random, and one is Hooke.
	signs, shown := regexp.MustCompile(`⌂|agenthue/|\b(needs you|Hooks?|failed|Status line)\b`), screen.Text()
	if sign := signs.FindString(shown); sign != "" {
		t.Errorf("without agenthue, the screen has %q:\n%s", sign, shown)
	}
}

// matchesCat returns the four agents, each with its task for a text, if the screen has each one's badge as cat draws it.
func matchesCat(t *testing.T, w *hosttest.World, screen *hosttest.Screen, flags []string) (team []event, err error) {
	cat := append([]string{"agenthue", "cat", "--profile", "truecolor"}, flags...)
	tasks := map[string]string{}
	for _, e := range parseEvents(t, w.Run(slices.Concat(cat, []string{"--format", "json"})...).Stdout) {
		switch e.Kind {
		case "transfer":
			tasks[e.To] = e.Text
		case "start":
			e.Text = tasks[e.Agent]
			team = append(team, e)
		}
	}
	drawn, shown, colors := hosttest.RowsOf(w.Run(slices.Concat(cat, []string{"--color", "always"})...).Stdout), screen.Rows(), map[string]bool{}
	for _, agent := range team {
		want := badgesOf(drawn, agent.Label)
		if got := badgesOf(shown, agent.Label); len(want) == 0 || !slices.Contains(got, want[0]) {
			return nil, fmt.Errorf("%s is %q, and in cat %q, in\n%s", agent.Label, got, want, screen.Text())
		}
		colors[want[0]] = true
	}
	if len(colors) != len(jobs()) {
		return nil, fmt.Errorf("cat has %d colours for %v, and the screen is\n%s", len(colors), team, screen.Text())
	}
	return team, nil
}

// badgesOf lists the colours of each badge that has a label.
func badgesOf(rows []hosttest.Row, label string) (colors []string) {
	for _, row := range rows {
		if text, fill := row.Colors(" " + label); fill != "" {
			colors = append(colors, text+" on "+fill)
		}
	}
	return colors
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
