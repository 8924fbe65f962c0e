// Package page writes a run's report as one HTML page, which fetches nothing.
package page

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/text"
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
	out   *bufio.Writer
	scale scale
	rows  []*row
	byID  map[string]*row
}

// A row is an agent in the page's table.
type row struct {
	*run.Lane
	index      int
	key, label string // key is its class in CSS, and its name in the script
}

// Write writes the page. An error in writing stays in out.
func Write(out *bufio.Writer, r *report.Report, c *Conversation) error {
	p := &page{Report: r, out: out, scale: newScale(&r.Timeline), byID: map[string]*row{"": {key: "you", label: "you"}}}
	const longestLabel = 40
	for i, lane := range r.Timeline.Lanes() {
		p.rows = append(p.rows, &row{lane, i, "a" + strconv.Itoa(i), draw.Label(r.Team.Identity(lane.Agent.ID), longestLabel)})
		p.byID[lane.Agent.ID] = p.rows[i]
	}
	colors, err := colorRules(r.Team, p.rows)
	if err != nil {
		return err
	}
	writef(out, `<!doctype html>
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
	writef(out, "<main>\n")
	overlaps, others := r.Files()
	p.writeAlerts()
	p.writeOverlaps(overlaps)
	p.writeAgents()
	p.writeEdits(others, len(overlaps) > 0)
	p.writeConversation(c.turns)
	note := markup("Tools’ results are left out: <code>--results</code> adds them.")
	if c.HasResults {
		note = "This page holds tools’ whole inputs and results."
	}
	writef(out, "</main>\n<footer>Written by agenthue. %s</footer>\n<script>%s</script>\n</body>\n</html>\n", note, markup(script))
	return nil
}

// digest names a style or a script in a Content Security Policy. A checkout on
// Windows may give it CRLF, which a browser reads as LF.
func digest(source string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(source, "\r\n", "\n")))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

func (p *page) title() string { return cmp.Or(p.Title, "A run of "+text.Count(len(p.Agents), "agent")) }

// row is an agent's, or the human's. A message may be addressed to a name that has none.
func (p *page) row(id string) *row {
	if r := p.byID[id]; r != nil {
		return r
	}
	return &row{key: "other", label: text.Line(id)}
}

func (p *page) writeBadge(w io.Writer, id string) {
	r := p.row(id)
	writef(w, `<span class="badge %s" data-agent="%[1]s">%s</span> `, r.key, r.label)
}

// clock tells a time, with its day if that is not the run's first.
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
	writef(p.out, `<header>`+"\n"+`<h1 dir="auto">%s</h1>`+"\n"+`<p class="facts">`, p.title())
	writeIf(p.out, "<span>%s</span>", p.Folder)
	if !start.IsZero() {
		writef(p.out, "<span>%s</span>", start.Local().Format("2 Jan 2006, 15:04 MST"))
	}
	writef(p.out, "</p>\n"+`<dl class="totals">`+"\n")
	writeTotal := func(name, value, detail string) {
		if value != "" {
			writef(p.out, "<div><dt>%s</dt><dd>%s</dd><dd>%s</dd></div>\n", name, value, detail)
		}
	}
	total := report.Sum(p.Agents...)
	writeTotal("Agents", strconv.Itoa(len(p.Agents)), report.Statuses(p.Agents))
	writeTotal("Time", p.Length(), "until "+p.clock(end))
	writeTotal("Tool calls", report.Number(total.Tools), cmp.Or(report.Number(total.FailedTools), "none")+" failed")
	writeTotal("Tokens", report.Number(total.Tokens.Total()), total.TokenKinds())
	writef(p.out, "</dl>\n</header>\n")
}

func (p *page) writeAlerts() {
	alerts := p.Alerts()
	if len(alerts) == 0 {
		return
	}
	writef(p.out, `<section><h2>Needs you</h2><ul class="alerts">`+"\n")
	for _, alert := range alerts {
		writef(p.out, "<li>")
		p.writeBadge(p.out, alert.ID)
		writef(p.out, `<span class="%s">%s</span> <span class="plain" dir="auto">%s</span></li>`+"\n", alert.Status, alert.Verb(), alert.Text)
	}
	writef(p.out, "</ul></section>\n")
}

func (p *page) writeOverlaps(files []report.File) {
	if len(files) > 0 {
		writef(p.out, `<section><h2 class="warning">%s</h2>`, report.OverlapsHeading)
		p.writeFiles(files)
		writef(p.out, "</section>\n")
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
	writef(p.out, "<section>%s<summary><h2>%s <small>%s</small></h2></summary>", details, report.EditsHeading(hasOverlaps), text.Count(len(files), "file"))
	p.writeFiles(files)
	writef(p.out, "</details></section>\n")
}

func (p *page) writeFiles(files []report.File) {
	writef(p.out, `<ul class="files">`+"\n")
	for _, file := range files {
		writef(p.out, "<li><code>%s</code><span>", p.ShortPath(file.Path))
		const mostNamed = 12
		for _, id := range file.Agents[:min(len(file.Agents), mostNamed)] {
			p.writeBadge(p.out, id)
		}
		if len(file.Agents) > mostNamed {
			writef(p.out, "<small>+%d more</small>", len(file.Agents)-mostNamed)
		}
		writef(p.out, "</span></li>\n")
	}
	writef(p.out, "</ul>")
}
