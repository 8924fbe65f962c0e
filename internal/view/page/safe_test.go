package page_test

import (
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/run"
)

// careless is a run with a credential, and the home folder, in each place that a page shows.
func careless() []run.Event {
	key := func(place string) string { return "sk-ant-" + strings.Repeat("a1", 10) + "LEAK" + place }
	call := func(id, tool, input string) run.Event {
		return run.Event{Kind: run.Tool, Agent: "lead", Call: id, Tool: tool, Input: input, Text: input}
	}
	return []run.Event{
		{Kind: run.Folder, Text: "/home/dev/shop"},
		join(run.AgentInfo{ID: "lead"}),
		say("", "Use "+key("prompt")+" in /srv/ann/notes, "+strings.Repeat(".", 215)+" db://app:LEAK-where-a-title-is-cut@db"),
		say("lead", "With **"+key("reply")+"** in `/home/dev/shop`."),
		call("1", "Bash", `{"command":"curl -H 'Authorization: Bearer LEAK12345678' INPUT","description":"Ask the server"}`),
		{Kind: run.Result, Agent: "lead", Call: "1", Status: run.Done, Output: run.ContentOf("RESULT DB_PASSWORD=LEAK")},
		call("2", "Bash", `{"command":"cat > .env <<EOF\nINPUT=1\nSTRIPE_KEY=LEAKkey\nEOF"}`),
		call("3", "Read", `{"file_path":"/home/dev/shop/cart.go","note":"INPUT"}`),
		call("4", "login", `{"password":"LEAK word"}`),
		{Kind: run.Tool, Agent: "lead", Call: "5", Tool: "Write", Input: `{"content":"INPUT"}`, Edits: []string{"/home/dev/.netrc"}},
		{Kind: run.Result, Agent: "lead", Call: "5", Status: run.Done},
		join(run.AgentInfo{ID: "w", Parent: "lead", Name: key("name"), Description: "Try " + key("task")}),
		{Kind: run.Transfer, Agent: "lead", To: "w", Text: "Try " + key("task")},
		{Kind: run.End, Agent: "w", To: "lead", Status: run.Failed, Text: "bad key " + key("error")},
		{Kind: run.Ask, Agent: "lead", Call: "6", Text: "Allow Bash rm INPUT?"},
	}
}

func TestAPageIsSafeToSend(t *testing.T) {
	b := startBrowser(t)
	const (
		source = `document.documentElement.outerHTML`
		calls  = `[...document.querySelectorAll(".tool")].map(e => e.textContent.trim()).join("|")`
		footer = `document.querySelector("footer").textContent.match(/\d+ credentials? masked/)[0]`
	)
	t.Run("by default", func(t *testing.T) {
		b.open(t, write(false, careless()...), "light", 1200, func() {
			b.expect(source+`.match(/.{0,30}(LEAK|INPUT|RESULT|home.dev|srv.ann)/g)`, "")
			b.expect(calls, "Bash Ask the server|Bash|Read cart.go|login|Write ~/.netrc")
			b.expect(`document.title.startsWith("Use [masked] in ~/notes")`, "true")
			b.expect(`document.querySelector(".facts span").textContent`, "~/shop")
			b.expect(footer, "6 credentials masked")
		})
	})
	t.Run("with results", func(t *testing.T) {
		b.open(t, write(true, careless()...), "light", 1200, func() {
			b.expect(source+`.match(/.{0,30}(LEAK|home.dev|srv.ann)/g)`, "")
			b.expect(`["Bearer [masked]' INPUT", "RESULT DB_PASSWORD=[masked]"].every(s => document.body.textContent.includes(s))`, "true")
			b.expect(footer, "10 credentials masked")
		})
	})
	t.Run("rewound turns", func(t *testing.T) {
		rewind := func(turns int) run.Event { return run.Event{Kind: run.Rewind, Agent: "lead", Turns: turns} }
		events := []run.Event{
			join(run.AgentInfo{ID: "lead"}), say("", "GONE 1"), say("lead", "GONE 2"), rewind(1),
			say("", "First."), say("lead", "Kept."),
			say("", "GONE 3"), say("", "GONE 4"), join(run.AgentInfo{ID: "w", Parent: "lead", Description: "GONE 5"}),
			{Kind: run.Transfer, Agent: "lead", To: "w", Text: "GONE 6"},
			{Kind: run.End, Agent: "w", To: "lead", Status: run.Failed, Text: "GONE 7"},
			rewind(2), say("", "Second."), rewind(run.NoTurns), say("", "GONE 8"), rewind(0), say("", "Third."),
		}
		b.open(t, write(true, events...), "light", 1200, func() {
			b.expect(source+`.match(/GONE \d/g)`, "")
			b.expect(shownTexts, "First. Kept. Second. Third.")
			b.expect(`document.querySelector("h1").textContent`, "First.")
			b.expect(`[...document.querySelectorAll("p.rewind")].map(e => e.textContent).join(" ")`,
				"Rewound: 1 turn left out. Rewound: 2 turns left out. Rewound. Rewound. The run does not say how far, so only the last turn is left out.")
		})
	})
}
