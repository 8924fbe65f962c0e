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

func TestCredentialsThatLostTheirFormAreLeftOut(t *testing.T) {
	body := strings.Repeat("a1", 10) + "LEAK"
	cut := run.Brief(strings.Repeat("word ", 57) + "db://a:LEAK-and-more-than-fits@db")
	worker := func(name, description string) run.Event {
		return join(run.AgentInfo{ID: "w", Parent: "lead", Name: name, Description: description})
	}
	for name, events := range map[string][]run.Event{
		"repeated":          {say("lead", "Shall I try LEAK1234?"), say("", "Yes, the password is LEAK1234.")},
		"split by emphasis": {say("lead", "sk-ant-**"+body+"**"), say("lead", "sk-ant-a1a1a1a1a1a1*LEAK*")},
		"split by escapes":  {say("lead", `ghp\_`+body), say("lead", "sk&#45;"+body)},
		"a cut title":       {{Kind: run.Title, Text: cut}},
		"a host's title":    {{Kind: run.Title, Text: "Use db://a:LEAK…"}, say("", "Use db://a:LEAK-and-more@db")},
		"a rewound title":   {{Kind: run.Title, Text: "LEAK"}, say("", "LEAK"), {Kind: run.Rewind, Agent: "lead", Turns: 1}, say("", "Go.")},
		"a cut task":        {worker("", cut)},
		"a cut question":    {{Kind: run.Ask, Agent: "lead", Call: "1", Text: cut}},
		"a cut failure":     {worker("", ""), {Kind: run.End, Agent: "w", To: "lead", Status: run.Failed, Text: cut}},
		"a cut name":        {worker("the one that reads db://app:LEAK-and-more-than-fits@db", "")},
	} {
		html := write(false, append([]run.Event{join(run.AgentInfo{ID: "lead"})}, events...)...)
		if at := strings.Index(html, "LEAK"); at >= 0 {
			t.Errorf("%s: the page has %q", name, html[at-40:at+10])
		}
	}
}

func TestARewoundTaskStaysOutWhileItsAgentGoesOn(t *testing.T) {
	task := func(from, to, text string) run.Event {
		return run.Event{Kind: run.Transfer, Agent: from, To: to, Text: text}
	}
	html := write(false,
		join(run.AgentInfo{ID: "lead"}), say("", "GONE"), join(run.AgentInfo{ID: "w", Parent: "lead", IsBackground: true}), task("lead", "w", "GONE"),
		run.Event{Kind: run.Rewind, Agent: "lead", Turns: 1}, say("", "Go on."),
		say("w", "GONE"), join(run.AgentInfo{ID: "x", Parent: "w", Description: "GONE"}), task("w", "x", "GONE"), say("x", "GONE"),
		task("lead", "w", "Another task."), say("w", "Kept."))
	if strings.Contains(html, "GONE") || !strings.Contains(html, "Kept.") {
		t.Errorf("the page has %d rewound texts, and %d of the later answer", strings.Count(html, "GONE"), strings.Count(html, "Kept."))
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

func TestTheAgentsOfADeletedTurnAreLeftOut(t *testing.T) {
	html := write(false,
		join(run.AgentInfo{ID: "lead"}), say("", "Go."), join(run.AgentInfo{ID: "slow", Parent: "lead"}),
		run.Event{Kind: run.Transfer, Agent: "lead", To: "slow", Text: "Kept task.", Call: "1"},
		join(run.AgentInfo{ID: "w", Parent: "lead", Description: "GONE"}), run.Event{Kind: run.Transfer, Agent: "lead", To: "w", Text: "GONE"},
		say("slow", "Kept answer."), say("w", "GONE"), run.Event{Kind: run.End, Agent: "w", To: "lead", Status: run.Failed, Text: "GONE"},
		run.Event{Kind: run.Rewind, Agent: "lead", Turns: run.NoTurns}, say("", "Go on."))
	if gone, kept := strings.Count(html, "GONE"), strings.Count(html, "Kept "); gone != 0 || kept != 2 {
		t.Errorf("the page has %d rewound texts, and %d of the 2 others", gone, kept)
	}
}
