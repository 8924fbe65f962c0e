package watch

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/internal/view/render"
)

// The header, the banner and the footer.

type headerTab struct {
	title string
	pane  pane
}

func (m *model) headerTabs() []headerTab {
	if m.run == nil {
		return []headerTab{{"Live runs", m.runs}}
	}
	return []headerTab{{"Feed", m.feed}, {"Timeline", m.timeline}, {"Agents", m.agents}, {"Runs", m.runs}}
}

// turnTab goes to another of the header's tabs.
func (m *model) turnTab(steps int) {
	tabs := m.headerTabs()
	at := slices.IndexFunc(tabs, func(t headerTab) bool { return t.pane == m.tab })
	m.show(tabs[((at+steps)%len(tabs)+len(tabs))%len(tabs)].pane)
}

func (m *model) drawHeaderTab(i int, tab headerTab) string {
	key := strconv.Itoa(i+1) + " "
	if m.run == nil {
		key = ""
	}
	switch {
	case tab.pane != m.tab:
		return m.muted(" " + key + tab.title + " ")
	case m.palette().Profile() < colorprofile.ANSI:
		return "[" + key + tab.title + "]"
	}
	return render.Selected(m.palette(), " "+key+tab.title, len(key+tab.title)+2)
}

func (m *model) clickHeader(x int) {
	for i, tab := range m.headerTabs() {
		x -= ansi.StringWidth(m.drawHeaderTab(i, tab))
		if x < 0 {
			m.show(tab.pane)
			return
		}
	}
}

func (m *model) header() string {
	var tabs strings.Builder
	for i, tab := range m.headerTabs() {
		tabs.WriteString(m.drawHeaderTab(i, tab))
	}
	if m.run == nil || m.tab == m.runs && m.machine != nil {
		return draw.Fit(tabs.String(), m.width)
	}
	title, state := cmp.Or(m.run.Known().Title, filepath.Base(m.run.Target.Path)), m.runState()
	room := m.width - ansi.StringWidth(tabs.String()+state) - 5
	const shortestTitle = 8
	if room < 0 {
		return draw.Fit(tabs.String(), m.width)
	} else if room < shortestTitle {
		title = ""
	}
	badge := ""
	if m.machine != nil {
		badge = m.runs.folderBadge(m.run.Target.Folder, room/2) + "  "
	}
	return tabs.String() + "  " + draw.Pad(badge+draw.Line(title, room), room) + "  " + state
}

// runState says whether the run is live, or else how old it is.
func (m *model) runState() string {
	switch {
	case !m.run.IsLoaded:
		return m.muted("loading " + draw.Compact(m.feed.all().Len()) + "…")
	case m.run.HasEnded:
		return m.muted("ended")
	case m.snapshot.IsLive && m.snapshot.Busy() == 0 && m.snapshot.Quiet >= time.Minute:
		return m.muted("idle " + minutes(m.snapshot.Quiet))
	case m.snapshot.IsLive:
		return draw.Paint(m.tones().Success, "● live")
	case m.feed.all().Len() == 0:
		return ""
	case m.snapshot.Quiet < time.Minute:
		return m.muted("ended")
	}
	return m.muted(render.Age(time.Now(), time.Now().Add(-m.snapshot.Quiet)))
}

type bannerRow struct {
	text string
	open func()
}

// banner is the questions that wait for the human, and news of other runs.
func (m *model) banner() (rows []bannerRow) {
	if m.tab == m.runs || m.overlay != nil {
		return nil
	}
	most, waiting := max(1, m.height/12), m.snapshot.Counts[run.Waiting]
	news := m.runNews()
	if m.tab == m.feed {
		most = max(1, most-len(news))
		for i := range min(waiting, most) {
			a := &m.snapshot.Agents[i]
			head := " " + draw.Badge(m.team.Identity(a.ID), m.width/4) + " " + m.warning("waiting for you "+draw.Duration(a.Quiet)) + "  "
			tail := ""
			if i == most-1 && waiting > most {
				tail = "  " + m.warning("+"+strconv.Itoa(waiting-most)+" more")
			}
			rows = append(rows, m.bannerRows(head, m.withoutFolder(a.Doing), tail, max(1, most/waiting), func() { m.showQuestion(a) })...)
		}
	}
	return append(rows, news...)
}

func (m *model) warning(s string) string {
	return render.Bold(m.palette(), draw.Paint(m.tones().Warning, s))
}

// bannerRows wraps words between a head and a tail, on at most so many rows.
func (m *model) bannerRows(head, words, tail string, most int, open func()) (rows []bannerRow) {
	const fewestCells = 20
	if m.width-ansi.StringWidth(head+tail) < fewestCells {
		tail = ""
	}
	room := m.width - ansi.StringWidth(head+tail) - 1
	lines := draw.Wrap(draw.Line(words, max(room, 0)*(most+1)), room)
	if len(lines) > most {
		lines = append(lines[:most-1], strings.Join(lines[most-1:], " "))
	}
	for _, line := range lines {
		rows = append(rows, bannerRow{draw.Fit(head+draw.Pad(line, room)+tail, m.width), open})
		head, tail = strings.Repeat(" ", ansi.StringWidth(head)), ""
	}
	return rows
}

func (m *model) runNews() []bannerRow {
	if m.newer != nil {
		head := "A newer run"
		if m.newer.ID != "" && m.newer.ID == m.run.Successor {
			head = "The session goes on in a new run"
		}
		return m.bannerRows(" "+m.warning(head)+"  ", m.newer.Title, "  "+m.muted("o opens, esc dismisses"), 1, m.openNewer)
	}
	for i := range m.liveRuns {
		if s := &m.liveRuns[i]; s.Agents[0].Now == run.Waiting && !m.run.Target.Is(s.Recording) {
			head := " " + m.runs.folderBadge(s.Folder, m.width/4) + "  " + m.warning("another run needs you") + "  "
			return m.bannerRows(head, s.Agents[0].Doing, "  "+m.muted("o opens"), 1, func() { m.openRun(s.Recording) })
		}
	}
	return nil
}

func (m *model) openNewer() { m.openRun(*m.newer) }

func (m *model) footer() string {
	if m.isTyping {
		return draw.Fit(" /"+draw.Path(m.typed, m.width-3)+"█", m.width)
	}
	state := m.paneState()
	if m.notice != "" {
		return m.ruleBetween(draw.Paint(m.tones().Warning, draw.Line(m.notice, m.width-4)), "")
	}
	// The first hints are the most useful, and the help has the rest.
	const aroundWords = 5
	always, shown, room := m.hint("? help")+m.hint("q quit"), "", m.width-ansi.StringWidth(state)-aroundWords
	if m.overlay != nil || ansi.StringWidth(always) > room {
		always = m.hint("? help")
	}
	for hint := range strings.SplitSeq(m.pane().hints(), "|") {
		hint = m.hint(hint)
		if ansi.StringWidth(shown+hint+always) <= room {
			shown += hint
		}
	}
	return m.ruleBetween(state, strings.TrimLeft(shown+always, " "))
}

// ruleBetween is a rule across the screen, with words set into either end.
func (m *model) ruleBetween(left, right string) string {
	if left != "" {
		left = m.rule(1) + " " + left + " "
	}
	if right != "" {
		right = " " + right + " " + m.rule(1)
	}
	left = draw.Fit(left, m.width-ansi.StringWidth(right))
	return draw.Fit(left+m.rule(m.width-ansi.StringWidth(left+right))+right, m.width)
}

func (m *model) hint(hint string) string {
	keys, what, _ := strings.Cut(hint, " ")
	return "  " + keys + " " + m.muted(what)
}

// paneState is the footer's left side: the scroll position, or a count of statuses.
func (m *model) paneState() string {
	switch p := m.pane().(type) {
	case *feed:
		if !p.pager.follows {
			at := min(max(p.cursor, p.pager.start().block)+1, p.blocks())
			return draw.Paint(m.tones().Warning, "paused") + m.muted(" at "+strconv.Itoa(at)+"/"+strconv.Itoa(p.blocks()))
		}
	case *runTable:
		if m.machine == nil {
			return m.muted(text.Count(len(p.project), "run") + " of this project")
		}
		counts := map[run.Status]int{}
		for _, s := range m.liveRuns {
			counts[s.Agents[0].Now]++
		}
		return m.tally(counts, "run")
	case searchable:
		if pager, _ := p.searched(); !pager.isAtEnd() {
			return m.muted("↓ more")
		}
		return ""
	}
	if len(m.run.Missing) > 0 {
		return m.tally(m.snapshot.Counts, "agent") + m.muted(" · totals incomplete")
	}
	return m.tally(m.snapshot.Counts, "agent")
}

// tally counts those of each status that is worth knowing of, the most urgent first.
func (m *model) tally(counts map[run.Status]int, noun string) string {
	var parts []string
	for _, status := range []run.Status{run.Waiting, run.Failed, run.Silent} {
		if n := counts[status]; n > 0 {
			parts = append(parts, draw.Paint(render.Status(status).Tone(m.tones()), strconv.Itoa(n)+" "+string(status)))
		}
	}
	if n := counts[run.Running]; n > 0 {
		parts = append(parts, strconv.Itoa(n)+" working")
	}
	const roomy = 100
	if len(parts) == 0 || m.width >= roomy {
		parts = append(parts, m.muted(text.Count(total(counts), noun)))
	}
	return strings.Join(parts, m.muted(" · "))
}

func total(counts map[run.Status]int) (sum int) {
	for _, n := range counts {
		sum += n
	}
	return sum
}
