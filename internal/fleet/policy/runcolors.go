package policy

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/fleet/config"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/project"
)

// Colors is what a fleet and its config say of the agents in a run, by name.
type Colors struct {
	defined map[string]string
	byHost  map[string]map[string]string // the part of defined that each host loads
	configs []*config.Config
}

// LoadedBy leaves out the definitions that a host does not load. With no host, as for a log, all count.
func (c *Colors) LoadedBy(hostName string) *Colors {
	if hostName == "" {
		return c
	}
	return &Colors{defined: c.byHost[hostName], configs: c.configs}
}

// ProjectColors takes the places where hosts look for the agents of a run in a folder,
// or in the working folder if that is "": that folder's, its project's, and then the
// user's own. A folder that is gone has no fleet.
func ProjectColors(folder string, env project.Env) (*Colors, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return &Colors{}, err
	}
	search := fleet.Search{Env: env, Quick: true}
	if _, err := os.Stat(folder); err != nil {
		return findColors(nil, fleet.UserRoots(env), search)
	}
	root := project.Root(folder, env, append(fleet.HostSigns(), config.Names()...)...)
	roots := fleet.ProjectRoots(folder)
	if root != folder {
		roots = append(roots, fleet.ProjectRoots(root)...)
	}
	return findColors([]string{root}, append(roots, fleet.UserRoots(env)...), search)
}

// FleetColors takes the fleets at the paths, and no others.
func FleetColors(paths []string, env project.Env) (*Colors, error) {
	return findColors(paths, nil, fleet.Search{Env: env})
}

// findColors returns no colours, rather than nil, with an error.
func findColors(paths []string, further []fleet.Root, search fleet.Search) (*Colors, error) {
	configs, err := config.NewFinder("", "", "")
	if err != nil {
		return &Colors{}, err
	}
	c := &Colors{defined: map[string]string{}, byHost: map[string]map[string]string{}, configs: configsOf(configs, paths)}
	var roots []fleet.Root
	for _, path := range paths {
		own, pathsErr := rootsOf(configs, path)
		if search.Quick && len(configs.At(path).Paths.Patterns) == 0 {
			continue // no host looks through the whole tree
		}
		roots, err = append(roots, own...), errors.Join(err, pathsErr)
	}
	search.HostFor = configs.HostAt
	found, findErr := fleet.Find(append(roots, further...), search)
	if err = errors.Join(configs.Err(), err, findErr); err != nil {
		return &Colors{}, err
	}
	for _, a := range slices.Backward(found.Agents) {
		v := newVerdict(a, configs.At(filepath.Dir(a.Abs)))
		color, _ := v.Preference()
		if color = cmp.Or(color, ruleColor(v.Config, v.Rule, &v.subject)); color != "" {
			c.define(v, color)
		}
	}
	return c, nil
}

func (c *Colors) define(v *Verdict, color string) {
	var hosts []string
	if v.IsLoaded() {
		hosts = append(hosts, v.Host.Name)
	}
	for _, view := range v.Others {
		if view.Outcome == host.Loads {
			hosts = append(hosts, view.Host.Name)
		}
	}
	for _, name := range v.Names() {
		c.defined[name] = color
		for _, h := range hosts {
			if c.byHost[h] == nil {
				c.byHost[h] = map[string]string{}
			}
			c.byHost[h][name] = color
		}
	}
}

// ConfiguredColors is what the configs of the checked paths say of agents that have no definition.
func (r *Result) ConfiguredColors() *Colors {
	return &Colors{configs: configsOf(r.configs, r.options.Paths)}
}

func configsOf(finder *config.Finder, paths []string) (configs []*config.Config) {
	for _, path := range paths {
		abs, _ := filepath.Abs(path)
		configs = append(configs, finder.At(abs))
	}
	return configs
}

// ruleColor leaves out a rule for every agent, which would make a whole run one colour.
func ruleColor(c *config.Config, rule *config.Rule, s *subject) string {
	if rule.Color == config.AnyColor || len(rule.When) == 0 || exempts(c, s) {
		return ""
	}
	return rule.Color
}

// Color is an agent's pin, or else its declared colour, or else that of the first
// rule that matches it, or "". Of an agent with no definition, rules see only the name.
func (c *Colors) Color(name string) string {
	for _, own := range c.configs {
		if pin := own.Pins[name]; pin != nil {
			return pin.Color
		}
	}
	color, s := c.defined[name], &subject{name: name}
	for _, own := range c.configs {
		if color == "" {
			color = ruleColor(own, firstMatch(own, s), s)
		}
	}
	return color
}

// Common lists the colours of the fleet's agents and pins, the commonest first.
func (c *Colors) Common() (colors []string) {
	counts := map[string]int{}
	for name := range c.defined {
		counts[strings.ToLower(c.Color(name))]++
	}
	for _, own := range c.configs {
		for _, pin := range own.Pins {
			counts[pin.Color] = max(counts[pin.Color], 1)
		}
	}
	for _, tally := range mostUsedFirst(counts) {
		colors = append(colors, tally.Color)
	}
	return colors
}
