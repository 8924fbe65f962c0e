package mask

import (
	"strings"
)

// namedSecrets finds the credentials that can be told by what comes before them: a
// name, a flag, a header, or the user in an address.
func namedSecrets(s string) (found []span) {
	const longestName = 80
	done, command, commandEnd := 0, "", 0
	for r := range runs(s, isNameByte) {
		name, rest := s[r.start:r.end], s[r.end:]
		if r.start < done || len(name) > longestName && name[0] != '-' {
			continue
		}
		if takesPassword(name, rest) {
			command, commandEnd = name, r.end
		} else if command != "" && name[0] == '-' && !isOneCommand(s[commandEnd:r.start]) {
			command = ""
		}
		value := valueAfter(name, rest, command)
		if value.end > value.start {
			found = append(found, span{r.end + value.start, r.end + value.end})
			done = r.end + value.end
		}
	}
	return found
}

// takesPassword reports whether a word begins a command whose -p or -u has a password.
func takesPassword(word, rest string) bool {
	switch word {
	case "mysql", "mysqldump", "mysqladmin", "mariadb", "mongosh", "sshpass", "curl", "redis-cli":
		return true
	case "docker", "podman", "az", "oc":
		return strings.HasPrefix(rest, " login ")
	}
	return false
}

// isOneCommand reports whether the text between a command's name and a flag leaves
// them in one command line.
func isOneCommand(between string) bool {
	const longest = 1000
	if len(between) > longest {
		return false
	}
	between = strings.ReplaceAll(between, "\\\n", "")
	return !strings.ContainsAny(between, "\n|`") && !strings.Contains(between, `\n`) && !strings.Contains(between, "&&")
}

// valueAfter is where in rest the credential lies that a word introduces, or an empty span.
func valueAfter(word, rest, command string) span {
	switch {
	case strings.HasPrefix(rest, "://"):
		return passwordInAddress(rest)
	case command != "" && len(word) > 1 && word[0] == '-' && (word[1] != '-' || word == "--user"):
		return passwordInFlag(word, rest, command)
	}
	start, sign := afterSeparator(word, rest)
	switch {
	case start == 0:
		return span{}
	case strings.EqualFold(word, "cookie") && sign == ':' || strings.EqualFold(word, "set-cookie"):
		return cookies(rest, start)
	case strings.EqualFold(word, "bearer"):
		word = "token"
	case strengthOf(word) == notSecret:
		return span{}
	case strings.EqualFold(word, "authorization"):
		start = afterScheme(rest, start)
	}
	value, isQuoted := valueAt(rest, start)
	how := loose
	switch after, _, _ := strings.Cut(rest[value.end:min(value.end+2, len(rest))], "\n"); {
	case isQuoted && sign != ' ':
		how = quoted
	case sign == '=' && start == 1, word[0] == '-':
		how = assigned
	case sign == ' ' || strings.TrimSpace(after) != "":
		how = inProse
	}
	if how != quoted && strings.HasPrefix(rest[value.end:], "(") || !isSecret(word, rest[value.start:value.end], how) {
		return span{}
	}
	return value
}

// afterSeparator is where a value begins in what follows a name, or 0 if none does.
// sign is '=', ':', or ' ' for a flag's value and in a sentence.
func afterSeparator(name, rest string) (start int, sign byte) {
	at := skip(rest, skip(rest, 0, "\\\"'`*]"), " \t")
	switch {
	case at == len(rest), strings.HasPrefix(rest[at:], "=="), strings.HasPrefix(rest[at:], "::"):
		return 0, 0
	case rest[at] == ':' || rest[at] == '=':
		return skip(rest, skip(rest, at, ":=>"), "* \t"), rest[at]
	case strings.HasPrefix(rest, " is "):
		return skip(rest, len(" is"), ": "), ' '
	case rest[0] == ' ' && (strings.HasPrefix(name, "--") || strings.EqualFold(name, "bearer") || strings.EqualFold(name, "password") || strings.EqualFold(name, "token")):
		return at, ' '
	}
	return 0, 0
}

// skip passes over a few bytes of a set.
func skip(s string, at int, set string) int {
	const most = 40
	for limit := min(at+most, len(s)); at < limit && strings.IndexByte(set, s[at]) >= 0; {
		at++
	}
	return at
}

// afterScheme passes over a word such as Basic at the start of an Authorization header.
func afterScheme(s string, start int) int {
	at := skip(s, start, "\\\"'")
	for _, scheme := range []string{"Bearer ", "Basic ", "Token ", "ApiKey ", "Bot "} {
		if len(s) > at+len(scheme) && strings.EqualFold(s[at:at+len(scheme)], scheme) {
			return at + len(scheme)
		}
	}
	return start
}

// longestValue bounds the search for a value's end, so that the search stays linear.
// A longer credential is still found by its own form.
const longestValue = 512

// valueAt is the value that begins at start, without its quotes.
func valueAt(s string, start int) (value span, isQuoted bool) {
	s = s[:min(len(s), start+longestValue)]
	for _, quote := range []string{`"`, `'`, "`", `\"`} {
		if inside, ok := strings.CutPrefix(s[start:], quote); ok {
			line, _, _ := strings.Cut(inside, "\n")
			line, _, _ = strings.Cut(line, quote)
			return span{start + len(quote), start + len(quote) + len(line)}, true
		}
	}
	word := s[start:]
	if end := strings.IndexAny(word, " \t\r\n\"'`\\(),;"); end >= 0 {
		word = word[:end]
	}
	return span{start, start + len(strings.TrimRight(word, ".*"))}, false
}

func cookies(s string, start int) span {
	header := s[start:]
	if end := strings.IndexAny(header, "\n\"'`:"); end >= 0 {
		header = header[:end]
	}
	if name, _, ok := strings.Cut(header, "="); !ok || strings.Contains(name, " ") {
		return span{}
	}
	return span{start, start + len(header)}
}

// passwordInAddress reads "://user:password@host".
func passwordInAddress(s string) span {
	const start = len("://")
	authority := s[start:min(len(s), longestValue)]
	if end := strings.IndexAny(authority, "/ \t\n\"'`"); end >= 0 {
		authority = authority[:end]
	}
	colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || at < colon || isPlaceholder(authority[colon+1:at]) {
		return span{}
	}
	return span{start + colon + 1, start + at}
}

// passwordInFlag reads "curl -u user:password", "mysql -ppassword" and "sshpass -p password".
// The span starts before rest if the password is joined to its flag.
func passwordInFlag(flag, rest, command string) (value span) {
	isMySQL := strings.HasPrefix(command, "mysql") || command == "mariadb"
	switch {
	case isMySQL && strings.HasPrefix(flag, "-p"):
		if value, _ = valueAt(rest, 0); flag != "-p" {
			return span{len("-p") - len(flag), value.end}
		}
	case command == "curl" && (flag == "-u" || flag == "--user"):
		value, _ = valueAt(rest, skip(rest, 0, " ="))
		colon := strings.IndexByte(rest[value.start:value.end], ':')
		if colon < 0 {
			return span{}
		}
		value.start += colon + 1
	case command == "redis-cli" && flag == "-a", command != "curl" && command != "redis-cli" && flag == "-p":
		value, _ = valueAt(rest, skip(rest, 0, " ="))
	}
	if isPlaceholder(rest[value.start:value.end]) {
		return span{}
	}
	return value
}
