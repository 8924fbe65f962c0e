package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agenthue/agenthue/internal/text"
)

// nearbySecrets finds the words that look like a credential and stand near a mention of
// one, whatever sentence, call or table lies between the two.
func nearbySecrets(s string, stems []string) []span {
	passwords, keys := mentions(s, stems)
	return append(wordsNear(s, passwords, isPasswordByte, looksLikePassword), wordsNear(s, keys, isNameByte, looksLikeKey)...)
}

// mentions is where a text speaks of passwords, and where of any credential, in order.
func mentions(s string, stems []string) (passwords, all []span) {
	// These name no credential, but one often follows them.
	const (
		ofPasswords = "passwords pass pwd secrets admin account login jwt creds credentials auth httpbasicauth setbasicauth identified sudo getconnection"
		ofKeys      = "keys api_keys apikeys tokens cookie bearer basic sessionid jsessionid appid incomingwebhook hmac createhmac wallet"
	)
	for r := range runs(s, isNameByte) {
		word := r.of(s)
		if strings.HasPrefix(s[r.end:], "=") && isUpper(word[0]) && isVariable(word) { // any line of a .env file may hold a key
			all = append(all, r)
		}
		if !hasStem(word, stems) {
			continue
		}
		switch lower, strength := strings.ToLower(word), strengthOf(word); {
		case lower == "sudo" && !strings.HasPrefix(s[r.end:], " -S"): // which reads a password from a pipe
		case lower == "pass" && !strings.HasPrefix(s[r.end:], "=") && (word == "PASS" || text.HasWord("test tests all they should to now", wordBefore(s[:r.start]))):
		case strength == password || text.HasWord(ofPasswords, lower):
			passwords = append(passwords, r)
		case strength != notSecret && !isOrdinaryKey(s[:r.start], lower) || text.HasWord(ofKeys, lower):
			all = append(all, r)
		}
	}
	for _, word := range []string{"密码", "密碼", "密钥", "パスワード", "비밀번호", "ароль", "ontraseña", "ot de passe"} { // some may begin with a capital
		for _, rest, ok := strings.Cut(s, word); ok; _, rest, ok = strings.Cut(rest, word) {
			passwords = append(passwords, span{len(s) - len(rest) - len(word), len(s) - len(rest)})
		}
	}
	all = append(all, passwords...)
	slices.SortFunc(passwords, byStart)
	slices.SortFunc(all, byStart)
	return passwords, all
}

// isOrdinaryKey reports whether a word is the "key" of "cache key" or the like.
func isOrdinaryKey(before, word string) bool {
	return word == "key" && strengthOf(wordBefore(before)+"_key") == notSecret
}

// wordsNear finds the words that look right and come soon after a mention, or just before
// one on its line. Each reaches further, as the rows of a table do.
func wordsNear(s string, mentions []span, belongs func(byte) bool, looksRight func(word string) bool) (found []span) {
	const reachAfter, reachBefore = 80, 30
	if len(mentions) == 0 {
		return nil
	}
	until := 0
	for r := range runs(s, belongs) {
		for ; len(mentions) > 0 && mentions[0].start < r.start; mentions = mentions[1:] {
			until = mentions[0].end + reachAfter
		}
		next := len(s) + reachBefore
		if len(mentions) > 0 && mentions[0].start >= r.end { // a word is not near itself
			next = mentions[0].start
		}
		isBefore := next-r.end < reachBefore && !strings.Contains(s[r.end:next], "\n")
		if r.start >= until && !isBefore {
			continue
		}
		r.start += len(r.of(s)) - len(strings.TrimLeft(r.of(s), "*_.")) // Markdown, or a sentence's end
		r.end = r.start + len(strings.TrimRight(r.of(s), "*_.?"))
		if word := r.of(s); looksRight(word) && !isPublic(s[:r.start], word) && !isLabelled(s[:r.start]) && !strings.HasPrefix(s[r.end:], "(") {
			found, until = append(found, r), r.end+reachAfter
		}
	}
	return found
}

var label = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:(?i:\bid|_id|uuid|commit|hash|sha\d*|md5|checksum|digest|fingerprint)|[a-z]I[dD])\\?["'` + "`" + `*]*[ :=]+\\?["'` + "`" + `*]*$`)
})

// isLabelled reports whether the text before a word calls it an id or a hash.
func isLabelled(before string) bool {
	const longest = 20
	return label().MatchString(before[max(len(before)-longest, 0):])
}

func isPasswordByte(c byte) bool { return isNameByte(c) || strings.IndexByte(".!@#$%^&*+~?", c) >= 0 }

// notPassword matches what has letters and digits, but is a name, a file, an address, a
// variable, a hash, a colour, a quantity or a time.
var notPassword = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[\w.-]*[_.-][\w.*+-]*|[\w.+-]*@[\w^~-]+\.[\w.-]+|\$\w*_\w*|[#$]?[0-9a-f]+|0x\w+|#?[A-Z0-9]+|[~^$]?\d[\d.]*[A-Za-z%+]*|&\w+)$`)
})

// looksLikePassword reports whether a word mixes letters with digits or signs as people's passwords do.
func looksLikePassword(word string) bool {
	const shortest, longest = 7, 64
	if len(word) < shortest || len(word) > longest || !strings.ContainsAny(word, "0123456789") || isNumber(word) {
		return false
	}
	return !notPassword().MatchString(word) && !technicalTerm().MatchString(word)
}

var uuid = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$`) })

// looksLikeKey reports whether a word seems to have been generated, in any alphabet.
func looksLikeKey(word string) bool {
	const shortestMixed, shortestInOneCase = 16, 20
	if len(word) < shortestMixed {
		return false
	}
	for piece := range runs(word, isAlphanumeric) {
		text, numbers := piece.of(word), 0
		for range runs(text, isDigit) {
			numbers++
		}
		isMixed := text != strings.ToLower(text) && text != strings.ToUpper(text)
		if len(text) >= shortestMixed && (isRandom(text) || numbers >= 3 && (isMixed || len(text) >= shortestInOneCase)) {
			return true
		}
	}
	return uuid().MatchString(word)
}
