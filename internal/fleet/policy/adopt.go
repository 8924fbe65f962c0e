package policy

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/fleet/config"
	"github.com/agenthue/agenthue/internal/fleet/definition"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/project"
)

// Adoption is the config that a folder needs before check can gate it.
type Adoption struct {
	config.Draft
	Agents int // that the config would govern

	// KeptOut are the paths, from the config's folder, of the definitions that its paths and exempt keep out.
	// Those that a host loads come first.
	KeptOut []string

	// Guesses are the hosts of the agents whose folder names none, if they differ. No one host is proposed then.
	Guesses []string
}

// Adopt looks at the definitions under dir, which need not exist, and proposes a
// config for them. It takes the policy, the host and the environment from the options.
func Adopt(dir string, options Options) (*Adoption, error) {
	a := &Adoption{Draft: config.Draft{Policy: options.Policy}}
	if options.Host != "" {
		h, err := host.Named(options.Host)
		if err != nil {
			return nil, err
		}
		a.Host = h.Name
	}
	top, err := filepath.Abs(dir)
	if _, statErr := os.Stat(top); err != nil || errors.Is(statErr, fs.ErrNotExist) {
		return a, err
	}
	found, err := fleet.Find([]fleet.Root{{Path: top}}, fleet.Search{Env: options.Env})
	if err != nil {
		return nil, err
	}
	own, spare := sortOut(top, found)
	a.Agents = len(own)
	if a.Host == "" {
		a.proposeHost(own)
	}
	a.proposePaths(top, own, spare, found)
	return a, nil
}

// sortOut parts the agents to govern from the copies, templates and helpers.
func sortOut(top string, found *fleet.Fleet) (own, spare []*fleet.Entry) {
	var loose []*fleet.Entry
	for _, a := range found.LeftOut {
		if a.File.Location == definition.Elsewhere && !a.IsSpare(top) {
			loose = append(loose, a)
		} else {
			spare = append(spare, a)
		}
	}
	// A collection often keeps its agents in folders of its own, and a few for its upkeep in a host's.
	if len(loose) > len(found.Agents) {
		own = loose
	} else {
		spare = append(spare, loose...)
	}
	isSpare := func(a *fleet.Entry) bool { return a.IsSpare(top) }
	hasOthers := len(own) > 0 || slices.ContainsFunc(found.Agents, func(a *fleet.Entry) bool { return !isSpare(a) })
	for _, a := range found.Agents {
		if hasOthers && isSpare(a) {
			spare = append(spare, a)
		} else {
			own = append(own, a)
		}
	}
	return own, spare
}

// proposeHost takes the guess for the agents whose folder names no host, if it is the
// same for all. Team files count only where no Markdown file needs the setting.
func (a *Adoption) proposeHost(agents []*fleet.Entry) {
	guesses, ofTeamFiles := map[string]bool{}, ""
	for _, agent := range agents {
		if agent.Guessed && agent.Host.UsesTeamFiles() {
			ofTeamFiles = agent.Host.Name
		} else if agent.Guessed {
			guesses[agent.Host.Name] = true
		}
	}
	if a.Guesses = slices.Sorted(maps.Keys(guesses)); len(a.Guesses) < 2 {
		a.Host, a.Guesses = cmp.Or(strings.Join(a.Guesses, ""), ofTeamFiles), nil
	}
}

// proposePaths sets paths to the entries of the top folder that hold the fleet, and exempt
// to the spare files' folders within those. A fleet with nothing else around it needs neither.
func (a *Adoption) proposePaths(top string, own, spare []*fleet.Entry, found *fleet.Fleet) {
	if len(own) == 0 || len(spare)+len(found.LeftOut) == 0 {
		return
	}
	holdsOwn, paths, exempt := map[string]bool{}, map[string]bool{}, map[string]bool{}
	ignored := fleet.IgnoredEntries(top)
	keep := func(abs string) (isKept bool) {
		steps := stepsTo(top, abs)
		if len(steps) == 0 || ignored[steps[0]] { // a clone lacks what git ignores, and a missing path stops every command
			return false
		}
		paths[steps[0]] = true
		for _, step := range steps {
			holdsOwn[step] = true
		}
		return true
	}
	kept := 0
	for _, agent := range own {
		if keep(agent.Abs) {
			kept++
		} else {
			spare = append(spare, agent)
		}
	}
	for _, fault := range slices.Concat(found.Unreadable, found.Warnings) {
		if abs := filepath.FromSlash(fault.Path); !fleet.IsSpareFolder(top, filepath.Dir(abs)) {
			keep(abs)
		}
	}
	for _, agent := range spare {
		steps := stepsTo(top, agent.Abs)
		if i := slices.IndexFunc(steps, func(step string) bool { return !holdsOwn[step] }); i > 0 {
			exempt[steps[i]] = true
		}
	}
	if patterns := generalize(asPatterns(exempt), asPatterns(holdsOwn)); kept > 0 && max(len(paths), len(patterns)) <= config.MaxPatterns {
		a.Agents, a.Paths, a.Exempt, a.KeptOut = kept, asPatterns(paths), patterns, keptOut(top, spare)
	}
}

func keptOut(top string, spare []*fleet.Entry) (paths []string) {
	slices.SortStableFunc(spare, func(a, b *fleet.Entry) int { return cmp.Compare(b.File.Location, a.File.Location) })
	for _, agent := range spare {
		if below, isInside := project.Inside(top, agent.Abs); isInside {
			paths = append(paths, filepath.ToSlash(below))
		}
	}
	return paths
}

// stepsTo lists the paths from top down to a file, such as a, a/b and a/b/c.md. It is empty for a file elsewhere.
func stepsTo(top, abs string) (steps []string) {
	below, isInside := project.Inside(top, abs)
	for at := filepath.ToSlash(below); isInside && at != "."; at = path.Dir(at) {
		steps = append(steps, at)
	}
	slices.Reverse(steps)
	return steps
}

// asPatterns sorts paths, and escapes what a glob would take for a wildcard.
func asPatterns(paths map[string]bool) (patterns []string) {
	escape := strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]", "}", "[}]")
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		patterns = append(patterns, escape.Replace(path))
	}
	return patterns
}

// generalize turns paths that differ only in their second folder into one glob, such
// as plugins/*/skills, unless that would match one of the paths to keep.
func generalize(paths, keep []string) []string {
	globOf := func(path string) string {
		parts := strings.SplitN(path, "/", 3)
		if len(parts) < 3 {
			return path
		}
		return parts[0] + "/*/" + parts[2]
	}
	matches := map[string]int{}
	for _, path := range paths {
		matches[globOf(path)]++
	}
	for _, path := range keep {
		delete(matches, globOf(path))
	}
	for i, path := range paths {
		if matches[globOf(path)] > 1 {
			paths[i] = globOf(path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
