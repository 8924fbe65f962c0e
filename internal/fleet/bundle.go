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
	"github.com/agenthue/agenthue/internal/host/value"
)

// A bundle is a folder whose manifests say what hosts load from it: a plugin, an
// extension or a marketplace of plugins. One folder may be all three.
type bundle struct {
	dir, name string
	hosts     []*host.Host // that load its agents folder; none if it is only a marketplace

	lister         *host.Host      // whose manifests name agents' files, if any do
	listedIn       string          // the name of the last such manifest
	listed         map[string]bool // those files
	listedDirs     map[string]bool // the folders that hold them
	replacesFolder bool            // the lister loads those files, and not the agents folder

	marketplace *bundle         // that offers it, if any
	outer       *bundle         // the nearest around it, if any
	faults      []*fileio.Error // of its own manifests, by their paths in dir
}

// An offer is a marketplace's entry for a plugin.
type offer struct {
	host.Plugin
	host        *host.Host
	marketplace *bundle
}

// marker is the entry in a folder that makes it a host's bundle, or "".
func marker(h *host.Host) string {
	top, _, _ := strings.Cut(h.Manifest, "/")
	return top
}

func isMarker(entry fs.DirEntry) bool {
	return slices.ContainsFunc(host.All(), func(h *host.Host) bool { return marker(h) == entry.Name() })
}

// bundleAt is the bundle whose top is dir, or nil.
func (l *locator) bundleAt(dir string) *bundle {
	if b, known := l.bundles[dir]; known {
		return b
	}
	if !fileio.IsRoot(dir) {
		l.bundleAt(filepath.Dir(dir)) // a marketplace above may offer this folder
	}
	b, isBundle := &bundle{dir: dir, name: filepath.Base(dir), listed: map[string]bool{}, listedDirs: map[string]bool{}}, false
	for _, h := range host.All() {
		if h.Manifest == "" || !exists(filepath.Join(dir, marker(h))) {
			continue
		}
		// A marketplace that offers no folder of its own may well fetch this very repository.
		isBundle = true
		if offersFolders := l.readMarketplace(b, h); !offersFolders || exists(filepath.Join(dir, h.Manifest)) {
			b.hosts = append(b.hosts, h)
		}
	}
	for _, o := range l.offers[dir] {
		isBundle, b.name, b.marketplace = true, o.Name, o.marketplace
		if !slices.Contains(b.hosts, o.host) {
			b.hosts = slices.Insert(b.hosts, 0, o.host)
		}
		b.list(o.host, o.host.Marketplace, o.Agents)
	}
	for _, h := range b.hosts {
		b.readManifest(h)
	}
	for path := range b.listed {
		l.noteListed(path)
	}
	if isBundle {
		b.outer = l.bundleAround(dir)
	} else {
		b = nil
	}
	l.bundles[dir] = b
	return b
}

func (l *locator) noteListed(abs string) {
	for path := range fileio.Upwards(abs) {
		l.leadsToListed[path] = true
	}
}

// bundleAround is the nearest bundle above dir, among those that have been read, or nil.
func (l *locator) bundleAround(dir string) *bundle {
	for above := range fileio.Upwards(filepath.Dir(dir)) {
		if b := l.bundles[above]; b != nil {
			return b
		}
	}
	return nil
}

// read parses one of the bundle's manifests. It is false if that is missing or broken.
func (b *bundle) read(h *host.Host, name, what string) (value.Value, bool) {
	data, err := fileio.Read(filepath.Join(b.dir, name), nil)
	if errors.Is(err, fs.ErrNotExist) {
		return value.Value{}, false
	}
	manifest, parseErr := definition.ParseManifest(data)
	if err = cmp.Or(err, parseErr); err != nil {
		fault := fileio.Wrap("", err)
		b.report(name, fault.Line, "%s loads none of this %s: %w", h.Title, what, fault.Cause)
	}
	return manifest, err == nil
}

func (b *bundle) report(manifest string, line int, format string, args ...any) {
	b.faults = append(b.faults, &fileio.Error{Path: manifest, Line: line, Cause: fmt.Errorf(format, args...)})
}

func (b *bundle) readManifest(h *host.Host) {
	if h.ReadManifest == nil {
		return
	}
	manifest, ok := b.read(h, h.Manifest, "plugin")
	if !ok {
		return
	}
	plugin := h.ReadManifest(manifest)
	b.name, b.replacesFolder = cmp.Or(plugin.Name, b.name), plugin.ReplacesFolder
	if plugin.ReplacesFolder {
		b.list(h, h.Manifest, plugin.Agents)
	}
	if plugin.Fault != nil {
		b.report(h.Manifest, plugin.Fault.Line, "%s loads none of this plugin's agents: %s", h.Title, plugin.Fault.Text)
	} else {
		b.reportMissing(h, h.Manifest, b.dir, plugin.Agents)
	}
}

func (b *bundle) list(h *host.Host, manifest string, paths []value.Value) {
	b.lister, b.listedIn = h, manifest
	for _, path := range paths {
		abs := filepath.Join(b.dir, path.Text)
		b.listed[abs], b.listedDirs[filepath.Dir(abs)] = true, true
	}
}

// reportMissing reports each path, counted from dir, that leads to no file.
func (b *bundle) reportMissing(h *host.Host, manifest, dir string, paths []value.Value) {
	for _, path := range paths {
		if !exists(filepath.Join(dir, path.Text)) {
			b.report(manifest, path.Line, "%s finds no agent at %s: mend the path, or remove it", h.Title, path.Text)
		}
	}
}

// readMarketplace notes the folders that the bundle offers as plugins, and reports whether there are any.
func (l *locator) readMarketplace(b *bundle, h *host.Host) (offersFolders bool) {
	if h.Marketplace == "" {
		return false
	}
	marketplace, ok := b.read(h, h.Marketplace, "marketplace")
	if !ok {
		return false
	}
	plugins, fault := h.ReadMarketplace(marketplace)
	if fault != nil {
		b.report(h.Marketplace, fault.Line, "%s loads none of this marketplace: %s", h.Title, fault.Text)
	}
	for _, plugin := range plugins {
		dir := filepath.Join(b.dir, plugin.Dir)
		lose := func(line int, why string) {
			b.report(h.Marketplace, line, "%s loads none of the plugin %q: %s", h.Title, plugin.Name, why)
		}
		switch {
		case plugin.Fault != nil:
			lose(plugin.Fault.Line, plugin.Fault.Text)
		case plugin.Dir == "":
		case !exists(dir):
			lose(plugin.Line, "there is no folder at "+plugin.Dir+": mend the source, or remove the entry")
		case plugin.ForbidsManifest && exists(filepath.Join(dir, h.Manifest)):
			lose(plugin.Line, "it has a "+h.Manifest+", while this entry lists its parts with strict set to false: remove strict")
		default:
			b.reportMissing(h, h.Marketplace, dir, plugin.Agents)
		}
		if plugin.Dir != "" {
			offersFolders, l.offers[dir] = true, append(l.offers[dir], offer{plugin, h, b})
			l.noteListed(dir)
		}
	}
	return offersFolders
}

// folder is a folder of the bundle from which some hosts load agents.
func (b *bundle) folder(dir string, hosts ...*host.Host) folder {
	if dir == filepath.Join(b.dir, host.BundleAgents) && b.lister == hosts[0] {
		hosts = b.hosts // the hosts with no list load this folder too
	}
	return folder{kind: hostAgents, hosts: hosts, spec: hosts[0].Agents[0], scope: dir, teamDir: b.dir, plugin: b.name, bundle: b}
}

// agentsFolder is the bundle's usual folder, as it applies to the files that no manifest names.
func (b *bundle) agentsFolder(dir string) folder {
	others := slices.DeleteFunc(slices.Clone(b.hosts), func(h *host.Host) bool { return b.replacesFolder && h == b.lister })
	if len(others) > 0 {
		return b.folder(dir, others...)
	}
	return b.unlistedFolder(dir)
}

// unlistedFolder is a folder whose files the manifest should have named.
func (b *bundle) unlistedFolder(dir string) folder {
	f := b.folder(dir, b.lister)
	f.isUnlisted = true
	return f
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
