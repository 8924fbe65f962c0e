package mask

import (
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/text"
)

// A strength is how surely a name is that of a credential.
type strength int

const (
	notSecret   strength = iota
	maybeSecret          // "key", which is also any map's
	secret               // "token", which is also a lexer's
	password             // whose value may be any word or number
)

// stemsIn is the parts that a text has of the words that speak of credentials. Most texts
// have none, and then no word of theirs needs a closer look.
func stemsIn(text string) (found []string) {
	text = strings.ToLower(text)
	for _, stem := range [...]string{
		"pass", "pw", "psk", "pin", "senha", "phrase", "mnemonic", "secret", "token", "key", "auth", "sig", "cred", "salt", "pepper", "seed", "_pat", "jwt",
		"bearer", "cookie", "identified", "admin", "account", "login", "sudo", "getconnection", "basic", "sessionid", "appid", "webhook", "hmac", "wallet",
	} {
		if strings.Contains(text, stem) {
			found = append(found, stem)
		}
	}
	return found
}

func hasStem(word string, stems []string) bool {
	return len(stems) > 0 && containsAny(strings.ToLower(word), stems)
}

func containsAny(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// isVariable reports whether a name is written as an environment variable's is.
func isVariable(name string) bool { return name == strings.ToUpper(name) }

// wordsOf splits DB_PASSWORD2, db-password and dbPassword alike.
func wordsOf(name string) []string {
	var spaced strings.Builder
	for i := range len(name) {
		if i > 0 && isUpper(name[i]) && isLower(name[i-1]) {
			spaced.WriteByte(' ')
		}
		spaced.WriteByte(name[i])
	}
	return strings.FieldsFunc(strings.ToLower(spaced.String()), func(r rune) bool { return r < 'a' || r > 'z' })
}

func strengthOf(name string) strength {
	words := wordsOf(name)
	// These say which credential it is, and the other list says that it is only about one.
	const (
		qualifiers = "prod production dev test staging live local old new confirm confirmation value base"
		properties = "file path dir url uri endpoint host name id type kind length len size count limit min max ttl expiry timeout " +
			"enabled required policy provider method mode sock header prefix field stdin"
	)
	for len(words) > 1 && text.HasWord(qualifiers, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 || text.HasWord(properties, words[len(words)-1]) {
		return notSecret
	}
	found := strengthOfEnding(words, isVariable(name))
	for end := len(words) - 1; end > 0 && found == notSecret; end-- {
		if found = strengthOfEnding(words[:end], false); !isVariable(name) {
			found = min(found, maybeSecret)
		}
	}
	return found
}

func strengthOfEnding(words []string, isVariable bool) strength {
	joined, last, previous := strings.Join(words, ""), words[len(words)-1], ""
	if len(words) > 1 {
		previous = words[len(words)-2]
	}
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(joined, ending) })
	}
	switch isShort := text.HasWord("pass pwd pw", last); {
	case isShort && isVariable && previous == "": // a test's PASS, or the shell's PWD
		return notSecret
	case endsIn("password", "passwd", "passphrase", "passcode", "passwort", "storepass", "keypass", "requirepass", "sshpass") && (joined != "sshpass" || isVariable),
		last == "senha", text.HasWord("seedphrase recoveryphrase", joined), isVariable && (joined == "pin" || last == "mnemonic"),
		isShort && (isVariable || text.HasWord("db user admin root smtp mail ftp ssh redis mysql pg", previous)):
		return password
	case last == "key" && text.HasWord("public primary foreign cache sort partition idempotency", previous):
		return notSecret
	case isShort, last == "psk", endsIn("secret", "token", "apikey", "accesskey", "secretkey", "privatekey", "accountkey", "credentials", "authorization"),
		last == "key" && text.HasWord("encryption signing master license auth", previous),
		isVariable && (text.HasWord("jwt pepper", last) || previous != "" && text.HasWord("key auth salt pat creds cookie", last)), endsIn("otpseed"):
		return secret
	case endsIn("key", "sig", "signature", "auth"):
		return maybeSecret
	}
	return notSecret
}
