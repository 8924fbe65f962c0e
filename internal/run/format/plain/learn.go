package plain

import (
	"strings"

	"github.com/agenthue/agenthue/internal/run"
)

// A learner counts the forms of a log's lines, to tell names from words that
// only look like one.
type learner struct {
	leader form // the log's main form, set once two lines have had it
	forms  [kinds][2]formCount
	seen   map[formName]int // lines, by form and name

	total int // lines counted
	ahead int // lines counted but not yet added, which must not count twice

	barColumn int // where bars stand, if names are padded to it
}

type formCount struct {
	lines, repeats int // a repeat is a line whose name was seen before
	last           int // the number of its latest line
	hasCertain     bool
}

type formName struct {
	form
	name string
}

func (l *learner) of(f form) *formCount {
	if f.hasTime {
		return &l.forms[f.kind][1]
	}
	return &l.forms[f.kind][0]
}

// parse finds a line's prefix, and uses the earlier lines to settle a doubtful one.
func (l *learner) parse(line string, at int) prefix {
	rest := line[at:min(len(line), at+maxPrefix)]
	p := parsePrefix(rest)
	switch leader := l.leader.kind; {
	case (leader == pod || leader == namespacedPod) && p.kind != leader && p.confidence != certain:
		if other := podPrefix(rest, leader); other.name != "" {
			p = other
		}
	case leader == bar && (p.kind == bracket || p.kind == number):
		if after := strings.TrimLeft(rest[p.length:], " "); strings.HasPrefix(after, "| ") {
			p.kind, p.length = bar, len(rest)-len(after)+1
			p.column = p.length
		}
	case p.kind == bar && l.barColumn > 0 && p.confidence != certain && strings.Contains(p.name, " "):
		// "cat log | wc" is no name where names are padded.
		if p.column == l.barColumn {
			p.confidence = likely
		} else if !p.isPadded && (p.column < l.barColumn || l.of(l.leader).hasCertain) {
			p.confidence = doubtful
		}
	}
	p.hasTime = at > 0
	if p.hasTime && p.kind == bar && p.confidence == likely {
		p.confidence = certain
	}
	if p.confidence == doubtful && p.kind.isLikeProse() && l.of(p.form).lines == 0 {
		return prefix{}
	}
	return p
}

// isCounted moves on to the next line, and reports whether Learn has seen it.
func (l *learner) isCounted() bool {
	if l.ahead > 0 {
		l.ahead--
		return true
	}
	l.total++
	return false
}

// count notes a line, which need not have a name.
func (l *learner) count(p prefix) {
	if l.isCounted() || p.name == "" {
		return
	}
	if l.seen == nil || len(l.seen) >= run.MaxAgents {
		l.seen = map[formName]int{}
	}
	times := l.seen[formName{p.form, p.name}]
	if times < 2 {
		l.seen[formName{p.form, strings.Clone(p.name)}] = times + 1
	}
	if p.confidence != doubtful {
		l.countForm(&p, times > 0)
	}
}

// countAgain notes a line whose prefix has been accepted.
func (l *learner) countAgain(p *prefix) {
	if !l.isCounted() {
		l.countForm(p, true)
	}
}

func (l *learner) countForm(p *prefix, isRepeat bool) {
	c := l.of(p.form)
	c.lines, c.last, c.hasCertain = c.lines+1, l.total, c.hasCertain || p.confidence == certain
	if isRepeat {
		c.repeats++
	}
	if p.kind == bar && (p.isPadded || l.barColumn > 0 && p.column > l.barColumn) {
		l.barColumn = p.column
	}
	if p.form != l.leader && l.takesLead(p.form) {
		l.leader = p.form
	}
}

// takesLead reports whether a form has been seen often enough to become the log's main form.
func (l *learner) takesLead(f form) bool {
	const manyRepeats, longSilence = 10, 100
	c, leader := l.of(f), l.of(l.leader)
	switch {
	case c.lines < 2 || f.kind == label && c.repeats == 0 || l.isScattered(f):
		return false
	case l.leader.kind == none:
		return true
	case f.kind.rank() > l.leader.kind.rank() && (c.hasCertain || c.repeats > 0 && 4*c.lines >= leader.lines):
		return true // the other lines were a preamble
	}
	wasChance := leader.repeats == 0 && !leader.hasCertain
	return c.repeats >= manyRepeats && (wasChance || l.total-leader.last > longSilence && !f.kind.endsInColon())
}

// isScattered reports whether a form is too rare in this log to count. An ordinary
// message such as "09:15:02 Started: " has a form by chance.
func (l *learner) isScattered(f form) bool {
	c := l.of(f)
	return (f.kind.isLikeProse() || f.kind == label && f.hasTime) && !c.hasCertain && (c.lines < 2 || 2*c.lines < l.total)
}

// accepts reports whether a prefix names an agent. isKnown says that an agent already has that name.
func (l *learner) accepts(p prefix, isKnown bool) bool {
	recurs, leader := l.seen[formName{p.form, p.name}] > 1, l.leader.kind
	switch {
	case p.confidence == doubtful:
		if p.kind.isLikeProse() {
			return isKnown || recurs && p.form == l.leader
		}
		return (isKnown || recurs) && (p.form == l.leader || leader == none)
	case p.form == l.leader, p.confidence == certain && p.kind.rank() >= leader.rank():
		return true
	case l.isScattered(p.form):
		return false
	case leader == none:
		return l.acceptsAlone(p)
	case p.kind.endsInColon() && leader.endsInColon() && !l.of(l.leader).hasCertain:
		return p.kind != label || recurs
	}
	return recurs && !p.kind.endsInColon() && !isLevelInAnyCase(p.name)
}

// acceptsAlone judges a prefix while no two lines have agreed on a form.
func (l *learner) acceptsAlone(p prefix) bool {
	const shortLog = 10
	if p.kind != label {
		return true
	}
	for _, stronger := range l.forms[label+1:] {
		if stronger[0].lines+stronger[1].lines > 0 {
			return false
		}
	}
	return l.total <= shortLog || l.of(p.form).lines > 1
}
