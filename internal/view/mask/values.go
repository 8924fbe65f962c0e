package mask

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/agenthue/agenthue/internal/text"
)

// A setting is how a value is written after its name, from the least sure to the surest.
type setting int

const (
	inProse  setting = iota // the password is x
	loose                   // password: x
	assigned                // PASSWORD=x, or --password x
	quoted                  // password = "x"
)

// longestValue bounds the search for a value's end, so that the search stays linear.
// A longer credential is still found by its own form.
const longestValue = 512

// valueAt is the value that begins at start, without its quotes. One that has no
// quotes ends at a space or at any of the stops.
func valueAt(s string, start int, stops string) (value span, isQuoted bool) {
	s = s[:min(len(s), start+longestValue)]
	for _, quotes := range [][2]string{{`"""`, `"""`}, {`"`, `"`}, {`'`, `'`}, {"`", "`"}, {`\"`, `\"`}, {"“", "”"}, {"‘", "’"}} {
		if inside, ok := strings.CutPrefix(s[start:], quotes[0]); ok {
			line, _, _ := strings.Cut(inside, "\n")
			if strings.IndexAny(line, " ,;.)") == 0 {
				return span{start, start}, false // the quote closes what came before, as in input("Password:")
			}
			if quotes[1] == `"` {
				line = strings.ReplaceAll(line, `\"`, "..") // an escaped quote does not end it
			}
			line, _, _ = strings.Cut(line, quotes[1])
			start += len(quotes[0])
			return span{start, start + len(line)}, true
		}
	}
	word := s[start:]
	if end := strings.IndexAny(word, " \t\r\n"); end >= 0 {
		word = word[:end]
	}
	for end := 0; end < len(word); end++ {
		// Within a password, a sign is followed by more of it, and not by the next field.
		isWithin := end > 0 && word[end-1] != '(' && end+1 < len(word) && isAlphanumeric(word[end+1]) && strings.IndexByte(`"'),;`, word[end]) >= 0 && !strings.ContainsAny(word[end:], "=:")
		if !isWithin && strings.IndexByte("\"'`"+stops, word[end]) >= 0 {
			word = word[:end]
		}
	}
	word, _, _ = strings.Cut(word, `\n`)
	return span{start, start + len(strings.TrimRight(word, `.*,;\`))}, false
}

// isSecret tells a credential from code and prose that only speak of one.
func isSecret(name, value string, how setting) bool {
	if isPlaceholder(value) || strings.EqualFold(name, value) || how != quoted && (isCommonWord(value) || isCall(value)) {
		return false
	}
	isOneWord, isPath := !strings.Contains(value, " "), strings.IndexByte("/~.", value[0]) >= 0
	isCode := how != quoted && isExpression(value)
	if how == assigned { // db.password=two.words is a setting, and login(password=config.password) is code
		isCode = isCode && !isVariable(name) && strengthOf(value) != notSecret
	}
	switch strengthOf(name) {
	case password:
		isOdd := len(value) >= 4 && (hasDigit(value) || strings.ContainsAny(value, "!@#$%^&+"))
		return !isCode && (isOdd || how >= assigned || how == loose && len(value) >= 4)
	case secret:
		if isCode || isPath || isCommonWord(value) {
			return false
		}
		isLiteral := how >= loose && isVariable(name) && (len(value) >= 8 || strings.ContainsFunc(value, unicode.IsLetter))
		isSure := how >= assigned || how == loose && len(wordsOf(name)) > 1 && (value == strings.ToLower(value) || strings.HasSuffix(strings.ToLower(name), "secret"))
		return isLiteral || isOneWord && (len(value) >= 8 && (isSure || hasDigit(value) && !isNumber(value)) || len(value) >= 16 && how >= loose || len(value) >= 32)
	case maybeSecret:
		isBase64 := how >= assigned && len(value) >= 12 && value != strings.ToLower(value) && strings.HasSuffix(name, "auth")
		isConstant := isVariable(value) && strings.Contains(value, "_")
		return isOneWord && !isPath && !isCode && !isConstant && (isBase64 || hasDigit(value) && len(value) >= 20 && !isNumber(value))
	case notSecret:
	}
	return false
}

// hasDigit reports whether a value has a digit, other than in a word such as base64.
func hasDigit(value string) bool {
	return strings.ContainsAny(value[len(technicalTerm().FindString(value)):], "0123456789")
}

var adjective = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:ed|ing|ly|ble|ive|ion|ent|ant|ary|ory|al|ous|ful|less|en)$|^(?:correct|secure|insecure|strong|simple|unique|unknown|private|public|secret|plaintext)$`)
})

// endsClause reports whether a word is the last of its clause, and is no word for what a password may be like.
func endsClause(word, rest string) bool {
	const shortest = 6
	return len(word) >= shortest && (rest == "" || strings.IndexByte(".,;)`\r\n", rest[0]) >= 0) && !adjective().MatchString(word)
}

// technicalTerm matches the words of prose about credentials that have a digit.
var technicalTerm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:base(?:32|64)|utf-?8(?:mb4)?|o?auth[02]|sha-?\d+|md5|argon2|pbkdf2|[ehr]s256|u?int\d+|float\d+|ed25519|x25519|x509|chacha20|poly1305|aes\d+|pkcs\d+|python\d|sqlite3)`)
})

var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join([]string{
		`\$(?:[{(].*|[A-Z_]+|[A-Z]\w*_\w*|[a-z_]+|\d|env:\w+)`, `%[a-z]|%\w+%|%\(.*`, // a reference to a variable
		`<.*>.*|<\D*|\[\].*|\[.*\]\D*|\{.*\}.*|[\[{]\D*`, `--.*`, `[*.…x|>?-]*`,
		`(?i:true|false|null|nil|none|undefined|string|str|required|optional|x-oauth-basic)`,
	}, "|") + `)$`)
})

// isPlaceholder reports whether a value only stands for a credential, or is a type or a keyword.
func isPlaceholder(value string) bool {
	const longest = 100
	return len(value) <= longest && placeholder().MatchString(value)
}

// isCommonWord reports whether a word is likelier to go on with a sentence or with code than to be a credential.
func isCommonWord(word string) bool {
	return text.HasWord("a an the then this that it its is was are and or but not no yes if to in on of for from with as at by "+
		"you your we i use see must should can will please enter flag option argument followed instead when which "+
		"missing invalid incorrect wrong expired empty unset await new credentials same-origin", strings.ToLower(word))

}

func isNumber(value string) bool { return !strings.ContainsFunc(value, unicode.IsLetter) }

// isCall reports whether a value is a call or an index, whole or up to its first quote.
func isCall(value string) bool {
	at := strings.IndexAny(value, "([")
	return at > 0 && strings.IndexByte("([)]", value[len(value)-1]) >= 0 && !strings.ContainsAny(value[:at], "!@#$%^&+")
}

// isCutCall reports whether a value is a call up to its first comma or its closing bracket.
func isCutCall(value string) bool {
	function, arguments, hasBracket := strings.Cut(value, "(")
	return hasBracket && (function == "" || !hasDigit(arguments))
}

// isExpression reports whether a value reads as code, such as config.password or hashedPassword.
func isExpression(value string) bool {
	if _, member, ok := strings.Cut(value, "."); ok && member != "" && isUpper(member[0]) && (isLower(value[0]) || value[0] == '*') {
		value = "." + member // a package's name may have digits, as x509 does
	}
	return !strings.ContainsAny(value, "0123456789!@#%^&+-") &&
		(strings.ContainsAny(value, ".[") || len(wordsOf(value)) > 1 && isLower(value[0]) && strengthOf(value) != notSecret)
}
