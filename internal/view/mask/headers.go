package mask

import (
	"regexp"
	"strings"
	"sync"

	"github.com/agenthue/agenthue/internal/text"
)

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
	if word := value.of(s); isPlaceholder(word) || isCommonWord(word) || text.HasWord("token auth header scheme", strings.ToLower(word)) {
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
