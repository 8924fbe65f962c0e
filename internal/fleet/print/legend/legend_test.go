package legend

import (
	"regexp"
	"slices"
	"testing"

	"github.com/agenthue/agenthue"
)

func TestEachNameHasACSSRuleOfItsOwn(t *testing.T) {
	team := agenthue.NewTeam()
	var entries []Entry
	for _, name := range []string{"a b", "a-b", "a\nb", "a-b-2", "a b", "", "-", "c d"} {
		entries = append(entries, Entry{ID: team.Join(name), Name: name})
	}
	var got []string
	for _, match := range regexp.MustCompile(`(?m)^\.agent-([^.]*) \{`).FindAllStringSubmatch(CSS(entries), -1) {
		got = append(got, match[1])
	}
	if want := []string{"a-b-3", "a-b", "a-b-4", "a-b-2", "--2", "-", "c-d"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
