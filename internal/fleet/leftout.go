package fleet

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fleet/definition"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/text"
)

// A layout is what the files under one root show of where its hosts load agents from.
type layout struct {
	root   string                         // absolute
	loaded map[*host.Host]map[string]bool // the names in each host's own folders; under nil, those of all hosts
	copies map[string]int                 // for each other agents folder, how many more of its files are copies than are not
}

// leaveOut marks the Markdown files that no host loads, and that the search was not sent to:
//
//   - the helpers of a skill;
//   - where a host loads other agents: those in a plugin or a marketplace, those in a
//     folder for docs or templates, and a folder that mostly repeats the loaded names;
//   - where there is any agents folder: those outside one.
//
// Each root is judged by its own files.
func leaveOut(files []*file, roots []string) {
	layouts := make([]layout, len(roots))
	for i, root := range roots {
		layouts[i] = layout{root: root, loaded: map[*host.Host]map[string]bool{}, copies: map[string]int{}}
	}
	for _, f := range files {
		layouts[f.root].noteLoaded(f)
	}
	for _, f := range files {
		layouts[f.root].noteCopy(f)
	}
	hasFolders := make([]bool, len(roots))
	for _, f := range files {
		f.isLeftOut = layouts[f.root].excludes(f)
		if !f.isLeftOut && !f.isNeighbor && f.File.Location > definition.Elsewhere && f.mayDefine() {
			hasFolders[f.root] = true
		}
	}
	for _, f := range files {
		if f.isStray(definition.Elsewhere) && hasFolders[f.root] {
			f.isLeftOut = true
		}
	}
}

// mayDefine reports whether the file has agents, or could not be read.
func (f *file) mayDefine() bool { return len(f.definitions) > 0 || f.err != nil }

// isStray reports whether the file is Markdown at that kind of location, which the user did not name.
func (f *file) isStray(location definition.Location) bool {
	return f.File.Location == location && f.File.Format == definition.Markdown && !f.File.Named && f.passedOver == nil
}

func (l *layout) noteLoaded(f *file) {
	if f.isNeighbor || f.File.Location != definition.HostFolder || f.isBySuffix && (f.isInSkill || f.IsSpare(l.root)) {
		return
	}
	for _, def := range f.definitions {
		for _, h := range []*host.Host{def.Host, nil} {
			if l.loaded[h] == nil {
				l.loaded[h] = map[string]bool{}
			}
			l.loaded[h][def.Name] = true
		}
	}
}

func (l *layout) noteCopy(f *file) {
	if !f.isStray(definition.AgentsFolder) || len(f.definitions) == 0 {
		return
	}
	// A translation may translate the name, and keep the file's.
	if loaded := l.loaded[f.File.Host]; loaded[f.definitions[0].Name] || loaded[path.Base(f.File.PathName)] {
		l.copies[f.Scope]++
	} else {
		l.copies[f.Scope]--
	}
}

func (l *layout) excludes(f *file) bool {
	switch {
	case f.File.Named || !f.isBySuffix && !f.isStray(definition.AgentsFolder) || Contains(f.Scope, l.root):
		return false
	case f.isBySuffix:
		return f.isInSkill || l.loaded[f.File.Host] != nil && f.IsSpare(l.root)
	}
	copies, isCounted := l.copies[f.Scope]
	return f.isInSkill || l.loaded[f.File.Host] != nil && (f.bundle != nil || f.IsSpare(l.root) || isCounted && copies >= 0)
}

// IsSpare reports whether the folder that a host would load the file from is [IsSpareFolder].
// Neither the subfolders of an agents folder count, nor a plugin's own name.
func (p *Place) IsSpare(root string) bool {
	if p.plugin != "" {
		return p.bundle.marketplace == nil && IsSpareFolder(root, filepath.Dir(p.bundle.dir))
	}
	return IsSpareFolder(root, p.Scope)
}

// IsSpareFolder reports whether the path from root to dir has a name that says that
// it holds docs, translations, templates, tests or old copies.
func IsSpareFolder(root, dir string) bool {
	const names = "doc docs i18n l10n locale locales translation translations template templates example examples sample samples " +
		"test tests testdata fixtures archive archived backup backups deprecated"
	below, _ := project.Inside(root, dir)
	return slices.ContainsFunc(strings.Split(strings.ToLower(below), string(filepath.Separator)), func(folder string) bool {
		return text.HasWord(names, strings.TrimLeft(folder, "._"))
	})
}
