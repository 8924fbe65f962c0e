package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/fleet/definition"
	"github.com/agenthue/agenthue/internal/host"
)

// A bundle is a plugin or an extension. One folder may be both, for two hosts.
type bundle struct {
	dir, name string
	hosts     []*host.Host

	lister *host.Host      // whose manifest names its agents' files, if any
	listed map[string]bool // those files

	faults []*fileio.Error // by the manifest's path in dir
}

// marker is the entry in a folder that makes it a host's bundle, or "".
func marker(h *host.Host) string {
	top, _, _ := strings.Cut(h.Manifest, "/")
	return top
}

func isMarker(entry fs.DirEntry) bool {
	return slices.ContainsFunc(host.All(), func(h *host.Host) bool { return h.Manifest != "" && marker(h) == entry.Name() })
}

// bundleAt is the bundle whose top is dir, or nil.
func (l *locator) bundleAt(dir string) *bundle {
	b, known := l.bundles[dir]
	if known {
		return b
	}
	for _, h := range host.All() {
		if h.Manifest == "" || !exists(filepath.Join(dir, marker(h))) {
			continue
		}
		if b == nil {
			b = &bundle{dir: dir, name: filepath.Base(dir)}
		}
		if b.hosts = append(b.hosts, h); h.ListedAgents != nil {
			b.readManifest(h)
		}
	}
	l.bundles[dir] = b
	return b
}

func (b *bundle) readManifest(h *host.Host) {
	report := func(line int, format string, args ...any) {
		b.faults = append(b.faults, &fileio.Error{Path: h.Manifest, Line: line, Cause: fmt.Errorf(format, args...)})
	}
	data, err := fileio.Read(filepath.Join(b.dir, h.Manifest), nil)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	manifest, parseErr := definition.ParseManifest(data)
	if err = cmp.Or(err, parseErr); err != nil {
		fault := fileio.Wrap("", err)
		report(fault.Line, "%s loads none of this plugin: %w", h.Title, fault.Cause)
		return
	}
	b.name = cmp.Or(manifest.Get("name").Text, b.name)
	paths, replaces, fault := h.ListedAgents(manifest)
	if fault != nil {
		report(fault.Line, "%s loads none of this plugin's agents: %s", h.Title, fault.Text)
	}
	if !replaces {
		return
	}
	b.lister, b.listed = h, map[string]bool{}
	for _, path := range paths {
		abs := filepath.Join(b.dir, path)
		if b.listed[abs] = true; fault == nil && !exists(abs) {
			report(manifest.Get("agents").Line, "%s finds no agent at %s: mend the path, or remove it", h.Title, path)
		}
	}
}

func (b *bundle) folder(dir string, hosts ...*host.Host) folder {
	if dir == filepath.Join(b.dir, host.BundleAgents) && b.lister == hosts[0] {
		hosts = b.hosts // those without a list load this folder all the same
	}
	return folder{kind: hostAgents, hosts: hosts, spec: hosts[0].Agents[0], scope: dir, teamDir: b.dir, plugin: b.name, bundle: b}
}

// agentsFolder is for the files in the usual folder that no manifest names.
func (b *bundle) agentsFolder(dir string) folder {
	if others := slices.DeleteFunc(slices.Clone(b.hosts), func(h *host.Host) bool { return h == b.lister }); len(others) > 0 {
		return b.folder(dir, others...)
	}
	f := b.folder(dir, b.lister)
	f.isUnlisted = true
	return f
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
