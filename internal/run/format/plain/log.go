package plain

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/text"
)

// A Log gives each line to an agent. A line without a name goes to the previous line's agent.
type Log struct {
	options Options
	out     *run.Emitter
	event   run.Event // its Agent is who spoke last
	names   names
	learner learner
	hasText bool

	// Caches of the accepted prefixes, by their text: for lines with no time first, and with one.
	accepted map[string]*prefix
	timed    map[string]*prefix

	isInTraceback bool
}

// NewLog returns a log that sends its lines to out.
func NewLog(options Options, out *run.Emitter) *Log {
	const hashed = 64 // a smaller map compares its keys one by one, which is slower
	return &Log{
		options: options, out: out, event: run.Event{Kind: run.Message},
		names: names{}, accepted: make(map[string]*prefix, hashed), timed: make(map[string]*prefix, hashed),
	}
}

// Learn looks at the first lines before they are added, so that these too are
// read in the form that they share.
func (l *Log) Learn(opening string) {
	for line := range strings.Lines(text.Clean(opening)) {
		line = strings.TrimSuffix(line, "\n")
		l.learner.count(l.learner.parse(line, timeLength(line)))
	}
	l.learner.ahead = l.learner.total
}

// HasNames reports whether any line so far has had a name.
func (l *Log) HasNames() bool { return len(l.names) > 0 }

// Add takes whole lines.
func (l *Log) Add(lines string) { l.addClean(text.Clean(lines)) }

func (l *Log) addClean(lines string) {
	l.hasText = l.hasText || strings.TrimSpace(lines) != ""
	for e := &l.event; lines != "" && l.out.Err == nil; {
		line := lines
		if end := strings.IndexByte(lines, '\n'); end >= 0 {
			e.Raw, line = lines[:end+1], lines[:end]
		} else {
			e.Raw = line
		}
		lines = lines[len(e.Raw):]
		e.Text, e.NameAt, e.Prefix, e.Time = line, 0, 0, time.Time{}
		if l.options.Prefix != nil {
			l.attributeByPattern(line)
		} else {
			l.attribute(line)
		}
		if l.out.Err == nil {
			l.out.Err = l.out.Sink.Event(e)
		}
	}
}

// attribute sets the event's agent, if the line names one.
func (l *Log) attribute(line string) {
	at, accepted := timeLength(line), l.accepted
	if at > 0 {
		accepted = l.timed
	}
	rest := line[at:]
	p := accepted[rest[:l.learner.leader.kind.likelyEnd(rest)]]
	if p != nil {
		l.learner.countAgain(p)
	} else if p = l.findPrefix(line, at, accepted); p == nil {
		return
	}
	e := &l.event
	e.Agent, e.NameAt, e.Prefix, l.isInTraceback = p.name, at, at+p.length, false
	e.Text = line[min(e.Prefix+1, len(line)):]
	if at > len(time.DateTime) && line[len(time.DateOnly)] == 'T' {
		stamp, _, _ := strings.Cut(line, " ")
		e.Time = run.ParseTime(stamp)
	}
}

// findPrefix parses a line that does not begin like those before it.
func (l *Log) findPrefix(line string, at int, accepted map[string]*prefix) *prefix {
	rest := line[at:]
	p := l.learner.parse(line, at)
	l.learner.count(p)
	if known := accepted[rest[:p.length]]; known != nil {
		return known
	}
	if name, length := l.statusLine(rest); name != "" {
		return &prefix{name: l.names.join(l.out, name), length: length}
	}
	if p.name == "" {
		return l.noteUnnamed(line)
	}
	// Python ends a traceback with its exception, which can have any name.
	isException := l.isInTraceback && (p.kind == colon || p.kind == label)
	l.isInTraceback = false
	if isException || !l.learner.accepts(p, l.names[p.name] != "") {
		return nil
	}
	if len(accepted) >= run.MaxAgents || len(l.names) >= run.MaxAgents {
		clear(l.accepted)
		clear(l.timed)
	}
	kept := p
	kept.name = l.names.join(l.out, p.name)
	accepted[strings.Clone(rest[:p.length])] = &kept
	return &kept
}

// noteUnnamed takes a line with no name. It returns nil, unless package agentlog wrote the
// line for no agent: then it returns a nameless prefix, so that the previous agent does not get it.
func (l *Log) noteUnnamed(line string) *prefix {
	body := strings.TrimLeft(line, " ")
	indent := len(line) - len(body)
	l.isInTraceback = indent > 0 && (l.isInTraceback || strings.HasPrefix(body, `File "`))
	if indent > 0 && strings.HasPrefix(body, "| time=") {
		return &prefix{length: indent + 1}
	}
	return nil
}

// statusLine reads a line such as Compose's "web-1 exited". It returns the agent meant, and the length of its name.
func (l *Log) statusLine(line string) (name string, length int) {
	word, said, _ := strings.Cut(line[:min(len(line), maxPrefix)], " ")
	if strings.HasSuffix(word, ":") && strings.Contains(word, "#") { // turbo's "docs#build:  ERROR"
		return l.names[strings.Replace(strings.TrimSuffix(word, ":"), "#", ":", 1)], len(word)
	}
	leader := l.learner.leader.kind
	if leader != none && leader != bar || !isExit(strings.TrimLeft(said, " ")) {
		return "", 0
	}
	// Compose 1 puts the project's name first in these lines alone.
	for short, ok := word, true; ok; _, short, ok = strings.Cut(short, "_") {
		if l.names[short] != "" {
			return short, len(word)
		}
	}
	if strings.ContainsAny(word, "-_") && isName(word) { // a container that said nothing
		return word, len(word)
	}
	return "", 0
}

func (l *Log) attributeByPattern(line string) {
	match := l.options.Prefix.FindStringSubmatchIndex(line)
	if match == nil {
		return
	}
	group := max(l.options.Prefix.SubexpIndex("name"), 0)
	for i := 1; group == 0 && 2*i < len(match); i++ {
		if match[2*i+1] > match[2*i] {
			group = i
		}
	}
	start, end := match[2*group], match[2*group+1]
	if start < 0 || group == 0 && len(match) > 2 {
		return
	}
	name := text.Clip(strings.TrimSpace(line[start:end]), maxPrefix)
	if name == "" {
		return
	}
	e := &l.event
	e.Agent, e.NameAt, e.Prefix = l.names.join(l.out, name), start, end
	if match[0] == 0 { // or else what comes before the name would be lost
		e.Text = line[match[1]:]
		if last, _ := utf8.DecodeLastRuneInString(line[:match[1]]); last != ' ' {
			e.Text = strings.TrimPrefix(e.Text, " ")
		}
	}
}

// names has the agents that have joined. In a log, an agent's name is also its id.
type names map[string]string

// join introduces an agent if it is new. It returns a copy of the name that does not keep the line in memory.
func (n names) join(out *run.Emitter, name string) string {
	id, known := n[name]
	if !known && name != "" {
		if len(n) >= run.MaxAgents {
			clear(n)
		}
		id = strings.Clone(name)
		n[id] = id
		out.Join(run.AgentInfo{ID: id, Name: id})
	}
	return id
}
