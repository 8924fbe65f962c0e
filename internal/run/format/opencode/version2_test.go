package opencode_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
	"github.com/agenthue/agenthue/internal/testkit/storetest"
)

func team2(h host2) writes {
	nested := h.task(lead, "ses_b", "editor", "Edit.", answers2("ses_b", "Edited."),
		h.reply("ses_b", "Asking.", goesOn, h.answering("ses_b", "ses_c", "Check.", "Checked.")), h.reply("ses_b", "Edited.", stops))
	resumed := h.answering(lead, "ses_a", "Again.", "Same.")
	resumed.before, resumed.input = nil, `{"agent":"scout","prompt":"Again.","sessionID":"ses_a"}`
	return slices.Concat(h.begin(),
		h.reply(lead, "Twins.", goesOn, h.answering(lead, "ses_a", "Look.", "One."), h.answering(lead, "ses_t", "Look.", "Two."), nested),
		h.reply(lead, "More.", goesOn, resumed, call{tool: "subagent", input: `{"agent":"ghost"}`, end: errs2("tool.execution", "Unknown agent: ghost", "")},
			h.task(lead, "ses_d", "doomed", "Try.", errs2("tool.execution", "Subagent failed (sessionID: ses_d): no credit", "ses_d"), h.reply("ses_d", "Trying.", fails2))),
		h.reply(lead, "Done.", stops))
}

func TestVersion2LiveEqualsFinished(t *testing.T) {
	for name, c := range map[string]struct {
		run  func(h host2) writes
		want string
	}{
		"twins, nesting, a resume and failures": {team2, `
doomed of lead/ says ["Trying."], is told ["Try."], ends [failed], is failed, with 10 tokens
editor of lead/ says ["Asking." "Edited."], is told ["Edit."], ends [done], is done, with 20 tokens
scout of /editor says ["Looking." "Checked."], is told ["Check."], ends [done], is done, with 20 tokens
scout of lead/ says ["Looking." "One." "Looking." "Same."], is told ["Again." "Look."], ends [done done], is done, with 40 tokens
scout of lead/ says ["Looking." "Two."], is told ["Look."], ends [done], is done, with 20 tokens
lead/ of nobody says ["Twins." "More." "Done."], is told [], ends [], is idle, with 30 tokens
the human says ["Go."]`},
		"in the background, and from a command": {func(h host2) writes {
			c := h.answering(lead, "ses_a", "Look.", "Found.")
			work := slices.Concat(c.during, h.note(lead, "synthetic", fmt.Sprintf(`"text":%q`, wrapped2("ses_a", "completed", "Found."))))
			c.during, c.end = nil, returns2("It works in the background.", `"sessionID":"ses_a","status":"running"`)
			command := slices.Concat(session2("ses_p", lead, "Aside", "oracle"), h.ask("ses_p", "Why?"), h.reply("ses_p", "Because.", stops))
			return slices.Concat(h.begin(), h.reply(lead, "Starting.", goesOn, c), h.together(work, command, h.reply(lead, "Waiting.", stops)), h.reply(lead, "Done.", stops))
		}, `
oracle of lead/ says ["Because."], is told ["Why?"], ends [done], is done, with 10 tokens
scout of lead/ says ["Looking." "Found."], is told ["Look."], ends [done], is done, with 20 tokens
lead/ of nobody says ["Starting." "Waiting." "Done."], is told [], ends [], is idle, with 30 tokens
the human says ["Go."]`},
		"an interruption": {func(h host2) writes {
			c := h.task(lead, "ses_a", "scout", "Look.", errs2("aborted", "Tool execution interrupted", "ses_a"), h.reply("ses_a", "Half a", aborts2))
			return slices.Concat(h.begin(), h.reply(lead, "Starting.", aborts2, c))
		}, `
scout of lead/ says ["Half a"], is told ["Look."], ends [stopped], is stopped, with 10 tokens
lead/ of nobody says ["Starting."], is told [], ends [], is idle, with 10 tokens
the human says ["Go."]`},
		"agents that are still at work": {func(h host2) writes {
			working := func(child, prompt string) call {
				return h.task(lead, child, "scout", prompt, "", h.reply(child, "On "+prompt, ""))
			}
			return slices.Concat(h.begin(), h.reply(lead, "Starting.", "", working("ses_a", "North."), working("ses_b", "South.")))
		}, `
scout of lead/ says ["On North."], is told ["North."], ends [], is running, with 0 tokens
scout of lead/ says ["On South."], is told ["South."], ends [], is running, with 0 tokens
lead/ of nobody says ["Starting."], is told [], ends [], is running, with 0 tokens
the human says ["Go."]`},
		"an error that an agent gets over": {func(h host2) writes {
			c := h.task(lead, "ses_a", "scout", "Look.", answers2("ses_a", "Found."), h.reply("ses_a", "Half a", failure2), h.reply("ses_a", "Found.", stops))
			return slices.Concat(h.begin(), h.reply(lead, "Starting.", stops, c))
		}, `
scout of lead/ says ["Half a" "Found."], is told ["Look."], ends [done], is done, with 20 tokens
lead/ of nobody says ["Starting."], is told [], ends [], is idle, with 10 tokens
the human says ["Go."]`},
		"the host's own words, compaction, a command and a failing lead": {func(h host2) writes {
			return slices.Concat(h.begin(), h.reply(lead, "Went.", stops),
				h.note(lead, "system", `"text":"Tools differ."`), h.note(lead, "synthetic", `"text":"<system-reminder>a.go is open</system-reminder>"`),
				h.ask(lead, "Read it.\n\n<file name=\"a.txt\">\nhello\n</file>"),
				h.note(lead, "compaction", `"status":"completed","summary":"So far.","tokens":{"input":500}`),
				h.note(lead, "shell", `"command":"ls","status":"running"`), h.note(lead, "idle", `"outcome":"failed",`+failure2))
		}, `
lead/ of nobody says ["Went."], is told [], ends [], is failed, with 510 tokens
the human says ["Go." "Read it." "! ls"]`},
		"a question": {func(h host2) writes {
			return slices.Concat(h.begin(), h.reply(lead, "Then?", "", call{tool: "question", input: `{"questions":[{"question":"Which?"}]}`}))
		}, `
lead/ of nobody says ["Then?"], is told [], ends [], is waiting, with 0 tokens
the human says ["Go."]`},
		"parts in their own table": {func(h host2) writes {
			id, write := h.row(lead, "assistant", `"content":[],"finish":"stop"`)
			return append(h.begin(), write, "INSERT INTO session_part VALUES ('"+id+"', 0, NOW, '"+text("Apart.")+"')", patch("session_message", id, `{"time":{"completed":NOW}}`))
		}, `
lead/ of nobody says ["Apart."], is told [], ends [], is idle, with 0 tokens
the human says ["Go."]`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range replays() {
				h := host2{&host{rng: rand.New(rand.NewPCG(uint64(seed), 1))}}
				finished, _ := storetest.Replay(t, schema2, timed(c.run(h)), h.rng)
				if got := strings.ReplaceAll("\n"+strings.TrimSpace(finished.Accounts(false)), "\n/", "\n"); got != c.want {
					t.Fatalf("seed %d:%s", seed, got)
				}
			}
		})
	}
}

func TestUpgradedStoreIsReadWhereEachRunWasLastWritten(t *testing.T) {
	old := newHost()
	h := host2{old}
	request := runtest.In(t.TempDir(), "home/.local/share/opencode/opencode.db")
	w := storetest.New(t, request.Path, schema, schema2)
	inBoth := func(id string) writes {
		return slices.Concat(session(id, "", ""), old.ask(id, "build", text("Old.")), session2(id, "", "", ""), h.ask(id, "Old."))
	}
	w.Do(timed(slices.Concat(
		inBoth("ses_continued"), h.reply("ses_continued", "In 2.", stops),
		inBoth("ses_back"), old.reply("ses_back", "In 1.", stops), writes{"UPDATE session SET time_updated = NOW WHERE id = 'ses_back'"},
		session("ses_only1", "", ""), old.ask("ses_only1", "build", text("Only 1.")),
		session2("ses_only2", "", "", ""), h.ask("ses_only2", "Only 2."),
	))...)
	var got []string
	for recording := range (find.Search{Env: request.Env}).Runs() {
		request.ID = recording.ID
		got = append(got, fmt.Sprint(recording.ID, outline(runtest.Read(t, request))))
	}
	if want := []string{"ses_only2[Only 2.]", "ses_only1[Only 1.]", "ses_back[Old. In 1.]", "ses_continued[Old. In 2.]"}; !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
	request.ID = ""
	if got := stateOf(runtest.Read(t, request)).Recording.ID; got != "ses_only2" {
		t.Errorf("the latest run is %q", got)
	}
}

func TestVersion2RevertIsMarkedOnce(t *testing.T) {
	const stage = "UPDATE session_v2 SET revert = json_object('messageID', (SELECT id FROM session_message WHERE data LIKE '%Wrong.%'))"
	const commit = "DELETE FROM session_message WHERE seq >= (SELECT seq FROM session_message WHERE data LIKE '%Wrong.%'); UPDATE session_v2 SET revert = NULL"
	for _, isSeenStaged := range []bool{true, false} {
		h := host2{newHost()}
		all := timed(slices.Concat(h.begin(), h.reply(lead, "One.", stops), h.ask(lead, "Wrong."), h.reply(lead, "Two.", stops), h.ask(lead, "Worse."),
			writes{stage, commit}, h.ask(lead, "Right.")))
		seen := slices.Index(all, stage)
		if isSeenStaged {
			seen++
		}
		request := runtest.In(t.TempDir(), "s.db")
		w := storetest.New(t, request.Path, schema2)
		w.Do(all[:seen]...)
		live := runtest.Follow(t, request, []runtest.Write{{Do: func() string { w.Do(all[seen:]...); return w.Path }}}, h.rng)
		if got, want := fmt.Sprint(outline(live)), "[Go. One. Wrong. Two. Worse. rewound by 2 turns Right.]"; got != want {
			t.Errorf("%s, want %s", got, want)
		}
	}
}

func TestVersion2RevertShowsInTheAgentsThatItLeaves(t *testing.T) {
	const commit = "DELETE FROM session_message WHERE session_id = '" + lead + "' AND seq >= (SELECT seq FROM session_message WHERE data LIKE '%Wrong.%') AND data NOT LIKE '%Right.%'"
	for _, hasAgent := range []bool{true, false} {
		h := host2{newHost()}
		all := slices.Concat(h.begin(), h.reply(lead, "One.", stops), h.ask(lead, "Wrong."))
		if hasAgent {
			all = append(all, h.reply(lead, "Asking.", goesOn, h.answering(lead, "ses_a", "Look.", "Found."))...)
		}
		request := runtest.In(t.TempDir(), "s.db")
		storetest.New(t, request.Path, schema2).Do(timed(slices.Concat(all, h.reply(lead, "Two.", stops), h.ask(lead, "Right."), writes{commit}))...)
		if got := fmt.Sprint(outline(runtest.Read(t, request))); strings.HasSuffix(got, "Found. rewound Right.]") != hasAgent || strings.Contains(got, "Wrong.") {
			t.Errorf("with an agent: %t: %s", hasAgent, got)
		}
	}
}

func stateOf(l *runtest.Log) *run.State {
	state := &run.State{}
	for _, e := range l.Events {
		state.Apply(&e)
	}
	return state
}
