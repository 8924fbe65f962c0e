package render

import (
	"bufio"
	"strings"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/runteam"
)

// A Printer prints a run as its events come.
type Printer struct {
	Out   *bufio.Writer
	Run   *runteam.Run
	Width int

	Markdown *Markdown // nil prints what agents say as they wrote it

	IsJSON       bool
	IsCompact    bool // a line for each message, after its badge
	ShowsResults bool // also print the results of calls that succeeded

	// Wanted limits the output to the agents of these labels, ids or types.
	Wanted []string

	OnDamage func(path string, line int, cause string)

	found    map[string]bool // the names in Wanted that an agent has had
	speakers map[string]*speaker
	last     *speaker

	hasPrinted bool
	under      string // the agent whose badge stands over the last item
	call       []byte // the last item's id, if it was a call
}

// A speaker is what printing a line needs of an agent, worked out once.
type speaker struct {
	id            string
	isWanted      bool
	hasShownError bool   // its last item was an error
	before, after string // the escape sequences that colour a log's prefix
	json          []byte
}

// Unmet is the wanted names that no agent has had.
func (p *Printer) Unmet() (names []string) {
	for _, name := range p.Wanted {
		if !p.found[name] {
			names = append(names, name)
		}
	}
	return names
}

func (p *Printer) isWanted(names ...string) bool {
	is := len(p.Wanted) == 0
	for _, wanted := range p.Wanted {
		for _, name := range names {
			if name != "" && strings.EqualFold(strings.TrimSpace(wanted), name) {
				is, p.found[wanted] = true, true
			}
		}
	}
	return is
}

func (p *Printer) speaker(agent string) *speaker {
	if p.last != nil && p.last.id == agent {
		return p.last
	} else if p.last = p.speakers[agent]; p.last != nil {
		return p.last
	}
	if p.speakers == nil || len(p.speakers) > 2*run.MaxAgents {
		p.speakers = make(map[string]*speaker, 64) // a smaller map compares its keys one by one
	}
	if p.found == nil {
		p.found = map[string]bool{}
	}
	s, label, accent, mark, agentType := &speaker{id: strings.Clone(agent)}, "you", "", "", ""
	isBadge := false
	if agent != "" {
		id := p.Run.Team.Identity(agent)
		// The fill is the accent, or else the colour of the badge that is drawn in its place.
		label, accent, mark, isBadge = id.Label(), id.Swatch().Fill.String(), id.Mark(), id.Swatch().AsBadge
		s.before, s.after, _ = strings.Cut(id.Render("\x00"), "\x00")
	}
	if a := p.Run.Agent(agent); a != nil {
		agentType = a.Type
	}
	s.isWanted, s.json = p.isWanted(agent, label, agentType), agentJSON(agent, label, accent, mark, isBadge)
	p.speakers[s.id], p.last = s, s
	return s
}

func (p *Printer) Event(e *run.Event) error {
	if e.Raw == "" {
		p.Run.Apply(e)
	}
	if e.Kind == run.Join {
		// A followed log may bring new names for ever, so forget the oldest.
		if len(p.Run.Agents) > run.MaxAgents && e.Info.Parent == "" {
			p.Run.DropOldest()
		}
		delete(p.speakers, e.Agent)
		p.last = nil
		p.speaker(e.Agent)
	}
	if !e.Kind.IsShown() || e.Kind == run.Result && e.Status == run.Done && !p.ShowsResults {
		return nil
	}
	s, line := p.speaker(e.Agent), p.Out.AvailableBuffer()
	if e.Kind == run.Result && e.Text == "" && s.isWanted {
		e.Text = e.Output.Text()
	}
	switch {
	case !s.isWanted:
	case p.IsJSON:
		line = appendEvent(line, s.json, e)
	case e.Prefix > 0:
		line = append(append(line, e.Raw[:e.NameAt]...), s.before...)
		line = append(append(append(line, e.Raw[e.NameAt:e.Prefix]...), s.after...), e.Raw[e.Prefix:]...)
	case e.Raw != "":
		line = append(line, e.Raw...)
	case p.IsCompact && e.Agent != "":
		line = append(line, p.Run.Team.Identity(e.Agent).Badge()+" "+strings.ReplaceAll(e.Text, "\n", "\n  ")+"\n"...)
	case e.Kind != run.Start:
		line = p.appendItem(line, s, e)
	}
	_, err := p.Out.Write(line)
	return err
}

func (p *Printer) appendItem(out []byte, s *speaker, e *run.Event) []byte {
	const linesOfFailure = 8
	item := Item{Kind: e.Kind, From: s.id, To: e.To, Tool: e.Tool, Text: e.Text, Status: e.Status}
	switch {
	case e.Kind == run.End && s.hasShownError:
		item.Text = "" // the error just shown has given the cause
	case e.Kind == run.Result && p.under == s.id && string(p.call) == e.Call:
		item.Tool = ""
	}
	if e.Kind == run.Result && !p.ShowsResults {
		item.MaxLines = linesOfFailure
	}
	if p.hasPrinted && (p.under == "" || p.under != item.Speaker()) {
		out = append(out, '\n')
	}
	painter := Painter{Team: p.Run.Team, Width: p.Width, Markdown: p.Markdown}
	out = painter.Append(out, &item, p.under)
	p.under, p.call, p.hasPrinted, s.hasShownError = item.Speaker(), p.call[:0], true, e.Kind == run.Error
	if e.Kind == run.Tool {
		p.call = append(p.call, e.Call...)
	}
	return out
}

func (p *Printer) Damaged(path string, line int, cause string) { p.OnDamage(path, line, cause) }

func (p *Printer) CaughtUp() error { return p.Out.Flush() }
