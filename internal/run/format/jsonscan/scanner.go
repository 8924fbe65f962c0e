// Package jsonscan checks and reads a line of JSON in one pass, where a path
// query takes one for each field. Nearly all of a run's bytes pass through it,
// mostly in strings that are never shown. JSON libraries look at each of those
// bytes; this only searches for the closing quote.
package jsonscan

import (
	"strconv"
	"strings"
)

// maxDepth makes a valid text safe for a reader that recurses.
const maxDepth = 10000

// A Scanner is forgiving of types: a value of the wrong one is skipped, and
// reads as zero. Each method consumes one value.
type Scanner struct {
	text      string
	at        int
	hasFailed bool
}

// New scans text. What it returns shares text's memory.
func New(text string) *Scanner { return &Scanner{text: text} }

// Valid reports whether text is one JSON value. What its strings hold is not checked.
func Valid(text string) bool {
	s := Scanner{text: text}
	s.skip(0)
	return s.Valid()
}

// Valid reports whether all so far was JSON, with nothing after it.
func (s *Scanner) Valid() bool { return s.peek() == 0 && s.at == len(s.text) && !s.hasFailed }

func (s *Scanner) fail() { s.at, s.hasFailed = len(s.text), true }

// peek is the next byte that is not white space, or 0 at the end.
func (s *Scanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (s *Scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

// goesOn consumes what follows a member: a comma, or else the closing bracket.
func (s *Scanner) goesOn(closing byte) bool {
	if s.take(',') {
		return true
	} else if !s.take(closing) {
		s.fail()
	}
	return false
}

func (s *Scanner) skipString() {
	for at := s.at + 1; ; {
		length := strings.IndexByte(s.text[at:], '"')
		if length < 0 {
			s.fail()
			return
		}
		at += length + 1
		slashes := 0
		for s.text[at-2-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			s.at = at
			return
		}
	}
}

// key reads a member's name, as it is written, and its colon.
func (s *Scanner) key() string {
	if s.peek() == '"' {
		start := s.at
		s.skipString()
		if end := s.at; s.take(':') {
			return s.text[start+1 : end-1]
		}
	}
	s.fail()
	return ""
}

func (s *Scanner) skip(depth int) {
	switch c := s.peek(); {
	case c == '"':
		s.skipString()
	case c != '{' && c != '[':
		s.skipWord()
	case depth == maxDepth:
		s.fail()
	default:
		closing := c + ('}' - '{')
		s.at++
		for more := !s.take(closing); more; more = s.goesOn(closing) {
			if c == '{' {
				s.key()
			}
			s.skip(depth + 1)
		}
	}
}

// skipWord skips a number, true, false or null.
func (s *Scanner) skipWord() {
	rest := s.text[s.at:]
	switch {
	case strings.HasPrefix(rest, "null"), strings.HasPrefix(rest, "true"):
		s.at += len("null")
	case strings.HasPrefix(rest, "false"):
		s.at += len("false")
	case rest != "" && (isDigit(rest[0]) || rest[0] == '-'):
		for s.at++; s.at < len(s.text) && (isDigit(s.text[s.at]) || isInNumber(s.text[s.at])); {
			s.at++
		}
	default:
		s.fail()
	}
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isInNumber(c byte) bool { return c == '.' || c == 'e' || c == 'E' || c == '+' || c == '-' }

// Raw is the value as it is written.
func (s *Scanner) Raw() string {
	s.peek()
	start := s.at
	s.skip(0)
	if s.hasFailed {
		return ""
	}
	return s.text[start:s.at]
}

// Text reads a string.
func (s *Scanner) Text() string { return Unquote(s.Raw()) }

// Bool reads true or false.
func (s *Scanner) Bool() bool { return s.Raw() == "true" }

// Int reads a whole number that is not negative.
func (s *Scanner) Int() int { return int(s.Int64()) }

// Int64 is Int for a time in milliseconds.
func (s *Scanner) Int64() (n int64) {
	if raw := s.Raw(); raw != "" && isDigit(raw[0]) {
		n, _ = strconv.ParseInt(raw, 10, 64)
	}
	return n
}

// IsObject reports whether an object comes next, and consumes nothing.
func (s *Scanner) IsObject() bool { return s.peek() == '{' }

// Fields ranges over an object's keys. A value that the loop does not read is
// skipped. After a break, the scanner is of no more use.
func (s *Scanner) Fields(yield func(key string) bool) {
	if !s.take('{') {
		s.skip(0)
		return
	}
	for more := !s.take('}'); more; more = s.goesOn('}') {
		key := s.key()
		s.peek()
		start := s.at
		if s.hasFailed || !yield(key) {
			s.fail()
		} else if s.at == start {
			s.skip(0)
		}
	}
}

// Items is Fields for a list. Any other value counts as a list of one.
func (s *Scanner) Items(yield func() bool) {
	isList := s.take('[')
	for more := !isList || !s.take(']'); more; more = isList && s.goesOn(']') {
		s.peek()
		if start := s.at; !yield() {
			s.fail()
		} else if s.at == start {
			s.skip(0)
		}
	}
}
