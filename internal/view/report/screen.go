package report

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/palette"
)

// A screen draws a report as text.
type screen struct {
	*Report
	tones  palette.Tones
	width  int
	isFull bool // lists go on to further lines, and are not cut
}

// A section is a heading and a line for each of its items, of which some may be left out.
type section struct {
	heading      string
	count, shown int
	weight       int // its share of a screen that is too short
	lines        func(item int) []string
}

// LeastHeight is how many lines a report may need, however much it leaves out.
const LeastHeight = 18

// Lines draws the report. It leaves out what matters least so as to fit height,
// and says so. A height of 0 leaves out nothing.
func (r *Report) Lines(width, height int) []string {
	s := screen{r, r.Team.Palette().Tones(), width, height <= 0}
	lines := s.header()
	if len(r.Agents) == 0 {
		return lines
	}
	agents := &section{count: len(r.Timeline.Lanes()), weight: 6}
	overlaps, others := r.Files()
	edits := s.edits(others, len(overlaps) > 0)
	sections := slices.DeleteFunc([]*section{agents, s.alerts(), s.overlaps(overlaps), edits}, func(c *section) bool { return c.count == 0 })
	spare := s.share(sections, height-len(lines))
	const fewestWorthAHeading = 3
	if agents.shown < agents.count && edits.shown < min(edits.count, fewestWorthAHeading) {
		sections = sections[:len(sections)-1] // the table still counts each agent's files
		spare = s.share(sections, height-len(lines))
	}
	table, used := s.agents(agents.shown, spare)
	lines = append(append(lines, ""), table...)
	if used < spare {
		lines = append(lines, s.legend(table))
	}
	for _, c := range sections[1:] {
		heading := s.bold(c.heading)
		if c.shown < c.count {
			heading += s.muted(" (" + strconv.Itoa(c.shown) + " of " + strconv.Itoa(c.count) + "; --full shows all)")
		}
		lines = append(lines, "", heading)
		for item := range c.shown {
			lines = append(lines, c.lines(item)...)
		}
	}
	for i, line := range lines {
		lines[i] = draw.Fit(strings.TrimRight(line, " "), width)
	}
	return lines
}

// share divides the room among the sections by their weights, and gives each at least
// one line. It returns how many lines are left.
func (s screen) share(sections []*section, room int) int {
	for _, c := range sections {
		const blankAndHeading = 2
		c.shown, room = 1, room-1-blankAndHeading
		if s.isFull {
			c.shown = c.count
		}
	}
	if s.isFull {
		return math.MaxInt
	}
	for ; room > 0; room-- {
		var next *section
		for _, c := range sections {
			if c.shown < c.count && (next == nil || c.shown*next.weight < next.shown*c.weight) {
				next = c
			}
		}
		if next == nil {
			break
		}
		next.shown++
	}
	return room
}

func (s screen) muted(words string) string { return draw.Paint(s.tones.Muted, words) }

// bold is plain at 16 colours, where many terminals draw it as another colour.
func (s screen) bold(words string) string {
	if s.Team.Palette().Profile() <= colorprofile.ANSI {
		return words
	}
	return ansi.Style{}.Bold().Styled(words)
}

func (s screen) header() (lines []string) {
	if s.Title != "" {
		lines = append(lines, s.bold(draw.Fit(s.Title, s.width)))
	}
	total, when, calls, tokens := s.Totals(), "", "", ""
	if start, _ := s.Period(); !start.IsZero() {
		when = start.Local().Format("2 Jan 2006 15:04")
	}
	if total.Tools > 0 {
		calls = text.Count(total.Tools, "tool call")
	}
	if total.FailedTools > 0 {
		calls += ", " + strconv.Itoa(total.FailedTools) + " failed"
	}
	if total.Tokens.Total() > 0 {
		tokens = draw.Compact(total.Tokens.Total()) + " tokens: " + total.TokenKinds()
	}
	facts := []string{draw.Path(text.Line(s.Folder), max(s.width/3, 16)), when, s.Length(), text.Count(len(s.Agents), "agent"), calls, tokens}
	mostLines, caveat := 3, draw.Wrap(s.Caveat(), s.width)
	if len(s.Missing) == 0 {
		caveat = nil
	} else if !s.isFull {
		mostLines, caveat = 2, []string{draw.Line(s.Caveat(), s.width)}
	}
	flowed := flow(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " · ", s.width)
	if !s.isFull {
		flowed = flowed[:min(len(flowed), mostLines)]
	}
	for _, line := range flowed {
		lines = append(lines, s.muted(draw.Fit(line, s.width)))
	}
	for _, line := range caveat {
		lines = append(lines, draw.Paint(s.tones.Warning, line))
	}
	return lines
}

// legend explains the signs that are in lines.
func (s screen) legend(lines []string) string {
	var parts []string
	drawn := strings.Join(lines, "")
	for _, key := range [][2]string{{"━", "at work"}, {"┿╋", s.TickMeaning()}, {"✗", "failure"}, {"┊┅", "folded gap"}} {
		if strings.ContainsAny(drawn, key[0]) {
			parts = append(parts, string([]rune(key[0])[0])+" "+key[1])
		}
	}
	if slices.ContainsFunc(s.Timeline.Lanes(), func(l *run.Lane) bool { return len(l.Calls) > 0 }) {
		parts = append(parts, "● calls that agent")
	}
	return s.muted(flow(parts, "   ", s.width)[0])
}

// names draws agents' names in a third of the screen at most, so that they still differ.
func (s screen) names(count int, agent func(int) string) []string {
	labels, names := make([]string, count), make([]string, count)
	for i := range labels {
		labels[i] = s.Team.Identity(agent(i)).Label()
	}
	for i := range names {
		const reach = 50 // a screen shows no more neighbours
		id, near := s.Team.Identity(agent(i)), labels[max(i-reach, 0):min(i+reach, count)]
		names[i] = id.Render(id.Mark() + " " + draw.Distinct(labels[i], near, s.width/3-1-ansi.StringWidth(id.Mark())))
	}
	return names
}

// nameColumn is names, padded to the width of the longest.
func (s screen) nameColumn(count int, agent func(int) string) (names []string, width int) {
	names = s.names(count, agent)
	for _, name := range names {
		width = max(width, ansi.StringWidth(name))
	}
	for i := range names {
		names[i] = draw.Pad(names[i], width)
	}
	return names, width
}

func (s screen) alerts() *section {
	alerts := s.Alerts()
	names, indent := s.nameColumn(len(alerts), func(i int) string { return alerts[i].ID })
	return &section{heading: "Needs you", count: len(alerts), weight: 3, lines: func(i int) []string {
		verb, tone := alerts[i].Verb(), s.tones.Warning
		if alerts[i].Status == run.Failed {
			tone = s.tones.Error
		}
		said := []string{draw.Line(alerts[i].Text, s.width)}
		if s.isFull {
			said = draw.Wrap(alerts[i].Text, s.width-indent-len(verb)-3)
		}
		return draw.HangLines(names[i]+"  "+draw.Paint(tone, verb)+" ", said)
	}}
}

func (s screen) overlaps(files []File) *section {
	slices.SortStableFunc(files, func(a, b File) int { return len(b.Agents) - len(a.Agents) })
	column := 0
	for _, file := range files {
		column = max(column, ansi.StringWidth(draw.Path(s.ShortPath(file.Path), s.width*3/5)))
	}
	heading := draw.Paint(s.tones.Warning, OverlapsHeading)
	return &section{heading: heading, count: len(files), weight: 2, lines: func(i int) []string {
		names := s.names(len(files[i].Agents), func(n int) string { return files[i].Agents[n] })
		return draw.HangLines(draw.Pad(draw.Path(s.ShortPath(files[i].Path), column), column+2), s.list(names, s.width-column-2))
	}}
}

func (s screen) edits(files []File, hasOverlaps bool) *section {
	paths := map[string][]string{}
	for _, file := range files {
		paths[file.Agents[0]] = append(paths[file.Agents[0]], s.ShortPath(file.Path))
	}
	editors := slices.DeleteFunc(slices.Clone(s.Agents), func(a *run.Agent) bool { return paths[a.ID] == nil })
	slices.SortStableFunc(editors, func(a, b *run.Agent) int { return len(paths[b.ID]) - len(paths[a.ID]) })
	names, indent := s.nameColumn(len(editors), func(i int) string { return editors[i].ID })
	return &section{heading: EditsHeading(hasOverlaps), count: len(editors), weight: 1, lines: func(i int) []string {
		own, room := paths[editors[i].ID], s.width-indent-2
		longest := room
		if len(own) > 1 && !s.isFull {
			longest = max(room-len("  +999 more"), room/2)
		}
		for n := range own {
			own[n] = draw.Path(own[n], longest)
		}
		return draw.HangLines(names[i]+"  ", s.list(own, room))
	}}
}

// list is as many items as fit on a line, and a count of the rest.
func (s screen) list(items []string, width int) []string {
	if lines := flow(items, "  ", width); s.isFull || len(lines) == 1 {
		return lines
	}
	more := func(shown int) string { return "  +" + strconv.Itoa(len(items)-shown) + " more" }
	line, shown := items[0], 1
	for shown < len(items) && ansi.StringWidth(line+"  "+items[shown]+more(shown+1)) <= width {
		line, shown = line+"  "+items[shown], shown+1
	}
	return []string{line + s.muted(more(shown))}
}

// flow joins items into lines, and never splits one.
func flow(items []string, separator string, width int) []string {
	lines := []string{""}
	for i, item := range items {
		switch last := &lines[len(lines)-1]; {
		case i == 0:
			*last = item
		case ansi.StringWidth(*last+separator+item) <= width:
			*last += separator + item
		default:
			lines = append(lines, item)
		}
	}
	return lines
}
