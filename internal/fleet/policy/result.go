// Package policy turns rules into colours, and differences into findings and fixes.
package policy

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/fleet/config"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/theme"
)

// Options say which fleet to check, and how.
type Options struct {
	Paths  []string // none means the config's paths, else the working folder
	User   bool     // add the user's own fleets
	Policy string   // overrides every config's rules
	Host   string   // overrides every config's host, and what folders say
	All    bool
	Env    project.Env

	// Theme, if set, is the one on which written hex must be readable.
	Theme *theme.Theme

	Spread bool // recolour agents who work together and share a colour
	ForNew bool // the fleet is to gain an agent, and may have none yet

	Progress func(total int)
}

// Result is a fleet with a verdict on each agent.
type Result struct {
	Verdicts []*Verdict

	// LeftOut are the paths of the definitions that no host loads, but for those that a config exempts.
	LeftOut []string

	options  Options
	here     string
	roots    []fleet.Root
	configs  *config.Finder
	boundary fleet.Boundary

	fleet    *fleet.Fleet
	everyone []*Verdict // for each of fleet.Everyone

	// Each is worked out on first use.
	pairs        func() []fleet.Pair
	configReport func() configReport
}

// Check finds and judges a fleet. It succeeds even with no agents: see [Result.Empty].
func Check(options Options) (*Result, error) {
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	r := &Result{options: options, here: here}
	if options.Env == nil {
		r.options.Env = func(string) string { return "" }
	}
	pathsStart := here
	if options.ForNew {
		pathsStart = r.project()
	}
	if r.configs, err = config.NewFinder(pathsStart, options.Policy, options.Host); err != nil {
		return nil, err
	}
	if err := r.find(options.Paths); err != nil {
		return nil, err
	}
	if len(r.fleet.Agents)+len(r.fleet.Unreadable)+len(options.Paths) == 0 {
		if paths := r.projectPaths(); len(paths) > 0 {
			if err := r.find(paths); err != nil {
				return nil, err
			}
		}
	}
	for _, a := range r.fleet.LeftOut {
		if c := r.configs.At(a.Dir()); !exempts(c, &subject{name: a.Name, path: c.Relative(a.Abs)}) {
			r.LeftOut = append(r.LeftOut, a.Path)
		}
	}
	r.setVerdicts()
	return r, nil
}

func (r *Result) project() string { return project.Root(r.here, r.options.Env, config.Names()...) }

func (r *Result) find(paths []string) (err error) {
	r.roots = nil
	if c := r.configs.At(r.here); len(paths) == 0 && len(c.Paths.Patterns) > 0 {
		r.roots, err = c.Roots()
	} else if len(paths) == 0 {
		r.roots = []fleet.Root{{Path: "."}}
	}
	for _, path := range paths {
		roots, pathsErr := rootsOf(r.configs, path)
		r.roots, err = append(r.roots, roots...), errors.Join(err, pathsErr)
	}
	if r.options.ForNew { // a path in the config may not exist until the first agent is written
		err = nil
	}
	named := slices.Clone(r.options.Paths)
	if r.options.User {
		for _, root := range fleet.UserRoots(r.options.Env) {
			r.roots, named = append(r.roots, root), append(named, root.Path)
		}
	}
	top := project.RepositoryRoot(r.here)
	if len(r.options.Paths) == 0 {
		top = cmp.Or(top, r.project())
	}
	r.boundary = fleet.NewBoundary(top, named)

	search := r.search()
	search.All, search.Neighbors, search.Progress = r.options.All, true, r.options.Progress
	var findErr error
	r.fleet, findErr = fleet.Find(r.roots, search)
	return errors.Join(r.configs.Err(), err, findErr)
}

func (r *Result) search() fleet.Search {
	return fleet.Search{Env: r.options.Env, HostFor: r.configs.HostAt, OverridesFolders: r.options.Host != ""}
}

// rootsOf is the path itself, unless it is a config's own folder, which stands
// for the config's paths.
func rootsOf(configs *config.Finder, path string) ([]fleet.Root, error) {
	if abs, err := filepath.Abs(path); err == nil {
		if c := configs.At(abs); c.Dir == abs && len(c.Paths.Patterns) > 0 {
			return c.Roots()
		}
	}
	return []fleet.Root{{Path: path}}, nil
}

// projectPaths is where to look when the working folder has no agents: the whole project,
// if its config lies at its top. For a new agent it is the hosts' own folders in the project.
func (r *Result) projectPaths() (paths []string) {
	project, c := r.project(), r.configs.At(r.here)
	switch {
	case project == r.here || len(c.Paths.Patterns) > 0:
	case r.options.ForNew:
		for _, root := range fleet.ProjectRoots(project) {
			paths = append(paths, fleet.DisplayPath(root.Path))
		}
	case c.Dir == project:
		paths = []string{fleet.DisplayPath(project)}
	}
	return paths
}

// setVerdicts gives every agent its verdict.
func (r *Result) setVerdicts() {
	r.pairs = sync.OnceValue(func() []fleet.Pair { return r.fleet.Pairs(func(i int) bool { return r.everyone[i].Exempt }) })
	r.configReport = sync.OnceValue(r.checkConfigs)
	r.everyone, r.Verdicts = make([]*Verdict, len(r.fleet.Everyone)), make([]*Verdict, len(r.fleet.Agents))
	byAgent := make(map[*fleet.Entry]*Verdict, len(r.everyone))
	for i, a := range r.fleet.Everyone {
		v := newVerdict(a, r.configs.At(a.Dir()))
		v.decideAlone(r.backgroundOf(v))
		r.everyone[i], byAgent[a] = v, v
	}
	for i, a := range r.fleet.Agents {
		r.Verdicts[i] = byAgent[a]
	}
	r.chooseColors()
}

// backgroundOf is the theme on which an agent's hex must be readable, or nil for any.
func (r *Result) backgroundOf(v *Verdict) *theme.Theme {
	if r.options.Theme != nil || v.Config.Background == nil {
		return r.options.Theme
	}
	return &theme.Theme{Background: *v.Config.Background}
}

// Empty is an error that says where the search looked, if it found no agents.
func (r *Result) Empty() error {
	if len(r.Verdicts) > 0 {
		return nil
	}
	var places []string
	for _, root := range r.roots {
		if filepath.Clean(root.Path) == "." {
			root.Path = "the current folder, " + r.here
		}
		places = append(places, root.Path)
	}
	var faults []error
	for _, f := range r.FileFindings() {
		faults = append(faults, f.Err())
	}
	if len(r.LeftOut) > 0 {
		faults = append(faults, errors.New(r.LeftOutNote()))
	}
	return errors.Join(append(faults, fmt.Errorf("no agents found in %s\n"+
		"Looked for hosts' folders (such as %s), folders named agents, team files, and Markdown with a name and a description",
		strings.Join(places, ", "), filepath.ToSlash(host.Default().AgentsFolder())))...)
}

// LeftOutNote tells of the definitions that were left out, of which there must be some.
func (r *Result) LeftOutNote() string {
	return fmt.Sprintf("left out %s that no host loads, such as %s: include them with --all, or name their folder",
		text.Count(len(r.LeftOut), "definition"), text.Line(r.LeftOut[0]))
}

// Named finds the agents of a name, in any letter case, or of a file.
func (r *Result) Named(name string) (found []*Verdict, err error) {
	abs, _ := filepath.Abs(name)
	known := make([]string, len(r.Verdicts))
	for i, v := range r.Verdicts {
		if known[i] = v.Name; strings.EqualFold(v.Name, strings.TrimSpace(name)) || project.Same(v.Abs, abs) {
			found = append(found, v)
		}
	}
	if found == nil {
		found = slices.DeleteFunc(slices.Clone(r.Verdicts), func(v *Verdict) bool { return filepath.Base(v.File.PathName) != name })
	}
	if len(found) == 0 {
		return nil, text.Unknown("agent", name, known)
	}
	return found, nil
}
