package fleet

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/fleet/definition"
	"github.com/agenthue/agenthue/internal/host"
)

// roles are the agents that a host's [host.Layout.RoleFile] declares in one base folder.
type roles struct {
	host             *host.Host
	teamDir, project string

	byFile map[string][]host.Role // by absolute path; under "" are the roles that have no file
	faults []*fileio.Error        // of the role file, without its path
}

// rolesIn is nil unless dir is a base folder that has a role file.
func (l *locator) rolesIn(dir string) *roles {
	r, known := l.roles[dir]
	if known {
		return r
	}
	for _, h := range host.All() {
		if h.RoleFile == "" {
			continue
		}
		if teamDir, project, isBase := l.base(h, dir); isBase && exists(filepath.Join(dir, h.RoleFile)) {
			r = &roles{host: h, teamDir: teamDir, project: project, byFile: map[string][]host.Role{}}
			r.read(dir, l.env.Home())
		}
	}
	l.roles[dir] = r
	return r
}

func (r *roles) read(dir, home string) {
	report := func(line int, format string, args ...any) {
		r.faults = append(r.faults, &fileio.Error{Line: line, Cause: fmt.Errorf(format, args...)})
	}
	data, err := fileio.Read(filepath.Join(dir, r.host.RoleFile), nil)
	settings, parseErr := definition.ParseSettingsTOML(data)
	if err = cmp.Or(err, parseErr); err != nil {
		fault := fileio.Wrap("", err)
		report(fault.Line, "%s will not start: %w", r.host.Title, fault.Cause)
		return
	}
	declared, fault := r.host.ReadRoles(settings)
	if fault != nil {
		report(fault.Line, "%s will not start: %s", r.host.Title, fault.Text)
		return
	}
	for _, role := range declared {
		path := role.File.Text
		if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
			path = filepath.Join(home, rest)
		} else if filepath.IsAbs(path) {
			path = filepath.Clean(path)
		} else if role.File.IsSet() {
			path = filepath.Join(dir, path)
		}
		if path != "" && !exists(path) {
			report(role.File.Line, "%s skips the agent %q: there is no file at %s: mend the path", r.host.Title, role.Fields.Get("name").Text, role.File.Text)
			continue
		}
		r.byFile[path] = append(r.byFile[path], role)
	}
}

// rolesAround finds the roles, in the folders above a file, that name it. It is nil if none does.
func (l *locator) rolesAround(abs string) *roles {
	for dir := range fileio.Upwards(filepath.Dir(abs)) {
		bases := []string{dir}
		for _, h := range host.All() {
			if h.RoleFile != "" {
				bases = append(bases, filepath.Join(dir, h.Dirs[0]))
			}
		}
		for _, base := range bases {
			if r := l.rolesIn(base); r != nil && r.byFile[abs] != nil {
				return r
			}
		}
	}
	return nil
}

// place is where a file that holds some of the roles lies.
func (r *roles) place(at location, format definition.Format, declared []host.Role) Place {
	name := filepath.Base(at.abs)
	return Place{
		Path: at.path, Abs: at.abs, Real: at.resolved, Scope: filepath.Dir(at.abs), teamDir: r.teamDir, project: r.project,
		File: definition.File{Format: format, Location: definition.HostFolder, Host: r.host, Roles: declared, PathName: strings.TrimSuffix(name, filepath.Ext(name))},
	}
}

// addRoles adds the agents that a role file declares, wherever their files lie. It
// is false for any other file.
func (w *walker) addRoles(at location) bool {
	dir := filepath.Dir(at.abs)
	if filepath.Ext(at.abs) != ".toml" {
		return false
	}
	r := w.rolesIn(dir)
	if r == nil || r.host.RoleFile != filepath.Base(at.abs) {
		return false
	}
	for _, fault := range r.faults {
		w.faults = append(w.faults, fileio.Wrap(at.path, fault))
	}
	r.faults = nil
	for _, abs := range slices.Sorted(maps.Keys(r.byFile)) {
		if abs == "" {
			p := r.place(at, definition.Roles, r.byFile[abs])
			p.Scope = at.abs
			w.add(p)
			continue
		}
		path := abs
		if fromBase, err := filepath.Rel(dir, abs); err == nil {
			path = filepath.Join(filepath.Dir(at.path), fromBase)
		}
		w.add(r.place(location{path: path, abs: abs, resolved: fileio.Resolve(abs)}, definition.TOML, r.byFile[abs]))
	}
	return true
}
