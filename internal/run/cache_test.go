package run_test

import (
	"slices"
	"testing"

	"github.com/agenthue/agenthue/internal/run"
)

func TestOnlyAWholeOpeningIsCached(t *testing.T) {
	for name, c := range map[string]struct {
		cache *run.Cache
		want  []int
	}{
		"with a cache": {new(run.Cache), []int{1, 2, 2, 3, 2}},
		"without":      {nil, []int{1, 2, 3, 4, 5}},
	} {
		var got []int
		reads := 0
		for _, path := range []string{"a", "a", "a", "b", "a"} {
			opening, _ := run.OpeningOf(c.cache, path, func(string) (int, bool) {
				reads++
				return reads, reads > 1
			})
			got = append(got, opening)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got the reads %v, want %v", name, got, c.want)
		}
	}
}
