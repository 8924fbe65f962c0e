package policy

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/internal/yamlfile"
	"github.com/agenthue/agenthue/theme"
)

// Options say which fleet to survey, and how.
type Options struct {
	Paths  []string     // none means the config's paths, else the working folder
	Extra  []fleet.Root // searched besides
	Policy string       // overrides every config's rules
	Host   string       // overrides every config's host
	All    bool
	Theme  theme.Theme // for solved colours

	ForNew bool // the fleet is to gain an agent, and may have none yet

	Progress func(total int)

	budget int
}

// Survey is a fleet with a verdict on each agent.
type Survey struct {
	Verdicts   []*Verdict
	Unreadable []*yamlfile.Error
	LeftOut    int

	options Options
	roots   []fleet.Root
	configs *configs
}

// Verdict is what the policy says of one agent.
type Verdict struct {
	*fleet.Agent
	Config *Config
	Rule   *Rule // the first that matches
	Pin    *Pin
	Exempt bool

	// Expected is the colour that fix would leave, as the host writes it. It is
	// empty where the host has no colours.
	Expected string

	// Code names what is wrong with the colour, if anything.
	Code Code

	subject subject
}

// NewSurvey finds and judges a fleet. Finding no agents is not its error: see [Survey.Empty].
func NewSurvey(options Options) (*Survey, error) {
	configs, err := newConfigs(options)
	if err != nil {
		return nil, err
	}
	s := &Survey{options: options, configs: configs}
	for _, path := range options.Paths {
		s.roots = append(s.roots, configs.rootsOf(path)...)
	}
	if len(options.Paths) == 0 {
		s.roots = configs.defaultRoots()
	}
	s.roots = append(s.roots, options.Extra...)
	found, err := fleet.Find(s.roots, fleet.Search{All: options.All, Budget: options.budget, Progress: options.Progress, HostFor: configs.hostFor})
	if err = errors.Join(configs.err, err); err != nil {
		return nil, err
	}
	if len(found.Agents)+len(found.Unreadable)+len(options.Paths) == 0 {
		if options.Paths = configs.projectPaths(); len(options.Paths) > 0 {
			return NewSurvey(options)
		}
	}
	s.Unreadable, s.LeftOut = slices.DeleteFunc(found.Unreadable, s.isExemptFile), found.LeftOut
	for _, a := range found.Agents {
		s.Verdicts = append(s.Verdicts, s.consult(a))
	}
	decide(s.withNeighbours(), options.Theme)
	return s, nil
}

// withNeighbours adds the rest of each folder that the survey covers only in
// part, so that a file named alone is not given its neighbour's colour.
func (s *Survey) withNeighbours() []*Verdict {
	var partly []fleet.Root
	seen := map[string]bool{}
	for _, v := range s.Verdicts {
		if v.Host.HasColors() && !seen[v.Scope] && !v.IsValid() && v.wanted() == "" {
			if seen[v.Scope] = true; !covers(s.roots, v.Scope) {
				partly = append(partly, fleet.Root{Path: v.Scope})
			}
		}
	}
	if len(partly) == 0 {
		return s.Verdicts
	}
	around, err := fleet.Find(partly, fleet.Search{All: true, Budget: quickSearch, HostFor: s.configs.hostFor})
	if err != nil {
		return s.Verdicts
	}
	all, surveyed := slices.Clone(s.Verdicts), map[string]bool{}
	for _, v := range s.Verdicts {
		surveyed[v.Real] = true
	}
	for _, a := range around.Agents {
		if !surveyed[a.Real] {
			all = append(all, s.consult(a))
		}
	}
	slices.SortStableFunc(all, func(a, b *Verdict) int { return fleet.InWalkOrder(a.Abs, b.Abs) })
	return all
}

// covers reports whether a search of the roots takes in an absolute path.
func covers(roots []fleet.Root, path string) bool {
	return slices.ContainsFunc(roots, func(root fleet.Root) bool {
		top, _ := filepath.Abs(root.Path)
		inside, err := filepath.Rel(top, path)
		return err == nil && filepath.IsLocal(inside)
	})
}

// Empty is an error that says where the search looked, if it found no agents.
func (s *Survey) Empty() error {
	if len(s.Verdicts) > 0 {
		return nil
	}
	var places []string
	for _, root := range s.roots {
		if filepath.Clean(root.Path) == "." {
			root.Path = "the current folder, " + s.configs.here
		}
		places = append(places, root.Path)
	}
	faults := make([]error, len(s.Unreadable))
	for i, fault := range s.Unreadable {
		faults[i] = fault
	}
	return errors.Join(append(faults, fmt.Errorf("no agents found in %s\n"+
		"Looked for hosts' folders (such as .claude/agents and .opencode/agents), folders named agents, "+
		"docker-agent team files, and Markdown with a name and a description", strings.Join(places, ", ")))...)
}

func (s *Survey) consult(a *fleet.Agent) *Verdict {
	config := s.configs.at(filepath.Dir(a.Abs))
	v := &Verdict{Agent: a, Config: config, subject: subject{a, config.relative(a), sync.OnceValue(a.Tools)}}
	v.Pin = cmp.Or(config.pins[v.subject.path], config.pins[a.Name])
	v.Exempt = config.exempts(&v.subject)
	v.Rule = config.Rules[slices.IndexFunc(config.Rules, func(r *Rule) bool { return r.matches(&v.subject) })]
	return v
}

func (c *Config) exempts(s *subject) bool {
	return slices.ContainsFunc(c.exempt, func(exempt condition) bool { return exempt.evidence(s) != "" })
}

// isExemptFile takes the name of an agent that cannot be read from its file.
func (s *Survey) isExemptFile(fault *yamlfile.Error) bool {
	place, err := fleet.Locate(fault.Path, nil)
	config := s.configs.at(filepath.Dir(place.Abs))
	a := &fleet.Agent{Place: place, Name: place.Stem()}
	return err == nil && config.exempts(&subject{Agent: a, path: config.relative(a)})
}

func (c *Config) relative(a *fleet.Agent) string {
	path, err := filepath.Rel(c.Dir, a.Abs)
	if err != nil {
		path = a.Path
	}
	return filepath.ToSlash(path)
}

// Steps is each rule in order, up to and including the one that matches.
func (v *Verdict) Steps() (steps []Step) {
	for _, rule := range v.Config.Rules[:slices.Index(v.Config.Rules, v.Rule)+1] {
		steps = append(steps, rule.explain(&v.subject))
	}
	return steps
}

// Preference is the colour that the agent is drawn in, or "" to assign one, and
// where it is from. A pin comes before the declared colour.
func (v *Verdict) Preference() (color, source string) {
	if v.Pin != nil {
		return v.Pin.Color, "pinned"
	}
	if _, known := meaning(v.Color.Value); known {
		return v.Color.Value, "declared"
	}
	return "", ""
}

// Named finds the agents of a name, in any letter case, or of a file.
func (s *Survey) Named(name string) (found []*Verdict, err error) {
	abs, _ := filepath.Abs(name)
	names := make([]string, len(s.Verdicts))
	for i, v := range s.Verdicts {
		if names[i] = v.Name; strings.EqualFold(v.Name, strings.TrimSpace(name)) || v.Abs == abs {
			found = append(found, v)
		}
	}
	if found == nil {
		found = slices.DeleteFunc(slices.Clone(s.Verdicts), func(v *Verdict) bool { return filepath.Base(v.Path) != name+v.Host.Suffix })
	}
	if len(found) == 0 {
		return nil, text.Unknown("agent", name, names)
	}
	return found, nil
}
