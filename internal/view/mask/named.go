package mask

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// namedSecrets finds the credentials that can be told by what comes before them: a
// name, a header, a command's flag, or the user in an address.
func namedSecrets(s string, stems []string) (found []span) {
	const longestName = 80
	done, command, commandEnd := 0, "", 0
	for r := range runs(s, isNameByte) {
		word, rest := s[r.start:r.end], s[r.end:min(len(s), r.end+2*longestValue)]
		if r.start < done || len(word) > longestName && word[0] != '-' {
			continue
		}
		if takesPassword(word, rest) {
			command, commandEnd = word, r.end
		} else if command != "" && word[0] == '-' && !isOneCommand(s[commandEnd:r.start]) {
			command = ""
		}
		value := passwordInAddress(rest)
		if value.isEmpty() && command != "" && word[0] == '-' {
			value = passwordInFlag(command, word, rest)
		}
		if value.isEmpty() && hasStem(word, stems) {
			value = valueOf(strings.ReplaceAll(s[max(r.start-longestName, 0):r.start], `\n`, "\n"), word, s[r.end:])
		}
		if !value.isEmpty() {
			found = append(found, span{r.end + value.start, r.end + value.end})
			done = r.end + value.end
		}
	}
	return found
}

// appPassword matches an app password of Google's, which is four groups of four letters.
var appPassword = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[a-z]{4} ){3}[a-z]{4}\b`) })

// valueOf is where in rest the credential lies that a name introduces, or an empty span.
func valueOf(before, name, rest string) span {
	start, how := valueStart(before, name, rest[:min(len(rest), longestValue)])
	switch lower := strings.ToLower(name); {
	case start == 0:
		return span{}
	case (lower == "cookie" || lower == "set-cookie") && how == loose:
		return cookies(rest, start)
	case strings.HasSuffix(lower, "authorization") && how > inProse:
		if value := afterScheme(rest, start); !value.isEmpty() {
			return value
		}
	case lower == "identified" && strings.EqualFold(rest[:min(len(rest), 5)], " by '"): // SQL
		name, start = "password", len(" by ")
	case lower == "pass" && how == inProse:
		return span{}
	default:
		name = fullName(before, name)
	}
	if strengthOf(name) == notSecret {
		return span{}
	}
	return secretAt(rest, start, how, before, name)
}

// fullName is what a short name stands for, where the words before it tell.
func fullName(before, name string) string {
	switch lower := strings.ToLower(name); {
	case lower == "bearer":
		return "token"
	case (lower == "key" || lower == "phrase") && strings.HasSuffix(before, " "): // an API key, or a cache key
		return wordBefore(before) + "_" + lower
	case lower == "pwd" && strings.HasSuffix(before, ";"), // ODBC
		lower == "pass" && containsAny(before, []string{"user", "-pass ", "-passin ", "-passout "}): // a login, or openssl
		return "password"
	}
	return name
}

// secretAt is the value that begins at start, or an empty span if it is no credential.
func secretAt(s string, start int, how setting, before, name string) span {
	isPassword := strengthOf(name) == password
	if words := appPassword().FindString(s[start:]); words != "" && isPassword && !isCommonWord(words[:4]) {
		return span{start, start + len(words)}
	}
	stops := `),;\<}`
	if how == assigned && (isVariable(name) || name[0] == '-') {
		stops = "" // as in a .env file
	}
	if strings.HasSuffix(before, "?") || strings.HasSuffix(before, "&") {
		stops += "&"
	}
	value, isQuoted := valueAt(s, start, stops)
	text := value.of(s)
	// In a sentence, backticks are as often around code.
	if isQuoted && (how > inProse || isPassword && (s[start] != '`' || start > 2 && !isExpression(text) && !isCall(text))) {
		how = quoted
	} else if how == inProse && (start > len(" ") || wordBefore(before) == "with") && endsClause(text, s[value.end:]) {
		how = loose // my password is swordfish.
	}
	if !isQuoted && stops != "" && isCutCall(text) || !isSecret(name, text, how) {
		return span{}
	}
	if how == loose && isPassword && (beginsLine(before) || strings.HasSuffix(strings.ToLower(name), "phrase")) {
		value.end += restOfPassphrase(s[value.end:])
	}
	return value
}

// wordBefore is the word that a text ends with before a space, in lower case, or "".
func wordBefore(before string) string {
	before, hasSpace := strings.CutSuffix(before, " ")
	if !hasSpace {
		return ""
	}
	return strings.ToLower(before[len(strings.TrimRightFunc(before, unicode.IsLetter)):])
}

func beginsLine(before string) bool {
	return strings.Trim(before[strings.LastIndexByte(before, '\n')+1:], " \t") == ""
}

// restOfPassphrase is the length of a password's further words, to the end of its line.
func restOfPassphrase(rest string) int {
	if !strings.HasPrefix(rest, " ") {
		return 0
	}
	line, _, _ := strings.Cut(rest[:min(len(rest), longestValue)], "\n")
	line, _, _ = strings.Cut(line, `\n`)
	line, _, _ = strings.Cut(line, " #")
	return len(strings.TrimRight(line, " \r"))
}
