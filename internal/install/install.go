// Package install adds our colours to a host's settings, and takes them out.
//
// Every install first undoes the last one in memory, from a record in the host's
// folder. So it always builds on the person's own settings, and an uninstall is
// an install of nothing.
package install

import (
	"errors"
	"os"
	"os/exec"
	"slices"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/theme"
)

// Options say what to install.
type Options struct {
	Env     project.Env
	Theme   *theme.Theme         // the terminal's, or nil if that is not known
	Profile colorprofile.Profile // Unknown unless the person has fixed it
	Program string               // the path of agenthue, for a plugin to run
}

func installers() map[*host.Host]func(*Plan, Options) error {
	return map[*host.Host]func(*Plan, Options) error{host.Claude: (*Plan).addToClaude, host.Opencode: (*Plan).addToOpencode}
}

// Supports reports whether anything can be installed into a host.
func Supports(h *host.Host) bool { return installers()[h] != nil }

// IsPresent reports whether a host has a folder of settings, or a command on the PATH.
func IsPresent(h *host.Host, env project.Env) bool {
	if info, err := os.Stat(h.ConfigDir(env)); err == nil && info.IsDir() {
		return true
	}
	_, err := exec.LookPath(h.Name)
	return err == nil
}

func newPlan(h *host.Host, env project.Env) (p *Plan, err error) {
	p = &Plan{Host: h, Folder: h.ConfigDir(env)}
	if p.Folder == "" {
		return nil, errors.New("there is no home folder: set HOME")
	}
	p.old, err = readRecord(p.Folder)
	p.new = record{Version: recordVersion, Edits: map[string]edit{}, Files: map[string]string{}, Folders: slices.Clone(p.old.Folders)}
	return p, err
}

// unsupported is the plan for a host into which nothing can be installed. Its note says why.
func unsupported(h *host.Host) *Plan {
	if !h.Colors.HasField() || h.Colors.Undrawn {
		return &Plan{Host: h, Notes: []string{`nothing to set up, as it has no setting for agents' colours.`}}
	}
	return &Plan{Host: h, Notes: []string{`nothing to set up. "agenthue fix" writes colours into its agents' definitions.`}}
}

// Add plans an install into a host.
func Add(h *host.Host, o Options) (*Plan, error) {
	if !Supports(h) {
		return unsupported(h), nil
	}
	p, err := newPlan(h, o.Env)
	if err != nil {
		return nil, err
	}
	if err := installers()[h](p, o); err != nil {
		return nil, err
	}
	if err := p.removeLeftovers(); err != nil {
		return nil, err
	}
	before, err := p.read(recordFile)
	if err != nil {
		return nil, err
	}
	// The record is written first, so that an install which is cut short can be undone.
	rest := p.Changes
	p.Changes = nil
	p.change(recordFile, before, p.new.encode())
	p.Changes = append(p.Changes, rest...)
	return p, p.check()
}

// Remove plans an uninstall from a host. Where nothing is installed it has no changes.
func Remove(h *host.Host, env project.Env) (*Plan, error) {
	if !Supports(h) {
		return unsupported(h), nil
	}
	p, err := newPlan(h, env)
	if err != nil || p.old.Version == 0 {
		return p, err
	}
	if err := p.removeLeftovers(); err != nil {
		return nil, err
	}
	if h == host.Claude {
		if err := p.removePluginTypes(); err != nil {
			return nil, err
		}
	}
	before, err := p.read(recordFile)
	if err != nil {
		return nil, err
	}
	p.change(recordFile, before, nil)
	return p, p.check()
}
