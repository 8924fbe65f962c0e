package watch

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/view/render"
	"github.com/agenthue/agenthue/internal/view/watch/history"
)

// A page is sections of text to scroll through.
type page struct {
	*model
	pager    pager
	sections []render.Section
}

func (p *page) blocks() int { return len(p.sections) }

func (p *page) draw(i, width int) []string {
	return p.sections[i].Lines(p.palette(), &p.markdown, width)
}

func (p *page) says(i int) bool {
	return p.pager.has(p.sections[i].Text) || p.pager.has(p.sections[i].Name)
}

func (p *page) view(width, height int) (lines []string) {
	p.pager.fit(p.palette(), width-2, height)
	for _, at := range p.pager.visible() {
		lines = append(lines, " "+p.pager.line(at))
	}
	return lines
}

func (p *page) move(rows int) { p.pager.scrollBy(rows) }

func (p *page) scroll(rows int) { p.pager.scrollBy(rows) }

func (p *page) sideways(int) {}

func (p *page) choose() { p.overlay = nil }

func (p *page) click(int, int) {}

func (p *page) hints() string { return "↑↓ scroll|esc back" }

// A detail is one entry of the feed, whole: a call with its input and result, or a message.
type detail struct {
	page
	from  *feed
	index int
	entry history.Entry
	body  string // to copy
}

func newDetail(from *feed, index int) *detail {
	d := &detail{page: page{model: from.model}, from: from, index: index}
	d.pager = pager{document: d, query: from.pager.query}
	d.load()
	return d
}

func (d *detail) load() {
	d.entry = d.from.entries().Entry(d.index)
	d.pager.forget()
	e := &d.entry
	if !isCall(e) {
		kind := render.MarkdownSection
		if e.Agent == "" || e.IsLogLine || e.Kind == run.Error {
			kind = render.PlainSection
		}
		d.sections, d.body = render.Sections(kind, e.Text), e.Text
		return
	}
	d.body = d.read(e.Input)
	d.sections = render.ArgumentSections(d.body)
	if d.body == "" || len(d.sections) == 0 {
		d.sections = render.Sections(render.PlainSection, e.Text)
	}
	switch {
	case e.Status == run.Done:
		d.sections = append(d.sections, render.Section{Kind: render.HeadingSection, Text: "Result"})
	case e.Status != "":
		d.sections = append(d.sections, render.Section{Kind: render.FailureSection, Text: "Error"})
	case d.snapshot.IsLive:
		d.sections = append(d.sections, render.Section{Kind: render.HeadingSection, Text: "No result yet"})
	default:
		d.sections = append(d.sections, render.Section{Kind: render.HeadingSection, Text: "No result was recorded"})
	}
	if e.Output.Exists() {
		d.body = d.read(e.Output)
		d.sections = append(d.sections, render.Sections(render.PlainSection, d.body)...)
	}
}

func (d *detail) read(body history.Body) string {
	if !body.Exists() {
		return ""
	}
	read, err := d.history.Read(body)
	if err != nil {
		return "Cannot be read again: " + err.Error()
	}
	return read
}

func (d *detail) view(width, height int) []string {
	if e := &d.entry; e.Kind == run.Tool && e.Status == "" && d.from.entries().Entry(d.index).Status != "" {
		d.load() // its result has come
	}
	return append([]string{" " + draw.Fit(d.title(width), width-1), ""}, d.page.view(width, max(1, height-2))...)
}

func (d *detail) title(width int) string {
	e, who := &d.entry, render.Bold(d.palette(), "you")
	if e.Agent != "" {
		who = draw.Badge(d.team.Identity(e.Agent), width/3)
	}
	parts := []string{who}
	if e.To != "" {
		parts = append(parts, d.muted("to"), draw.Badge(d.team.Identity(e.To), width/3))
	}
	if e.Tool != "" {
		parts = append(parts, render.Bold(d.palette(), e.Tool))
	}
	if e.Status != "" {
		parts = append(parts, d.status(e.Status, ""))
	}
	if e.IsTimed {
		parts = append(parts, d.muted(e.At.Local().Format("2 Jan "+time.TimeOnly)))
	}
	if e.Took >= time.Second {
		parts = append(parts, d.muted("took "+draw.Duration(e.Took)))
	}
	return strings.Join(parts, "  ")
}

// sideways opens the call before or after.
func (d *detail) sideways(steps int) {
	d.from.jump(d.index)
	if next := d.from.nearest(steps, isCall); next != noEntry {
		d.from.jump(next)
		d.from.choose()
	} else {
		d.notice = "no more calls that way"
	}
}

func (d *detail) copy() {
	d.command(tea.SetClipboard(d.body))
	d.notice = "sent to the terminal's clipboard"
}

func (d *detail) hints() string {
	if d.pager.query != "" {
		return "esc back|n later|N earlier|←→ other calls|y copy"
	}
	return "esc back|←→ other calls|/ search|y copy"
}
