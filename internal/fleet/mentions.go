package fleet

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxNameLength bounds the names that are looked for in text.
const maxNameLength = 128

// A mention is an agent's name in some text.
type mention struct {
	name string
	line int

	isSure   bool // the name is no ordinary word, or the text marks it as an agent's
	isListed bool // the name is sure, or stands as an item of a list or a table

	isInLongList bool // see [isInLongList]
}

// A nameFinder finds any of many names, as whole words, in one pass over a text.
type nameFinder struct {
	names    map[string]bool
	mostGaps int // the most bytes in one name that are not part of a word

	// These rule out most words without a look in names. The tables hold 0 or 1.
	mayStart, mayPrecede [256]uint8
	lengths              [maxNameLength + 1]bool
}

func newNameFinder(names []string) *nameFinder {
	f := &nameFinder{names: make(map[string]bool, len(names))}
	for _, name := range names {
		if name == "" || len(name) > maxNameLength {
			continue
		}
		gaps := len(slices.DeleteFunc([]byte(name), isWordByte))
		f.names[name], f.mostGaps = true, max(f.mostGaps, gaps)
		f.mayStart[name[0]], f.lengths[len(name)] = 1, true
	}
	for c := range f.mayPrecede {
		if !isWordByte(byte(c)) || c == '-' {
			f.mayPrecede[c] = 1
		}
	}
	return f
}

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '-' || c == '_'
}

// find gives one mention for each name in the text: its first sure one, or else its first.
func (f *nameFinder) find(text []byte) (mentions []mention) {
	places := map[string]int{}
	line, lastEnd := 1, 0
	for at := 0; at < len(text); at += 1 + f.skip(text[at:]) {
		if !startsWord(text, at) {
			continue
		}
		name := f.longestAt(text[at:])
		if name == "" {
			continue
		}
		gap := text[lastEnd:at]
		line, lastEnd = line+bytes.Count(gap, []byte("\n")), at+len(name)
		i, isKnown := places[name]
		if !isKnown {
			i, places[name], mentions = len(mentions), len(mentions), append(mentions, mention{name: name, line: line, isInLongList: isInLongList(text, at)})
		}
		m := &mentions[i]
		if !m.isSure && (!isOrdinaryWord(name) || isMarked(text[:at], text[lastEnd:])) {
			m.isSure, m.line = true, line
		}
		m.isListed = m.isListed || m.isSure || !endsInWord(gap)
		at = lastEnd - 1
	}
	return mentions
}

// skip counts the bytes after the first at which no name can start. Every byte of a fleet
// passes through this loop, so it uses &, which needs one branch fewer than &&.
func (f *nameFinder) skip(text []byte) int {
	before, rest := text[0], text[1:]
	for i, c := range rest {
		if f.mayPrecede[before]&f.mayStart[c] != 0 {
			return i
		}
		before = c
	}
	return len(rest)
}

// startsWord also counts what follows Claude Code's @agent- prefix.
func startsWord(text []byte, at int) bool {
	return at == 0 || !isWordByte(text[at-1]) || text[at-1] == '-' && bytes.HasSuffix(text[:at], []byte("@agent-"))
}

// longestAt is the longest name that opens the text and ends where a word does, or "".
func (f *nameFinder) longestAt(text []byte) (longest string) {
	for end, gaps := 1, 0; end <= min(len(text), maxNameLength) && gaps <= f.mostGaps; end++ {
		if end < len(text) && isWordByte(text[end]) {
			continue
		}
		if gaps++; f.lengths[end] && f.names[string(text[:end])] {
			longest = string(text[:end])
		}
	}
	return longest
}

// endsInWord reports whether the text between two names ends in a letter, spaces
// aside. In prose a word follows another. In a list it follows a sign, a line end or a name.
func endsInWord(gap []byte) bool {
	last, _ := utf8.DecodeLastRune(bytes.TrimRight(gap, " \t"))
	return unicode.IsLetter(last)
}

// isInLongList reports whether the name at an offset opens one of more than [maxGroup] lines
// in a row that each have the same markup and then a hyphenated name. That is a catalogue,
// even if the other agents in it belong to a plugin that was not searched.
func isInLongList(text []byte, at int) bool {
	const longestMarkup = 12
	start := max(0, at-longestMarkup)
	if start += bytes.LastIndexByte(text[start:at], '\n') + 1; start > 0 && text[start-1] != '\n' || bytes.ContainsFunc(text[start:at], unicode.IsLetter) {
		return false
	}
	isItem := func(from int) bool {
		rest, hasMarkup := bytes.CutPrefix(text[from:], text[start:at])
		size := 0
		for size < min(len(rest), maxNameLength) && isWordByte(rest[size]) {
			size++
		}
		return hasMarkup && bytes.IndexByte(rest[:size], '-') > 0
	}
	items := 1
	for from := start; items <= maxGroup && from > 0; items++ {
		if from = bytes.LastIndexByte(text[:from-1], '\n') + 1; !isItem(from) {
			break
		}
	}
	for from := start; items <= maxGroup; items++ {
		length := bytes.IndexByte(text[from:], '\n')
		if from += length + 1; length < 0 || !isItem(from) {
			break
		}
	}
	return items > maxGroup
}

// isOrdinaryWord reports whether a name could stand in prose without meaning the agent.
func isOrdinaryWord(name string) bool {
	for i, r := range name {
		if !unicode.IsLetter(r) || i > 0 && unicode.IsUpper(r) {
			return false
		}
	}
	return true
}

// isMarked reports whether the text around a word shows that it names an agent:
// `x`, @x, the x agent, subagent_type: x, Task(x), agents/x or x.md.
func isMarked(before, after []byte) bool {
	const reach = 24
	lead, trail := strings.ToLower(string(before[max(0, len(before)-reach):])), string(after[:min(len(after), reach)])
	if strings.HasSuffix(lead, "`") && strings.HasPrefix(trail, "`") || strings.HasPrefix(trail, ".md") {
		return true
	}
	noun := strings.TrimLeft(trail, `*"'`)
	if slices.ContainsFunc([]string{" agent", " subagent", " sub-agent"}, func(word string) bool { return strings.HasPrefix(noun, word) }) {
		return true
	}
	bare := strings.TrimRight(lead, ` *"'`)
	return slices.ContainsFunc([]string{"@", "@agent-", "agents/"}, func(sign string) bool { return strings.HasSuffix(lead, sign) }) ||
		slices.ContainsFunc([]string{"agent:", "agent(", "task(", "_type:", "_type=", `_type":`}, func(sign string) bool { return strings.HasSuffix(bare, sign) })
}
