package watch

import (
	"testing"
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

func TestTheNextQuestionRingsEvenWithNoWorkSeenBetween(t *testing.T) {
	asking := func(words string, second int64) run.Snapshot {
		lead := run.Standing{Agent: &run.Agent{}, Now: run.Waiting, Doing: words, Asked: time.Unix(second, 0)}
		return run.Snapshot{Agents: []run.Standing{lead}, Counts: map[run.Status]int{run.Waiting: 1}}
	}
	before := alertedOf(asking("Allow a tool call?", 1))
	for _, c := range []struct {
		now  run.Snapshot
		want string
	}{
		{asking("Allow Bash make?", 1), ""},
		{asking("Allow a tool call?", 2), ""},
		{asking("Allow Bash make?", 2), "lead needs you: Allow Bash make?"},
	} {
		if got := before.news(c.now, func(string) string { return "lead" }, ""); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
