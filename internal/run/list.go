package run

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/agenthue/agenthue/internal/parallel"
	"github.com/agenthue/agenthue/internal/project"
)

// RunsIn lists the files of some folders as runs. idOf gives a file's run id,
// or "" if it is no run.
func (s Scope) RunsIn(format Format, folders []string, idOf func(name string) string) []Recording {
	found := make([][]Recording, len(folders))
	parallel.For(len(folders), func(i int, _ *struct{}) {
		for _, info := range s.Cache.List(folders[i]) {
			if id := idOf(info.Name()); id != "" && info.Mode().IsRegular() && info.Size() > 0 {
				path := folders[i] + string(filepath.Separator) + info.Name()
				found[i] = append(found[i], Recording{Format: format, ID: id, Path: path, Updated: info.ModTime()})
			}
		}
	})
	return slices.Concat(found...)
}

// ProjectFolders lists the folders in parent that may hold the scope's runs, for
// a host that names each after its project's path. prefixOf gives the start that
// those names share for a path and every path below it.
func (s Scope) ProjectFolders(parent string, prefixOf func(path string) string) (folders []string) {
	if !filepath.IsAbs(parent) {
		return nil // there is no home folder
	}
	var prefixes []string
	for _, folder := range s.Folders {
		prefixes = append(prefixes, project.Key(prefixOf(folder)))
	}
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		name := project.Key(entry.Name())
		if len(prefixes) == 0 || slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			folders = append(folders, filepath.Join(parent, entry.Name()))
		}
	}
	return folders
}

// Slug is a path with a dash for all but its ASCII letters and digits. The hosts
// are written in JavaScript, so each UTF-16 unit counts. Claude Code cuts a long
// one at 200 and adds a hash, which is left out.
func Slug(path string) string {
	const longest = 200
	units := utf16.Encode([]rune(path))
	slug := make([]byte, min(len(units), longest))
	for i := range slug {
		slug[i] = '-'
		if unit := units[i]; unit >= '0' && unit <= '9' || unit|0x20 >= 'a' && unit|0x20 <= 'z' {
			slug[i] = byte(unit)
		}
	}
	return string(slug)
}

// IsCommand reports whether what the human typed is for the host or the shell,
// such as "/clear" or "! ls", and so may get no reply from the model.
func IsCommand(typed string) bool {
	word, _, _ := strings.Cut(typed, " ")
	return word == "!" || strings.HasPrefix(word, "/") && !strings.Contains(word[1:], "/")
}
