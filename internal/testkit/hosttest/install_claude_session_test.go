//go:build hosts && linux

package hosttest_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/install/nudge"
	"github.com/agenthue/agenthue/internal/testkit/hosttest"
	"github.com/agenthue/agenthue/palette"
)

// jobColors returns the colour of each of some jobs in the panel, once all have the colour that cat gives them.
// The agent of job N is described as "Job N", and begins what it says with that.
func jobColors(t *testing.T, w *hosttest.World, screen *hosttest.Screen, jobs []int, flags []string) (colors []string) {
	t.Helper()
	w.Eventually(func() error {
		var want []string
		colors = nil
		for _, job := range jobs {
			got := backgrounds(screen, fmt.Sprintf(`◯ \S? ?([\w-]+(?: \d+)?) +Job %d\b`, job))
			if colors = append(colors, got...); len(got) != 1 || got[0] == "" {
				return fmt.Errorf("job %d has %q in\n%s", job, got, screen.Text())
			}
		}
		events := parseEvents(t, w.Run(append([]string{"agenthue", "cat", "--format", "json"}, flags...)...).Stdout)
		for _, job := range jobs {
			if at := slices.IndexFunc(events, func(e event) bool { return strings.HasPrefix(e.Text, fmt.Sprint("Job ", job, " ")) }); at >= 0 {
				want = append(want, events[at].Accent)
			}
		}
		if !slices.Equal(colors, want) {
			return fmt.Errorf("jobs %v have %q, and in cat %q", jobs, colors, want)
		}
		return nil
	})
	return colors
}

// Two agents work throughout a long session, and three more in each round, so that the palette is used up several times.
const rounds, perRound, stayers = 20, 3, 2

// longScript has a round's agents end once now has passed that round. It returns the jobs that each round starts.
func longScript(read hosttest.Call, now *atomic.Int64) (script, map[int][]int) {
	after := func(round int) func() bool { return func() bool { return now.Load() > int64(round) } }
	play, jobsOf := script{}, map[int][]int{}
	for job := range stayers + rounds*perRound {
		cue, round := "job"+strconv.Itoa(job), max(job-stayers, 0)/perRound
		says := step{Say: fmt.Sprint("Job ", job, " goes on."), Calls: calls{read}}
		play[cue] = steps{says, {Say: "Finished.", Until: after(round)}}
		if job < stayers {
			play[cue] = nil
			for round := range rounds + 1 {
				says.Until = after(round - 1)
				play[cue] = append(play[cue], says)
			}
		}
		lead := "round" + strconv.Itoa(round)
		if play[lead] == nil {
			play[lead] = steps{{Say: "Off they go."}, {Say: "Under way."}}
		}
		play[lead][0].Calls = append(play[lead][0].Calls, claudeAgent("Explore", cue, input{"description": fmt.Sprint("Job ", job)}))
		jobsOf[round] = append(jobsOf[round], job)
	}
	return play, jobsOf
}

// runCommand types a command, and waits for its output or, if it has none, for an empty conversation.
func runCommand(w *hosttest.World, screen *hosttest.Screen, command, output string) {
	screen.Submit(command)
	screen.WaitFor(output)
	w.Eventually(func() error {
		if shown := screen.Text(); output == "" && strings.Contains(shown, "cue-round") {
			return fmt.Errorf("the screen is not cleared:\n%s", shown)
		}
		return nil
	})
}

func TestClaudeLongSession(t *testing.T) {
	commands := map[int][2]string{
		3: {"/color green", "set to: green"}, 6: {"/clear", ""}, 9: {"/color red", "set to: red"}, 12: {"/color default", "reset to default"}, 14: {"/clear", ""},
	}
	for _, l := range looks()[:2] {
		t.Run(l.profile, func(t *testing.T) {
			t.Parallel()
			w, read := claudeWorld(t)
			flags := l.install(w)
			var now atomic.Int64
			play, jobsOf := longScript(read, &now)
			w.Model.Play(play)

			screen := claudeScreen(w, 110, 44)
			var first []string
			for round := range rounds {
				if command, isDue := commands[round]; isDue {
					runCommand(w, screen, command[0], command[1])
				}
				// The last round's agents end, and the two that stay say something.
				now.Store(int64(round))
				waitForAgentsAtWork(w, min(round, 1)*stayers)
				screen.Submit(fmt.Sprint("Go on, cue-round", round, "."))
				jobs := jobsOf[round]
				if round > 0 {
					jobs = append([]int{0, 1}, jobs...)
				}
				colors := jobColors(t, w, screen, jobs, flags)
				if round == 0 {
					first = colors[:stayers]
					keepScreenAs(t, screen, "first")
				}
				var swatches []palette.Swatch
				for _, hex := range colors {
					fill, _ := colormath.ParseHex(hex)
					swatches = append(swatches, palette.Swatch{Fill: palette.Ink{RGB: fill}})
					if round <= 1 && nudge.Chroma(fill) < 20 {
						t.Errorf("%s, one of the first eight badges, is nearly grey", hex)
					}
				}
				if got := palette.Measure(swatches); !got.Meets(palette.Floor{Separation: 14, WorstView: 7}) || !slices.Equal(colors[:stayers], first) {
					t.Fatalf("round %d: %q lie %.1f / %.1f apart, and began as %q", round, colors, got.Separation, got.WorstView, first)
				}
			}
			keepScreenAs(t, screen, "last")
		})
	}
}

// waitForAgentsAtWork waits until status has an idle lead, and so many other agents that run.
func waitForAgentsAtWork(w *hosttest.World, agents int) {
	w.Eventually(func() error {
		status := w.Output("agenthue", "status", "--format", "json")
		running := gjson.Get(status, `runs.0.agents.#(status=="running")#|#(id!="lead")#|#`).Int()
		if int(running) != agents {
			return fmt.Errorf("want %d agents at work, got %s", agents, status)
		}
		return nil
	})
}

func TestClaudeShowsWhoAsks(t *testing.T) {
	const longName = "reviewer-of-database-changes" // the longest that the host does not cut
	for _, l := range []look{looks()[0], looks()[3]} {
		t.Run(l.theme, func(t *testing.T) {
			t.Parallel()
			w, read := claudeWorld(t)
			w.Write("project/.claude/agents/long.md", "---\nname: "+longName+"\ndescription: Helps.\n---\nHelp.\n")
			flags := l.install(w)
			var mayAsk atomic.Bool
			play, start := script{}, calls{}
			for job, kind := range []string{"Explore", longName, "general-purpose", "general-purpose"} {
				cue := "job" + strconv.Itoa(job)
				play[cue] = steps{{Say: fmt.Sprint("Job ", job, " begins."), Calls: calls{read}}, {Until: hosttest.Never}}
				start = append(start, claudeAgent(kind, cue, input{"description": fmt.Sprint("Job ", job)}))
			}
			touch := hosttest.Call{Tool: "Bash", Input: input{"command": "touch new.txt"}}
			play["job3"] = slices.Insert(play["job3"], 1, step{Say: "I need a file.", Calls: calls{touch}, Until: mayAsk.Load})
			// So much text that the conversation fills the view, which leaves the prompt no room for a plugin.
			play["lead"] = steps{{Say: strings.Repeat("Thinking.\n\n", 20), Calls: start}, {Say: "Under way."}}
			w.Model.Play(play)

			screen := claudeScreen(w, 110, 36)
			screen.Submit(prompt)
			colors := jobColors(t, w, screen, []int{0, 1, 2, 3}, flags)
			labels := []string{"Explore 1", longName + " 1", "general-purpose 1", "general-purpose 2"}
			waitedFor := func(label string) string { return `^ +(?:[^◯├└]* )?(` + label + `)(?: |$)` }
			var all []string
			for _, label := range labels {
				all = append(all, showsBadge(w, screen, waitedFor(label)))
			}
			if slices.Sort(all); !slices.Equal(all, slices.Sorted(slices.Values(colors))) {
				t.Errorf("the agents that are waited for have %q, and the panel %q", all, colors)
			}
			for _, label := range labels {
				showsBadge(w, screen, `◯ +(`+label+`) +Job`)
			}
			keepScreenAs(t, screen, "panel")

			mayAsk.Store(true)
			screen.WaitFor("Do you want to proceed?")
			if got := showsBadge(w, screen, `(general-purpose \d) +asks for permission · Job 3`); got != colors[3] {
				t.Errorf("the agent that asks has %s, want %s", got, colors[3])
			}
			waitForAskers := func(want string) {
				w.Eventually(func() error {
					status := w.Output(append([]string{"agenthue", "status", "--format", "json"}, flags...)...)
					if got := gjson.Get(status, `runs.0.agents.#(status=="waiting")#.accent`).Raw; got != want {
						return fmt.Errorf("want %s to wait, got %s", want, status)
					}
					return nil
				})
			}
			waitForAskers(`["` + colors[3] + `"]`)
			keepScreenAs(t, screen, "prompt")
			screen.Answer("Do you want to proceed?")
			waitForAskers(`[]`)

			// The second row of the panel is the first agent's, whose conversation Enter shows.
			screen.WaitFor("↓ to manage")
			screen.Select("Down", `❯ [●◯] +\S+`, `◯`)
			screen.PressUntil("Enter", "Message @")
			onShow := showsBadge(w, screen, `^ +(\S+ \d) +\[-\]`)
			if row := backgrounds(screen, `❯ ● \S? ?([\w-]+ \d) +Job`); !slices.Equal(row, []string{onShow}) {
				t.Errorf("the agent on show has %s, and its row %q", onShow, row)
			}
			keepScreenAs(t, screen, "on-show")
		})
	}
}

// showsBadge waits for one row that matches, with a colour behind all of the pattern's first group, and returns that colour.
func showsBadge(w *hosttest.World, screen *hosttest.Screen, pattern string) (color string) {
	w.Eventually(func() error {
		got := backgrounds(screen, pattern)
		if len(got) != 1 || got[0] == "" {
			return fmt.Errorf("%s has %q in\n%s", pattern, got, screen.Text())
		}
		color = got[0]
		return nil
	})
	return color
}

func TestClaudeBadgesATeammatesMessage(t *testing.T) {
	t.Parallel()
	w, _ := claudeWorld(t)
	w.Setenv("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", "1")
	flags := looks()[0].install(w)
	play, start := script{}, calls{}
	for job, name := range []string{"ada", "ben"} {
		play[name] = steps{
			{Say: fmt.Sprint("Job ", job, " begins."), Calls: calls{loadTool("SendMessage")}},
			{Say: "Writing.", Calls: calls{sendMessage("team-lead", "It is in lex.go.")}, Until: w.Model.Asked("lead", 1+job, 1)},
			{Until: hosttest.Never},
		}
		start = append(start, claudeAgent("general-purpose", name, input{"name": name, "description": fmt.Sprint("Job ", job)}))
	}
	play["lead"] = steps{{Say: "Off they go.", Calls: start}, {Say: "Under way."}, {Say: "Thank you."}}
	w.Model.Play(play)
	screen := claudeScreen(w, 110, 40, "--teammate-mode", "in-process")
	screen.Submit(prompt)
	colors := jobColors(t, w, screen, []int{0, 1}, flags)
	screen.WaitFor("Message from @ada", "Message from @ben")
	for job, name := range []string{"ada", "ben"} {
		if got := showsBadge(w, screen, `^ +(`+name+`) *$`); got != colors[job] {
			t.Errorf("%s's message has %s, want %s", name, got, colors[job])
		}
	}
	keepScreen(t, screen)
}

func TestClaudeFollowsItsOwnTheme(t *testing.T) {
	t.Parallel()
	w, read := claudeWorld(t)
	flags := looks()[0].install(w)
	busy(w, read, nil, nil)
	screen := claudeScreen(w, 110, 44)
	screen.Submit(prompt)
	showsCatColors(t, w, screen, panelRow, 2, flags...)
	screen.Submit("/theme")
	screen.WaitFor("Choose the text style")
	screen.Select("Up", `❯ .*(mode|agenthue).*`, `❯ +Light mode$`)
	screen.Answer("Choose the text style")
	showsCatColors(t, w, screen, panelRow, 2, append(flags, "--theme", "catppuccin-latte")...)
}

func TestDoctorKnowsWhatTurnsClaudesPluginOff(t *testing.T) {
	for want, turnOff := range map[string]func(*hosttest.World){
		"disableAllHooks":      func(w *hosttest.World) { addSettings(w, `"disableAllHooks": true`) },
		"claude plugin enable": func(w *hosttest.World) { w.Output("claude", "plugin", "disable", "agenthue@skills-dir") },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			w, read := claudeWorld(t)
			w.Output("agenthue", "install")
			if strings.Contains(w.Run("agenthue", "doctor").Stdout, "plugin") {
				t.Error("doctor finds fault with a fresh install")
			}
			turnOff(w)
			if result := w.Run("agenthue", "doctor"); result.Status != 1 || !strings.Contains(result.Stdout, want) {
				t.Errorf("doctor exits %d, and says %s", result.Status, result.Stdout)
			}
			busy(w, read, nil, nil)
			screen := claudeScreen(w, 110, 30)
			screen.Submit(prompt)
			showsPlainRows(t, w, screen, 2)
		})
	}
}
