package page_test

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/runteam"
	"github.com/agenthue/agenthue/internal/testkit/markdowntest"
	"github.com/agenthue/agenthue/internal/testkit/property"
	"github.com/agenthue/agenthue/internal/view/page"
	"github.com/agenthue/agenthue/internal/view/report"
)

// write makes the page of events that come a second apart, unless they have times.
func write(hasResults bool, events ...run.Event) string {
	conversation := &page.Conversation{HasResults: hasResults, Homes: []string{"/srv/ann"}}
	r := &report.Report{Run: runteam.New(agenthue.NewTeam(agenthue.WithShades()), nil), OnEvent: conversation.Add}
	for i, e := range events {
		e.Time = cmp.Or(e.Time, second(i))
		must(0, r.Event(&e))
	}
	var html strings.Builder
	out := bufio.NewWriter(&html)
	page.Write(out, r, conversation)
	must(0, out.Flush())
	return html.String()
}

func second(n int) time.Time { return time.Date(2026, 3, 9, 9, 0, n, 0, time.UTC) }

func join(p run.AgentInfo) run.Event { return run.Event{Kind: run.Join, Agent: p.ID, Info: &p} }

func say(agent, text string) run.Event { return run.Event{Kind: run.Message, Agent: agent, Text: text} }

// team is a lead that calls some workers, who then speak in turn, round after round.
func team(workers, rounds int, padding string) []run.Event {
	events := []run.Event{join(run.AgentInfo{ID: "lead"}), say("", "Begin.")}
	for i := range workers {
		id := "w" + strconv.Itoa(i+1)
		events = append(events, join(run.AgentInfo{ID: id, Parent: "lead", Description: "The task of " + id}),
			run.Event{Kind: run.Transfer, Agent: "lead", To: id, Text: "To " + id + ".", Call: id})
	}
	for i := range workers * rounds {
		id := "w" + strconv.Itoa(i%workers+1)
		events = append(events, say(id, fmt.Sprintf("%s says %d.%s", id, i/workers+1, padding)))
	}
	return events
}

// everywhere is a run that has text in every place where a run can.
func everywhere(text string) []run.Event {
	input := string(must(json.Marshal(map[string]string{"file_path": text, text: text + "!"})))
	events := []run.Event{{Kind: run.Folder, Text: text}, join(run.AgentInfo{ID: "lead"}), say("", text)}
	for _, id := range []string{text, "second"} {
		events = append(events,
			join(run.AgentInfo{ID: id, Name: id, Type: text, Description: text, Model: text, Color: text, Parent: "lead"}),
			run.Event{Kind: run.Transfer, Agent: "lead", To: id, Text: text, Call: id},
			run.Event{Kind: run.Tool, Agent: id, Tool: "Write", Text: text, Input: input, Call: "1"},
			run.Event{Kind: run.Result, Agent: id, Call: "1", Status: run.Done, Output: run.ContentOf(text)},
			run.Event{Kind: run.Result, Agent: id, Tool: text, Status: run.Failed, Text: text},
			run.Event{Kind: run.Message, Agent: id, To: text + "?", Text: "```" + text + "\n" + text + "\n```\n\n# " + text + "\n\n|a|\n|-:|\n|" + text + "|"},
			run.Event{Kind: run.Message, Agent: id, Raw: text, Text: text},
			run.Event{Kind: run.Usage, Agent: id, Tokens: run.Tokens{Input: 5}},
			run.Event{Kind: run.Error, Agent: id, Text: text},
			run.Event{Kind: run.End, Agent: id, Status: run.Failed, Text: text})
	}
	return append(events, run.Event{Kind: run.Rewind, Text: text, Turns: run.NoTurns}, run.Event{Kind: run.Gap, Text: text}, run.Event{Kind: run.Tool, Agent: "lead", Tool: "ExitPlanMode", Input: `{"plan":` + strconv.Quote(text) + "}"})
}

func TestMarkdownRefersToNothing(t *testing.T) {
	for message, want := range map[string]string{
		"**a** `<b>`":               "<strong>a</strong> <code>&lt;b&gt;</code>",
		"Use Vec<String> here":      "Use Vec&lt;String&gt; here",
		"<div>\nkept\n</div>":       "&lt;div&gt;<br>\nkept",
		"[see](notes.md)":           `see <span class="address">(notes.md)</span>`,
		"![a *plot*](plot.png)":     `a <em>plot</em> <span class="address">(plot.png)</span>`,
		"[1]: notes.md":             "[1]: notes.md",
		"2. a\n7. b":                `<li value="7">b`,
		"|a|\n|-|\n|b|extra|":       "|b|extra|",
		"# Plan":                    "<h3>Plan</h3>",
		strings.Repeat("*a", 40000): `">*a*a`,
		strings.Repeat("- >", 500):  `">- &gt;- &gt;`,
		strings.Repeat("|a", 500) + "\n" + strings.Repeat("|-", 500) + strings.Repeat("\nb", 500): `">|a|a`,
	} {
		if html := write(false, join(run.AgentInfo{ID: "lead"}), say("lead", message)); !strings.Contains(html, want) {
			t.Errorf("%.40q did not give %q", message, want)
		}
	}
}

func TestMarkdownKeepsEveryWord(t *testing.T) {
	tags := regexp.MustCompile(`<li value="(\d+)">|<[^>]*>`)
	property.Check(t, func(t *rapid.T) {
		source := markdowntest.Text().Draw(t, "source")
		_, said, _ := strings.Cut(write(false, join(run.AgentInfo{ID: "lead"}), say("lead", source)), "</time></header>")
		said, _, _ = strings.Cut(said, "</article>")
		if markdowntest.LosesAWord(source, tags.ReplaceAllString(said, "$1")) {
			t.Fatalf("lost a word of %q:\n%s", source, said)
		}
	})
}

func TestAPageCostsASmallMultipleOfItsText(t *testing.T) {
	markdowntest.CheckCosts(t, func(source string) int {
		return len(write(false, join(run.AgentInfo{ID: "lead"}), say("lead", source)))
	})
}

func TestResultsAreKeptOnlyWhenAskedFor(t *testing.T) {
	events := []run.Event{
		join(run.AgentInfo{ID: "lead"}),
		{Kind: run.Tool, Agent: "lead", Tool: "Write", Text: ".env", Input: `{"content":"hidden input"}`, Call: "1"},
		{Kind: run.Tool, Agent: "lead", Tool: "apply_patch", Text: ".env", Input: `"hidden patch"`, Call: "2"},
		{Kind: run.Result, Agent: "lead", Call: "2", Status: run.Failed, Text: "hidden failure"},
		{Kind: run.Result, Agent: "lead", Call: "1", Status: run.Done, Output: run.ContentOf("hidden result")},
		{Kind: run.Result, Agent: "lead", Call: "unseen", Status: run.Stopped, Text: "hidden orphan"},
	}
	without, with := write(false, events...), write(true, events...)
	for _, secret := range []string{"hidden input", "hidden patch", "hidden failure", "hidden result", "hidden orphan"} {
		if strings.Contains(without, secret) || !strings.Contains(with, secret) {
			t.Errorf("%q is not only on the page with results", secret)
		}
	}
	if !strings.Contains(without, `<b>apply_patch</b> <span class="status failed">`) {
		t.Error("the page does not say which call failed")
	}
}

const shownTexts = `[...document.querySelectorAll(".said")].filter(e => e.checkVisibility()).map(e => e.textContent.trim()).join(" ")`

func TestInABrowser(t *testing.T) {
	b := startBrowser(t)
	const everyone = "Begin. To w1. To w2. w1 says 1. w2 says 1. w1 says 2. w2 says 2."
	small := write(false, team(2, 2, "")...)

	t.Run("mouse", func(t *testing.T) {
		b.open(t, small, "dark", 1200, func() {
			b.click("tr.a2 button", 0.5)
			b.expect(shownTexts, "To w2. w2 says 1. w2 says 2.")
			b.expect(`document.querySelector("#about dd").textContent`, "The task of w2")
			b.click("tr.a2 button", 0.5)
			b.expect(shownTexts, everyone)
			b.click("article.a1 .badge", 0.5)
			b.expect(shownTexts, "To w1. w1 says 1. w1 says 2.")
			b.click("tr.a2 .lane svg", 0.8)
			b.expect(`document.activeElement.textContent.trim()`, "w2 says 1.")
			b.click("#clear", 0.5)
			b.expect(shownTexts, everyone)
		})
	})
	t.Run("keyboard", func(t *testing.T) {
		b.open(t, small, "light", 1200, func() {
			b.press("Tab", "Tab", "End", "ArrowUp", "Enter")
			b.expect(shownTexts, "To w1. w1 says 1. w1 says 2.")
			b.expect(`document.activeElement.ariaPressed`, "true")
			b.press("Tab", "ArrowDown") // the menu comes straight after the table
			b.expect(shownTexts, "To w2. w2 says 1. w2 says 2.")
			b.press("Escape")
			b.expect(shownTexts, everyone)
		})
	})
	t.Run("text stays text", func(t *testing.T) {
		const text = `"'></title></noscript></template></style><mark id=x><img src=a.png onerror=console.log(1)><script>console.log(2)</script> ![i](b.png) [l](c.html) %s`
		b.open(t, write(true, everywhere(text)...), "dark", 360, func() {
			b.click("tr.a1 button", 0.1)
			b.expect(`document.querySelectorAll("mark, img, #x, main script, main a:not([href^='#']), [onerror]").length`, "0")
			b.expect(`document.querySelector("h1").textContent`, text)
			b.expect(`[...document.querySelectorAll(".part:last-child .log")].at(-1).textContent`, text)
			b.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
		})
	})
	t.Run("a long run", func(t *testing.T) {
		b.open(t, write(false, team(4, 2000, "\n\n"+strings.Repeat("More. ", 100))...), "dark", 1200, func() {
			b.click("tr.a3 .lane svg", 0.75)
			b.expect(`/^w3 says (149|150)\d\.$/.test(document.activeElement.querySelector("p").textContent)`, "true")
			b.await(`Math.abs(document.activeElement.getBoundingClientRect().top - innerHeight / 3) < 5`)
			b.expect(`document.querySelectorAll(".part:not([hidden]) article.a1:not([hidden])").length`, "0")
		})
	})
	t.Run("without the script", func(t *testing.T) {
		b.call("Emulation.setScriptExecutionDisabled", params{"value": true})
		defer b.call("Emulation.setScriptExecutionDisabled", params{"value": false})
		b.open(t, write(false, team(2, 400, strings.Repeat(" More.", 400))...), "dark", 1200, func() {
			b.expect(`[document.querySelectorAll("article").length, document.querySelector("#filter").checkVisibility()].join()`, "803,false")
		})
	})
	colourful := write(true, append(team(13, 1, " `code`"), everywhere("words")...)...)
	for _, scheme := range []string{"dark", "light"} {
		t.Run(scheme, func(t *testing.T) { b.open(t, colourful, scheme, 1400, func() { checkColors(t, b, scheme) }) })
	}
}

// checkColors holds what the browser computes to the guarantees in docs/colours.md.
func checkColors(t *testing.T, b *browser, scheme string) {
	rgb := func(css gjson.Result) (c colormath.RGB) {
		must(fmt.Sscanf(css.Str, "rgb(%d, %d, %d)", &c.R, &c.G, &c.B))
		return c
	}
	background := rgb(b.eval(`getComputedStyle(document.body).backgroundColor`))
	if isDark := colormath.Luminance(background) < 0.2; isDark != (scheme == "dark") {
		t.Errorf("the background is %v", background)
	}
	texts := b.eval(`[...document.body.querySelectorAll("*")].filter(e => [...e.childNodes].some(n => n.nodeType == 3 && n.data.trim())).map(e => {
		let under = e
		while (getComputedStyle(under).backgroundColor == "rgba(0, 0, 0, 0)") under = under.parentElement
		return [getComputedStyle(e)[e instanceof SVGElement ? "fill" : "color"], getComputedStyle(under).backgroundColor, e.outerHTML.slice(0, 80)]
	})`).Array()
	for _, text := range texts {
		if contrast := colormath.Contrast(rgb(text.Get("0")), rgb(text.Get("1"))); contrast < colormath.Readable {
			t.Errorf("contrast is %.2f in %s", contrast, text)
		}
	}
	lanes := b.eval(`[...document.querySelectorAll("tr .work")].map(e => getComputedStyle(e).stroke)`).Array()
	if len(texts) < 100 || len(lanes) != 16 {
		t.Fatalf("found %d texts and %d lanes", len(texts), len(lanes))
	}
	for i, lane := range lanes {
		if colormath.Contrast(rgb(lane), background) < colormath.Readable {
			t.Errorf("lane %d is faint", i)
		}
		for _, other := range lanes[:i] {
			for _, vision := range colormath.Visions() {
				if d := vision.Distance(rgb(lane), rgb(other)); d < 6 || vision == colormath.Normal && d < 12 {
					t.Errorf("%s and %s lie %.1f apart in %v vision", lane, other, d, vision)
				}
			}
		}
	}
}

func TestAnEntityIsNoWayToAControlCharacter(t *testing.T) {
	html := write(false, join(run.AgentInfo{ID: "lead"}), say("lead", "a&#27;]0;b&#x202e;c [d](&#7;) *e*"))
	if strings.ContainsAny(html, "\x1b\a\u202e") || !strings.Contains(html, "a]0;bc") || !strings.Contains(html, "<em>e</em>") {
		t.Errorf("%q", html)
	}
}

func TestAnEndDoesNotRepeatItsError(t *testing.T) {
	failure := func(kind run.Kind, agent string) run.Event {
		return run.Event{Kind: kind, Agent: agent, Status: run.Failed, Text: "broke " + agent}
	}
	html := write(false, append(team(2, 1, ""), failure(run.Error, "w1"), failure(run.End, "w2"), failure(run.End, "w1"))...)
	_, turns, _ := strings.Cut(html, "<article")
	if strings.Count(turns, "broke w1") != 1 || strings.Count(turns, "broke w2") != 1 {
		t.Error(turns)
	}
}
