package jsonscan

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Unquote decodes a JSON string. Any other value gives "".
func Unquote(raw string) string {
	if len(raw) < 2 || raw[0] != '"' {
		return ""
	}
	rest := raw[1 : len(raw)-1]
	plain := strings.IndexByte(rest, '\\')
	if plain < 0 {
		return rest
	}
	var out strings.Builder
	out.Grow(len(rest))
	for ; plain >= 0 && plain+1 < len(rest); plain = strings.IndexByte(rest, '\\') {
		out.WriteString(rest[:plain])
		escape := rest[plain+1]
		rest = rest[plain+2:]
		if escape == 'u' {
			var r rune
			r, rest = cutRune(rest)
			out.WriteRune(r)
		} else {
			out.WriteByte(escaped(escape))
		}
	}
	out.WriteString(rest)
	return out.String()
}

func escaped(c byte) byte {
	switch c {
	case 'n':
		return '\n'
	case 't':
		return '\t'
	case 'r':
		return '\r'
	case 'b':
		return '\b'
	case 'f':
		return '\f'
	}
	return c
}

// cutRune reads what follows \u, which for a surrogate takes in the next \u too.
func cutRune(text string) (r rune, rest string) {
	r, rest = cutUnit(text)
	if after, ok := strings.CutPrefix(rest, `\u`); ok && utf16.IsSurrogate(r) {
		if low, after := cutUnit(after); utf16.DecodeRune(r, low) != utf8.RuneError {
			return utf16.DecodeRune(r, low), after
		}
	}
	return r, rest
}

func cutUnit(text string) (unit rune, rest string) {
	const digits = 4
	n, err := strconv.ParseUint(text[:min(len(text), digits)], 16, 16)
	if err != nil || len(text) < digits {
		return utf8.RuneError, text
	}
	return rune(n), text[digits:]
}
