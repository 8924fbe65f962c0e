package merge

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/agenthue/agenthue/internal/run"
)

// A sized thread has steps of 1 KB each, and counts the bytes that are read of it.
type sized struct {
	steps []Step
	read  *atomic.Int64
}

const stepSize = 1 << 10

func (s *sized) Next(size int) (steps []Step, read int, err error) {
	n := min(size/stepSize, len(s.steps))
	steps, s.steps = s.steps[:n:n], s.steps[n:]
	s.read.Add(int64(n * stepSize))
	if len(s.steps) == 0 {
		err = io.EOF
	}
	return steps, n * stepSize, err
}

func says(count int) (steps []Step) {
	for i := range count {
		steps = append(steps, Step{Kind: Say, Text: "Words.", Time: run.UnixMilli(int64(10 + i))})
	}
	return steps
}

type sinkFunc func(*run.Event) error

func (f sinkFunc) Event(e *run.Event) error  { return f(e) }
func (sinkFunc) Damaged(string, int, string) {}
func (sinkFunc) CaughtUp() error             { return nil }

// readAll reads a finished run, whose lead has these steps.
func readAll(ctx context.Context, steps []Step, threads []*Thread, read *atomic.Int64, sink sinkFunc) (*session, error) {
	source := Threads{Lead: &Thread{Reader: &sized{steps, read}}, Find: func() []*Thread { return threads }}
	s := newSession(&run.Input{IsFile: true}, source, &run.Emitter{Sink: sink})
	defer s.fetch.reads.Wait()
	return s, s.readFiles(ctx)
}

func TestBufferedInputIsBounded(t *testing.T) {
	for name, c := range map[string]struct {
		agents, steps int
		isNamed       bool // each thread names its call
		most          int
	}{
		"many agents at once":               {150, 140, true, maxHeld + 150*smallRead + 2*largeRead},
		"a call whose result is far behind": {1, 0, false, maxAhead + 2*largeRead},
	} {
		var read atomic.Int64
		var lead []Step
		var threads []*Thread
		for i := range c.agents {
			id := strconv.Itoa(i)
			lead = append(lead, Step{Kind: Spawn, Call: id, Text: "Look.", Task: &Task{}, Time: run.UnixMilli(1)})
			if c.isNamed {
				threads = append(threads, &Thread{Task: Task{AgentInfo: run.AgentInfo{ID: id}}, Call: id, Reader: &sized{says(c.steps), &read}})
			}
		}
		lead = append(lead, says(6000)...)
		shown, most := 0, 0
		s, err := readAll(t.Context(), lead, threads, &read, func(e *run.Event) error {
			if e.Kind == run.Message {
				shown++
			}
			most = max(most, int(read.Load())-(shown+c.agents)*stepSize)
			return nil
		})
		if err != nil || shown != 6000+c.agents*c.steps || most > c.most || s.fetch.held != 0 {
			t.Errorf("%s: %v; %d messages; up to %d bytes buffered, want %d at most; %d still held", name, err, shown, most, c.most, s.fetch.held)
		}
	}
}

func TestNothingIsHeldOfWhatIsOver(t *testing.T) {
	read := new(atomic.Int64)
	child := &Thread{Task: Task{AgentInfo: run.AgentInfo{ID: "a"}}, Reader: &sized{[]Step{{Kind: Prompt, Text: "Look."}}, read}}
	s, err := readAll(t.Context(), []Step{
		{Kind: Report, Agent: "a", Status: run.Done},
		{Kind: Spawn, Call: "t1", Text: "Look.", Task: &Task{}},
		{Kind: Spawn, Call: "t2", JSON: "{}", Task: &Task{}},
		{Kind: Return, Call: "t1"},
		{Kind: Return, Call: "t2", Status: run.Failed},
	}, []*Thread{child}, read, func(*run.Event) error { return nil })
	s.fetch.accept(s.agents.leadThread, batch{bytes: stepSize}) // lines that give no step
	s.link.matchCall(&Task{Prompt: "Look."}, time.Time{})
	l := s.link
	if err != nil || s.fetch.held != 0 || l.unanswered[1].input != "" ||
		len(l.calls)+len(l.callsByPrompt)+len(l.earlyReports)+len(l.unlinkedByID)+len(l.unlinkedByPrompt)+len(s.order.blocked) > 0 {
		t.Errorf("%v, %d bytes, %+v", err, s.fetch.held, l)
	}
}

func newFetcher(held int) (*fetcher, *thread) {
	t := &thread{Thread: &Thread{Reader: &sized{says(1000), new(atomic.Int64)}}, buffer: buffer{mayHaveMore: true}}
	return &fetcher{clock: &clock{}, onStep: func(*thread, *Step) {}, held: held}, t
}

func TestHowMuchALoadReads(t *testing.T) {
	for _, c := range []struct {
		isLinked       bool
		held, want     int
		readsInAdvance bool
	}{
		{true, 0, largeRead, true},
		{true, maxHeld - largeRead, largeRead, false},
		{true, maxHeld, smallRead, false},
		{false, 0, smallRead, false},
	} {
		f, thread := newFetcher(c.held)
		thread.isLead = c.isLinked
		if f.load(thread); thread.bytes != c.want || (thread.pending != nil) != c.readsInAdvance {
			t.Errorf("%+v: it read %d bytes, and in advance: %t", c, thread.bytes, thread.pending != nil)
		}
		f.reads.Wait()
	}
}

func TestAWantedThreadIsReadWhenThereIsRoom(t *testing.T) {
	f, wanted := newFetcher(maxHeld/2 - stepSize)
	defer f.reads.Wait()
	lead := &thread{Thread: &Thread{}, isLead: true}
	f.accept(lead, batch{steps: says(1), bytes: stepSize})
	full, linked := &thread{buffer: buffer{mayHaveMore: true, bytes: largeRead / 2}}, &thread{buffer: buffer{mayHaveMore: true}, agent: &agentState{}}
	if f.want([]*thread{full, linked, wanted}); wanted.pending != nil {
		t.Error("it is read with no room")
	}
	if f.take(lead); wanted.pending == nil || full.pending != nil || linked.pending != nil || lead.steps != nil {
		t.Errorf("after a step has made room: %+v", wanted.buffer)
	}
}

func TestABufferedCallHasItsAgentsThreadRead(t *testing.T) {
	for name, steps := range map[string][]Step{
		"the thread names the call":  {{Kind: Spawn, Call: "named", Task: &Task{}}},
		"the result names the agent": {{Kind: Spawn, Call: "t", Task: &Task{}}, {Kind: Return, Call: "t", Agent: "a"}},
	} {
		s := newSession(&run.Input{}, Threads{Lead: &Thread{}}, &run.Emitter{})
		child, _ := s.link.noteThread(&Thread{Task: Task{AgentInfo: run.AgentInfo{ID: "a"}}, Call: "named", Reader: &sized{nil, new(atomic.Int64)}})
		if s.fetch.accept(s.agents.leadThread, batch{steps: steps}); child.pending == nil {
			t.Errorf("%s: it is not read in advance", name)
		}
		s.fetch.reads.Wait()
	}
}

func TestReadingStopsAtOnce(t *testing.T) {
	errFull := errors.New("the disk is full")
	for _, want := range []error{errFull, context.Canceled} {
		ctx, cancel := context.WithCancel(t.Context())
		var read atomic.Int64
		_, err := readAll(ctx, says(1000), nil, &read, func(*run.Event) error {
			if errors.Is(want, errFull) {
				return errFull
			}
			cancel()
			return nil
		})
		if cancel(); !errors.Is(err, want) || read.Load() > 2*largeRead {
			t.Errorf("got %v after %d bytes, want %v", err, read.Load(), want)
		}
	}
}

func TestWhatNeverFindsItsPairIsBounded(t *testing.T) {
	repeat := func(count int, step func(id string) Step) *session {
		t.Helper()
		steps := []Step{{Kind: Launch, Agent: "a", Task: &Task{}}}
		for i := range count {
			steps = append(steps, step(strconv.Itoa(i)))
		}
		s, err := readAll(t.Context(), steps, nil, new(atomic.Int64), func(*run.Event) error { return nil })
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	if open := repeat(maxOpenCalls+1, func(id string) Step { return Step{Kind: Call, Call: id} }).agents.lead.open; len(open) != maxOpenCalls || open[0].id != "1" {
		t.Errorf("%d calls are open", len(open))
	}
	if early := repeat(maxEarlyResults+1, func(id string) Step { return Step{Kind: Result, Call: id} }).apply.earlyResults; len(early) != maxEarlyResults || early[0].step.Call != "1" {
		t.Errorf("%d results are kept", len(early))
	}
	if early := repeat(run.MaxAgents+1, func(id string) Step { return Step{Kind: Report, Agent: id, Status: run.Done} }).link.earlyReports; len(early) != run.MaxAgents {
		t.Errorf("%d reports are kept", len(early))
	}
	var p pairs
	p.add("a", "paired", false)
	p.add("a", "paired", true)
	for i := range maxUnmatched + 1 {
		p.add("a", strconv.Itoa(i), false)
	}
	if len(p.unmatched) != 1 {
		t.Errorf("%d messages await their copies", len(p.unmatched))
	}
}

// A step's strings are parts of a block of input. Keeping one would keep the whole block.
func TestNoBlockOfInputIsKept(t *testing.T) {
	block := strings.Clone("abcdefghijklmnopqrstuvwxyz")
	part := func(i int) string { return block[i : i+1] }
	task := func(id string) *Task {
		return &Task{AgentInfo: run.AgentInfo{ID: id, Name: part(0), Type: part(1), Description: part(2), Model: part(3), Color: part(4)}}
	}
	s, err := readAll(t.Context(), []Step{
		{Kind: Spawn, Call: part(5), Tool: part(6), Text: part(7), JSON: part(8), Task: task("")},
		{Kind: Spawn, Call: part(9), Text: part(7), Task: task(part(10))},
		{Kind: Spawn, Call: part(11), Text: part(7), Task: task(part(10))},
		{Kind: Launch, Agent: part(12), Task: &Task{}},
		{Kind: Launch, Agent: part(12), Task: task("")},
		{Kind: Launch, Agent: part(13), Task: task("")},
		{Kind: Call, Call: part(14), Tool: part(15)},
		{Kind: Say, Text: part(16)},
		{Kind: Usage, Reply: &Reply{ID: part(17), Model: part(18), Tokens: run.Tokens{Input: 1}}},
	}, nil, new(atomic.Int64), func(*run.Event) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	kept := []string{s.agents.lead.open[0].id, s.agents.lead.open[0].tool}
	for _, a := range s.agents.all {
		kept = append(kept, a.ID, a.Name, a.Type, a.Description, a.Model, a.Color, a.Call, a.lastSaid, a.reply.ID)
	}
	for _, c := range s.link.calls {
		kept = append(kept, c.id, c.tool, c.input, c.ID, c.Name, c.Type, c.Prompt)
	}
	for _, text := range kept {
		if at := strings.Index(block, text); text != "" && at >= 0 && unsafe.StringData(text) == unsafe.StringData(block[at:]) {
			t.Errorf("%q is part of the block", text)
		}
	}
	if spawns := s.agents.leadThread.spawns; len(spawns) > 0 {
		t.Errorf("the steps' own tasks are kept: %v", spawns)
	}
}
