package mask

import (
	"slices"
	"strings"
	"unicode"
)

// shortestRepeat is the length below which a credential may well be an ordinary word too.
const shortestRepeat = 7

// Learn notes the credentials in a text, or in a field that has a name, so that they are
// also masked where they are repeated with no name before them. Call it for every text
// before any is masked.
func (m *Masker) Learn(name, text string) {
	found := []span{{0, len(text)}}
	if !isSecretField(name, text) {
		found = introduced(text) // the other kinds have their form wherever they stand
		m.mu.Lock()
		m.scanned[text] = found
		m.mu.Unlock()
	}
	for _, at := range found {
		if value := at.of(text); isDistinctive(value) {
			const mostAlike = 16 // keeps the search linear
			m.mu.Lock()
			start := value[:shortestRepeat]
			if alike := m.learned[start]; len(alike) < mostAlike && !slices.Contains(alike, value) {
				m.learned[start] = append(alike, value)
			}
			m.mu.Unlock()
		}
	}
}

// isDistinctive reports whether a value can be nothing but the credential, unlike "postgres".
func isDistinctive(value string) bool {
	const longPhrase = 16
	return len(value) >= shortestRepeat && len(value) <= longestValue && strings.ContainsFunc(value, unicode.IsLetter) &&
		(len(value) >= longPhrase && !isExpression(value) || strings.ContainsAny(value, "0123456789!@#$%^&"))
}

// repeats finds the learned credentials that begin a word.
func (m *Masker) repeats(s string) (found []span) {
	for at := 0; len(m.learned) > 0 && at+shortestRepeat <= len(s); at++ {
		if at > 1 && isAlphanumeric(s[at-1]) && s[at-2] != '\\' {
			continue
		}
		for _, value := range m.learned[s[at:at+shortestRepeat]] {
			if strings.HasPrefix(s[at:], value) {
				found = append(found, span{at, at + len(value)})
			}
		}
	}
	return found
}
