package policy

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/agenthue/agenthue/internal/fleet"
)

// configs finds the nearest config above each folder.
type configs struct {
	here     string
	byDir    map[string]*Config
	defaults *Config
	forced   *Config
	host     *fleet.Host
	err      error

	forNew  bool          // as in Options
	project func() string // the top of the project around here
}

func newConfigs(options Options) (c *configs, err error) {
	c = &configs{byDir: map[string]*Config{}, forNew: options.ForNew}
	if c.here, err = os.Getwd(); err != nil {
		return nil, err
	}
	c.project = sync.OnceValue(func() string { return projectRoot(c.here) })
	if options.Host != "" {
		if c.host, err = fleet.HostNamed(options.Host); err != nil {
			return nil, err
		}
	}
	if options.Policy != "" {
		if c.forced, err = namedPolicy(options.Policy); err != nil {
			return nil, err
		}
	}
	if c.defaults, err = preset(DefaultPreset); err != nil {
		return nil, err
	}
	c.defaults.Dir = c.here
	if options.ForNew {
		c.defaults.Dir = c.project()
	}
	c.complete(c.defaults)
	return c, nil
}

// complete makes sure that some rule matches every agent.
func (c *configs) complete(config *Config) {
	fallback := c.defaults.Rules[len(c.defaults.Rules)-1]
	if c.forced != nil {
		config.Policy, config.Rules = c.forced.Policy, c.forced.Rules
	}
	config.Policy = cmp.Or(config.Policy, DefaultPreset)
	if !slices.ContainsFunc(config.Rules, func(r *Rule) bool { return r.shadows(fallback) }) {
		config.Rules = append(slices.Clone(config.Rules), fallback)
	}
}

func (c *configs) at(dir string) *Config {
	if config, known := c.byDir[dir]; known {
		return config
	}
	config := c.defaults
	if paths := configsIn(dir); len(paths) > 0 {
		var err error
		if config, err = loadConfig(displayPath(paths[0])); err == nil && len(paths) > 1 {
			err = fmt.Errorf("%s and %s lie in one folder: keep one", config.Path, displayPath(paths[1]))
		}
		if err != nil {
			config, c.err = c.defaults, errors.Join(c.err, err)
		}
		c.complete(config)
	} else if parent := filepath.Dir(dir); parent != dir {
		config = c.at(parent)
	}
	c.byDir[dir] = config
	return config
}

func configsIn(dir string) (paths []string) {
	for _, name := range []string{ConfigName, otherConfigName} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

func (c *configs) hostFor(dir string) *fleet.Host { return cmp.Or(c.host, c.at(dir).host) }

func (c *configs) defaultRoots() []fleet.Root {
	if config := c.at(c.here); len(config.paths) > 0 {
		return c.rootsOfConfig(config)
	}
	return []fleet.Root{{Path: "."}}
}

// projectPaths is where to look when the working folder has no agents. It never
// leads out of the repository, nor, for a new agent, past the hosts' own folders.
func (c *configs) projectPaths() (paths []string) {
	project, config := c.project(), c.at(c.here)
	switch {
	case project == c.here || len(config.paths) > 0:
	case c.forNew:
		for _, root := range fleet.ProjectFolders(project) {
			paths = append(paths, displayPath(root.Path))
		}
	case config.Dir == project:
		paths = []string{displayPath(project)}
	}
	return paths
}

// rootsOf is the path itself, unless it is a config's own folder, which stands
// for the config's paths.
func (c *configs) rootsOf(path string) []fleet.Root {
	if abs, err := filepath.Abs(path); err == nil {
		if config := c.at(abs); config.Dir == abs && len(config.paths) > 0 {
			return c.rootsOfConfig(config)
		}
	}
	return []fleet.Root{{Path: path}}
}

func (c *configs) rootsOfConfig(config *Config) []fleet.Root {
	roots, err := config.roots()
	if !c.forNew { // the first agent may be what makes the path
		c.err = errors.Join(c.err, err)
	}
	return roots
}
