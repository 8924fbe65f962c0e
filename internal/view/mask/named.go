package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// namedSecrets finds the credentials that can be told by what comes before them: a
// name, a header, a command's flag, or the user in an address.
func namedSecrets(s string) (found []span) {
	const longestName = 80
	stems, done, command, commandEnd := stemsIn(s), 0, "", 0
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

// A separator is what may stand between a name and its value.
type separator struct {
	pattern *regexp.Regexp
	how     setting
}

// separators are tried in order. A quote may be escaped, as in JSON within JSON.
var separators = sync.OnceValue(func() (all []separator) {
	const (
		closing = "[\\\\\"'`*\\]]*"
		newLine = `(?:\r?\n|\\n)`
		sign    = closing + `[ \t]*(?::=|=>|[:=：])[* \t\x{a0}]*`
	)
	add := func(how setting, pattern string) {
		all = append(all, separator{regexp.MustCompile(`^(?:` + pattern + `)`), how})
	}
	add(loose, `: &?(?:str|[sS]tring) = `)                                                         // password: string = "x"
	add(loose, sign+`(?:[|>]-?|`+newLine+"+```\\w*)"+newLine+`[ \t]*`)                             // a block of YAML or Markdown
	add(inProse, sign+newLine+`+[ \t]*`)                                                           // on the next line
	add(assigned, `=|:-`)                                                                          // PASSWORD=x, ${PASSWORD:-x}
	add(loose, sign)                                                                               // password: x
	add(loose, closing+`,?(?:\s|\\n)+`+closing+`[vV]alue`+sign+`|\\?",\\?"[vV]alue`+sign)          // name: PASSWORD, value: x
	add(inProse, closing+`(?: (?:for|of|on) [^\n.,;]{1,40}?)? (?:is|was|to)(?: now)?:? (?:\*\*)?`) // the password for it is x
	add(inProse, closing+` +\| +`)                                                                 // a table's next cell
	add(assigned, ` (?:--body|--value) `)                                                          // gh secret set
	add(inProse, closing+` +(?:\*\*)?`)
	return all
})

// argument matches up to the quote of a call's first argument, or of a list's next item.
var argument = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\(|\\?["'],\s*)\\?["']`) })

// valueOf is where in rest the credential lies that a name introduces, or an empty span.
func valueOf(before, name, rest string) span {
	start, how := valueStart(before, name, rest[:min(len(rest), longestValue)])
	lower := strings.ToLower(name)
	switch {
	case start == 0:
		return span{}
	case (lower == "cookie" || lower == "set-cookie") && how == loose:
		return cookies(rest, start)
	case strings.HasSuffix(lower, "authorization") && how > inProse:
		if value := afterScheme(rest, start); !value.isEmpty() {
			return value
		}
	case lower == "bearer":
		name = "token"
	case lower == "identified" && strings.EqualFold(rest[:min(len(rest), 5)], " by '"): // SQL
		name, start = "password", len(" by ")
	case lower == "key" && strings.HasSuffix(before, " "): // an API key, or a cache key
		kind := strings.TrimSuffix(before, " ")
		name = strings.ToLower(kind[len(strings.TrimRightFunc(kind, unicode.IsLetter)):]) + "_key"
	case lower == "pass" && containsAny(before, []string{"-pass ", "-passin ", "-passout "}): // openssl
		name = "password"
	}
	if strengthOf(name) == notSecret || how == inProse && lower == "pass" {
		return span{}
	}
	stops := `),;\<}`
	if how == assigned && (isVariable(name) || name[0] == '-') {
		stops = "" // as in a .env file
	}
	if strings.HasSuffix(before, "?") || strings.HasSuffix(before, "&") {
		stops += "&"
	}
	value, isQuoted := valueAt(rest, start, stops)
	text := value.of(rest)
	// In a sentence, backticks are as often around code.
	if isQuoted && (how > inProse || strengthOf(name) == password && (rest[start] != '`' || start > 2 && !isExpression(text) && !isCall(text))) {
		how = quoted
	}
	if isCutCall := !isQuoted && stops != "" && strings.Contains(text, "("); isCutCall || !isSecret(name, text, how) {
		return span{}
	}
	if how == loose && strengthOf(name) == password {
		value.end += restOfPassphrase(before, rest[value.end:])
	}
	return value
}

// valueStart is where a value begins in what follows a name, or 0 if none does.
func valueStart(before, name, rest string) (start int, how setting) {
	isFlag := name[0] == '-'
	if match := argument().FindStringSubmatch(rest); match != nil {
		isSetter := strings.HasPrefix(name, "set") || strings.HasPrefix(name, "with")
		next, _ := valueAt(rest, len(match[1]), "")
		isListOfNames := next.of(rest) == "value" || strings.HasPrefix(next.of(rest), "-") || isVariable(next.of(rest)) && strings.Contains(next.of(rest), "_")
		if match[1] == "(" && isSetter || match[1] != "(" && (isFlag || isVariable(name)) && !isListOfNames {
			return len(match[1]), loose
		}
	}
	switch trimmed := strings.TrimLeft(rest, " "); {
	case strings.HasPrefix(trimmed, "=="), strings.HasPrefix(trimmed, "::"):
		return 0, 0
	case strings.HasPrefix(rest, ">") && strings.HasSuffix(before, "<") && strings.Contains(rest, "</"+name):
		return 1, loose
	}
	for _, s := range separators() {
		if between := s.pattern.FindString(rest); between != "" {
			if strings.Trim(between, " ") == "" && (isFlag || isSetBySpace(before, name)) {
				return len(between), assigned
			}
			return len(between), s.how
		}
	}
	return 0, 0
}

// isSetBySpace reports whether a name is in a Dockerfile, a .netrc or a redis.conf.
func isSetBySpace(before, name string) bool {
	words := strings.Fields(before)
	return strings.HasSuffix(before, "ENV ") || name == "requirepass" ||
		name == "password" && len(words) >= 2 && words[len(words)-2] == "login" && slices.Contains(words, "machine")
}

// restOfPassphrase is the length of the further words of a password that has a line to itself.
func restOfPassphrase(before, rest string) int {
	if strings.Trim(before[strings.LastIndexByte(before, '\n')+1:], " \t") != "" || !strings.HasPrefix(rest, " ") {
		return 0
	}
	line, _, _ := strings.Cut(rest[:min(len(rest), longestValue)], "\n")
	line, _, _ = strings.Cut(line, `\n`)
	line, _, _ = strings.Cut(line, " #")
	return len(strings.TrimRight(line, " \r"))
}

var scheme = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\\?["']?(?i:(Digest|OAuth|AWS4-HMAC-SHA256)|Bearer|Basic|Token|Api-?Key|Key|Bot|Negotiate|NTLM|SSWS|Splunk|DPoP) +`)
})

// afterScheme is the credential of an Authorization header that has a word such as Basic.
func afterScheme(s string, start int) span {
	s = s[:min(len(s), start+longestValue)]
	match := scheme().FindStringSubmatch(s[start:])
	if match == nil {
		return span{}
	}
	value, _ := valueAt(s, start+len(match[0]), `),;\`)
	if text := value.of(s); isPlaceholder(text) || isCommonWord(text) || isAmong(strings.ToLower(text), "token auth header scheme") {
		return span{}
	}
	if hasFields := match[1] != "" && strings.Contains(value.of(s), "="); hasFields {
		line, _, _ := strings.Cut(s[value.start:], "\n")
		value.end = value.start + len(line)
	}
	return value
}

func cookies(s string, start int) span {
	start += len(s[start:]) - len(strings.TrimLeft(s[start:], `\"'`))
	header := s[start:]
	if end := strings.IndexAny(header, "\n\"'`:\\"); end >= 0 {
		header = header[:end]
	}
	if name, _, ok := strings.Cut(header, "="); !ok || strings.Contains(name, " ") {
		return span{}
	}
	return span{start, start + len(header)}
}
