package fleet

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fleet/definition"
	"github.com/agenthue/agenthue/internal/host"
)

// A nameIndex says which agent a name means in a file.
type nameIndex struct {
	agents []*Entry
	byName map[string][]namesakes
	sorted []string            // the names, once a pattern needs them
	globs  map[string][]string // the names that each pattern matches
}

// namesakes are one host's agents of one name.
type namesakes struct {
	host   *host.Host
	agents []int
	under  map[string]int // the only one under each folder, or -1; nil if there is just one
}

func newNameIndex(agents []*Entry) *nameIndex {
	index := &nameIndex{agents: agents, byName: make(map[string][]namesakes, len(agents)), globs: map[string][]string{}}
	for i, a := range agents {
		if a.IsOverlaid {
			continue
		}
		if index.add(a.Name, i); a.plugin != "" {
			index.add(a.plugin+":"+a.Name, i)
		}
	}
	return index
}

func (x *nameIndex) add(name string, agent int) {
	h := x.agents[agent].Host
	i := slices.IndexFunc(x.byName[name], func(n namesakes) bool { return n.host == h })
	if i < 0 {
		x.byName[name] = append(x.byName[name], namesakes{host: h, agents: []int{agent}})
		return
	}
	n := &x.byName[name][i]
	if n.agents = append(n.agents, agent); n.under == nil {
		n.under = map[string]int{}
		n.place(n.agents[0], x.agents[n.agents[0]].Abs)
	}
	n.place(agent, x.agents[agent].Abs)
}

func (n *namesakes) place(agent int, abs string) {
	for ; abs != filepath.Dir(abs); abs = filepath.Dir(abs) {
		if _, isTaken := n.under[abs]; isTaken {
			n.under[abs] = -1
		} else {
			n.under[abs] = agent
		}
	}
}

func (x *nameIndex) names() []string {
	names := make([]string, 0, len(x.byName))
	for name := range x.byName {
		names = append(names, name)
	}
	return names
}

// nearest is the namesake whose file is closest to abs. It is -1 if several are as
// close, or if the host does not offer that agent there.
func (x *nameIndex) nearest(n namesakes, abs string) int {
	agent, found := n.agents[0], n.under == nil
	for at := abs; !found; at = filepath.Dir(at) {
		if agent, found = n.under[at]; !found && at == filepath.Dir(at) {
			return -1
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

// groups are the agents that a source names, by host. own are those that it has besides.
func (x *nameIndex) groups(s namingText, own []member) (groups [][]member) {
	if len(own) > maxGroup {
		return nil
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

// matching gives nothing for a pattern so wide that it names no agents in particular.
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
