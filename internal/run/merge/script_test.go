package merge_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/lines"
	"github.com/agenthue/agenthue/internal/run/merge"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

// A script says what a host writes. It has these lines:
//
//	# a comment
//	run WORD… FIELD…               how the run is read, and fields of its Threads
//	thread NAME FIELD…             a thread is found, or more is known of it; its ID is NAME
//	NAME SECOND KIND FIELD…        a step of that thread, or of "lead"; SECOND is - for no time
//	NAME breaks                    the thread can be read no further
//	--- PAUSE                      the follower sees the lines so far, and the next after PAUSE
//	--- PAUSE unseen               as that, but it is not told which files changed
//
// A FIELD is name=value, name="two words", task.name=value, or just a name for true.
// A script with no --- is read as a finished run.
type script struct {
	t       *testing.T
	rest    []string
	source  merge.Threads
	in      run.Input
	threads map[string]*merge.Thread
	found   []*merge.Thread
	batch   int // the most steps that one read gives

	start, now, written time.Time
	log                 []string
}

// play returns a script's events, with a line --- SECONDS each time that the follower wakes.
func play(t *testing.T, text string, batch int) string {
	t.Helper()
	s := &script{t: t, rest: strings.Split(strings.TrimSpace(text), "\n"), threads: map[string]*merge.Thread{}, batch: batch, start: time.Now()}
	s.now, s.written, s.in = s.start, s.start, run.Input{Path: "lead", IsFile: true}
	s.source.Lead = &merge.Thread{Path: "lead", Reader: &stepQueue{batch: batch}}
	s.threads["lead"] = s.source.Lead
	s.source.Find = func() (found []*merge.Thread) {
		found, s.found = s.found, nil
		return found
	}
	if s.write(); len(s.rest) > 0 {
		s.in.Watcher = s
	}
	if err := merge.Read(t.Context(), &s.in, s.source, &run.Emitter{Sink: s}); err != nil && !errors.Is(err, errOver) {
		s.log = append(s.log, "fails: "+err.Error())
	}
	return strings.Join(s.log, "\n") + "\n"
}

// write plays the lines up to the next pause, and returns the threads that got steps.
func (s *script) write() (changed []string) {
	word := regexp.MustCompile(`(?:"[^"]*"|\S)+`)
	for ; len(s.rest) > 0 && !strings.HasPrefix(s.rest[0], "---"); s.rest = s.rest[1:] {
		switch words := word.FindAllString(s.rest[0], -1); {
		case len(words) == 0 || words[0] == "#":
		case words[0] == "run":
			s.configure(words[1:])
		case words[0] == "thread":
			t := s.thread(words[1])
			s.set(t, words[2:])
			if t != s.source.Lead {
				s.found = append(s.found, t)
			}
		default:
			s.thread(words[0]).Reader.(*stepQueue).add(s.step(words[1:]))
			changed = append(changed, words[0])
		}
	}
	return changed
}

func (s *script) configure(words []string) {
	for _, word := range words {
		switch word {
		case "pipe":
			s.in.IsFile, s.in.Lines, s.source.Find = false, lines.NewReader(strings.NewReader("")), nil
		case "stepwise": // each read of the lead gives one step
			s.source.Lead.Reader.(*stepQueue).batch = 1
		case "alone": // it can have no other threads
			s.source.Find = nil
		case "fresh": // the lead's file was written just now
			s.in.Path = filepath.Join(s.t.TempDir(), "lead")
			runtest.Append(s.t, s.in.Path, "")
		default:
			s.set(&s.source, []string{word})
		}
	}
}

func (s *script) thread(name string) *merge.Thread {
	if s.threads[name] == nil {
		t := &merge.Thread{Path: name, Reader: &stepQueue{batch: s.batch}}
		t.ID, s.threads[name] = name, t
	}
	return s.threads[name]
}

// step returns nil for "breaks".
func (s *script) step(words []string) *merge.Step {
	if words[0] == "breaks" {
		return nil
	}
	step := &merge.Step{Kind: map[string]merge.Kind{
		"prompt": merge.Prompt, "say": merge.Say, "call": merge.Call, "result": merge.Result, "send": merge.Send, "receive": merge.Receive,
		"usage": merge.Usage, "fail": merge.Fail, "stop": merge.Stop, "rewind": merge.Rewind, "revise": merge.Revise, "folder": merge.Folder,
		"title": merge.Title, "ask": merge.Ask, "answered": merge.Answered, "gap": merge.Gap, "agentsgap": merge.AgentsGap, "open": merge.Open, "total": merge.Total,
		"restart": merge.Restart, "spawn": merge.Spawn, "launch": merge.Launch, "return": merge.Return, "report": merge.Report,
		"damage": merge.Damage(0, "").Kind,
	}[words[1]]}
	if step.Kind == merge.Spawn {
		step.Task = &merge.Task{}
	}
	if second, err := strconv.Atoi(words[0]); err == nil {
		step.Time = time.Date(2026, 1, 1, 0, 0, second, 0, time.UTC)
	}
	s.set(step, words[2:])
	return step
}

func (s *script) set(target any, fields []string) {
	for _, field := range fields {
		path, text, _ := strings.Cut(field, "=")
		value := reflect.ValueOf(target)
		for name := range strings.SplitSeq(path, ".") {
			if value.Kind() == reflect.Pointer && value.IsNil() {
				value.Set(reflect.New(value.Type().Elem()))
			}
			value = reflect.Indirect(value).FieldByNameFunc(func(has string) bool { return strings.EqualFold(has, name) })
		}
		number, _ := strconv.Atoi(text)
		switch {
		case !value.IsValid():
			s.t.Fatalf("no such field: %s", field)
		case text == "nil":
			value.SetZero()
		case value.Kind() == reflect.Bool:
			value.SetBool(true)
		case value.Kind() == reflect.String:
			value.SetString(strings.Trim(text, `"`))
		default:
			value.Set(reflect.ValueOf(number).Convert(value.Type()))
		}
	}
}

var errOver = errors.New("the script is over")

func (s *script) Watch(string)   {}
func (s *script) Now() time.Time { return s.now }

func (s *script) Wait(_ context.Context, deadline time.Time) (changed []string, err error) {
	var next time.Time
	var pause []string
	if len(s.rest) > 0 {
		pause = append(strings.Fields(s.rest[0]), "0s")
		length, _ := time.ParseDuration(pause[1])
		next = s.written.Add(length)
	}
	switch {
	case !deadline.IsZero() && !deadline.After(s.now):
		return nil, errors.New("the follower would spin")
	case !deadline.IsZero() && (next.IsZero() || deadline.Before(next)):
		s.now = deadline
	case next.IsZero():
		return nil, errOver
	default:
		s.now, s.written, s.rest = next, next, s.rest[1:]
		if changed = s.write(); len(pause) > 2 && pause[2] == "unseen" {
			changed = nil
		}
	}
	s.log = append(s.log, fmt.Sprint("--- ", s.now.Sub(s.start)))
	return changed, nil
}

func (s *script) Event(e *run.Event) error {
	s.log = append(s.log, strings.Replace(strings.Replace(runtest.Describe(e), " @00:", " @", 1), "Z", "", 1))
	return nil
}

func (s *script) Damaged(path string, line int, cause string) {
	s.log = append(s.log, fmt.Sprintf("damaged %s:%d %s", path, line, cause))
}

func (s *script) CaughtUp() error { return nil }

// A stepQueue is a thread's steps as they are written. A nil one is where it breaks.
type stepQueue struct {
	mutex sync.Mutex
	steps []*merge.Step
	batch int
}

func (q *stepQueue) add(step *merge.Step) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.steps = append(q.steps, step)
}

func (q *stepQueue) Next(int) (steps []merge.Step, read int, err error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for ; len(q.steps) > 0; q.steps = q.steps[1:] {
		if q.steps[0] == nil {
			return steps, len(steps), errors.New("the disk is gone")
		} else if len(steps) == q.batch {
			return steps, len(steps), nil
		}
		steps = append(steps, *q.steps[0])
	}
	return steps, len(steps), io.EOF
}
