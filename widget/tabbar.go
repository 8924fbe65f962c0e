package widget

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/draw"
)

// Tab is one tab of a [TabBar].
type Tab struct {
	Agent     string // empty for a tab that is no agent's
	Title     string // the agent's label if empty
	Running   bool
	Attention bool

	// Status is shown by its sign, with Note after it, unless Running or Attention is set.
	Status Status
	Note   string
}

// TabBar is one line of tabs, each with an indicator in its agent's colour. Tabs
// that do not fit are counted at either end, and the active one is always shown.
type TabBar struct {
	Tabs   []Tab
	Active int
	Frame  int // the spinner's

	MaxTitle int // the most cells for a title; 0 for 22
}

// A segment is a drawn tab, or a count that stands for the nearest hidden one.
type segment struct {
	tab  int
	text string
}

func (b TabBar) segments(team *agenthue.Team, width int) []segment {
	if len(b.Tabs) == 0 || width <= 0 {
		return nil
	}
	counter := func(hidden int) int {
		if hidden == 0 {
			return 0
		}
		return len(strconv.Itoa(hidden)) + 2
	}
	active := min(max(b.Active, 0), len(b.Tabs)-1)
	first, last := active, active
	counters := func(first, last int) int { return counter(first) + counter(len(b.Tabs)-1-last) }
	shown := []segment{{active, b.tab(team, active, true, width-counters(first, last))}}
	used := ansi.StringWidth(shown[0].text)
	fits := func(i, first, last int) (segment, bool) {
		if i < 0 || i >= len(b.Tabs) {
			return segment{}, false
		}
		next := segment{i, b.tab(team, i, false, width)}
		if used+ansi.StringWidth(next.text)+counters(first, last) > width {
			return next, false
		}
		used += ansi.StringWidth(next.text)
		return next, true
	}
	for grew := true; grew; {
		before, grewLeft := fits(first-1, first-1, last)
		if grewLeft {
			shown, first = append([]segment{before}, shown...), first-1
		}
		after, grewRight := fits(last+1, first, last+1)
		if grewRight {
			shown, last = append(shown, after), last+1
		}
		grew = grewLeft || grewRight
	}
	if first > 0 {
		shown = append([]segment{{first - 1, overflow(team, b.Tabs[:first], "‹", " ")}}, shown...)
	}
	if last < len(b.Tabs)-1 {
		shown = append(shown, segment{last + 1, overflow(team, b.Tabs[last+1:], " ", "›")})
	}
	return shown
}

// overflow counts hidden tabs, with a ! if one needs attention.
func overflow(team *agenthue.Team, hidden []Tab, before, after string) string {
	count, tones := before+strconv.Itoa(len(hidden))+after, team.Palette().Tones()
	for i := range hidden {
		if hidden[i].Attention || hidden[i].Status == Waiting {
			return draw.Paint(tones.Warning, strings.Replace(count, " ", "!", 1))
		}
	}
	return draw.Paint(tones.Muted, count)
}

func (b TabBar) tab(team *agenthue.Team, i int, active bool, width int) string {
	const longestTitle = 22
	tab, tones := b.Tabs[i], team.Palette().Tones()
	id, indicator, state := agenthue.Identity{}, "", ""
	if tab.Agent != "" {
		id = team.Identity(tab.Agent)
		indicator = id.Render(id.Mark()) + " "
	}
	switch {
	case tab.Attention:
		state = " " + draw.Paint(tones.Warning, "!")
	case tab.Running || tab.Status == Running:
		state = " " + id.Render(spinner(b.Frame))
	case tab.Status != Idle:
		state = " " + draw.Paint(tab.Status.tone(tones), tab.Status.look().sign+draw.Line(tab.Note, width/4))
	}
	room := min(cmp.Or(b.MaxTitle, longestTitle), width-2-ansi.StringWidth(indicator+state))
	title := draw.Line(tab.Title, room)
	if tab.Title == "" {
		title = shortLabel(team, id, room, len(b.Tabs), func(i int) string { return b.Tabs[i].Agent })
	}
	switch {
	case !active:
		return " " + indicator + draw.Paint(tones.Muted, title) + state + " "
	case team.Palette().Profile() < colorprofile.ANSI:
		return "[" + indicator + title + state + "]"
	}
	return " " + indicator + ansi.Style{}.Bold().Underline(true).Styled(title) + state + " "
}

// View draws the bar.
func (b TabBar) View(team *agenthue.Team, width int) string { return within(width, team, b.view) }

func (b TabBar) view(team *agenthue.Team, width int) string {
	var line strings.Builder
	for _, s := range b.segments(team, width) {
		line.WriteString(s.text)
	}
	return draw.Fit(line.String(), width)
}

// At is the index of the tab drawn at a column, from 0, or -1. Use it for clicks.
func (b TabBar) At(team *agenthue.Team, width, column int) int {
	for _, s := range b.segments(team, width) {
		if cells := ansi.StringWidth(s.text); column >= cells {
			column -= cells
		} else if column >= 0 {
			return s.tab
		}
	}
	return -1
}
