package watch

import (
	"sort"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/view/watch/history"
	"github.com/agenthue/agenthue/widget"
)

// A feed shows the entries of one agent or of all, with a cursor on one of them.
type feed struct {
	*model
	pager  pager
	agent  string // empty for all
	cursor int    // noEntry unless one is chosen
	left   map[string]place

	// As it was last drawn.
	hasTimes   bool
	joins      int
	unanswered []int
}

// A place is the scroll position and cursor of an agent's feed, kept while another is shown.
type place struct {
	top    position
	cursor int
}

const noEntry = -1

func newFeed(m *model) *feed {
	f := &feed{model: m, cursor: noEntry, left: map[string]place{}}
	f.pager = pager{document: f, follows: true, width: m.width, height: m.height}
	return f
}

func (f *feed) entries() history.Feed { return history.Feed{History: f.history, Agent: f.agent} }

func (f *feed) all() history.Feed { return history.Feed{History: f.history} }

func (f *feed) blocks() int { return f.entries().Len() }

// forgetStale drops the drawing of what may have changed: a call that awaited its result, and
// everything if an agent has joined, since labels and colours may then differ.
func (f *feed) forgetStale() {
	for _, entry := range f.unanswered {
		delete(f.pager.drawn, entry)
	}
	f.unanswered = nil
	if f.joins != f.run.Joins {
		f.joins = f.run.Joins
		f.pager.forget()
	}
}

// switchTo shows an agent's feed. A feed that was paused reopens where it was left.
func (f *feed) switchTo(agent string) {
	delete(f.left, f.agent)
	if !f.pager.follows {
		f.left[f.agent] = place{f.pager.top, f.cursor}
	}
	f.agent, f.pager.match = agent, nil
	f.pager.forget()
	f.resume()
	if p, wasLeft := f.left[agent]; wasLeft {
		f.pager.goTo(p.top)
		f.cursor = p.cursor
	}
}

// resume follows the end again.
func (f *feed) resume() { f.pager.follows, f.cursor = true, noEntry }

func (f *feed) view(width, height int) []string {
	if hasTimes := f.timesFit(width); hasTimes != f.hasTimes {
		f.hasTimes = hasTimes
		f.pager.forget()
	}
	f.pager.fit(f.palette(), width-1, height)
	if f.blocks() == 0 {
		return f.placeholder("Nothing here yet.", width)
	}
	var lines []string
	for _, at := range f.pager.visible() {
		line, margin := f.pager.line(at), " "
		if at.block == f.cursor && line != "" {
			margin = "▌"
		}
		lines = append(lines, margin+line)
	}
	return lines
}

func (f *feed) timesFit(width int) bool {
	const narrowest = 40
	return f.showsTimes && width >= narrowest && !f.run.Timeline.IsUntimed
}

func (f *feed) setCursor(entry int) {
	f.pager.goTo(f.pager.start())
	delete(f.pager.drawn, f.cursor)
	delete(f.pager.drawn, entry)
	f.cursor = entry
}

// move goes from entry to entry, and by lines through one that is partly out of view.
func (f *feed) move(rows int) {
	const lines = 3
	shown := f.pager.visible()
	switch {
	case len(shown) == 0:
	case rows >= far:
		f.resume()
	case rows <= -far:
		f.setCursor(0)
		f.pager.goTo(position{})
	case f.cursor < shown[0].block || f.cursor > shown[len(shown)-1].block:
		if rows < 0 {
			f.setCursor(shown[len(shown)-1].block)
		} else if !f.pager.follows {
			f.setCursor(shown[0].block)
		}
	case rows < 0 && shown[0].block == f.cursor && shown[0].line > 0:
		f.pager.scrollBy(-min(lines, shown[0].line))
	case rows > 0 && f.pager.end().block == f.cursor:
		f.pager.scrollBy(min(lines, len(f.pager.lines(f.cursor))-f.pager.end().line))
	case f.cursor+rows >= f.blocks():
		f.resume()
	default:
		f.setCursor(max(0, f.cursor+rows))
		f.bringIntoView(rows)
	}
}

// bringIntoView scrolls to the cursor's entry, by no more than a screen.
func (f *feed) bringIntoView(direction int) {
	p, first, after := &f.pager, position{block: f.cursor}, position{block: f.cursor + 1}
	lowest := p.offset(after, -p.height) // the scroll position that puts the entry at the bottom
	isTall := first.before(lowest)
	switch {
	case direction < 0 && first.before(p.start()) && isTall, direction > 0 && p.start().before(lowest) && !isTall:
		p.goTo(lowest)
	case direction < 0 && first.before(p.start()), direction > 0 && isTall:
		p.goTo(first)
	}
}

// scroll moves the window by rows. At the end of the feed, it follows new entries again.
func (f *feed) scroll(rows int) {
	f.pager.scrollBy(rows)
	if f.pager.isAtEnd() && (rows > 0 || f.cursor == noEntry) {
		f.resume()
	}
}

// jump puts the cursor on an entry, near the top of the window.
func (f *feed) jump(entry int) {
	if entry >= 0 {
		f.setCursor(entry)
		f.pager.goTo(f.pager.offset(position{block: entry}, -f.pager.height/4))
	}
}

// jumpTo goes to what an agent did first within a span, or else to what anyone did
// from its start on. An empty span is the whole run.
func (f *feed) jumpTo(agent string, span widget.Span) {
	own := history.Feed{History: f.history, Agent: agent}
	entry := own.From(span.Start)
	if entry > 0 && own.Entry(entry-1).Kind == run.Tool && overlaps(own.Entry(entry-1), span) { // a call that was still under way
		entry--
	} else if entry < 0 || !span.End.IsZero() && !overlaps(own.Entry(entry), span) {
		own = f.all()
		entry = own.From(span.Start)
	}
	if entry >= 0 {
		place, shown := own.Place(entry), f.entries()
		f.jump(min(sort.Search(shown.Len(), func(i int) bool { return shown.Place(i) >= place }), shown.Len()-1))
	}
}

func overlaps(e history.Entry, span widget.Span) bool {
	return !e.At.Add(e.Took).Before(span.Start) && !e.At.After(span.End)
}

// nearest is the closest entry from the cursor, in a direction, that is wanted.
func (f *feed) nearest(direction int, isWanted func(*history.Entry) bool) int {
	from := f.cursor
	if from == noEntry {
		from = min(f.pager.end().block, f.blocks())
	}
	for i := from + direction; i >= 0 && i < f.blocks(); i += direction {
		if entry := f.entries().Entry(i); isWanted(&entry) {
			return i
		}
	}
	return noEntry
}

func (f *feed) findFailure(direction int) {
	found := f.nearest(direction, func(e *history.Entry) bool { return e.Status == run.Failed || e.Kind == run.Error })
	f.jump(found)
	if found == noEntry {
		f.notice = "no more failures that way"
	}
}

// openUnanswered opens the agent's latest call that has no result.
func (f *feed) openUnanswered() {
	f.resume()
	if found := f.nearest(-1, func(e *history.Entry) bool { return e.Kind == run.Tool && e.Status == "" }); found != noEntry {
		f.overlay = newDetail(f, found)
	}
}

func (f *feed) sideways(steps int) { f.showTab(f.indexOf(f.agent) + 1 + steps) }

func (f *feed) choose() {
	if f.cursor != noEntry {
		f.overlay = newDetail(f, f.cursor)
	} else if shown := f.pager.visible(); len(shown) > 0 {
		f.overlay = newDetail(f, shown[len(shown)-1].block)
	}
}

// click opens a call at once, and anything else on the second click.
func (f *feed) click(_, y int) {
	if shown := f.pager.visible(); y < len(shown) {
		entry, wasChosen := shown[y].block, shown[y].block == f.cursor
		f.setCursor(entry)
		if wasChosen || f.entries().Entry(entry).Input.Exists() {
			f.choose()
		}
	}
}

func (f *feed) hints() string {
	switch {
	case f.pager.query != "":
		return "n earlier|N later|esc clear"
	case !f.pager.follows:
		return "enter open|G follow|e failures|T times"
	case f.snapshot.Counts[run.Waiting] > 0:
		return "w question|↑↓ select|←→ agent|/ search"
	}
	return "↑↓ select|←→ agent|/ search|T times"
}
