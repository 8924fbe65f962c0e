package page_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

func at(when time.Time, e run.Event) run.Event {
	e.Time = when
	return e
}

func TestReadingAPage(t *testing.T) {
	b := startBrowser(t)
	const landed = `document.querySelector(".landed")`
	lead := join(run.AgentInfo{ID: "lead"})

	t.Run("the lead's prompts and answers", func(t *testing.T) {
		events := append(team(2, 1, ""), say("w1", "w1 looks."), say("w1", "w1 answers."), run.Event{Kind: run.End, Agent: "w1", To: "lead", Status: run.Done},
			say("lead", "Nearly."), say("lead", "All done."), run.Event{Kind: run.TurnEnd, Agent: "lead"}, say("", "Thanks."))
		b.open(t, write(false, events...), "dark", 1200, func() {
			b.click("tr.a0 button", 0.5)
			b.expect(shownTexts, "Begin. To w1. To w2. w1 answers. Nearly. All done. Thanks.")
			b.click("tr.a1 button", 0.5)
			b.expect(shownTexts, "To w1. w1 says 1. w1 looks. w1 answers.")
			b.eval(`filter.value = "you"; filter.dispatchEvent(new Event("change"))`)
			b.expect(shownTexts, "Begin. All done. Thanks.")
		})
	})
	t.Run("a team with no lead", func(t *testing.T) {
		events := []run.Event{say("", "One."), join(run.AgentInfo{ID: "root"}), say("root", "Two."), join(run.AgentInfo{ID: "poet"}), say("", "Three."), say("poet", "Four.")}
		b.open(t, write(false, events...), "dark", 1200, func() {
			b.click("tr.a1 button", 0.5)
			b.expect(shownTexts, "Three. Four.")
		})
	})
	t.Run("a lane leads into a long turn", func(t *testing.T) {
		events := []run.Event{lead}
		for i := range 41 {
			events = append(events, at(second(i), say("lead", fmt.Sprintf("Step %d.%s", i, strings.Repeat("\n\nMore.", 6)))))
		}
		b.open(t, write(false, events...), "dark", 1200, func() {
			b.click("tr.a0 .lane svg", 0.74)
			b.expect(landed+`.firstChild.textContent`, "Step 30.")
			b.expect(`getComputedStyle(`+landed+`).outlineStyle`, "solid")
			b.await(`Math.abs(` + landed + `.getBoundingClientRect().top - innerHeight / 3) < 5`)
		})
	})
	t.Run("times out of order", func(t *testing.T) {
		week := second(0).AddDate(0, 0, 7)
		events := []run.Event{lead, at(second(0), say("lead", "First.")), at(week, say("lead", "Last.")), at(second(30), say("lead", "Second.")), at(second(60), say("lead", "Third."))}
		b.open(t, write(false, events...), "dark", 1200, func() {
			b.click("tr.a0 .lane svg", 0.995)
			b.expect(landed+`.textContent.trim()`, "Last.")
			b.click("tr.a0 .lane svg", 0.005)
			b.expect(`[...document.querySelectorAll(".landed")].map(e => e.textContent.trim()).join()`, "First.")
		})
	})
	long := write(false, team(4, 1000, "\n\n"+strings.Repeat("More. ", 100))...)
	t.Run("going back keeps the place", func(t *testing.T) {
		b.open(t, long, "dark", 1200, func() {
			for _, scrolled := range []int{0, 3000} { // at the marked event, and after reading on
				b.click("tr.a3 .lane svg", 0.6)
				b.settle()
				b.eval(fmt.Sprintf(`scrollBy(0, %d)`, scrolled))
				b.settle()
				b.eval(`window.place = ` + landed + `; if (place.getBoundingClientRect().top < 0)
					place = [...document.querySelectorAll("article:not([hidden]) > *")].find(e => e.getBoundingClientRect().bottom > bar.getBoundingClientRect().bottom)
					window.before = place.getBoundingClientRect().top`)
				b.press("Escape")
				b.settle()
				b.expect(`[filter.value, Math.abs(place.getBoundingClientRect().top - before) < 3].join()`, ",true")
			}
		})
	})
	t.Run("the browser's search finds the last words", func(t *testing.T) {
		b.open(t, long, "dark", 1200, func() { b.expect(`find("w4 says 1000.")`, "true") })
	})
	t.Run("the human's words are as typed", func(t *testing.T) {
		const typed = "    rm *.log* __init__.py\n# two  spaces\n\tand a tab"
		b.open(t, write(false, lead, say("", typed)), "dark", 1200, func() { b.expect(`document.querySelector(".said").innerText`, typed) })
	})
	t.Run("why an agent failed, and what the totals lack", func(t *testing.T) {
		events := append(team(2, 1, ""),
			run.Event{Kind: run.Error, Agent: "w1", Text: "no credit"}, run.Event{Kind: run.End, Agent: "w1", To: "lead", Status: run.Failed},
			run.Event{Kind: run.Error, Agent: "lead", Text: "overloaded"}, run.Event{Kind: run.Usage, Agent: "lead", Tokens: run.Tokens{Input: 5}},
			run.Event{Kind: run.TurnEnd, Agent: "lead"}, run.Event{Kind: run.Gap, Text: "the tokens of sub-agents"})
		b.open(t, write(false, events...), "dark", 1200, func() {
			b.expect(`[...document.querySelectorAll(".alerts .plain")].map(e => e.textContent).join()`, "overloaded,no credit")
			b.expect(`document.querySelector("header .caveat").textContent.includes("lack the tokens of sub-agents")`, "true")
		})
	})
	t.Run("a result before its call", func(t *testing.T) {
		events := []run.Event{
			lead,
			{Kind: run.Result, Agent: "lead", Call: "1", Status: run.Done, Output: run.ContentOf("early")},
			{Kind: run.Tool, Agent: "lead", Call: "1", Tool: "Read", Input: `{"path":"a.go"}`},
		}
		b.open(t, write(true, events...), "dark", 1200, func() {
			b.expect(`[...document.querySelectorAll(".tool")].map(e => e.textContent).join()`, "Read a.goresultearly")
		})
	})
}

func TestAxisLabelsNeitherCollideNorAreCut(t *testing.T) {
	b := startBrowser(t)
	const faults = `{
		const axis = document.querySelector(".axis").getBoundingClientRect()
		const boxes = [...document.querySelectorAll(".axis text")].map(e => e.getBoundingClientRect()).filter(box => box.width > 0)
		boxes.length == 0 ? "no labels" : boxes.some((box, i) => box.right > axis.right + 1 || i > 0 && box.left < boxes[i-1].right + 3) ? "collide or overhang" : ""
	}`
	for name, seconds := range map[string][]int{
		"seconds": {0, 20, 47}, "folds": {0, 30, 4000, 4040, 9000, 9010, 9700, 9705}, "days": {0, 100, 90000, 90100, 200000, 200100, 900000, 900100},
	} {
		events := team(1, 0, "")
		for _, n := range seconds {
			events = append(events, at(second(n+4), run.Event{Kind: run.Tool, Agent: "w1", Tool: "Read"}))
		}
		t.Run(name, func(t *testing.T) {
			b.open(t, write(false, events...), "light", 1200, func() {
				for width := 300; width <= 1500; width += 25 {
					b.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false})
					if fault := b.eval(faults).Str; fault != "" {
						t.Errorf("at %d pixels: %s", width, fault)
					}
				}
			})
		})
	}
}
