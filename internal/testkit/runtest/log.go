// Package runtest holds every format to the same tests: golden events,
// files as people save them, and live reading that equals finished reading.
package runtest

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

// Log is a sink that keeps all that it gets.
type Log struct {
	Events []run.Event
	lines  []string
}

func (l *Log) Event(e *run.Event) error {
	l.Events = append(l.Events, *e)
	// Busy depends on how far a reader can look ahead, and Open on where the file lies.
	if e.Kind == run.Busy || e.Kind == run.Open {
		return nil
	}
	// A Rewind's text has its turns, and a Transfer has its agent's call.
	brief := *e
	brief.Turns = 0
	if e.Info != nil {
		brief.Info = new(*e.Info)
		brief.Info.Call = ""
	}
	l.lines = append(l.lines, Describe(&brief))
	return nil
}

func (l *Log) Damaged(path string, line int, cause string) {
	l.lines = append(l.lines, fmt.Sprintf("damaged %s:%d %s", filepath.Base(path), line, cause))
}

func (l *Log) CaughtUp() error { return nil }

// String has a line for each event.
func (l *Log) String() string { return strings.Join(l.lines, "\n") + "\n" }

// Describe is a line with each of an event's fields that is set.
func Describe(e *run.Event) string {
	line := strings.TrimSpace(string(e.Kind) + " " + e.Agent)
	if e.To != "" {
		line += ">" + e.To
	}
	if !e.Time.IsZero() {
		line += " @" + strings.TrimPrefix(e.Time.UTC().Format(time.RFC3339Nano), "2026-01-01T00:")
	}
	rest := *e
	rest.Raw = strings.TrimSuffix(e.Raw, "\n")
	// Origins are tested by reading them.
	rest.Kind, rest.Agent, rest.To, rest.Time, rest.Origin = "", "", "", time.Time{}, run.Origin{}
	rest.Info, rest.Recording = nil, nil
	if e.Recording != nil {
		line += fields(*e.Recording)
	}
	if e.Info != nil {
		info := *e.Info
		info.ID = strings.TrimPrefix(info.ID, e.Agent)
		line += fields(info)
	}
	return line + fields(rest)
}

// fields goes by reflection, so that a new field cannot go untested.
func fields(of any) (line string) {
	for field, value := range reflect.ValueOf(of).Fields() {
		text := fmt.Sprint(value)
		if strings.ContainsAny(text, "\n\t") || strings.Contains(text, " ") && value.Kind() == reflect.String {
			text = "‹" + strings.NewReplacer("\n", "⏎", "\t", "⇥").Replace(text) + "›"
		}
		if !value.IsZero() {
			line += " " + strings.ToLower(field.Name) + "=" + text
		}
	}
	return line
}
