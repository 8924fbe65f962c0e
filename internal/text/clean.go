// Package text makes untrusted text safe to show, and helps to word error messages.
package text

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clean drops escape sequences, control characters and the marks that override
// the direction of text. It keeps tabs and line feeds, and a carriage return
// between two texts becomes a line feed. Bytes that are not UTF-8 become U+FFFD.
func Clean(s string) string {
	safe := safePrefix(s)
	if safe == len(s) {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	isLineEnded := false
	keep := func(text string) {
		if isLineEnded && text[0] != '\n' {
			out.WriteByte('\n')
		}
		isLineEnded = false
		out.WriteString(text)
	}
	for {
		if safe > 0 {
			keep(s[:safe])
		}
		s = s[safe:]
		if s == "" {
			return out.String()
		}
		r, size := utf8.DecodeRuneInString(s)
		switch r {
		case utf8.RuneError:
			keep(string(utf8.RuneError))
		case escape:
			size = sequenceLength(s)
		case '\r':
			isLineEnded = out.Len() > 0 && !strings.HasSuffix(out.String(), "\n")
		}
		s = s[size:]
		safe = safePrefix(s)
	}
}

// IsOverride matches the embeddings, overrides and isolates of Unicode's bidirectional
// algorithm (UAX #9). Its three plain marks reverse nothing, and ordinary text has them.
func IsOverride(r rune) bool {
	return r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

// Line is [Clean] for one line: white space folds to single spaces, and marks
// that would reorder the rest of the line are dropped.
func Line(s string) string {
	if isPlainLine(s) {
		return s
	}
	s = Clean(s)
	var out strings.Builder
	out.Grow(len(s))
	isAfterSpace := false
	for _, r := range s {
		switch {
		case unicode.IsSpace(r):
			isAfterSpace = out.Len() > 0
		case r >= utf8.RuneSelf && isBidiMark(r):
		default:
			if isAfterSpace {
				out.WriteByte(' ')
			}
			isAfterSpace = false
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Clip cuts s to at most limit bytes plus an ellipsis, between characters.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "…"
}

const escape = 0x1b

func isPlainLine(s string) bool {
	previous := ' '
	for _, r := range s {
		if r < ' ' || r == ' ' && previous == ' ' || r > '~' && (r <= '\u00a0' || r == utf8.RuneError || unicode.IsSpace(r) || isBidiMark(r)) {
			return false
		}
		previous = r
	}
	return previous != ' ' || s == ""
}

func isBidiMark(r rune) bool { return unicode.Is(unicode.Bidi_Control, r) }

// safePrefix is the length of the leading text that needs no cleaning.
func safePrefix(s string) int {
	i := 0
	for {
		// Sixteen bytes at a time: whole logs pass through here.
		for rest := s[i:]; len(rest) >= 16; rest, i = rest[16:], i+16 {
			if first, second := oddBytes(load(rest)), oddBytes(load(rest[8:])); first|second != 0 {
				skipped := bits.TrailingZeros64(first) // 64 if the first eight bytes are all safe
				i += (skipped + skipped/64*bits.TrailingZeros64(second)) / 8
				break
			}
		}
		if i == len(s) {
			return i
		}
		if c := s[i]; c < utf8.RuneSelf {
			if (c < ' ' || c > '~') && c != '\n' && c != '\t' {
				return i
			}
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if size == 1 || r < 0xa0 || IsOverride(r) {
			return i
		}
		i += size
	}
}

func load(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }

// oddBytes sets the high bit of the first byte that is neither printable ASCII
// nor a line feed. It may set those of later bytes too.
func oddBytes(word uint64) uint64 {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	isPrintable, isNotLineFeed := word+(0x80-' ')*ones, (word^('\n'*ones))+0x7f*ones
	return (word | (word + ones) | isNotLineFeed&^isPrintable) & highBits
}

// sequenceLength measures the escape sequence that opens s. Unlike a terminal's
// parser, it lets no unfinished sequence swallow the text after its line.
func sequenceLength(s string) int {
	if len(s) < 2 {
		return 1
	}
	i, lastMiddle := 1, byte('/')
	switch s[1] {
	case ']', 'P', 'X', '^', '_':
		end := 2 + strings.IndexAny(s[2:], "\a\x1b\n")
		if end < 2 || s[end] == '\n' {
			return 2
		}
		return end // the terminator is a control character, which Clean drops next
	case '[':
		i, lastMiddle = 2, '?'
	}
	for i < len(s) && s[i] >= ' ' && s[i] <= lastMiddle {
		i++
	}
	if i < len(s) && s[i] > lastMiddle && s[i] <= '~' {
		i++
	}
	return i
}
