package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/host"
)

// Finder finds the nearest config above each folder. It is not safe for concurrent use.
type Finder struct {
	byDir    map[string]*Config
	defaults *Config
	policy   *Config
	host     *host.Host
	err      error
}

// NewFinder takes the folder where paths start if there is no config, and a policy
// and a host to use in place of every config's. Either may be empty.
func NewFinder(dir, policy, hostName string) (f *Finder, err error) {
	f = &Finder{byDir: map[string]*Config{}}
	if hostName != "" {
		if f.host, err = host.Named(hostName); err != nil {
			return nil, err
		}
	}
	if policy != "" {
		if f.policy, err = namedPolicy(policy); err != nil {
			return nil, err
		}
	}
	if f.defaults, err = preset(DefaultPreset); err != nil {
		return nil, err
	}
	f.defaults.Dir = dir
	f.complete(f.defaults)
	return f, nil
}

// complete applies --policy to a config, and ends its rules with one that matches every agent.
func (f *Finder) complete(config *Config) {
	fallback := f.defaults.Rules[len(f.defaults.Rules)-1]
	if f.policy != nil {
		config.Policy, config.Rules = f.policy.Policy, f.policy.Rules
	}
	config.Policy = cmp.Or(config.Policy, DefaultPreset)
	if !slices.ContainsFunc(config.Rules, func(r *Rule) bool { return len(r.When)+len(r.Unless) == 0 }) {
		config.Rules = append(slices.Clone(config.Rules), fallback)
	}
}

// At is the config for an absolute folder. In place of one that cannot be read it
// gives the defaults, and [Finder.Err] says why.
func (f *Finder) At(dir string) *Config {
	if config, known := f.byDir[dir]; known {
		return config
	}
	config := f.defaults
	if paths := configsIn(dir); len(paths) > 0 {
		loaded, err := load(fleet.DisplayPath(paths[0]))
		if err == nil && len(paths) > 1 {
			err = fmt.Errorf("%s and %s lie in one folder: keep one", loaded.Path, fleet.DisplayPath(paths[1]))
		}
		if f.err = errors.Join(f.err, err); err == nil {
			config = loaded
			f.complete(config)
		}
	} else if parent := filepath.Dir(dir); parent != dir {
		config = f.At(parent)
	}
	f.byDir[dir] = config
	return config
}

// HostAt is the host that the user set for an absolute folder, or nil.
func (f *Finder) HostAt(dir string) *host.Host { return cmp.Or(f.host, f.At(dir).Host) }

// Err is the faults of all the configs found so far.
func (f *Finder) Err() error { return f.err }

// Names are the names that a config may have.
func Names() []string { return []string{Name, otherName} }

func configsIn(dir string) (paths []string) {
	for _, name := range Names() {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}
