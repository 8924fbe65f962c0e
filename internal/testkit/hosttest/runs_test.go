//go:build hosts && linux

package hosttest_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/testkit/hosttest"
)

type (
	script = hosttest.Script
	steps  = []hosttest.Step
	step   = hosttest.Step
	calls  = []hosttest.Call
	input  = map[string]any
)

// prompt starts every run. The lead's steps are the script's "lead".
const prompt = "Tidy up, cue-lead."

// task is what an agent is asked, to be answered by a list of the script.
func task(cue string) string { return "Your part is cue-" + cue + "." }

// worker is an agent that says one thing, uses a tool, and says another.
func worker(name string, tool hosttest.Call) steps {
	return steps{{Say: name + " begins.", Calls: calls{tool}}, {Say: name + " reports."}}
}

// failing is an agent whose model refuses its second request.
func failing(name string, tool hosttest.Call) steps {
	return steps{{Say: name + " begins.", Calls: calls{tool}}, {Fail: "the model is out of order"}}
}

// agent is what a run shows of one sub-agent. Lists are joined by " | ".
type agent struct {
	says   string
	ends   string
	parent string // the parent's first words; empty for the lead
}

// worked is what a [worker] leaves.
func worked(name, parent string) agent {
	return agent{name + " begins. | " + name + " reports.", "done", parent}
}

// outcome is what cat must show of a run.
type outcome struct {
	lead   string // without the model's unscripted answers, whose number depends on timing
	agents []agent
}

func (o outcome) String() string {
	lines := []string{}
	for _, a := range o.agents {
		lines = append(lines, fmt.Sprintf("\tsays %q, ends %q, under %q", a.says, a.ends, a.parent))
	}
	slices.Sort(lines)
	return fmt.Sprintf("\tthe lead says %q\n%s", o.lead, strings.Join(lines, "\n"))
}

// event is a line of cat's JSON.
type event struct{ Kind, Agent, Label, Accent, To, Text, Status string }

// parseEvents leaves out a last line that is still being written.
func parseEvents(t *testing.T, output string) (events []event) {
	t.Helper()
	for line := range strings.Lines(output[:strings.LastIndexByte(output, '\n')+1]) {
		var e event
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		events = append(events, e)
	}
	return events
}

// matches returns an error unless the events show just this outcome.
func (o outcome) matches(events []event) error {
	says, ends, parents, agents := map[string][]string{}, map[string][]string{}, map[string]string{}, []string{}
	for _, e := range events {
		switch {
		case e.Kind == "message" && e.To == "" && (e.Agent != "lead" || e.Text != hosttest.Unscripted):
			says[e.Agent] = append(says[e.Agent], e.Text)
		case e.Kind == "end":
			ends[e.Agent], parents[e.Agent] = append(ends[e.Agent], e.Status), e.To
		}
		if e.Agent != "" && e.Agent != "lead" && !slices.Contains(agents, e.Agent) {
			agents = append(agents, e.Agent)
		}
		// No script has markup, so any is the host's wrapping.
		if (e.Kind == "message" || e.Kind == "transfer") && strings.ContainsAny(e.Text, "<[{") {
			return fmt.Errorf("the host's own text is shown as %s's: %q", e.Label, e.Text)
		}
	}
	got := outcome{lead: strings.Join(says["lead"], " | ")}
	for _, id := range agents {
		a := agent{strings.Join(says[id], " | "), strings.Join(ends[id], " | "), parents[id]}
		if words := says[a.parent]; a.parent == "lead" {
			a.parent = ""
		} else if len(words) > 0 {
			a.parent = words[0]
		}
		got.agents = append(got.agents, a)
	}
	if got.String() != o.String() {
		return fmt.Errorf("got\n%s\nwant\n%s", got, o)
	}
	return nil
}

// run is a host's run that is followed from its first step.
type run struct {
	t        *testing.T
	w        *hosttest.World
	live     *hosttest.Process
	followed atomic.Bool
}

// newRun has the model play a script. All but the lead's first step wait for [run.follow].
func newRun(t *testing.T, w *hosttest.World, s script) *run {
	r, held := &run{t: t, w: w}, script{}
	for cue, list := range s {
		for turn, original := range list {
			held[cue] = append(held[cue], step{From: func(request hosttest.Request) step {
				next := original
				if next.From != nil {
					next = next.From(request)
				}
				if until := next.Until; cue != "lead" || turn > 0 {
					next.Until = func() bool { return r.followed.Load() && (until == nil || until()) }
				}
				return next
			}})
		}
	}
	w.Model.Play(held)
	return r
}

// follow starts cat once the run is listed, and lets the run go on once cat has shown something.
func (r *run) follow() {
	r.t.Helper()
	r.w.Eventually(func() error {
		if !r.w.Model.Asked("lead", 0, 1)() {
			return errors.New("the host has not asked the model")
		}
		if listed := r.w.Run("agenthue", "runs", "--format", "json"); !gjson.Get(listed.Stdout, "runs.0").Exists() {
			return fmt.Errorf("the run is not listed: %s%s", listed.Stdout, listed.Stderr)
		}
		return nil
	})
	r.live = r.w.Start("agenthue", "cat", "--follow", "--format", "json")
	r.w.Eventually(func() error {
		if r.live.Running() && r.live.Stdout() == "" {
			return errors.New("cat --follow shows nothing")
		}
		return nil
	})
	r.followed.Store(true)
}

// headless runs the host without a terminal, to its end.
func (r *run) headless(flags ...string) {
	r.t.Helper()
	host := r.w.Start(r.w.Prompt(prompt, flags...)...)
	r.follow()
	if result := host.Wait(); result.Status != 0 {
		r.t.Fatalf("the host failed: %+v", result)
	}
}

// shows checks the run as it was followed, and as it is read afterwards.
func (r *run) shows(want outcome) {
	r.t.Helper()
	r.w.Eventually(func() error {
		if !r.live.Running() {
			r.t.Fatalf("cat --follow has exited: %+v", r.live.Wait())
		}
		if err := want.matches(parseEvents(r.t, r.live.Stdout())); err != nil {
			return fmt.Errorf("live: %w", err)
		}
		return nil
	})
	finished := r.w.Output("agenthue", "cat", "--format", "json")
	if err := want.matches(parseEvents(r.t, finished)); err != nil {
		r.t.Fatalf("finished: %v", err)
	}
}
