package plain

import "strings"

// timeLength measures a time at the start of a line, with the level and the
// punctuation that may part it from the name. It is 0 if there is none.
func timeLength(line string) int {
	rest, isBracketed := strings.CutPrefix(line, "[")
	rest, ok := cutClock(cutMonth(rest))
	if !ok {
		return 0
	}
	rest = cutZone(rest)
	if isBracketed {
		if rest, ok = strings.CutPrefix(rest, "]"); !ok {
			return 0
		}
	} else if !strings.HasPrefix(rest, " ") && !strings.HasPrefix(rest, "\t") {
		return 0
	}
	return len(line) - len(cutLevel(cutSeparator(rest)))
}

// cutMonth drops the month of "Jan  2 15:04:05".
func cutMonth(s string) string {
	const months = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec "
	if len(s) > 4 && s[3] == ' ' && isUpper(s[0]) && strings.Contains(months, s[:4]) {
		return strings.TrimLeft(s[4:], " ")
	}
	return s
}

// cutClock drops a time of day with any date before it, or else seconds since 1970.
func cutClock(s string) (rest string, ok bool) {
	if s == "" || !isDigit(s[0]) {
		return s, false
	}
	const secondsDigits = 10
	end := 0
	for ; end < len(s); end++ {
		switch c := s[end]; {
		case isDigit(c), c == '-', c == '.', c == '/', c == ',', c == '+', c == 'T', c == 'Z':
		case c == ':':
			ok = true
		case c == ' ' && !ok && end+1 < len(s) && isDigit(s[end+1]):
		default:
			return s[end:], ok || end >= secondsDigits && strings.Trim(s[:end], digits+".") == "" && strings.Count(s[:end], ".") < 2
		}
	}
	return "", false
}

func cutZone(s string) string {
	if len(s) < 3 || s[0] != ' ' || isLower(s[1]) {
		return s
	}
	for _, zone := range [...]string{" AM", " PM", " UTC", " GMT"} {
		if rest, ok := strings.CutPrefix(s, zone); ok && (rest == "" || rest[0] == ' ' || rest[0] == ']') {
			return rest
		}
	}
	if (s[1] == '+' || s[1] == '-') && isDigit(s[2]) {
		return strings.TrimLeft(s[2:], digits+":")
	}
	return s
}

func cutSeparator(s string) string {
	for s != "" && (s[0] == ' ' || s[0] == '\t' || (s[0] == '|' || s[0] == '-') && strings.HasPrefix(s[1:], " ")) {
		s = s[1:]
	}
	return s
}

// cutLevel drops "INFO", "INFO:" or "[INFO]".
func cutLevel(s string) string {
	word := strings.TrimPrefix(s, "[")
	end := 0
	for end < len(word) && isUpper(word[end]) {
		end++
	}
	if end == 0 || !isLevel(word[:end]) {
		return s
	}
	if rest := strings.TrimLeft(word[end:], "]:"); endsWord(rest, 0) {
		return cutSeparator(rest)
	}
	return s
}
