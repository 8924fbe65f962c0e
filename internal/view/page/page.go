// Package page writes a run's report as one HTML page, which fetches nothing.
package page

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/internal/view/mask"
	"github.com/agenthue/agenthue/internal/view/report"
)

var (
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// A page is a report with what its parts share.
type page struct {
	*report.Report
	conversation *Conversation
	masker       *mask.Masker
	formatter    formatter
	out          *bufio.Writer
	scale        scale
	rows         []*row
	byID         map[string]*row
}

// A row is an agent in the page's table.
type row struct {
	*run.Lane
	index      int
	key, label string // key is its class in CSS, and its name in the script
}

// Write writes the page. An error in writing stays in out.
func Write(out *bufio.Writer, r *report.Report, c *Conversation) {
	p := &page{
		Report: r, conversation: c, masker: mask.New(append([]string{mask.HomeOf(r.Folder)}, c.Homes...)...), formatter: newFormatter(),
		out: out, scale: newScale(&r.Timeline), byID: map[string]*row{"": {key: "you", label: "you"}},
	}
	p.learnCredentials()
	const longestLabel = 40
	for i, lane := range r.Timeline.Lanes() {
		id := r.Team.Identity(lane.Agent.ID)
		id = id.Relabel(p.masker.Text(id.Label())) // before it is cut short
		p.rows = append(p.rows, &row{lane, i, "a" + strconv.Itoa(i), draw.Label(id, longestLabel)})
		p.byID[lane.Agent.ID] = p.rows[i]
	}
	colors := colorRules(r.Team, p.rows)
	p.write(out, `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src '%s'; script-src '%s'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>%s · agenthue</title>
<style>%s</style>
</head>
<body>
<a class="skip" href="#conversation">Skip to the conversation</a>
`, digest(style+colors), digest(script), p.title(), markup(style+colors))
	p.writeHeader()
	p.write(out, "<main>\n")
	overlaps, others := r.Files()
	p.writeAlerts()
	p.writeOverlaps(overlaps)
	p.writeAgents()
	p.writeEdits(others, len(overlaps) > 0)
	p.writeConversation()
	p.write(out, "</main>\n")
	p.writeFooter()
	p.write(out, "<script>%s</script>\n</body>\n</html>\n", markup(script))
}

// writeFooter comes last, when all that is to be masked has been.
func (p *page) writeFooter() {
	holds := markup("Tools’ inputs and results are left out: <code>--results</code> adds them.")
	if p.conversation.HasResults {
		holds = "This page holds tools’ whole inputs and results."
	}
	masked := "Nothing had the form of a credential."
	if p.conversation.masked = p.masker.Count(); p.conversation.masked > 0 {
		masked = text.Count(p.conversation.masked, "credential") + " masked."
	}
	p.write(p.out, "<footer>Written by agenthue. %s %s</footer>\n", holds, masked)
}

// digest names a style or a script in a Content Security Policy. A checkout on
// Windows may give it CRLF, which a browser reads as LF.
func digest(source string) markup {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(source, "\r\n", "\n")))
	return markup("sha256-" + base64.StdEncoding.EncodeToString(sum[:]))
}

// title takes a prompt from the conversation, since the report's may have been rewound,
// or cut in the middle of a credential.
func (p *page) title() string {
	title, asked := withoutCutWord(p.Title), p.conversation.firstRequest()
	if p.conversation.isStartOfFirstRequest(p.Title) || !p.IsNamed && p.conversation.hasRewound {
		title = run.Brief(p.masker.Text(asked))
	}
	return cmp.Or(title, "A run of "+text.Count(len(p.Agents), "agent"))
}

// task is an agent's description, unless it was given in a rewound turn.
func (p *page) task(a *run.Agent) string {
	if p.conversation.abandoned[a.ID] {
		return "(rewound)"
	}
	return withoutCutWord(a.Description)
}

// row is an agent's row, or the human's. It makes one up for a name that a message is
// addressed to but that never joined.
func (p *page) row(id string) *row {
	if r := p.byID[id]; r != nil {
		return r
	}
	return &row{key: "other", label: text.Line(id)}
}

func (p *page) writeBadge(w io.Writer, id string) {
	r := p.row(id)
	p.write(w, `<span class="badge %s" data-agent="%[1]s">%s</span> `, r.key, r.label)
}

// clock formats a time, with its date if that is not the day on which the run began.
func (p *page) clock(at time.Time) string {
	start, _ := p.Period()
	at = at.Local()
	if at.Format(time.DateOnly) != start.Local().Format(time.DateOnly) {
		return at.Format("Jan 2 15:04:05")
	}
	return at.Format(time.TimeOnly)
}

func (p *page) writeHeader() {
	start, end := p.Period()
	p.write(p.out, `<header>`+"\n"+`<h1 dir="auto">%s</h1>`+"\n"+`<p class="facts">`, p.title())
	p.writeIf(p.out, "<span>%s</span>", p.Folder)
	if !start.IsZero() {
		p.write(p.out, "<span>%s</span>", start.Local().Format("2 Jan 2006, 15:04 MST"))
	}
	p.write(p.out, "</p>\n"+`<dl class="totals">`+"\n")
	writeTotal := func(name, value, detail string) {
		if value != "" {
			p.write(p.out, "<div><dt>%s</dt><dd>%s</dd><dd>%s</dd></div>\n", name, value, detail)
		}
	}
	total := p.Totals()
	writeTotal("Agents", strconv.Itoa(len(p.Agents)), report.Statuses(p.Agents))
	writeTotal("Time", p.Length(), "until "+p.clock(end))
	writeTotal("Tool calls", draw.CompactOrBlank(total.Tools), cmp.Or(draw.CompactOrBlank(total.FailedTools), "none")+" failed")
	writeTotal("Tokens", draw.CompactOrBlank(total.Tokens.Total()), total.TokenKinds())
	p.write(p.out, "</dl>\n")
	p.writeIf(p.out, `<p class="caveat warning">%s</p>`+"\n", p.Caveat())
	p.write(p.out, "</header>\n")
}

func (p *page) writeAlerts() {
	alerts := slices.DeleteFunc(p.Alerts(), func(a report.Alert) bool { return p.conversation.abandoned[a.ID] })
	if len(alerts) == 0 {
		return
	}
	p.write(p.out, `<section><h2>Needs you</h2><ul class="alerts">`+"\n")
	for _, alert := range alerts {
		p.write(p.out, "<li>")
		p.writeBadge(p.out, alert.ID)
		p.write(p.out, `<span class="%s">%s</span> <span class="plain" dir="auto">%s</span></li>`+"\n", alert.Status, alert.Verb(), p.reason(alert))
	}
	p.write(p.out, "</ul></section>\n")
}

// reason is why an agent needs the human. A request for permission quotes the call's
// input, which only a page with results may hold.
func (p *page) reason(alert report.Alert) string {
	if alert.Status == run.Waiting && strings.HasPrefix(alert.Text, "Allow ") && !p.conversation.HasResults {
		return "Allow a tool call?"
	}
	return withoutCutWord(alert.Text)
}

func (p *page) writeOverlaps(files []report.File) {
	if len(files) > 0 {
		p.write(p.out, `<section><h2 class="warning">%s</h2>`, report.OverlapsHeading)
		p.writeFiles(files)
		p.write(p.out, "</section>\n")
	}
}

func (p *page) writeEdits(files []report.File, hasOverlaps bool) {
	if len(files) == 0 {
		return
	}
	const mostUnfolded = 6
	details := markup("<details>")
	if len(files) <= mostUnfolded {
		details = "<details open>"
	}
	p.write(p.out, "<section>%s<summary><h2>%s <small>%s</small></h2></summary>", details, report.EditsHeading(hasOverlaps), text.Count(len(files), "file"))
	p.writeFiles(files)
	p.write(p.out, "</details></section>\n")
}

func (p *page) writeFiles(files []report.File) {
	p.write(p.out, `<ul class="files">`+"\n")
	for _, file := range files {
		p.write(p.out, "<li><code>%s</code><span>", p.ShortPath(file.Path))
		const mostNamed = 12
		for _, id := range file.Agents[:min(len(file.Agents), mostNamed)] {
			p.writeBadge(p.out, id)
		}
		if len(file.Agents) > mostNamed {
			p.write(p.out, "<small>+%d more</small>", len(file.Agents)-mostNamed)
		}
		p.write(p.out, "</span></li>\n")
	}
	p.write(p.out, "</ul>")
}
