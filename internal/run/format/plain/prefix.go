package plain

import (
	"strings"
	"unicode/utf8"
)

// maxPrefix has room for Kubernetes' longest namespace, pod and container.
const maxPrefix = 512

// A kind is a way to write a name at the start of a line.
type kind uint8

const (
	none          kind = iota
	label              // "Planner: ", which prose has too
	colon              // "planner: "
	task               // "docs:build: ", from turbo
	number             // "[0] ", from concurrently
	bracket            // "[web] ", from concurrently and kubectl
	bar                // "web-1  | ", from Compose, foreman, honcho, overmind and agentlog
	script             // "packages/docs build: ", from pnpm
	pod                // "web-7d9f8b6c5d-x2x4z app ", from stern
	namespacedPod      // the same after a namespace
	kinds
)

// rank is higher for the kinds that a message is less likely to have by chance.
func (k kind) rank() int {
	return [kinds]int{label: 1, colon: 2, task: 3, number: 4, bracket: 4, bar: 5, script: 5, pod: 5, namespacedPod: 5}[k]
}

func (k kind) endsInColon() bool { return k == label || k == colon || k == task }

// isLikeProse reports whether the first words of a sentence could be mistaken for this kind of prefix.
func (k kind) isLikeProse() bool { return k == script || k == pod || k == namespacedPod }

// A form is how a log writes its prefixes.
type form struct {
	kind    kind
	hasTime bool
}

// confidence is how sure it is that a prefix names an agent, judged by its line alone.
type confidence uint8

const (
	likely   confidence = iota
	doubtful            // a name only if it comes again
	certain             // only the tool writes this
)

// A prefix is what may be a name, with its punctuation.
type prefix struct {
	form
	name       string
	length     int // in bytes, without a time before or the space after
	confidence confidence

	column   int // of a bar, counted from 1
	isPadded bool
}

// HasName reports whether a line, taken alone, begins like a log's.
func HasName(line string) bool {
	var l learner
	p := l.parse(line, timeLength(line))
	return p.name != "" && p.confidence != doubtful
}

// likelyEnd is a quick guess at the length of a prefix of this kind, or 0.
func (k kind) likelyEnd(line string) int {
	var end int
	switch k {
	case none, kinds:
	case bar:
		end = strings.IndexByte(line, '|') + 1
	case number, bracket:
		end = strings.IndexByte(line, ']') + 1
	case label, colon, task:
		end = wordsLength(line, 1)
	case script, pod:
		end = wordsLength(line, 2)
	case namespacedPod:
		end = wordsLength(line, 3)
	}
	if end > maxPrefix || !endsWord(line, end) {
		return 0
	}
	return end
}

// wordsLength is the length of the first count words, or 0 if there are fewer.
func wordsLength(line string, count int) int {
	for end := 0; ; end++ {
		space := strings.IndexByte(line[end:], ' ')
		count--
		if space < 0 && count == 0 {
			return len(line)
		} else if space < 0 {
			return 0
		}
		end += space
		if count == 0 {
			return end
		}
	}
}

func endsWord(line string, at int) bool {
	return at == len(line) || line[at] == ' ' || line[at] == '\t'
}

// parsePrefix finds the prefix that a line may have. Its name is empty if there is none.
func parsePrefix(line string) prefix {
	if line == "" || line[0] == ' ' || line[0] == '\t' {
		return prefix{}
	} else if line[0] == '[' {
		return bracketPrefix(line)
	}
	fromStern := sternPrefix(line)
	if fromStern.confidence == certain {
		return fromStern
	}
	for _, parse := range [...]func(string) prefix{colonPrefix, scriptPrefix, barPrefix} {
		if p := parse(line); p.name != "" {
			return p
		}
	}
	return fromStern
}

func bracketPrefix(line string) prefix {
	end := closingBracket(line) + 1
	if end == 0 {
		return prefix{}
	}
	p := prefix{form: form{kind: bracket}, name: strings.TrimRight(line[1:end-1], " "), length: end}
	if strings.HasPrefix(line[end:], ":") && !strings.HasPrefix(line[end:], ": http") { // not a Markdown link
		p.length++
	}
	switch {
	case !endsWord(line, p.length):
		return prefix{}
	case p.name != "" && strings.Trim(p.name, digits) == "":
		p.kind = number
		if p.length == len(line) { // or a list, in JSON
			p.confidence = doubtful
		}
	case !isName(p.name) || isLogWord(p.name) || isBracketedRemark(p.name):
		return prefix{}
	case strings.HasPrefix(p.name, "pod/"):
		p.confidence = certain
	}
	return p
}

// closingBracket finds the match of the bracket that opens the line, or -1.
func closingBracket(line string) int {
	depth := 0
	for i := range len(line) {
		switch line[i] {
		case '[':
			depth++
		case ']':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}

func barPrefix(line string) prefix {
	if strings.IndexByte(line, '|') < 0 { // far quicker than a search that stops at each space
		return prefix{}
	}
	at := strings.Index(line, " |")
	if at < 0 || !endsWord(line, at+2) {
		return prefix{}
	}
	padded := line[:at]
	p := prefix{
		form: form{kind: bar}, name: withoutMark(strings.TrimRight(padded, " ")), length: at + 2,
		column: utf8.RuneCountInString(padded) + 2, isPadded: strings.HasSuffix(padded, " "),
	}
	name := p.name
	if id, rest, ok := strings.Cut(name, "|"); ok && strings.Trim(id, digits) == "" { // pm2's "0|api"
		name = rest
	}
	switch {
	case !isName(name) || isLevel(name) || strings.Contains(name+" ", ": "):
		return prefix{}
	case isPhrase(name):
		p.confidence = doubtful
	case isReplica(name):
		p.confidence = certain
	}
	return p
}

func colonPrefix(line string) prefix {
	end := strings.IndexAny(line, " \t")
	if end < 0 {
		end = len(line)
	}
	name, ok := strings.CutSuffix(line[:end], ":")
	if !ok || !isName(name) || isLogWord(name) || isHeading(name) || isQualifiedClass(name) {
		return prefix{}
	}
	p := prefix{form: form{kind: colon}, name: name, length: end}
	if owner, job, isTask := strings.Cut(name, ":"); isTask {
		// Not "main.go:12:", "INFO:root:" or "http://host:".
		if job == "" || !isLetter(job[0]) || isLogWord(owner) {
			return prefix{}
		}
		p.kind = task
		if said := line[end:]; strings.HasPrefix(said, " cache miss") || strings.HasPrefix(said, " cache hit") || strings.HasPrefix(said, " cache bypass") {
			p.confidence = certain
		}
	} else if isUpper(name[0]) && !strings.ContainsAny(name, digits+"_") {
		p.kind = label
	}
	return p
}

// scriptPrefix reads pnpm's folder and script. A "$" ends the line that starts the script.
func scriptPrefix(line string) prefix {
	end := wordsLength(line, 2)
	if end == 0 || line[end-1] != ':' && line[end-1] != '$' {
		return prefix{}
	}
	p := prefix{form: form{kind: script}, name: line[:end-1], length: end}
	folder, job, _ := strings.Cut(p.name, " ")
	switch {
	case job == "" || !isLower(job[0]) || strings.Contains(job, "/") || strings.HasSuffix(folder, ":") || !isName(p.name) || isLogWord(job):
		return prefix{}
	case line[end-1] == '$' && strings.LastIndexByte(folder, '@') <= strings.LastIndexByte(folder, '/')+1: // not a shell's prompt
		p.confidence = certain
	case !strings.Contains(folder, "/"):
		p.confidence = doubtful
	}
	return p
}
