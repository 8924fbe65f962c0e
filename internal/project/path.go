package project

import (
	"path"
	"runtime"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/agenthue/agenthue/internal/fileio"
)

// A System is an operating system's rule for which paths name the same file.
// The rules read no file, so links must be resolved first: see [fileio.Resolve].
type System string

// The systems whose rules differ. Any other has Linux's.
const (
	Linux   System = "linux"   // paths differ if their bytes do
	MacOS   System = "darwin"  // case and the composition of accents do not count
	Windows System = "windows" // case, the kind of slash and a leading \\?\ do not count

	ThisSystem = System(runtime.GOOS)
)

// Key is [System.Key] on this system.
func Key(path string) string { return ThisSystem.Key(path) }

// Same is [System.Same] on this system.
func Same(a, b string) bool { return ThisSystem.Same(a, b) }

// Inside is [System.Inside] on this system.
func Inside(dir, path string) (below string, ok bool) { return ThisSystem.Inside(dir, path) }

// SameFolder is [Same] for absolute paths that may lead through links.
func SameFolder(a, b string) bool { return Same(a, b) || Same(fileio.Resolve(a), fileio.Resolve(b)) }

// Key is equal for all spellings of a path or a file's name. It is for comparing, not for showing or opening.
func (s System) Key(name string) string {
	name = s.clean(name)
	switch s {
	case MacOS:
		return strings.ToUpper(norm.NFC.String(name))
	case Windows:
		return strings.ToUpper(name)
	case Linux:
	}
	return name
}

// Same reports whether two paths are spellings of one.
func (s System) Same(a, b string) bool { return a == b || s.Key(a) == s.Key(b) }

// Inside reports whether the absolute path name is dir or lies under it. It
// returns the part of name below dir, as name spells it, or "." for dir itself.
func (s System) Inside(dir, name string) (below string, ok bool) {
	top, key := strings.TrimSuffix(s.Key(dir), "/")+"/", s.Key(name)
	switch {
	case dir == "" || name == "":
		return "", false
	case key == top || key+"/" == top:
		return ".", true
	case !strings.HasPrefix(key, top):
		return "", false
	}
	// A key's length may differ from its path's, but not its number of slashes.
	depth := strings.Count(top, "/")
	below = strings.SplitN(s.clean(name), "/", depth+1)[depth]
	if s == Windows {
		below = strings.ReplaceAll(below, "/", `\`)
	}
	return below, true
}

// clean is [path.Clean], with Windows' paths in forward slashes.
func (s System) clean(name string) string {
	if name == "" {
		return ""
	}
	if s == Windows {
		name = strings.ReplaceAll(fileio.TrimExtendedPrefix(name), `\`, "/")
		if strings.HasPrefix(name, "//") { // a server's name follows
			return "/" + path.Clean(name)
		}
	}
	return path.Clean(name)
}

// Spellings lists the ways in which a host may have written a folder's path: as
// given, and with its accents composed, as Claude Code writes them.
func Spellings(path string) []string {
	if composed := norm.NFC.String(path); composed != path {
		return []string{path, composed}
	}
	return []string{path}
}
