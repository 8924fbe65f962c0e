package mask

import (
	"regexp"
	"strings"
	"sync"
)

// knownToken matches the keys that services mark with a prefix, a JSON Web Token, and
// a webhook's address. The group that matches is the credential.
var knownToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^A-Za-z0-9])(` + strings.Join([]string{
		`(?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|gl(?:pat|ptt|rt|dt)-|xox[a-z]-|xapp-|AIza|GOCSPX-|pypi-Ag|dckr_pat_|AGE-SECRET-KEY-)[\w-]{12,}`,
		`(?:nvapi-|tskey-|glsa_|glc_|PMAK-|sntry[su]_|sb_secret_|sq0(?:atp|csp)-|ATATT|pat-(?:na|eu)\d-|lsv2_|pcsk_|figd_|xkeysib-|NRAK-|ATBB|dp\.(?:st|pt|ct)\.(?:\w+\.)?)[\w-]{20,}`,
		`(?:dapi|SK|pul-)[0-9a-f]{32,}|[0-9a-f]{32}-us\d+`,
		`(?:npm|hf|gsk|r8|sbp|ntn|shpat|shpss|lin_api|dop_v1|secret)_[A-Za-z0-9]{24,}`,
		`(?:xai|pplx|tvly|csk|key|fc)-[A-Za-z0-9]{24,}`,
		`(?:AKIA|ASIA)[A-Z0-9]{12,}|(?:npg|AVNS)_[\w-]{12,}|[\w~.-]{3}[78]Q~[\w~.-]{30,}`,
		`(?:eyJ|SG\.|ya29\.|hv[sb]\.)[\w-]{12,}(?:\.[\w-]+)*`,
	}, "|") + `)|(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]+)`)
})

// tokens finds the credentials that can be told by their own form.
func tokens(s string) (found []span) {
	const shortestKnown, shortestRandom = 15, 32
	for r := range runs(s, func(c byte) bool { return isNameByte(c) || c == '.' || c == '/' || c == '+' || c == '~' }) {
		word := s[r.start:r.end]
		if len(word) < shortestKnown {
			continue
		}
		for _, match := range knownToken().FindAllStringSubmatchIndex(word, -1) {
			found = append(found, span{r.start + max(match[2], match[4]), r.start + match[1]})
		}
		for piece := range runs(word, func(c byte) bool { return c != '.' && c != '~' }) {
			piece = span{r.start + piece.start, r.start + piece.end}
			text, before := piece.of(s), s[:piece.start]
			isLong := len(text) >= shortestRandom
			if (isLong && isRandom(text) || isPrefixedKey(text)) && !isPublic(before, text) || isLong && isBotToken(before, text) {
				found = append(found, piece)
			}
		}
	}
	return found
}

var prefixed = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z]{2,9}_(?:[a-z0-9]{1,4}_)?[A-Za-z0-9]{24,}$`) })

// isPrefixedKey reports whether a word has the form that most services now give their keys.
func isPrefixedKey(word string) bool { return prefixed().MatchString(word) && looksLikeKey(word) }

// isBotToken reports whether a word is the second half of Telegram's 123456789:AA….
func isBotToken(before, word string) bool {
	return strings.HasPrefix(word, "AA") && len(before) > 1 && before[len(before)-1] == ':' && isDigit(before[len(before)-2])
}

// publicWord matches the start of a host's id, a package's checksum or an SSH public key.
var publicWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:srvtoolu|toolu|msg|req|resp|call|ses|prt)_|(?:chatcmpl|sha1|sha256|sha384|sha512)-|AAAA(?:[BC]3Nza|E2Vj))`)
})

// isPublic reports whether a random word is marked as an id or a hash.
func isPublic(before, word string) bool {
	return publicWord().MatchString(word) || strings.HasSuffix(before, "h1:") || strings.HasSuffix(before, "SHA256:")
}

// isRandom reports whether a word mixes cases and digits as Base64 does, and as names,
// paths and hexadecimal hashes do not.
func isRandom(word string) bool {
	lower, upper, digits, changes := 0, 0, 0, 0
	for i := range len(word) {
		switch c := word[i]; {
		case isLower(c):
			lower++
		case isUpper(c):
			upper++
		case isDigit(c):
			digits++
		}
		if i > 0 && isLower(word[i]) != isLower(word[i-1]) {
			changes++
		}
	}
	return digits > 0 && 4*upper >= len(word) && 5*lower >= len(word) && 4*changes >= len(word)
}

var privateKey = sync.OnceValue(func() *regexp.Regexp {
	// A key that was cut short has no last line, and is masked to the end of the text.
	// A sentence that only quotes the first line goes on in small letters, or with a quote.
	return regexp.MustCompile(`(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?:.*?-----END [A-Z0-9 ]*-----|(?:\s|\\[nr])*[a-z+/]*[A-Z0-9].*)`)
})

// privateKeys finds PEM blocks.
func privateKeys(s string) (found []span) {
	if strings.Contains(s, "PRIVATE KEY") {
		for _, match := range privateKey().FindAllStringIndex(s, -1) {
			found = append(found, span{match[0], match[1]})
		}
	}
	return found
}
