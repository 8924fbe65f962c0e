package widget

import (
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/text"
)

// StatusTree shows what each agent is doing, nested under its parent. A dotted
// branch stands for levels that are left out.
type StatusTree struct {
	Agents []Agent

	// Height limits the lines; 0 for no limit. Agents that do not fit are counted
	// as "+N more": those that wait for the human are kept first, then those at
	// work, then failed ones, then the latest.
	Height int
	Frame  int // the spinner's

	// Current makes the tree a list to choose from. That agent is marked, each has
	// one line, and the lines scroll to keep it in view, with none left out.
	Current string
}

const ranks = 6

// rank is low for the agents most worth a line.
func (a *Agent) rank() int {
	switch {
	case a.Status == Waiting:
		return 0
	case a.Status == Running, a.Status == Silent:
		return 1
	case a.Status == Queued:
		return 2
	case a.Status == Failed, a.Status == Idle && a.Elapsed > 0:
		return 3
	case a.Status != Idle:
		return 4
	}
	return 5
}

// visible is the agents that get a line. One whose parent gets none is adopted by
// its nearest ancestor that does.
func (t StatusTree) visible() (agents []Agent, adopted map[string]bool) {
	if t.Height <= 0 || len(t.Agents) <= t.Height {
		return t.Agents, nil
	}
	var kept []int
	for wanted := range ranks {
		for i := len(t.Agents) - 1; i >= 0 && len(kept) < t.Height-1; i-- {
			if t.Agents[i].rank() == wanted {
				kept = append(kept, i)
			}
		}
	}
	slices.Sort(kept)
	agents, adopted = make([]Agent, len(kept)), map[string]bool{}
	isEnd := map[string]bool{"": true} // of the way up
	for n, i := range kept {
		agents[n], isEnd[t.Agents[i].Name] = t.Agents[i], true
	}
	const mostLevels = 8 // parents may form a ring
	for n := range agents {
		for a, level := &agents[n], 0; level < mostLevels && !isEnd[a.Parent]; level++ {
			if parent := t.index(a.Parent); parent >= 0 {
				a.Parent, adopted[a.Name] = t.Agents[parent].Parent, true
			} else {
				isEnd[a.Parent] = true
			}
		}
	}
	return agents, adopted
}

func (t StatusTree) index(name string) int {
	for i := range t.Agents {
		if t.Agents[i].Name == name {
			return i
		}
	}
	return -1
}

// A treeRow is an agent with the lines that lead to it, and on below it.
type treeRow struct {
	*Agent
	pointer, branch, below string
	hasActivityLine        bool
}

// nest draws a dotted branch where levels are left out, for want of lines or of room.
func nest(agents []Agent, adopted map[string]bool, deepest int) (rows []treeRow) {
	children, present := map[string][]int{}, map[string]bool{}
	for i, a := range agents {
		children[a.Parent], present[a.Name] = append(children[a.Parent], i), true
	}
	placed := make([]bool, len(agents))
	var visit func(i int, branch, stem string)
	visit = func(i int, branch, stem string) {
		placed[i] = true
		own := slices.DeleteFunc(children[agents[i].Name], func(child int) bool { return placed[child] })
		delete(children, agents[i].Name)
		row := treeRow{Agent: &agents[i], branch: branch, below: stem + "  "}
		for _, child := range own {
			placed[child], row.below = true, stem+"│ "
		}
		rows = append(rows, row)
		tooDeep := ansi.StringWidth(stem) > deepest
		if tooDeep {
			stem = string([]rune(stem)[3:])
		}
		for n, child := range own {
			twig := "─ "
			if tooDeep || adopted[agents[child].Name] {
				twig = "┄ "
			}
			if n < len(own)-1 {
				visit(child, stem+"├"+twig, stem+"│  ")
			} else {
				visit(child, stem+"└"+twig, stem+"   ")
			}
		}
	}
	// The second pass takes in agents whose parents form a ring.
	for _, rootsOnly := range []bool{true, false} {
		for i, a := range agents {
			if !placed[i] && (!rootsOnly || !present[a.Parent]) {
				visit(i, "", "")
			}
		}
	}
	return rows
}

// rows lays out the tree. hidden is how many agents are only counted.
func (t StatusTree) rows(width int) (rows []treeRow, hidden int) {
	width = max(width, 0)
	if t.Current != "" {
		return t.window(nest(t.Agents, nil, width/4)), 0
	}
	agents, adopted := t.visible()
	rows = nest(agents, adopted, width/4)
	hidden, lines := len(t.Agents)-len(rows), len(rows)
	for _, row := range rows {
		if row.isBusy() {
			lines++
		}
	}
	for i := range rows {
		rows[i].hasActivityLine = rows[i].isBusy() && hidden == 0 && (t.Height <= 0 || lines <= t.Height)
	}
	return rows, hidden
}

// window is the rows around the current agent's, each after the column that marks it.
func (t StatusTree) window(rows []treeRow) []treeRow {
	if t.Height > 0 && len(rows) > t.Height {
		current := slices.IndexFunc(rows, func(row treeRow) bool { return row.Name == t.Current })
		rows = rows[min(max(0, current-t.Height/2), len(rows)-t.Height):][:t.Height]
	}
	for i := range rows {
		rows[i].pointer = "  "
		if rows[i].Name == t.Current {
			rows[i].pointer = "› "
		}
	}
	return rows
}

// At is the index of the agent drawn on a row, from 0, or -1. Use it for clicks.
func (t StatusTree) At(width, row int) int {
	rows, _ := t.rows(width)
	for i := 0; i < len(rows) && row >= 0; i++ {
		row--
		if rows[i].hasActivityLine {
			row--
		}
		if row < 0 {
			return t.index(rows[i].Name)
		}
	}
	return noAgent
}

// View draws the tree.
func (t StatusTree) View(team *agenthue.Team, width int) string { return within(width, team, t.view) }

func (t StatusTree) view(team *agenthue.Team, width int) string {
	rows, hidden := t.rows(width)
	tones := team.Palette().Tones()
	heads, column := make([]string, len(rows)), 0
	for i, row := range rows {
		heads[i] = row.pointer + draw.Paint(tones.Rule, row.branch) + t.head(team, row.Agent, width-ansi.StringWidth(row.pointer+row.branch))
		if cells := ansi.StringWidth(heads[i]); cells <= width/2 {
			column = max(column, cells)
		}
	}
	var lines []string
	for i, row := range rows {
		head, about := draw.Pad(heads[i], max(column, ansi.StringWidth(heads[i]))), row.Description
		if row.isBusy() && !row.hasActivityLine {
			about = row.Activity
		}
		lines = append(lines, draw.Fit(strings.TrimRight(head+row.details(team, about, width-ansi.StringWidth(head)), " "), width))
		if row.hasActivityLine {
			lines = append(lines, draw.Paint(tones.Rule, row.below)+draw.Paint(tones.Muted, draw.Line("▸ "+row.Activity, width-ansi.StringWidth(row.below))))
		}
	}
	if hidden > 0 {
		lines = append(lines, draw.Paint(tones.Muted, more(hidden)))
	}
	return strings.Join(lines, "\n")
}

func (a *Agent) isBusy() bool {
	return (a.Status == Running || a.Status == Waiting || a.Status == Silent) && a.Activity != ""
}

// head is the mark, name and status.
func (t StatusTree) head(team *agenthue.Team, a *Agent, width int) string {
	const roomForWords = 32
	id, tone := team.Identity(a.Name), a.Status.tone(team.Palette().Tones())
	status := " " + draw.Paint(tone, a.Status.look().sign)
	if a.Status == Running {
		status = " " + id.Render(spinner(t.Frame))
	}
	if a.Status == Idle {
		status = ""
	} else if width >= roomForWords {
		status += " " + draw.Paint(tone, draw.Line(a.Status.String()+" "+a.Note, width/2))
	}
	label := shortLabel(team, id, width-1-ansi.StringWidth(id.Mark()+status), len(t.Agents), func(i int) string { return t.Agents[i].Name })
	return id.Render(id.Mark()+" "+label) + status
}

// details is what the agent is about, then as many facts as fit, the most useful first.
func (a *Agent) details(team *agenthue.Team, about string, width int) string {
	const fewestForAbout = 16
	room := width - 2
	about = draw.Line(about, room)
	forAbout := min(ansi.StringWidth(about), max(fewestForAbout, room/3))
	facts := ""
	for _, fact := range a.facts(team.Identity(a.Name)) {
		fact = " · " + draw.Line(fact, width)
		if ansi.StringWidth(facts+fact) <= room-forAbout {
			facts += fact
		}
	}
	about = draw.Fit(about, room-ansi.StringWidth(facts))
	if about == "" || room < fewestForAbout/2 {
		about, facts = "", strings.TrimPrefix(facts, " · ")
	}
	return "  " + about + draw.Paint(team.Palette().Tones().Muted, facts)
}

func (a *Agent) facts(id agenthue.Identity) (facts []string) {
	add := func(present bool, fact string) {
		if present {
			facts = append(facts, fact)
		}
	}
	add(a.Elapsed >= time.Second, draw.Duration(a.Elapsed))
	add(a.ToolUses > 0, text.Count(a.ToolUses, "tool use"))
	add(a.Tokens > 0, draw.Compact(a.Tokens)+" tokens")
	add(a.Context > 0, draw.Compact(a.Context)+" context")
	add(!strings.HasPrefix(id.Label(), a.Type), a.Type)
	add(a.Model != "", a.Model)
	return append(facts, a.Tags...)
}
