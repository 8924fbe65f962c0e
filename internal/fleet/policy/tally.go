package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/value"
)

// Tally is how many agents declare one valid colour.
type Tally struct {
	Color  string `json:"color"`
	Agents int    `json:"agents"`
}

// Tallies counts the valid declared colours, the most used first, and lists some
// that suit the fleet's hosts and that no agent has.
func (r *Result) Tallies() (used []Tally, unused []string) {
	counts := map[string]int{}
	for _, v := range r.Verdicts {
		if v.IsValid() {
			counts[strings.ToLower(v.Color.Value)]++
		}
	}
	unused = []string{}
	seen := map[*host.Host]bool{}
	for _, v := range r.Verdicts {
		if seen[v.Host] {
			continue
		}
		seen[v.Host] = true
		for _, color := range r.suggestions(v) {
			if counts[color] == 0 && !slices.Contains(unused, color) {
				unused = append(unused, color)
			}
		}
	}
	return mostUsedFirst(counts), unused
}

// suggestions are colours to offer for an agent: the names that each version of its
// host draws or, if there are none, some hex colours that no agent has.
func (r *Result) suggestions(v *Verdict) (colors []string) {
	const mostHex = 8
	_, other := v.Host.Versions(value.Value{}, "") // as for a new definition
	ignoresOther := other == nil || v.Config.Severity(finding.OtherVersion, finding.Warning) == finding.Off
	for _, name := range v.Host.Colors.Names {
		if _, isColor := meaning(name); isColor && (ignoresOther || other.Colors.Accepts(name)) {
			colors = append(colors, name)
		}
	}
	if colors != nil || !v.Host.Colors.TakesHex {
		return colors
	}
	colors = slices.DeleteFunc(hexPalette(r.backgroundOf(v)), func(hex string) bool {
		return slices.ContainsFunc(r.Verdicts, func(v *Verdict) bool { return strings.EqualFold(v.Color.Value, hex) })
	})
	return colors[:min(len(colors), mostHex)]
}

func mostUsedFirst(counts map[string]int) []Tally {
	tallies := make([]Tally, 0, len(counts))
	for color, agents := range counts {
		tallies = append(tallies, Tally{color, agents})
	}
	slices.SortFunc(tallies, func(a, b Tally) int { return cmp.Or(b.Agents-a.Agents, cmp.Compare(a.Color, b.Color)) })
	return tallies
}
