package install

import (
	"context"
	"fmt"
	"slices"

	"github.com/agenthue/agenthue/internal/host"
)

// Setup installs into a person's hosts, uninstalls from them, and examines them.
type Setup struct {
	Options                              // Setup fills in their Program.
	Named    func(name string) Installer // finds a host's installer, or returns nil
	Self     string                      // the path of the running program
	Version  string                      // of the running program
	Environ  []string                    // for running hosts' commands
	IsDryRun bool
}

// Report is what an install or uninstall did, or would do.
type Report struct {
	Hosts   []Result    `json:"hosts"`
	Program *FileChange `json:"program,omitempty"` // to the copy of agenthue that shims run

	// Elsewhere lists the folders with an install that an uninstall cannot reach, since the environment does not name them.
	Elsewhere []string `json:"elsewhere,omitempty"`
}

// Result is the part of a [Report] for one folder of a host.
type Result struct {
	Host     string       `json:"host"`
	Folder   string       `json:"folder,omitempty"` // empty for a host that has no installer
	Changes  []FileChange `json:"changes"`
	Written  bool         `json:"written"`
	Notes    []string     `json:"notes"`
	Problems []Problem    `json:"problems"`
	Error    string       `json:"error,omitempty"`

	Title string `json:"-"`
}

// FileChange is a [Change] in a report.
type FileChange struct {
	Path   string `json:"path"`
	Action string `json:"action"`
	Before []byte `json:"-"`
	After  []byte `json:"-"`
}

// Present lists the hosts that are on this machine.
func (s Setup) Present() []*host.Host {
	return slices.DeleteFunc(host.All(), func(h *host.Host) bool {
		if in := s.Named(h.Name); in != nil {
			return !in.Target().IsPresent(s.Env)
		}
		return !Target{Host: h}.IsPresent(s.Env)
	})
}

// Supported lists the hosts that have an installer.
func (s Setup) Supported() []*host.Host {
	return slices.DeleteFunc(host.All(), func(h *host.Host) bool { return s.Named(h.Name) == nil })
}

// Install sets up each host. One that fails is left as it was, and the others go on.
func (s Setup) Install(ctx context.Context, hosts []*host.Host) (Report, error) {
	report := Report{Hosts: []Result{}}
	data, unlock, err := s.begin(ctx)
	if err != nil {
		return report, err
	}
	defer unlock()
	s.Program = data.program()
	isCopied := false
	for _, h := range hosts {
		in := s.Named(h.Name)
		if in == nil {
			report.Hosts = append(report.Hosts, nothingFor(h))
			continue
		}
		p, err := Add(in, s.Options)
		if err == nil && !in.Target().HasNoShim {
			if !isCopied {
				report.Program, err = s.copyProgram(ctx, data)
				isCopied = err == nil
			}
			if err == nil && !s.IsDryRun {
				err = data.addUser(p.Folder)
			}
		}
		result := s.apply(h, p, err)
		if result.Error == "" {
			s.review(&result, in, p)
		}
		report.Hosts = append(report.Hosts, result)
	}
	// Hosts are started last. One that started while the copy was being written would
	// briefly inherit the open file, and the copy would then not run: "text file busy".
	for i, newer := range s.checkVersions(ctx, hosts) {
		if result := &report.Hosts[i]; result.Error == "" {
			result.Problems = append(result.Problems, newer...)
		}
	}
	return report, nil
}

// review adds what doctor would find wrong with a host after its install. Only if that is nothing does it add the plan's notes.
func (s Setup) review(result *Result, in Installer, p *Plan) {
	if !s.IsDryRun {
		result.Problems = append(result.Problems, Check(in, s.Options)...)
	}
	if len(result.Problems) == 0 {
		result.Notes = slices.Insert(result.Notes, 0, p.Notes...)
	}
}

// copyProgram brings the copy up to date, and makes sure that it starts: its folder may be one that runs no programs.
func (s Setup) copyProgram(ctx context.Context, data dataFolder) (*FileChange, error) {
	action, err := data.copyProgram(s.Self, s.IsDryRun)
	if err == nil && !s.IsDryRun {
		if _, err = s.versionOf(ctx, data.program()); err != nil {
			err = fmt.Errorf("the copy of agenthue does not start (%w): set XDG_DATA_HOME to a folder where programs may run", err)
		}
	}
	if err != nil || action == "" {
		return nil, err
	}
	return &FileChange{Path: data.program(), Action: action}, nil
}

// Uninstall undoes the install in each host. The copy of the program goes with the last that used it.
func (s Setup) Uninstall(ctx context.Context, hosts []*host.Host) (Report, error) {
	report := Report{Hosts: []Result{}}
	data, unlock, err := s.begin(ctx)
	if err != nil {
		return report, err
	}
	defer unlock()
	var leaving []string
	for _, h := range hosts {
		in := s.Named(h.Name)
		if in == nil {
			report.Hosts = append(report.Hosts, nothingFor(h))
			continue
		}
		plans, err := Remove(in, s.Env)
		if err != nil {
			report.Hosts = append(report.Hosts, s.apply(h, nil, err))
		}
		for _, p := range plans {
			report.Hosts = append(report.Hosts, s.apply(h, p, nil))
			if s.IsDryRun && p.ByHand == nil {
				leaving = append(leaving, p.Folder)
			}
		}
	}
	var reached []string
	isStillUsed := false // by a host that stays, whose record may be lost
	for _, h := range s.Supported() {
		in := s.Named(h.Name)
		reached = append(reached, in.Target().folders(s.Env)...)
		isStillUsed = isStillUsed || !slices.Contains(hosts, h) && !in.Target().HasNoShim && isInstalled(in, s.Options)
	}
	if report.Elsewhere = data.usersBesides(reached); isStillUsed {
		return report, nil
	}
	isRemoved, err := data.removeIfUnused(leaving, s.IsDryRun)
	if isRemoved && err == nil {
		report.Program = &FileChange{Path: data.program(), Action: "remove"}
	}
	return report, err
}

// begin takes the lock, unless nothing is to be written.
func (s Setup) begin(ctx context.Context) (data dataFolder, unlock func(), err error) {
	if data, err = findDataFolder(s.Env); err != nil || s.IsDryRun {
		return data, func() {}, err
	}
	unlock, err = data.lock(ctx)
	return data, unlock, err
}

// apply carries out a plan, unless making it has failed with err.
func (s Setup) apply(h *host.Host, p *Plan, err error) Result {
	result := newResult(h)
	if err == nil && !s.IsDryRun {
		err = p.Apply()
	}
	if err != nil {
		result.Error = err.Error()
		return result
	}
	for _, c := range p.Changes {
		result.Changes = append(result.Changes, FileChange{c.Path, c.Action(), c.Before, c.After})
	}
	result.Folder, result.Written = p.Folder, !s.IsDryRun && p.Changes != nil
	result.Notes, result.Problems = append(result.Notes, p.Remarks...), append(result.Problems, p.ByHand...)
	return result
}

func newResult(h *host.Host) Result {
	return Result{Host: h.Name, Title: h.Title, Changes: []FileChange{}, Notes: []string{}, Problems: []Problem{}}
}

// nothingFor says why a host has no installer.
func nothingFor(h *host.Host) Result {
	result := newResult(h)
	result.Notes = []string{`nothing to set up. "agenthue fix" writes colours into its agents' definitions.`}
	if !h.Colors.HasField() || h.Colors.Undrawn {
		result.Notes = []string{`nothing to set up, as it has no setting for agents' colours.`}
	}
	return result
}
