// Package report sums up a run: who did what, for how long, and at what cost.
// It writes that as a screen of text or as JSON.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/runteam"
)

// Report is a sink that keeps what there is to say of a run, and none of its text.
type Report struct {
	*runteam.Run
	run.Tracker

	// OnEvent, if set, is given each event with its place on the timeline.
	OnEvent  func(e *run.Event, at time.Time) error
	OnDamage func(path string, line int, cause string)
}

func (r *Report) Event(e *run.Event) error {
	r.Apply(e)
	at := r.Track(&r.State, e, cmp.Or(e.Time, r.Updated))
	if e.Kind == run.Join && r.Timeline.Lane(e.Agent) == nil {
		return fmt.Errorf("it has more than %d names, which is too many for a report", run.MaxAgents)
	}
	if r.OnEvent != nil {
		return r.OnEvent(e, at)
	}
	return nil
}

// Conclude gives each agent the status that it has now. Call it once the run is read.
func (r *Report) Conclude(signs run.Signs) {
	for _, a := range r.Snapshot(&r.State, signs).Agents {
		a.Status, a.Question = a.Reported(), a.OpenQuestion()
	}
}

func (r *Report) Damaged(path string, line int, cause string) {
	r.Apply(&run.Event{Kind: run.Gap, Text: run.DamageGap})
	r.OnDamage(path, line, cause)
}

// Totals is what some agents did between them.
type Totals struct {
	Tools, FailedTools int
	Tokens             run.Tokens
}

// Sum adds up agents.
func Sum(agents ...*run.Agent) (t Totals) {
	for _, a := range agents {
		t.Tools, t.FailedTools, t.Tokens = t.Tools+a.Tools, t.FailedTools+a.FailedTools, t.Tokens.Plus(a.Tokens)
	}
	return t
}

// Totals is the whole run's, with the tokens that it puts down to no agent.
func (r *Report) Totals() Totals {
	t := Sum(r.Agents...)
	t.Tokens = t.Tokens.Plus(r.Unassigned)
	return t
}

// TokenKinds is "1.2k in, 300 out, 45.0k cache read", without the kinds that are 0.
func (t Totals) TokenKinds() string {
	var kinds []string
	for i, count := range [...]int{t.Tokens.Input, t.Tokens.Output, t.Tokens.CacheRead, t.Tokens.CacheWrite} {
		if count > 0 {
			kinds = append(kinds, draw.Compact(count)+[...]string{" in", " out", " cache read", " cache write"}[i])
		}
	}
	return strings.Join(kinds, ", ")
}

// Statuses is "1 waiting, 11 done": how agents stand, the most pressing first.
func Statuses(agents []*run.Agent) string {
	counts := map[run.Status]int{}
	for _, a := range agents {
		counts[a.Status]++
	}
	var parts []string
	for _, status := range slices.SortedFunc(maps.Keys(counts), func(a, b run.Status) int { return urgency(b) - urgency(a) }) {
		parts = append(parts, strconv.Itoa(counts[status])+" "+string(status))
	}
	return strings.Join(parts, ", ")
}

func urgency(s run.Status) int {
	return slices.Index([]run.Status{
		run.Done, run.Idle, run.Stopped, run.Queued, run.Running, run.Failed, run.Waiting,
	}, s)
}

// Duration is how long an agent has been at work, or "" if the run does not say.
func (r *Report) Duration(a *run.Agent) string { return duration(r.Timeline.Worked(a.ID)) }

// LogLines is how many lines some agents wrote, if the run is a plain log.
func (r *Report) LogLines(agents ...*run.Agent) (count int) {
	for _, a := range agents {
		count += r.Timeline.Lane(a.ID).Lines
	}
	return count
}

// TickMeaning is what the ticks on the run's lanes stand for.
func (r *Report) TickMeaning() string {
	if r.LogLines(r.Agents...) > 0 {
		return "lines"
	}
	return "tool calls"
}

// Period is when the run began, and when it last did anything. Both are zero if it
// does not say.
func (r *Report) Period() (start, end time.Time) {
	if r.Timeline.IsUntimed {
		return start, end
	}
	return r.Timeline.Start, r.Timeline.End
}

// Length is how long the run has lasted, or "" if it does not say.
func (r *Report) Length() string {
	start, end := r.Period()
	return duration(end.Sub(start), !start.IsZero())
}

func duration(d time.Duration, isKnown bool) string {
	switch {
	case !isKnown:
		return ""
	case d < time.Second:
		return "<1s"
	}
	return draw.Duration(d)
}

// An Alert is an agent that needs the human, and why.
type Alert struct {
	*run.Agent
	Text string // its question, or why it failed
}

// Verb is what goes between the agent's name and the text.
func (a Alert) Verb() string {
	switch {
	case a.Status == run.Waiting:
		return "asks:"
	case a.Text != "":
		return "failed:"
	}
	return "failed"
}

// Alerts lists the agents that wait for the human, and then those that failed.
func (r *Report) Alerts() (alerts []Alert) {
	for _, status := range [...]run.Status{run.Waiting, run.Failed} {
		for _, a := range r.Agents {
			if a.Status == status {
				alerts = append(alerts, Alert{a, cmp.Or(a.Question, a.Activity)})
			}
		}
	}
	return alerts
}

// File is a file that was edited, and by whom.
type File struct {
	Path   string   `json:"path"`
	Agents []string `json:"agents"`
}

// OverlapsHeading stands over the files that several agents edited.
const OverlapsHeading = "Edited by more than one agent"

// EditsHeading stands over the other files.
func EditsHeading(hasOverlaps bool) string {
	if hasOverlaps {
		return "Other files edited"
	}
	return "Files edited"
}

// Files lists the edited files by path: those that several agents edited, and the rest.
func (r *Report) Files() (overlaps, others []File) {
	editors := map[string][]string{}
	for _, a := range r.Agents {
		for _, path := range a.Edited {
			path = filepath.ToSlash(path)
			editors[path] = append(editors[path], a.ID)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(editors)) {
		if file := (File{path, editors[path]}); len(file.Agents) > 1 {
			overlaps = append(overlaps, file)
		} else {
			others = append(others, file)
		}
	}
	return overlaps, others
}

// ShortPath leaves the run's folder off a path that lies in it. It has slashes on every system.
func (r *Report) ShortPath(path string) string {
	if short, isInside := project.Inside(r.Folder, path); isInside && r.Folder != "" {
		path = short
	}
	return filepath.ToSlash(path)
}
