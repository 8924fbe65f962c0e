package status

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/live"
)

// madeUp is a live run with an agent for each letter: one that asks, has failed, works or is done.
func madeUp(team *agenthue.Team, letters string) live.Summary {
	var state run.State
	var tracker run.Tracker
	s := live.Summary{Identities: map[string]agenthue.Identity{}}
	for i, letter := range letters {
		id := string(letter) + strconv.Itoa(i)
		s.Identities[id] = team.Join(id)
		then := map[rune]run.Event{
			'a': {Kind: run.Ask, Text: "Shall the totals be rounded up, or to the nearest even cent?"}, 'f': {Kind: run.End, Status: run.Failed},
			'w': {Kind: run.Busy}, 'd': {Kind: run.End, Status: run.Done},
		}[letter]
		for _, e := range []run.Event{{Kind: run.Join, Info: &run.AgentInfo{ID: id}}, then} {
			e.Agent = id
			state.Apply(&e)
			tracker.Track(&state, &e, time.Now())
		}
	}
	s.Snapshot = tracker.Snapshot(&state, run.Signs{Now: time.Now()})
	return s
}

func TestALineNamesWhatFitsAndCountsTheRest(t *testing.T) {
	for _, c := range []struct {
		runs  string
		width int
		want  string
	}{
		{"wdw", 80, "w0 w2 working"},
		{"wwwwwwwww", 200, "9 working"},
		{"ww dw d", 80, "3 working in 2 runs"},
		{"d d", 80, "2 runs idle"},
		{"wfa", 200, "a2 needs you: Shall the totals be rounded up, or to the nearest even cent? · f1 failed · w0 working"},
		{"aaaaaaaafw", 90, "a0 needs you: Shall the totals be rounded up, or t… · +7 waiting · +1 failed · 1 working"},
	} {
		team := agenthue.NewTeam(agenthue.WithProfile(colorprofile.TrueColor))
		var line Line
		for letters := range strings.FieldsSeq(c.runs) {
			line.Runs = append(line.Runs, madeUp(team, letters))
		}
		drawn := line.Text(team.Palette(), c.width)
		if got := strings.Join(strings.Fields(ansi.Strip(drawn)), " "); got != c.want || ansi.StringWidth(drawn) > c.width {
			t.Errorf("%s:\n got %s\nwant %s", c.runs, got, c.want)
		}
	}
}

func TestTheBarStaysShort(t *testing.T) {
	bar := Line{Runs: []live.Summary{madeUp(agenthue.NewTeam(), "aaaaawwwww")}}.Tmux()
	if strings.Count(bar, "needs you") != 2 || !strings.Contains(bar, "+3 waiting") || !strings.HasSuffix(bar, " · 5 working") {
		t.Error(bar)
	}
}
