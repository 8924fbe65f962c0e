// Package install plans, applies and undoes changes to a host's settings. It knows no
// host: each has an [Installer] in a folder below, which package installers lists.
//
// Every plan first undoes the last install in memory, from a record in the host's
// folder. So an install always builds on the person's own settings, and an
// uninstall is an install of nothing.
package install

import (
	"cmp"
	"os"
	"os/exec"
	"slices"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/theme"
)

// An Installer sets up one host. Its methods only read files and fill in a plan.
type Installer interface {
	// Target describes the host.
	Target() Target

	// Recognize marks what is plainly ours, since the record may be lost or on another machine:
	// see [Plan.Claim], [Settings.Restore] and [Settings.DropItems]. It runs before Add, and for an uninstall.
	Recognize(p *Plan) error

	// Add plans the whole install. Whatever an earlier install did and Add does not is undone.
	Add(p *Plan) error

	// Check finds the host's own reasons to show no colours although all is installed, such as
	// hooks that are turned off. It runs for doctor, and after an install.
	Check(p *Plan) []Problem
}

// Target is the host that an installer sets up.
type Target struct {
	Host *host.Host

	// Command starts the host, and prints its version for --version. The default is the host's name.
	Command string

	// Tried is the newest version on which the install was tried, for each major version.
	Tried []string

	// HasNoShim is set if nothing that is installed runs agenthue.
	HasNoShim bool

	// Folders lists where the host's settings may be. Install uses the first, and uninstall
	// looks in all. The default is the host's ConfigDir.
	Folders func(project.Env) []string
}

func (t Target) folders(env project.Env) []string {
	if t.Folders == nil {
		return []string{t.Host.ConfigDir(env)}
	}
	return slices.Compact(t.Folders(env))
}

func (t Target) command() string { return cmp.Or(t.Command, t.Host.Name) }

// IsPresent reports whether the host has a folder of settings, or a command on the PATH.
func (t Target) IsPresent(env project.Env) bool {
	for _, folder := range t.folders(env) {
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			return true
		}
	}
	_, err := exec.LookPath(t.command())
	return err == nil
}

// Problem is a reason why a host shows no colours. Both fields are whole sentences.
type Problem struct {
	What string `json:"what"`
	Mend string `json:"mend"`
}

// Options say what to install.
type Options struct {
	Env     project.Env
	Theme   *theme.Theme         // the terminal's, or nil if that is not known
	Profile colorprofile.Profile // Unknown unless the person has fixed it
	Program string               // the lasting path of agenthue, for a shim to run
}

// Add plans an install into a host.
func Add(in Installer, o Options) (*Plan, error) {
	p, err := newPlan(in, in.Target().folders(o.Env)[0], o)
	if err != nil {
		return nil, err
	}
	p.keepTerminal()
	if err := in.Recognize(p); err != nil {
		return nil, err
	}
	if err := in.Add(p); err != nil {
		return nil, err
	}
	return p, p.finish()
}

// Remove plans an uninstall from each folder that has something of ours. If none has, the one plan is empty.
func Remove(in Installer, env project.Env) (plans []*Plan, err error) {
	var empty *Plan
	for _, folder := range in.Target().folders(env) {
		p, err := newPlan(in, folder, Options{Env: env})
		if err != nil {
			return nil, err
		}
		p.IsUninstall = true
		if err := in.Recognize(p); err != nil {
			return nil, err
		}
		if err := p.finish(); err != nil {
			return nil, err
		}
		if p.Changes != nil || p.Remarks != nil || p.ByHand != nil {
			plans = append(plans, p)
		} else if empty == nil {
			empty = p
		}
	}
	if plans == nil {
		plans = []*Plan{empty}
	}
	return plans, nil
}
