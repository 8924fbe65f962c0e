package render

import (
	"bufio"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/exp/golden"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/runteam"
)

func TestWhatGoesWrongIsPrintedOnce(t *testing.T) {
	var printed strings.Builder
	p := &Printer{Out: bufio.NewWriter(&printed), Run: runteam.New(agenthue.NewTeam(agenthue.WithProfile(colorprofile.NoTTY)), nil), Width: 60}
	out := run.Emitter{Sink: p}
	out.Join(run.AgentInfo{ID: "lead", Name: "lead"})
	out.Join(run.AgentInfo{ID: "coder", Name: "coder", Parent: "lead"})
	for _, e := range []run.Event{
		{Kind: run.Tool, Agent: "coder", Call: "1", Tool: "Bash", Text: "make"},
		{Kind: run.Result, Agent: "coder", Call: "1", Tool: "Bash", Status: run.Failed, Text: "exit status 2" + strings.Repeat("\nundefined: x", 20)},
		{Kind: run.Tool, Agent: "coder", Call: "2", Tool: "Read", Text: "a.go"},
		{Kind: run.Tool, Agent: "coder", Call: "3", Tool: "Read", Text: "b.go"},
		{Kind: run.Result, Agent: "coder", Call: "2", Tool: "Read", Status: run.Failed, Text: "a.go does not exist"},
		{Kind: run.Result, Agent: "coder", Call: "3", Tool: "Read", Status: run.Done, Output: `"never shown"`},
		{Kind: run.Error, Agent: "coder", Text: "the model is overloaded, and says so at such length that it wraps"},
		{Kind: run.Message, Agent: "lead", Text: "Waiting."},
		{Kind: run.End, Agent: "coder", Status: run.Failed, Text: "failed: the model is overloaded"},
		{Kind: run.Rewind, Agent: "lead", Text: "rewound by 1 turn"},
	} {
		out.Emit(e)
	}
	if err := p.CaughtUp(); err != nil {
		t.Fatal(err)
	}
	golden.RequireEqual(t, printed.String())
}
