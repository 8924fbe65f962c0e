package widget

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/text"
)

// StatusTree shows what each agent is doing, nested under its parent.
type StatusTree struct {
	Agents []Agent

	// Height limits the lines; 0 for no limit. Agents that do not fit are counted
	// as "+N more": those at work are kept first, then failed ones, then the latest.
	Height int
	Frame  int // the spinner's
}

func (t StatusTree) visible() []Agent {
	if t.Height <= 0 || len(t.Agents) <= t.Height {
		return t.Agents
	}
	rank := func(s Status) int {
		return [...]int{Idle: 2, Queued: 1, Running: 0, Done: 3, Failed: 2, Stopped: 3}[min(max(s, Idle), Stopped)]
	}
	var kept []int
	for wanted := 0; wanted <= 3; wanted++ {
		for i := len(t.Agents) - 1; i >= 0 && len(kept) < t.Height-1; i-- {
			if rank(t.Agents[i].Status) == wanted {
				kept = append(kept, i)
			}
		}
	}
	slices.Sort(kept)
	agents := make([]Agent, len(kept))
	for n, i := range kept {
		agents[n] = t.Agents[i]
	}
	return agents
}

// View draws the tree.
func (t StatusTree) View(team *agenthue.Team, width int) string {
	agents, tones := t.visible(), team.Palette().Tones()
	children, present, working := map[string][]int{}, map[string]bool{}, 0
	for i, a := range agents {
		children[a.Parent], present[a.Name] = append(children[a.Parent], i), true
		if a.Status == Running && a.Activity != "" {
			working++
		}
	}
	hidden := len(t.Agents) - len(agents)
	activityLines := hidden == 0 && (t.Height <= 0 || len(agents)+working <= t.Height)

	var lines []string
	drawn := make([]bool, len(agents))
	var visit func(i int, branch, stem string)
	visit = func(i int, branch, stem string) {
		a := agents[i]
		drawn[i] = true
		below := slices.DeleteFunc(children[a.Name], func(child int) bool { return drawn[child] })
		delete(children, a.Name)
		for _, child := range below {
			drawn[child] = true
		}
		lines = append(lines, draw.Paint(tones.Rule, branch)+t.line(team, a, !activityLines, width-ansi.StringWidth(branch)))
		if activityLines && a.Status == Running && a.Activity != "" {
			lead := stem + "  "
			if len(below) > 0 {
				lead = stem + "│ "
			}
			lines = append(lines, draw.Paint(tones.Rule, lead)+draw.Paint(tones.Muted, draw.Line("▸ "+a.Activity, width-ansi.StringWidth(lead))))
		}
		if ansi.StringWidth(stem) > width/4 {
			stem = string([]rune(stem)[3:]) // deeper levels would leave no room for names
		}
		for n, child := range below {
			if n < len(below)-1 {
				visit(child, stem+"├─ ", stem+"│  ")
			} else {
				visit(child, stem+"└─ ", stem+"   ")
			}
		}
	}
	// The second pass takes in agents whose parents form a ring.
	for _, rootsOnly := range []bool{true, false} {
		for i, a := range agents {
			if !drawn[i] && (!rootsOnly || !present[a.Parent]) {
				visit(i, "", "")
			}
		}
	}
	if hidden > 0 {
		lines = append(lines, draw.Paint(tones.Muted, more(hidden)))
	}
	return strings.Join(lines, "\n")
}

// line is the name and status, then as many facts as fit, the most useful first.
func (t StatusTree) line(team *agenthue.Team, a Agent, withActivity bool, width int) string {
	const fewestForName, fewestForText = 12, 16
	id, tones := team.Identity(a.Name), team.Palette().Tones()
	sign, word := draw.Paint(a.Status.tone(tones), a.Status.look().sign), " "+a.Status.String()
	switch {
	case a.Status == Idle:
		sign, word = "", ""
	case a.Status == Running:
		sign = id.Render(spinner(t.Frame))
	}
	if width < 2*fewestForName+len(word) {
		word = ""
	}
	status := strings.TrimRight(" "+sign+draw.Paint(a.Status.tone(tones), word), " ")
	line := id.Render(id.Mark()+" "+draw.Label(id, width-1-ansi.StringWidth(id.Mark()+status))) + status

	about := a.Description
	if withActivity && a.Status == Running {
		about = cmp.Or(a.Activity, about)
	}
	about = draw.Line(about, width)
	room := width - ansi.StringWidth(line) - 2
	forAbout := min(ansi.StringWidth(about), max(fewestForText, room/3))
	facts := ""
	for _, fact := range a.facts(id) {
		if fact = " · " + draw.Line(fact, width); ansi.StringWidth(facts+fact) <= room-forAbout {
			facts += fact
		}
	}
	if about = draw.Fit(about, room-ansi.StringWidth(facts)); ansi.StringWidth(about) > 3 {
		line += "  " + about
	}
	return draw.Fit(line+draw.Paint(tones.Muted, facts), width)
}

func (a Agent) facts(id agenthue.Identity) (facts []string) {
	add := func(present bool, fact string) {
		if present {
			facts = append(facts, fact)
		}
	}
	add(a.Elapsed > 0, draw.Duration(a.Elapsed))
	add(a.ToolUses > 0, text.Count(a.ToolUses, "tool use"))
	add(a.Tokens > 0, compact(a.Tokens)+" tokens")
	add(!strings.HasPrefix(id.Label(), a.Type), a.Type)
	add(a.Model != "", a.Model)
	return append(facts, a.Tags...)
}

func compact(n int) string {
	switch {
	case n < 1000:
		return strconv.Itoa(n)
	case n < 999950:
		return strconv.FormatFloat(float64(n)/1e3, 'f', 1, 64) + "k"
	}
	return strconv.FormatFloat(float64(n)/1e6, 'f', 1, 64) + "M"
}
