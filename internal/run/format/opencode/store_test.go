package opencode_test

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
	"github.com/agenthue/agenthue/internal/testkit/storetest"
)

func TestFixtures(t *testing.T) { runtest.Fixtures(t) }

const lead = "ses_lead"

func (h *host) begin() writes {
	return slices.Concat(session(lead, "", ""), h.ask(lead, "build", text("Go.")))
}

func team(h *host) writes {
	nested := h.task(lead, "ses_b", "editor", "Edit.", returns(wrapped("ses_b", "completed", "Edited.")),
		h.reply("ses_b", "Asking.", goesOn, h.answering("ses_b", "ses_c", "Check.", "Checked.")), h.reply("ses_b", "Edited.", stops))
	resumed := h.answering(lead, "ses_a", "Again.", "Same.")
	resumed.before = nil
	return slices.Concat(h.begin(),
		h.reply(lead, "Twins.", goesOn, h.answering(lead, "ses_a", "Look.", "One."), h.answering(lead, "ses_t", "Look.", "Two."), nested),
		h.reply(lead, "More.", goesOn, resumed, call{tool: "task", input: `{"subagent_type":"ghost"}`, end: errs("Unknown agent type")},
			h.task(lead, "ses_d", "doomed", "Try.", errs("Subagent failed (task_id: ses_d): no credit"), h.reply("ses_d", "Trying.", fails))),
		h.reply(lead, "Done.", stops))
}

func replays() int {
	n, _ := strconv.Atoi(os.Getenv("REPLAYS"))
	return cmp.Or(n, 8)
}

func TestLiveEqualsFinished(t *testing.T) {
	for name, c := range map[string]struct {
		run  func(h *host) writes
		want string
	}{
		"twins, nesting, a resume and failures": {team, `
doomed of lead/ says ["Trying."], is told ["Try."], ends [failed], is failed, with 10 tokens
editor of lead/ says ["Asking." "Edited."], is told ["Edit."], ends [done], is done, with 20 tokens
scout of /editor says ["Looking." "Checked."], is told ["Check."], ends [done], is done, with 20 tokens
scout of lead/ says ["Looking." "One." "Looking." "Same."], is told ["Again." "Look."], ends [done done], is done, with 40 tokens
scout of lead/ says ["Looking." "Two."], is told ["Look."], ends [done], is done, with 20 tokens
lead/ of nobody says ["Twins." "More." "Done."], is told [], ends [], is idle, with 30 tokens
the human says ["Go."]`},
		"in the background, and with no call": {func(h *host) writes {
			c := h.answering(lead, "ses_a", "Look.", "Found.")
			work := slices.Concat(c.during, h.ask(lead, "build", synthetic(wrapped("ses_a", "completed", "Found."))))
			c.during, c.end = nil, returns(wrapped("ses_a", "running", "It has started."))
			plugin := slices.Concat(session("ses_p", lead, "Aside"), h.ask("ses_p", "oracle", text("Why?")), h.reply("ses_p", "Because.", stops))
			return slices.Concat(h.begin(), h.reply(lead, "Starting.", goesOn, c), h.together(work, plugin, h.reply(lead, "Waiting.", stops)), h.reply(lead, "Done.", stops))
		}, `
oracle of lead/ says ["Because."], is told ["Why?"], ends [done], is done, with 10 tokens
scout of lead/ says ["Looking." "Found."], is told ["Look."], ends [done], is done, with 20 tokens
lead/ of nobody says ["Starting." "Waiting." "Done."], is told [], ends [], is idle, with 30 tokens
the human says ["Go."]`},
		"an abort, and a prompt that is written late": {func(h *host) writes {
			c := h.task(lead, "ses_a", "scout", "Look.", errs("Task cancelled"))
			hung := h.reply(lead, "Starting.", aborts, c)
			late := h.ask(lead, "build", text("Queued."))
			late[0] = strings.ReplaceAll(late[0], "NOW", "1767225600250")
			cut := len(hung) - 2
			for !strings.Contains(hung[cut], "Task cancelled") {
				cut--
			}
			return slices.Concat(h.begin(), hung[:cut], late, h.together(hung[cut:], h.reply("ses_a", "Half a", aborts)))
		}, `
scout of lead/ says ["Half a"], is told ["Look."], ends [stopped], is stopped, with 10 tokens
lead/ of nobody says ["Starting."], is told [], ends [], is idle, with 10 tokens
the human says ["Go." "Queued."]`},
		"a killed host, compaction, a command, another agent and a failing lead": {func(h *host) writes {
			return slices.Concat(h.begin(), h.reply(lead, "Starting.", "", call{tool: "bash", input: `{"command":"sleep"}`}),
				h.ask(lead, "build", text("Big."), synthetic("Called the Read tool")),
				h.ask(lead, "build", `{"type":"compaction","overflow":true}`), h.reply(lead, "SUMMARY", stops), h.ask(lead, "build", text("Big.")), h.reply(lead, "Read.", stops),
				h.ask(lead, "build", synthetic("The following tool was executed by the user")),
				h.reply(lead, "", `"cost":0`, call{tool: "bash", input: `{"command":"ls"}`, end: returns("a")}),
				h.ask(lead, "plan", text("Big.")), h.reply(lead, "Oh.", fails))
		}, `
plan/ of nobody says ["Starting." "Read." "Oh."], is told [], ends [], is failed, with 40 tokens
the human says ["Go." "Big." "! ls" "Big."]`},
		"a question, and a refusal": {func(h *host) writes {
			return slices.Concat(h.begin(), h.reply(lead, "May I?", goesOn, call{tool: "bash", input: `{}`, end: errs("The user rejected permission to use this specific tool call.")}),
				h.ask(lead, "build", text("No.")), h.reply(lead, "Then?", "", call{tool: "question", input: `{"questions":[{"question":"Which?"}]}`}))
		}, `
lead/ of nobody says ["May I?" "Then?"], is told [], ends [], is waiting, with 10 tokens
the human says ["Go." "No."]`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range replays() {
				h := &host{rng: rand.New(rand.NewPCG(uint64(seed), 1))}
				finished, _ := storetest.Replay(t, schema, timed(c.run(h)), h.rng)
				if got := strings.ReplaceAll("\n"+strings.TrimSpace(finished.Accounts(false)), "\n/", "\n"); got != c.want {
					t.Fatalf("seed %d:%s", seed, got)
				}
			}
		})
	}
}

func TestCallsWaitForTheTextBeforeThem(t *testing.T) {
	for seed := range replays() {
		h := &host{rng: rand.New(rand.NewPCG(uint64(seed), 2))}
		all := timedFrom(time.Now().Add(time.Hour).UnixMilli(), team(h)) // so that all stay recent
		finished, live := storetest.Replay(t, schema, all, h.rng)
		if got, want := doingsOf(live, run.LeadID), doingsOf(finished, run.LeadID); got[0] != want[0] || got[4] != want[4] {
			t.Fatalf("seed %d: %q, want %q", seed, got, want)
		}
	}
}

// doingsOf is what an agent says, and the tasks that it gives.
func doingsOf(l *runtest.Log, agent string) (texts []string) {
	for _, e := range l.Events {
		if e.Agent == agent && (e.Kind == run.Message || e.Kind == run.Transfer) {
			texts = append(texts, e.Text)
		}
	}
	return texts
}

func newHost() *host { return &host{rng: rand.New(rand.NewPCG(1, 1))} }

// An untilEqual sink ends a follower once it has had all of a run.
type untilEqual struct {
	runtest.Log
	want   string
	cancel func()
}

func (s *untilEqual) CaughtUp() error {
	if s.Accounts(false) == s.want {
		s.cancel()
	}
	return nil
}

func TestFollowWhileWritten(t *testing.T) {
	all := timed(team(newHost()))
	whole := runtest.In(t.TempDir(), "whole.db")
	storetest.New(t, whole.Path, schema).Do(all...)
	request := runtest.In(t.TempDir(), "live.db")
	w := storetest.New(t, request.Path, schema)
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	written := make(chan struct{})
	go func() {
		defer close(written)
		for _, write := range all {
			w.Do(write)
			time.Sleep(time.Millisecond)
		}
	}()
	sink := &untilEqual{want: runtest.Read(t, whole).Accounts(false), cancel: cancel}
	request.Follow = true
	err := find.Read(ctx, request, sink)
	if <-written; sink.Accounts(false) != sink.want {
		t.Errorf("%v:\n%s", err, sink)
	}
}

func outline(l *runtest.Log) (said []string) {
	for _, e := range l.Events {
		if e.Kind == run.Message || e.Kind == run.Rewind {
			said = append(said, e.Text)
		}
	}
	return said
}

func TestRevertIsMarkedOnce(t *testing.T) {
	h := newHost()
	all := timed(slices.Concat(h.begin(), h.reply(lead, "One.", stops), h.ask(lead, "build", text("Wrong.")), h.reply(lead, "Two.", stops),
		revert(lead, 2), h.ask(lead, "build", text("Right.")), h.reply(lead, "Three.", stops)))
	pending := 1 + slices.IndexFunc(all, func(write string) bool { return strings.Contains(write, "SET revert") })
	request := runtest.In(t.TempDir(), "s.db")
	w := storetest.New(t, request.Path, schema)
	w.Do(all[:pending]...)
	before := runtest.Read(t, request)
	live := runtest.Follow(t, request, []runtest.Write{{Do: func() string { w.Do(all[pending:]...); return w.Path }}}, h.rng)
	for want, got := range map[string]*runtest.Log{
		"[Go. One. Wrong. Two. rewound by 1 turn]":               before,
		"[Go. One. Wrong. Two. rewound by 1 turn Right. Three.]": live,
		"[Go. One. rewound Right. Three.]":                       runtest.Read(t, request),
	} {
		if fmt.Sprint(outline(got)) != want {
			t.Errorf("%v, want %s", outline(got), want)
		}
	}
}

func TestFindingRuns(t *testing.T) {
	h, dir := newHost(), t.TempDir()
	request := runtest.In(dir, "home/.local/share/opencode/opencode.db")
	project := filepath.Join(dir, "project")
	w := storetest.New(t, request.Path, schema)
	w.Do(timed(slices.Concat(team(h), writes{"UPDATE session SET directory = " + storetest.Quote(filepath.ToSlash(project))},
		session("ses_other", "", ""), h.ask("ses_other", "build", `{"type":"subtask","command":"tidy"}`), h.ask("ses_other", "build", synthetic("Hm"), text("Other\nwork.")),
		session("ses_empty", "", "")))...)
	titles := func(found []run.Recording) (all string) {
		for _, run := range found {
			all += run.ID + ":" + run.Title + ";"
		}
		return all
	}
	if got := titles(slices.Collect(find.Search{Env: request.Env}.Runs())); got != "ses_other:Other work.;ses_lead:Go.;" {
		t.Errorf("all: %s", got)
	}
	if got := titles(slices.Collect(find.OfProject(project, request.Env))); got != "ses_lead:Go.;" {
		t.Errorf("of the project: %s", got)
	}
	moved := func(name string) string { return map[string]string{"OPENCODE_DB": request.Path}[name] }
	if got := slices.Collect(find.Search{Env: moved}.Runs()); len(got) != 2 {
		t.Errorf("through OPENCODE_DB: %s", titles(got))
	}
	w.Do(`UPDATE part SET data = '{"type":' WHERE data LIKE '%Twins.%'`)
	for id, want := range map[string]string{"": "text=/tidy", lead: "damaged opencode.db:2 not a JSON object", "ses_none": "no session with that id"} {
		if request.ID = id; !strings.Contains(runtest.Read(t, request).String(), want) {
			t.Errorf("%q lacks %q:\n%s", id, want, runtest.Read(t, request))
		}
	}
}
