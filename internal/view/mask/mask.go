// Package mask hides credentials and the home folder in text that is to be shared.
// It goes by form alone, so it cannot find a password that looks like any other word.
package mask

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Masked stands in for a credential.
const Masked = "[masked]"

// A Masker may be used on several goroutines at once.
type Masker struct {
	homes []spelling

	mu      sync.Mutex
	found   map[string]bool
	learned map[string][]string // by their first bytes
	scanned map[string][]span   // what Learn found in each text, so that Text need not look again
}

// New returns a masker that shows these folders as ~.
func New(homes ...string) *Masker {
	return &Masker{homes: spellingsOf(homes), found: map[string]bool{}, learned: map[string][]string{}, scanned: map[string][]span{}}
}

// Count is how many different credentials have been masked.
func (m *Masker) Count() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.found)
}

// Text masks a text, in time that is linear in its length.
func (m *Masker) Text(s string) string {
	found, isScanned := m.scanned[s]
	if !isScanned {
		found = introduced(s)
	}
	s = m.replace(s, slices.Concat(found, tokens(s), privateKeys(s), m.repeats(s)))
	for _, home := range m.homes {
		s = home.withTilde(s)
	}
	return s
}

// introduced finds the credentials that only the words around them show to be such.
func introduced(s string) []span {
	stems := stemsIn(s)
	return append(namedSecrets(s, stems), nearbySecrets(s, stems)...)
}

// Rejoined masks a masked text again, after markup that may have split a credential has been taken out.
func (m *Masker) Rejoined(s string) (_ string, isChanged bool) {
	var whole strings.Builder
	for i, piece := range strings.Split(s, Masked) {
		if i > 0 { // what now touches a mask is the rest of its credential
			whole.WriteString(Masked)
			piece = strings.TrimLeftFunc(piece, func(r rune) bool { return r < utf8.RuneSelf && isNameByte(byte(r)) })
		}
		whole.WriteString(piece)
	}
	masked := m.Text(whole.String())
	return masked, masked != s
}

// Field masks the value of a field, whose name may be what shows it to be a credential.
func (m *Masker) Field(name, value string) string {
	if isSecretField(name, value) {
		return m.replace(value, []span{{0, len(value)}})
	}
	return m.Text(value)
}

func isSecretField(name, value string) bool {
	return hasStem(name, stemsIn(name)) && isSecret(name, value, quoted)
}

// A span is where a credential lies in a text.
type span struct{ start, end int }

func (at span) isEmpty() bool      { return at.end <= at.start }
func (at span) of(s string) string { return s[at.start:at.end] }

func byStart(a, b span) int { return a.start - b.start }

// replace masks the spans. Those that overlap are one credential.
func (m *Masker) replace(s string, spans []span) string {
	if len(spans) == 0 {
		return s
	}
	slices.SortFunc(spans, byStart)
	m.mu.Lock()
	defer m.mu.Unlock()
	var out strings.Builder
	done := 0
	for i := 0; i < len(spans); {
		start, end := spans[i].start, spans[i].end
		for ; i < len(spans) && spans[i].start <= end; i++ {
			end = max(end, spans[i].end)
		}
		m.found[s[start:end]] = true
		out.WriteString(s[done:start] + Masked)
		done = end
	}
	return out.String() + s[done:]
}

func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isAlphanumeric(c byte) bool { return isLower(c) || isUpper(c) || isDigit(c) }
func isNameByte(c byte) bool     { return isAlphanumeric(c) || c == '_' || c == '-' }

// runs yields each longest stretch of bytes that belong. The letter of an escape such
// as \n belongs to none, since JSON in a result puts one straight before a name or a key.
func runs(s string, belongs func(byte) bool) iter.Seq[span] {
	return func(yield func(span) bool) {
		for start := 0; start < len(s); start++ {
			if !belongs(s[start]) || start > 0 && s[start-1] == '\\' && strings.IndexByte("nrt", s[start]) >= 0 {
				continue
			}
			end := start + 1
			for end < len(s) && belongs(s[end]) {
				end++
			}
			if !yield(span{start, end}) {
				return
			}
			start = end
		}
	}
}
