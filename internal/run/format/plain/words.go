package plain

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const digits = "0123456789"

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLower(c byte) bool  { return c >= 'a' && c <= 'z' }
func isUpper(c byte) bool  { return c >= 'A' && c <= 'Z' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }

// isName reports whether the characters could be a name's. It rules out code, times and lists.
func isName(name string) bool {
	if name == "" || strings.IndexByte(" #-+(&'", name[0]) >= 0 || isDigit(name[0]) && timeLength(name+" ") > 0 {
		return false
	}
	hasLetter, depth := false, 0
	for _, r := range name {
		switch {
		case unicode.IsLetter(r):
			hasLetter = true
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case depth > 0 && r == ',':
		case r < utf8.RuneSelf && !isDigit(byte(r)) && !strings.ContainsRune("-_./@#:+&' ", r):
			return false
		}
	}
	return hasLetter && depth == 0
}

// isPhrase reports whether a name has so many words, not all capitalised, that it may be prose.
func isPhrase(name string) bool {
	const mostWords = 4
	if strings.Count(name, " ") < mostWords {
		return false
	}
	for word := range strings.FieldsSeq(name) {
		if len(word) > len("and") && isLower(word[0]) {
			return true
		}
	}
	return !isUpper(name[0])
}

// isReplica knows the numbers of Compose's "web-1" and "web_1", and of foreman's "web.1".
func isReplica(name string) bool {
	stem := strings.TrimRight(name, digits)
	return stem != name && !strings.Contains(name, " ") && strings.IndexByte("-_.", stem[len(stem)-1]) >= 0
}

// withoutMark drops the shape, such as "●" or "■2", that package agentlog puts before a name.
func withoutMark(name string) string {
	mark, rest, ok := strings.Cut(name, " ")
	shape, size := utf8.DecodeRuneInString(mark)
	if ok && (shape >= '■' && shape <= '◿' || shape == '★' || shape == '☆') && strings.Trim(mark[size:], digits) == "" {
		return rest
	}
	return name
}

func isLevel(word string) bool {
	switch word {
	case "TRACE", "DEBUG", "INFO", "NOTICE", "WARN", "WARNING", "ERR", "ERROR", "SEVERE", "CRIT", "CRITICAL", "FATAL", "PANIC", "DBG", "INF", "WRN":
		return true
	}
	return false
}

func isLevelInAnyCase(word string) bool { return isLevel(strings.ToUpper(word)) }

// isLogWord knows the words that open the lines of a logger or a stack trace.
func isLogWord(word string) bool {
	switch strings.ToLower(word) {
	case "debug", "trace":
		return isLevel(word) // unless in capitals, these may well be agents
	case "note", "hint", "tip", "exception", "traceback", "deprecated":
		return true
	}
	return isLevelInAnyCase(word) || isException(word)
}

// isException knows "ValueError", "requests.ConnectTimeout", "Error[E42]" and the like.
func isException(word string) bool {
	word, _, _ = strings.Cut(word, "[")
	class := word[strings.LastIndexAny(word, ".:")+1:]
	if strings.EqualFold(class, "error") || strings.EqualFold(class, "warning") {
		return true
	} else if class == "" || !isUpper(class[0]) {
		return false
	}
	for _, ending := range [...]string{"Error", "Exception", "Warning", "Timeout", "Interrupt", "Exit", "Failure", "Fault", "NotFound", "Denied", "Exceeded"} {
		if strings.HasSuffix(class, ending) {
			return true
		}
	}
	return false
}

// isQualifiedClass knows "botocore.NoCredentials", which before a colon is an exception.
func isQualifiedClass(word string) bool {
	dot := strings.LastIndexByte(word, '.')
	return dot > 0 && dot+1 < len(word) && isLower(word[0]) && isUpper(word[dot+1])
}

// isHeading knows words that programs and models put before a colon within a message.
func isHeading(word string) bool {
	if word == "help" || word == "usage" {
		return true
	} else if !isUpper(word[0]) {
		return false
	}
	switch strings.ToLower(word) {
	case "help", "usage", "reason", "cause", "details", "detail", "example", "see", "todo", "fixme", "caution", "important", "suggestion",
		"expected", "actual", "received", "stack", "stacktrace", "stdout", "stderr", "thought", "action", "observation",
		"scope", "progress", "tasks", "cached", "time", "failed", "fail": // pnpm's and turbo's own lines
		return true
	}
	return false
}

// isBracketedRemark knows what a message may begin with in brackets.
func isBracketedRemark(words string) bool {
	first, _, _ := strings.Cut(words, " ")
	switch first {
	case "x", "OK", "DONE", "TODO", "FIXME", "Errno", "WinError":
		return true
	}
	return words == "object Object" || strings.Contains(words, ": ")
}

// isExit knows what Compose and node-foreman say of a process, after its name and with no bar.
func isExit(said string) bool {
	for _, opening := range [...]string{"exited with code ", "has been recreated", "Exited "} {
		if strings.HasPrefix(said, opening) {
			return true
		}
	}
	return false
}
