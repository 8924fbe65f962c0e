package run

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"
)

const sec, minute, hour = time.Second, time.Minute, time.Hour

func ago(d time.Duration) time.Time { return time.Date(2026, 3, 9, 9, 0, 0, 0, time.UTC).Add(-d) }

func event(d time.Duration, kind Kind, agent string) Event {
	e := Event{Time: ago(d), Kind: kind, Agent: agent, Text: "x"}
	if kind == End {
		e.Status = Failed
	}
	return e
}

func say(d time.Duration, agent string) Event { return event(d, Message, agent) }

func call(d time.Duration, agent, tool string) Event {
	return Event{Time: ago(d), Kind: Tool, Agent: agent, Tool: tool, Call: tool, Text: "x"}
}

func result(d time.Duration, agent, tool string) Event {
	return Event{Time: ago(d), Kind: Result, Agent: agent, Call: tool, Status: Done}
}

func ask(d time.Duration) Event {
	e := call(d, LeadID, "question")
	e.Question = "Which?"
	return e
}

func snapshotOf(events []Event, signs Signs) Snapshot {
	var state State
	var tracker Tracker
	add := func(e Event) {
		state.Apply(&e)
		tracker.Track(&state, &e, e.Time)
	}
	add(Event{Kind: Join, Agent: LeadID, Info: &AgentInfo{ID: LeadID}})
	for _, e := range events {
		if e.Agent != LeadID && e.Agent != "" {
			add(Event{Kind: Join, Agent: e.Agent, Info: &AgentInfo{ID: e.Agent, Parent: LeadID}})
		}
		add(e)
	}
	signs.Now = ago(0)
	return tracker.Snapshot(&state, signs)
}

type standingCase struct {
	events []Event
	signs  Signs
	want   string
}

func checkStandings(t *testing.T, cases map[string]standingCase) {
	t.Helper()
	for name, c := range cases {
		snapshot := snapshotOf(c.events, c.signs)
		got := cmp.Or(map[bool]string{true: "live"}[snapshot.IsLive], "over")
		for _, a := range snapshot.Agents {
			got += strings.TrimRight(fmt.Sprintf("; %s %v %s", a.ID, a.Now, a.Doing), " ")
		}
		if snapshot.TimedOut > 0 {
			got += "; by time"
		}
		if got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func in(p Process) Signs { return Signs{HostSigns: HostSigns{Process: &p}} }

func TestTimeDecidesWhereAHostGivesNoSign(t *testing.T) {
	checkStandings(t, map[string]standingCase{
		"a quiet lead waits for its agent": {[]Event{say(2*hour, "lead"), say(sec, "a")}, Signs{}, "live; lead running; a running"},
		"a stalled agent":                  {[]Event{say(9*minute, "lead"), call(5*minute, "a", "Bash")}, Signs{}, "live; a silent Bash x; lead running"},
		"just within the limit":            {[]Event{say(29*minute, "lead")}, Signs{}, "live; lead silent"},
		"an old run":                       {[]Event{say(2*hour, "lead"), say(31*minute, "a")}, Signs{}, "over; lead idle; a stopped no end was recorded; by time"},
		"a fresh copy of it":               {[]Event{say(99*hour, "lead"), say(99*hour, "a")}, Signs{Written: ago(sec)}, "live; lead running; a running"},
		"a question over lunch":            {[]Event{ask(2 * hour)}, Signs{}, "live; lead waiting Which?"},
		"a question yesterday":             {[]Event{ask(9 * hour)}, Signs{}, "over; lead stopped got no answer to: Which?; by time"},
		"yesterday's agent in today's run": {[]Event{say(24*hour, "a"), say(sec, "lead")}, Signs{}, "live; lead running; a stopped no end was recorded; by time"},
		"a new failure and an old one":     {[]Event{event(9*minute, End, "a"), event(sec, End, "b"), say(sec, "lead")}, Signs{}, "live; b failed x; lead running; a failed x"},
	})
}

func TestAHostsSignOutranksTime(t *testing.T) {
	gone := Signs{HostSigns: HostSigns{Gone: ago(9 * sec)}}
	checkStandings(t, map[string]standingCase{
		"a long call":                          {[]Event{call(2*hour, "lead", "Bash")}, in(Process{}), "live; lead silent Bash x"},
		"a call that takes all day":            {[]Event{call(20*hour, "lead", "Bash")}, in(Process{}), "live; lead silent Bash x"},
		"a question last week":                 {[]Event{ask(170 * hour)}, in(Process{}), "live; lead waiting Which?"},
		"open and idle":                        {[]Event{say(2*hour, "lead")}, in(Process{Status: Idle}), "live; lead idle"},
		"a prompt that was cancelled":          {[]Event{say(3*sec, "")}, in(Process{Status: Idle, Since: ago(sec)}), "live; lead idle"},
		"a prompt yet to be taken up":          {[]Event{say(sec, "")}, in(Process{Status: Idle, Since: ago(minute)}), "live; lead running"},
		"killed":                               {[]Event{call(10*sec, "lead", "Bash")}, gone, "over; lead stopped no end was recorded"},
		"killed while it thought":              {[]Event{say(minute, "lead"), say(10*sec, "")}, gone, "over; lead stopped gave no reply"},
		"closed after its reply":               {[]Event{say(minute, ""), say(10*sec, "lead")}, gone, "over; lead idle"},
		"killed while it asked":                {[]Event{ask(10 * sec)}, gone, "over; lead stopped got no answer to: Which?"},
		"written by a host that we cannot see": {[]Event{call(sec, "lead", "Bash")}, gone, "live; lead running Bash x"},
		"killed and resumed":                   {[]Event{call(5*minute, "a", "Bash"), say(sec, "lead")}, in(Process{Began: ago(minute)}), "live; lead running; a stopped no end was recorded"},
	})
}

func TestAStreamThatEndsMidTurnHasStopped(t *testing.T) {
	stream, ended := Event{Kind: Open, Recording: &Recording{IsStream: true}}, Signs{HasEnded: true}
	stillOpen := in(Process{})
	stillOpen.HasEnded = true
	checkStandings(t, map[string]standingCase{
		"still open":                      {[]Event{stream, say(2*hour, "lead")}, Signs{IsOpenPipe: true}, "live; lead silent"},
		"in a call":                       {[]Event{stream, say(sec, "lead"), call(sec, "a", "Bash")}, ended, "over; lead stopped no end was recorded; a stopped no end was recorded"},
		"as its host exits":               {[]Event{stream, say(sec, "lead")}, stillOpen, "over; lead stopped no end was recorded"},
		"after its turn":                  {[]Event{stream, say(sec, "lead"), event(sec, TurnEnd, "lead")}, ended, "over; lead idle"},
		"a session's file through a pipe": {[]Event{say(sec, "lead")}, ended, "over; lead idle"},
		"an open session's":               {[]Event{say(sec, "lead")}, stillOpen, "live; lead running"},
	})
}

func TestAPromptThatNamesNoAgent(t *testing.T) {
	prompt := in(Process{Status: Waiting, WantsPermission: true, Since: ago(hour)})
	checkStandings(t, map[string]standingCase{
		"is for the latest call": {[]Event{say(2*hour, "lead"), call(hour+minute, "a", "Bash"), call(hour, "b", "Write")}, prompt, "live; b waiting Allow Write x?; a silent Bash x; lead running"},
		"may be for either":      {[]Event{say(2*hour, "lead"), call(hour, "a", "Bash"), call(hour, "b", "Write")}, prompt, "live; lead waiting Allow a tool call?; a silent Bash x; b silent Write x"},
		"is a known question":    {[]Event{call(hour, "a", "Bash"), ask(hour)}, prompt, "live; lead waiting Which?; a silent Bash x"},
		"is of no known kind":    {[]Event{call(hour, "lead", "Bash")}, in(Process{Status: Waiting}), "live; lead waiting A prompt is on the host's screen"},
	})
}

func TestAWaitForPermissionLastsUntilTheNextSign(t *testing.T) {
	hook := func(signs Signs, agent string) Signs {
		signs.Waiting = map[string]time.Time{agent: ago(20 * sec)}
		return signs
	}
	then := func(more ...Event) []Event {
		return append([]Event{say(30*sec, "lead"), call(21*sec, "b", "Read"), call(21*sec, "a", "Bash")}, more...)
	}
	const waits = "live; a waiting Allow Bash x?; lead running; b running Read x"
	asked := hook(in(Process{}), "a")
	checkStandings(t, map[string]standingCase{
		"the hook names the agent":          {then(), asked, waits},
		"though the host does not":          {then(), hook(in(Process{Status: Waiting, WantsPermission: true, Since: ago(20 * sec)}), "a"), waits},
		"another agent goes on":             {then(result(sec, "b", "Read")), asked, waits},
		"another call of its own ends":      {then(call(21*sec, "a", "Read"), result(19*sec, "a", "Read")), asked, waits},
		"its words are recorded late":       {then(say(19*sec, "a")), asked, waits},
		"its call ends":                     {then(result(sec, "a", "Bash")), asked, "live; lead running; b running Read x; a running Bash x"},
		"it speaks again":                   {then(say(sec, "a")), asked, "live; lead running; b running Read x; a running"},
		"its turn is aborted":               {then(event(sec, TurnEnd, "a")), asked, "live; lead running; b running Read x; a idle"},
		"the host says that it works again": {then(), hook(in(Process{Status: Running, Since: ago(sec)}), "a"), "live; lead running; b running Read x; a running Bash x"},
		"the host is gone":                  {then(), hook(Signs{HostSigns: HostSigns{Gone: ago(0)}}, "a"), "over; lead idle; b stopped no end was recorded; a stopped no end was recorded"},
		"under an alias too":                {then(), Signs{HostSigns: HostSigns{Waiting: map[string]time.Time{"a": ago(20 * sec), "alias": ago(20 * sec)}}}, waits},
		"the agent is not in the run yet":   {then(), hook(in(Process{}), "c"), "live; lead waiting Allow a tool call?; b running Read x; a running Bash x"},
	})
}

func TestAWaitCountsFromTheQuestion(t *testing.T) {
	aside := Event{Time: ago(5 * minute), Kind: Ask, Agent: "lead", Text: "Which?"}
	if a := snapshotOf([]Event{aside, say(sec, "lead")}, Signs{}).Agents[0]; a.Quiet != 5*minute || !a.Asked.Equal(ago(5*minute)) {
		t.Errorf("it has waited %v, since %v", a.Quiet, a.Asked)
	}
}
