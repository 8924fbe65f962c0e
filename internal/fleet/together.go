package fleet

import (
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/fleet/definition"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/parallel"
)

// maxGroup is the most agents that one file can name and still make them co-workers.
// A file that names more is a catalogue.
const maxGroup = 8

// A prompt is a command or a skill.
type prompt struct {
	location
	hosts []*host.Host // none if any host may read it
}

// Pair is two agents of one host who work together, by their places in [Fleet.Everyone].
type Pair struct {
	A, B int
	Path string // the file that joins them
	Line int    // 0 if A dispatches B

	// IsTentative says that one of the names may be just an ordinary word in that file.
	IsTentative bool
}

// Dispatches reports whether A may dispatch B by name.
func (p Pair) Dispatches() bool { return p.Line == 0 }

// A namingText is a text that may name agents.
type namingText struct {
	prompt
	agent    int // whose definition it is, or -1
	mentions []mention
}

// Pairs finds who works with whom. Two agents do if one may dispatch the other by
// name, or if one command, skill or agent names between two and eight of them. An
// agent counts among those that it names.
//
// isExempt says which of [Fleet.Everyone] the config exempts. A name that several agents have rarely means those.
func (fl *Fleet) Pairs(isExempt func(agent int) bool) []Pair {
	if len(fl.Everyone) < 2 {
		return nil
	}
	index := newNameIndex(fl.Everyone, isExempt)
	sources, finder := fl.sources(), newNameFinder(index.names())
	dispatched := make([][]int, len(fl.Everyone))
	for i, a := range fl.Everyone {
		dispatched[i] = index.dispatchedBy(a)
	}
	groups := make([][][]member, len(sources))
	parallel.For(len(sources), func(i int, buffer *[]byte) {
		s := sources[i]
		var own []member
		if s.agent >= 0 {
			for _, i := range append([]int{s.agent}, dispatched[s.agent]...) {
				own = append(own, member{agent: i, mention: mention{line: fl.Everyone[s.agent].Line, isSure: true}})
			}
		}
		s.mentions = finder.find(fl.textOf(&s, buffer))
		groups[i] = index.groups(s, own)
	})

	most := 0
	for _, group := range slices.Concat(groups...) {
		most += len(group) * (len(group) - 1) / 2
	}
	pairs := pairSet{list: make([]Pair, 0, most), places: make(map[[2]int]int, most)}
	for i, others := range dispatched {
		for _, other := range others {
			pairs.add(Pair{A: i, B: other, Path: fl.Everyone[i].Path})
		}
	}
	for i, ofSource := range groups {
		for _, group := range ofSource {
			pairs.addGroup(group, sources[i].path)
		}
	}
	return pairs.list
}

func (fl *Fleet) textOf(s *namingText, buffer *[]byte) []byte {
	if s.agent >= 0 {
		if a := fl.Everyone[s.agent]; a.File.Format == definition.Settings || a.File.Format == definition.Roles { // one of several in its file
			return []byte(a.Description + "\n" + strings.Join(a.Field("prompt"), "\n"))
		}
	}
	*buffer, _ = fileio.Read(s.resolved, *buffer) // what cannot be read names nobody
	return *buffer
}

// sources lists the texts that may name agents, in an order that does not depend on the roots.
func (fl *Fleet) sources() []namingText {
	sources := make([]namingText, 0, len(fl.prompts)+len(fl.Everyone))
	for _, p := range fl.prompts {
		sources = append(sources, namingText{prompt: p, agent: -1})
	}
	slices.SortFunc(sources, func(a, b namingText) int { return comparePaths(a.abs, b.abs) })
	for i, a := range fl.Everyone {
		if a.File.Format != definition.TeamYAML && !a.IsOverlaid {
			sources = append(sources, namingText{prompt: prompt{location{path: a.Path, abs: a.Abs, resolved: a.Real}, []*host.Host{a.Host}}, agent: i})
		}
	}
	return sources
}

// A member is an agent that a [namingText] names.
type member struct {
	mention
	agent int
}

type pairSet struct {
	list   []Pair
	places map[[2]int]int
}

// add records a pair once, with its first reason. A sure reason replaces a tentative one.
func (s *pairSet) add(p Pair) {
	key := [2]int{min(p.A, p.B), max(p.A, p.B)}
	switch place, known := s.places[key]; {
	case p.A == p.B:
	case !known:
		s.places[key], s.list = len(s.list), append(s.list, p)
	case s.list[place].IsTentative && !p.IsTentative:
		s.list[place] = p
	}
}

func (s *pairSet) addGroup(members []member, path string) {
	for i, a := range members {
		for _, b := range members[i+1:] {
			s.add(Pair{A: a.agent, B: b.agent, Path: path, Line: max(a.line, b.line), IsTentative: !a.isSure || !b.isSure})
		}
	}
}
