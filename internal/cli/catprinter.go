package cli

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/cast"
	"github.com/agenthue/agenthue/internal/story"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/internal/transcript"
)

// A printer is the sink behind cat.
type printer struct {
	*app
	cast      *cast.Cast
	width     int
	isCompact bool // a line an event

	wanted   []string
	found    map[string]bool // of those
	speakers map[string]*speaker
	before   *story.Step
	damaged  int
}

// A speaker is what printing a line needs of an agent, worked out once.
type speaker struct {
	isWanted      bool
	before, after string // around a prefix, to colour it
	json          []byte
}

func (p *printer) meet(profile *transcript.Profile) {
	if len(p.speakers) > 2*transcript.MaxAgents {
		clear(p.speakers)
	}
	p.cast.Meet(profile)
	delete(p.speakers, profile.ID)
	s := p.speaker(profile.ID)
	s.isWanted = p.isWanted(profile.Type) || s.isWanted
}

func (p *printer) isWanted(name string) bool {
	is := len(p.wanted) == 0
	for _, wanted := range p.wanted {
		if name != "" && strings.EqualFold(strings.TrimSpace(wanted), name) {
			is, p.found[wanted] = true, true
		}
	}
	return is
}

func (p *printer) speaker(agent string) *speaker {
	if s := p.speakers[agent]; s != nil {
		return s
	}
	s, label, accent, mark := &speaker{}, "you", "", ""
	if agent != "" {
		id := p.cast.Identity(agent)
		label, accent, mark = id.Label(), id.Swatch().Accent.String(), id.Mark()
		s.before, s.after, _ = strings.Cut(id.Render("\x00"), "\x00")
	}
	s.isWanted = p.isWanted(agent) || p.isWanted(label)
	s.json = appendField(appendField(appendField(appendField(nil, "agent", text.Clean(agent)), "label", label), "accent", accent), "mark", mark)
	p.speakers[strings.Clone(agent)] = s
	return s
}

func appendField(line []byte, key, value string) []byte {
	return gjson.AppendJSONString(append(append(append(line, `,"`...), key...), `":`...), value)
}

func (p *printer) Event(e *transcript.Event) error {
	if e.Kind == transcript.Meet {
		p.meet(e.Profile)
	}
	if !e.Kind.IsShown() {
		return nil
	}
	s, line := p.speaker(e.Agent), p.out.AvailableBuffer()
	switch {
	case !s.isWanted:
	case p.format == "json":
		line = appendEvent(line, s, e)
	case e.Prefix > 0:
		line = append(append(append(append(line, s.before...), e.Raw[:e.Prefix]...), s.after...), e.Raw[e.Prefix:]...)
	case e.Raw != "":
		line = append(line, e.Raw...)
	case p.isCompact && e.Agent != "":
		line = append(line, p.cast.Identity(e.Agent).Badge()+" "+strings.ReplaceAll(e.Text, "\n", "\n  ")+"\n"...)
	case e.Kind != transcript.Start:
		step := &story.Step{Kind: e.Kind, From: e.Agent, To: e.To, Tool: e.Tool, Text: e.Text, Status: story.Status(e.Status)}
		if e.Kind == transcript.End {
			step.Outcome = e.Text
		}
		line = append(append(line, step.View(p.cast.Team, p.before, p.width)...), '\n')
		p.before = step
	}
	_, err := p.out.Write(line)
	return err
}

func appendEvent(line []byte, s *speaker, e *transcript.Event) []byte {
	said := e.Text
	if e.Kind == transcript.Tool {
		said = strings.TrimSpace(e.Tool + " " + said)
	} else if said == "" {
		said = string(e.Status)
	}
	line = append(append(append(append(line, `{"kind":"`...), e.Kind...), '"'), s.json...)
	line = appendField(appendField(line, "to", text.Clean(e.To)), "text", said)
	if e.Tool != "" {
		line = appendField(line, "tool", e.Tool)
	}
	if e.Status != "" {
		line = appendField(line, "status", string(e.Status))
	}
	if !e.Time.IsZero() {
		line = append(e.Time.AppendFormat(append(line, `,"time":"`...), time.RFC3339Nano), '"')
	}
	return append(line, "}\n"...)
}

func (p *printer) Damaged(path string, line int, cause string) {
	const mostNamed = 10
	if p.damaged++; p.damaged <= mostNamed {
		p.warn("%s:%d: %s", text.Line(path), line, cause)
	}
}

func (p *printer) CaughtUp() error { return p.out.Flush() }
