package fleet

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/fleet/definition"
	"github.com/agenthue/agenthue/internal/host"
)

// A nameIndex says which agent a name means in a file.
type nameIndex struct {
	agents   []*Entry
	isExempt func(agent int) bool
	byName   map[string][]namesakes
	sorted   []string            // the names, once a pattern needs them
	globs    map[string][]string // the names that each pattern matches
}

// namesakes are one host's agents of one name.
type namesakes struct {
	host  *host.Host
	first int               // the first of them
	under map[string]choice // for each folder, the likeliest agent under it; nil if there is just one agent
}

// A choice is the agent that a name most likely means under some folder.
type choice struct {
	agent       int
	isAmbiguous bool // an agent of another team is as likely
}

func newNameIndex(agents []*Entry, isExempt func(agent int) bool) *nameIndex {
	index := &nameIndex{agents: agents, isExempt: isExempt, byName: make(map[string][]namesakes, len(agents)), globs: map[string][]string{}}
	for i, a := range agents {
		if a.IsOverlaid {
			continue
		}
		for _, name := range a.Names() {
			index.add(name, i)
		}
	}
	return index
}

func (x *nameIndex) add(name string, agent int) {
	h := x.agents[agent].Host
	i := slices.IndexFunc(x.byName[name], func(n namesakes) bool { return n.host == h })
	if i < 0 {
		x.byName[name] = append(x.byName[name], namesakes{host: h, first: agent})
		return
	}
	n := &x.byName[name][i]
	if n.under == nil {
		n.under = map[string]choice{}
		x.place(n, n.first)
	}
	x.place(n, agent)
}

// place offers an agent as the meaning of its name in each folder above its file.
func (x *nameIndex) place(n *namesakes, agent int) {
	own := x.likelihood(agent)
	for dir := range fileio.Upwards(x.agents[agent].Abs) {
		rival, isTaken := n.under[dir]
		switch order := slices.Compare(own, x.likelihood(rival.agent)); {
		case !isTaken || order > 0:
			n.under[dir] = choice{agent: agent}
		case order == 0 && x.agents[agent].Team() != x.agents[rival.agent].Team():
			n.under[dir] = choice{agent: rival.agent, isAmbiguous: true}
		}
	}
}

// likelihood ranks agents of one name, so that an original comes before its
// translations and copies. It prefers, in order, an agent that the config does not
// exempt, one that a host loads, the shallower file, and the file named after the agent.
func (x *nameIndex) likelihood(agent int) []int {
	a, rank := x.agents[agent], map[bool]int{true: 1}
	return []int{rank[!x.isExempt(agent)], int(a.File.Location), -strings.Count(a.Abs, string(filepath.Separator)), rank[path.Base(a.File.PathName) == a.Name]}
}

func (x *nameIndex) names() []string {
	names := make([]string, 0, len(x.byName))
	for name := range x.byName {
		names = append(names, name)
	}
	return names
}

// nearest is the namesake that a file at abs means: the likeliest under the closest
// folder that has any. It is -1 if that is ambiguous, or if the host does not offer that agent there.
func (x *nameIndex) nearest(n namesakes, abs string) int {
	agent := n.first
	if n.under != nil {
		agent = -1
		for dir := range fileio.Upwards(abs) {
			if c, found := n.under[dir]; found {
				if !c.isAmbiguous {
					agent = c.agent
				}
				break
			}
		}
	}
	if agent < 0 {
		return -1
	}
	a := x.agents[agent]
	if a.File.Format == definition.TeamYAML && a.Abs != abs || a.project != "" && !isUnder(abs, a.project) {
		return -1
	}
	return agent
}

// isUnder is a quicker [Contains] for clean paths.
func isUnder(abs, dir string) bool {
	rest, ok := strings.CutPrefix(abs, strings.TrimSuffix(dir, string(filepath.Separator)))
	return ok && strings.HasPrefix(rest, string(filepath.Separator))
}

// isCatalogue reports whether a text lists more agents than work together. It counts
// every name, even one that is ambiguous or another host's.
func (x *nameIndex) isCatalogue(mentions []mention, own []member) bool {
	listed := map[string]bool{}
	for _, m := range own {
		listed[x.agents[m.agent].Name] = true
	}
	for _, m := range mentions {
		if m.isInLongList {
			return true
		}
		if m.isListed {
			listed[x.agents[x.byName[m.name][0].first].Name] = true
		}
	}
	return len(listed) > maxGroup
}

// groups are the agents that a text names, in one group for each host. For an agent's
// own text, own is that agent and those that it may dispatch.
func (x *nameIndex) groups(s namingText, own []member) (groups [][]member) {
	if x.isCatalogue(s.mentions, own) {
		return nil
	}
	if len(s.mentions) > maxGroup { // then the ordinary words among them are likely just words
		s.mentions = slices.DeleteFunc(s.mentions, func(m mention) bool { return !m.isSure })
	}
	if len(own) > 0 {
		groups = append(groups, own)
	}
	for _, m := range s.mentions {
		for _, n := range x.byName[m.name] {
			agent := x.nearest(n, s.abs)
			if agent < 0 || len(s.hosts) > 0 && !slices.Contains(s.hosts, n.host) {
				continue
			}
			i := slices.IndexFunc(groups, func(group []member) bool { return x.agents[group[0].agent].Host == n.host })
			if i < 0 {
				i, groups = len(groups), append(groups, nil)
			}
			if !slices.ContainsFunc(groups[i], func(known member) bool { return known.agent == agent }) {
				groups[i] = append(groups[i], member{m, agent})
			}
		}
	}
	return groups
}

func (x *nameIndex) dispatchedBy(a *Entry) (agents []int) {
	for _, pattern := range a.Tools.Dispatches {
		for _, name := range x.matching(pattern) {
			for _, n := range x.byName[name] {
				if agent := x.nearest(n, a.Abs); agent >= 0 && n.host == a.Host && x.agents[agent] != a {
					agents = append(agents, agent)
				}
			}
		}
	}
	slices.Sort(agents)
	return slices.Compact(agents)
}

// matching lists the names that a pattern matches. It is empty if they are more than [maxGroup].
func (x *nameIndex) matching(pattern string) []string {
	prefix, _, isGlob := strings.Cut(pattern, "*")
	if !isGlob {
		return []string{pattern}
	}
	if names, known := x.globs[pattern]; known {
		return names
	}
	if x.sorted == nil {
		x.sorted = slices.Sorted(slices.Values(x.names()))
	}
	var names []string
	for i, _ := slices.BinarySearch(x.sorted, prefix); i < len(x.sorted) && strings.HasPrefix(x.sorted[i], prefix); i++ {
		if matches, _ := path.Match(pattern, x.sorted[i]); matches {
			if names = append(names, x.sorted[i]); len(names) > maxGroup {
				names = nil
				break
			}
		}
	}
	x.globs[pattern] = names
	return names
}
