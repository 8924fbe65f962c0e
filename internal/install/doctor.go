package install

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/host"
)

// Diagnosis is why a host shows no colours. It has no problems if none was found.
type Diagnosis struct {
	Host     string    `json:"host"`
	Problems []Problem `json:"problems"`
	Title    string    `json:"-"`
	Note     string    `json:"note,omitempty"` // for a host that has no installer
}

// Doctor examines each host, and then tmux's settings, which are listed only if they have a problem. It writes nothing.
func (s Setup) Doctor(ctx context.Context, hosts []*host.Host) ([]Diagnosis, error) {
	data, err := findDataFolder(s.Env)
	if err != nil {
		return nil, err
	}
	s.Program = data.program()
	all, newer := []Diagnosis{}, s.checkVersions(ctx, hosts)
	for i, h := range hosts {
		d := Diagnosis{Host: h.Name, Title: h.Title, Problems: []Problem{}}
		if in := s.Named(h.Name); in != nil {
			d.Problems = append(append(d.Problems, s.examine(ctx, in)...), newer[i]...)
		} else {
			d.Note = nothingFor(h).Notes[0]
		}
		all = append(all, d)
	}
	if problems := checkTmux(s.Env); problems != nil {
		all = append(all, Diagnosis{Host: "tmux", Title: "tmux", Problems: problems})
	}
	return all, nil
}

// examine compares what is installed with what an install would write, and then asks the host's installer.
func (s Setup) examine(ctx context.Context, in Installer) (problems []Problem) {
	command := fmt.Sprintf(`"agenthue install %s"`, in.Target().Host.Name)
	run := "Run " + command + "."
	p, err := Add(in, s.Options)
	if err != nil {
		return []Problem{{What: err.Error() + ".", Mend: "Mend that file, and run " + command + "."}}
	}
	var stale []string
	for _, c := range p.Changes {
		if name, _ := filepath.Rel(p.Folder, c.Path); name != recordFile && !strings.HasSuffix(name, ".orig") {
			stale = append(stale, filepath.ToSlash(name))
		}
	}
	if p.old.Version == 0 && stale != nil && !isInstalled(in, s.Options) {
		return []Problem{{What: "agenthue is not installed in " + p.Folder + ".", Mend: run}}
	}
	if stale != nil {
		problems = append(problems, Problem{What: "The install is out of date, or has been changed: " + strings.Join(stale, ", ") + ".", Mend: run})
	}
	if what := s.checkProgram(ctx, in); what != "" && stale == nil {
		problems = append(problems, Problem{What: what, Mend: run})
	}
	return slices.Concat(problems, p.ByHand, Check(in, s.Options))
}

// isInstalled reports whether an uninstall would find anything.
func isInstalled(in Installer, o Options) bool {
	plans, err := Remove(in, o.Env)
	return err == nil && plans[0].Changes != nil && plans[0].Folder == in.Target().folders(o.Env)[0]
}

// checkProgram says what is wrong with the copy of agenthue that a host's shim runs, or returns "".
func (s Setup) checkProgram(ctx context.Context, in Installer) string {
	if in.Target().HasNoShim {
		return ""
	}
	switch version, err := s.versionOf(ctx, s.Program); {
	case err != nil:
		return fmt.Sprintf("The host runs %s, which is missing or does not start.", s.Program)
	case !strings.HasSuffix(version, " "+s.Version):
		return fmt.Sprintf("The install is out of date: the host runs %s, and this is %s.", version, s.Version)
	}
	return ""
}

// Check returns the host's own reasons to show no colours: see [Installer].
func Check(in Installer, o Options) []Problem {
	p, err := newPlan(in, in.Target().folders(o.Env)[0], o)
	if err != nil {
		return []Problem{{What: err.Error() + ".", Mend: "Mend that, and install again."}}
	}
	return in.Check(p)
}
