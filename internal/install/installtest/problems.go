package installtest

import (
	"slices"
	"strings"
)

// ExpectProblems checks that [Home.Problems] finds one problem for each text, in order, and no other.
func (h *Home) ExpectProblems(texts ...string) {
	h.Helper()
	if got := h.Problems(); !slices.EqualFunc(got, texts, strings.Contains) {
		h.Errorf("got the problems %q, want %q", got, texts)
	}
}
