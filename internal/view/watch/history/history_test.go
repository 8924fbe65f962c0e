package history

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

func TestAPipesBodiesLeaveMemoryAndComeBackWhole(t *testing.T) {
	for name, folder := range map[string]string{"with a file": t.TempDir(), "with nowhere to write": t.TempDir() + "/missing"} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("TMPDIR", folder)
			t.Setenv("TMP", folder)
			var h History
			body := func(i int) string { return strings.Repeat(strconv.Itoa(i)+" é", 5000) }
			const calls = 200
			for i := range calls {
				h.Add(&run.Event{Kind: run.Tool, Agent: "a", Call: strconv.Itoa(i), Tool: "Read", Input: body(-i)}, time.Unix(int64(i), 0))
			}
			for i := range calls {
				h.Add(&run.Event{Kind: run.Result, Agent: "a", Call: strconv.Itoa(i), Status: run.Done, Output: run.ContentOf(body(i))}, time.Time{})
			}
			feed := Feed{&h, "a"}
			for i := range calls {
				input, inputErr := h.Read(feed.Entry(i).Input)
				output, outputErr := h.Read(feed.Entry(i).Output)
				if err := errors.Join(inputErr, outputErr); err != nil || input != body(-i) || output != body(i) || feed.From(time.Unix(int64(i), 0)) != i {
					t.Fatalf("call %d came back wrong: %v", i, err)
				}
			}
			if held := len(h.spool.pages) - h.spool.written; (held > pagesInRAM) != h.spool.isBroken || feed.Len() != calls {
				t.Errorf("%d pages in memory, %d entries", held, feed.Len())
			}
			h.Close()
			if left, _ := os.ReadDir(folder); len(left) > 0 {
				t.Errorf("left %v behind", left)
			}
		})
	}
}

type store struct{ reads int }

func (s *store) Body(at int64, part uint32) (string, error) {
	s.reads++
	return strconv.FormatInt(at+int64(part), 10), nil
}

func TestABodyWithAnOriginIsReadOnlyWhenOpened(t *testing.T) {
	var h History
	recording := &store{}
	h.Add(&run.Event{Kind: run.Tool, Agent: "a", Input: strings.Repeat("x", 1000), Origin: run.Origin{Bodies: recording, At: 1 << 40, Part: 1<<32 - 1}}, time.Time{})
	if got, _ := h.Read(Feed{History: &h}.Entry(0).Input); got != strconv.Itoa(1<<40+1<<32-1) || recording.reads != 1 || h.spool.size > 100 {
		t.Errorf("got %q after %d reads, with %d bytes kept", got, recording.reads, h.spool.size)
	}
}

func TestFeeds(t *testing.T) {
	var h History
	for _, e := range []run.Event{
		{Kind: run.Message, Text: "ask"},
		{Kind: run.Transfer, Agent: "lead", To: "coder", Text: "task"},
		{Kind: run.Result, Agent: "coder", Call: "unknown", Status: run.Failed, Text: "lost"},
		{Kind: run.Error, Agent: "coder", Text: "boom"},
		{Kind: run.End, Agent: "coder", To: "lead", Status: run.Failed, Text: "boom"},
	} {
		h.Add(&e, time.Time{})
	}
	for agent, want := range map[string]string{"": "ask,task,lost,boom,,", "lead": "ask,task,,", "coder": "task,lost,boom,,", "nobody": ""} {
		got, feed := "", Feed{&h, agent}
		for i := range feed.Len() {
			got += feed.Entry(i).Text + feed.Entry(i).Failure + ","
		}
		if got != want {
			t.Errorf("%q has %q, want %q", agent, got, want)
		}
	}
}
