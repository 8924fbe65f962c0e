package watch

import (
	"context"
	_ "embed"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/live"
)

//go:embed demo.txt
var demoScript string

// Demo replays an invented run from a start, with step as the script's tenth of a second.
func Demo(start time.Time, step time.Duration) live.Target {
	read := func(ctx context.Context, sink run.Sink) error {
		clock, contexts, out := start, map[string]int{}, run.Emitter{Sink: sink}
		for line := range strings.Lines(demoScript) {
			fields := append(strings.SplitN(strings.TrimSpace(line), "|", 5), "", "", "")
			tenths, err := strconv.Atoi(fields[0])
			if err != nil {
				continue // a comment
			}
			select {
			case <-time.After(time.Duration(tenths) * step):
			case <-ctx.Done():
				return ctx.Err()
			}
			clock = clock.Add(time.Duration(tenths) * time.Second / 10)
			kind, agent := run.Kind(fields[1]), fields[2]
			events := demoEvents(kind, agent, fields[3], fields[4])
			if agent != "" && (kind == run.Message || kind == run.Tool) {
				contexts[agent] += 40 * len(line)
				events = append(events, run.Event{Kind: run.Usage, Agent: agent, Tokens: run.Tokens{Input: contexts[agent]}, Context: contexts[agent]})
			}
			for _, event := range events {
				event.Time = clock
				out.Emit(event)
			}
			if err := sink.CaughtUp(); err != nil {
				return err
			}
		}
		return out.Err
	}
	return live.Target{Recording: run.Recording{Title: "Demo: a flaky checkout test"}, Read: read, IsPipe: true}
}

func demoEvents(kind run.Kind, agent, first, rest string) []run.Event {
	event := run.Event{Kind: kind, Agent: agent, To: first, Text: strings.ReplaceAll(rest, `\n`, "\n")}
	switch kind {
	case run.Join:
		model, description, _ := strings.Cut(rest, "|")
		event = run.Event{Kind: kind, Agent: agent, Info: &run.AgentInfo{ID: agent, Name: agent, Parent: first, Model: model, Description: description}}
	case run.Tool:
		event = run.Event{Kind: kind, Agent: agent, Call: agent, Tool: first, Input: rest}
		if first == "AskUserQuestion" {
			event.Question = gjson.Get(rest, "questions.0.question").Str
		}
	case run.Result:
		event = run.Event{Kind: kind, Agent: agent, Call: agent, Status: run.Status(first), Output: run.ContentOf(event.Text)}
	case run.End:
		event.To, event.Status = "", run.Status(first)
	case run.Transfer:
		return []run.Event{event, {Kind: run.Start, Agent: event.To, Status: run.Running}}
	case "queue":
		event.Kind, event.Status = run.Start, run.Queued
	default:
	}
	return []run.Event{event}
}
