// Package status says who needs the human and who is at work, as one line or as JSON.
package status

import (
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/here"
	"github.com/agenthue/agenthue/internal/here/tmux"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/live"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/internal/view/render"
	"github.com/agenthue/agenthue/palette"
)

const (
	longestLabel = 24
	separator    = " · "
)

// Line is some runs, those that need the human first, to be drawn as one line.
type Line struct {
	Runs    []live.Summary
	Folders *render.Folders // nil to leave the runs' folders out
}

// A pen draws the parts of a line, for a terminal or for tmux.
type pen struct {
	agent, folder func(agenthue.Identity) string
	alert         func(words string, status run.Status) string
}

// A detail says how much a line holds. What it leaves out is counted.
type detail struct {
	needy   int // how many of the agents that wait or have failed are named
	working int // the most agents at work that are named and not only counted
}

// Text is the line for a terminal. It ends with the first question, as far as that fits.
func (l Line) Text(p *palette.Palette, width int) string {
	tones := p.Tones()
	ink := pen{agent: agenthue.Identity.Badge, folder: here.Badge, alert: func(words string, status run.Status) string {
		return render.Bold(p, draw.Paint(render.Status(status).Tone(tones), words))
	}}
	if p.Profile() < colorprofile.ANSI {
		ink.agent = func(id agenthue.Identity) string { return id.Mark() + " " + id.Label() }
		ink.folder = func(id agenthue.Identity) string { return "⌂ " + id.Label() }
	}
	question := ""
	if len(l.Runs) > 0 && len(l.Runs[0].Agents) > 0 {
		question = l.Runs[0].Agents[0].OpenQuestion()
	}
	const leastOfQuestion = 30
	var parts []string
	var room int
	for _, d := range []detail{{6, 8}, {6, 0}, {3, 0}, {2, 0}, {1, 0}} {
		parts = l.parts(ink, d)
		room = width - ansi.StringWidth(strings.Join(parts, separator)+": ")
		if room >= min(len(question), leastOfQuestion) {
			break
		}
	}
	if len(parts) == 0 {
		return draw.Paint(tones.Muted, l.atRest())
	}
	if question != "" && room > 1 {
		parts[0] += ": " + draw.Line(question, room)
	}
	return draw.Fit(strings.Join(parts, draw.Paint(tones.Muted, separator)), width)
}

// Tmux is the line in tmux's styles, and is empty if nobody waits or works. It has no
// question, since a bar is short. Its words keep the bar's colours, which are unknown.
func (l Line) Tmux() string {
	return strings.Join(l.parts(pen{
		agent:  func(id agenthue.Identity) string { return tmux.Highlight(id.Swatch(), " "+id.BadgeLabel()+" ") },
		folder: here.TmuxBadge,
		alert:  func(words string, _ run.Status) string { return "#[bold]" + words + "#[default]" },
	}, detail{2, 4}), separator)
}

func (l Line) parts(ink pen, d detail) (parts []string) {
	more, folder := map[run.Status]int{}, l.folderNamer(ink)
	for _, status := range []run.Status{run.Waiting, run.Failed} {
		verb := string(status)
		if status == run.Waiting {
			verb = "needs you"
		}
		for _, r := range l.Runs {
			for _, a := range r.Agents {
				switch {
				case a.Now != status || !a.NeedsHuman():
				case len(parts) < d.needy:
					parts = append(parts, folder(r)+ink.agent(short(r.Identities[a.ID]))+" "+ink.alert(verb, status))
				default:
					more[status]++
				}
			}
		}
	}
	for _, status := range []run.Status{run.Waiting, run.Failed} {
		if more[status] > 0 {
			parts = append(parts, ink.alert("+"+strconv.Itoa(more[status])+" "+string(status), status))
		}
	}
	if working := l.working(ink, folder, d.working); working != "" {
		parts = append(parts, working)
	}
	return parts
}

// working names the agents at work if they are few and of one run. Colours differ only within a run.
func (l Line) working(ink pen, folder func(live.Summary) string, mostNamed int) string {
	busy := slices.DeleteFunc(slices.Clone(l.Runs), func(r live.Summary) bool { return r.Working() == 0 })
	count := 0
	for _, r := range busy {
		count += r.Working()
	}
	switch {
	case count == 0:
		return ""
	case len(busy) > 1:
		return strconv.Itoa(count) + " working in " + text.Count(len(busy), "run")
	case count > mostNamed:
		return strconv.Itoa(count) + " working"
	}
	line := folder(busy[0])
	for _, a := range run.InLaneOrder(busy[0].Agents) {
		if a.Reported() == run.Running {
			line += ink.agent(short(busy[0].Identities[a.ID])) + " "
		}
	}
	return line + "working"
}

// folderNamer returns a function that draws a run's folder, unless it has just drawn that folder.
func (l Line) folderNamer(ink pen) func(live.Summary) string {
	var last *string
	return func(r live.Summary) string {
		if l.Folders == nil || last != nil && *last == r.Folder {
			return ""
		}
		last = &r.Folder
		return ink.folder(l.Folders.Identity(r.Folder, longestLabel)) + " "
	}
}

// atRest is what to say when nobody waits or works.
func (l Line) atRest() string {
	switch {
	case len(l.Runs) == 0:
		return "no live run"
	case !l.Runs[0].IsLive:
		return "the run is over"
	}
	return text.Count(len(l.Runs), "run") + " idle"
}

func short(id agenthue.Identity) agenthue.Identity { return id.Relabel(draw.Label(id, longestLabel)) }
