package fleet

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/text"
)

const ignoreFile = ".gitignore"

// ignoreRules are the patterns that apply in one folder, as in gitignore(5).
type ignoreRules struct {
	repository string // "" outside one
	patterns   []ignorePattern
	isIgnored  bool // the folder itself is, and so is all in it
}

type ignorePattern struct {
	dir, glob                       string
	isNegated, isAnchored, dirsOnly bool
}

// ignores tells what git ignores. It reads the patterns itself, since git may be
// absent, and asks git only which files are tracked in spite of them.
type ignores struct {
	env     project.Env
	asksGit bool
	tracked map[string]map[string]bool // by repository: those files, and the folders above them
}

// above are the rules that reach a root from the folders above it. A root that
// they ignore was named all the same, so they then count for nothing.
func (ig *ignores) above(root string) ignoreRules {
	top := RepositoryRoot(root)
	if top == "" || top == root {
		return ignoreRules{}
	}
	parent := filepath.Dir(root)
	rules := ig.above(parent)
	if parent == top {
		rules = ig.ofRepository(top)
	}
	if rules = rules.with(parent, filepath.Join(parent, ignoreFile)); rules.matches(root, true) {
		return ignoreRules{repository: top}
	}
	return rules
}

// within adds what a folder's own entries say.
func (ig *ignores) within(dir string, entries []fs.DirEntry, rules ignoreRules) ignoreRules {
	has := func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(entry fs.DirEntry, name string) int { return strings.Compare(entry.Name(), name) })
		return found
	}
	if has(".git") {
		rules = ig.ofRepository(dir)
	}
	if has(ignoreFile) {
		rules = rules.with(dir, filepath.Join(dir, ignoreFile))
	}
	return rules
}

func (ig *ignores) ofRepository(top string) ignoreRules {
	return ignoreRules{repository: top}.with(top, ig.userFile(top)).with(top, filepath.Join(top, ".git", "info", "exclude"))
}

// userFile is core.excludesFile, or its default.
func (ig *ignores) userFile(top string) string {
	home := ig.env.Home()
	if home == "" {
		return ""
	}
	dir := filepath.Join(cmp.Or(ig.env("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	file := filepath.Join(dir, "ignore")
	for _, config := range []string{filepath.Join(dir, "config"), filepath.Join(home, ".gitconfig"), filepath.Join(top, ".git", "config")} {
		data, _ := fileio.Read(config, nil)
		for line := range strings.Lines(string(data)) {
			if key, setting, _ := strings.Cut(line, "="); strings.EqualFold(strings.TrimSpace(key), "excludesFile") {
				file = strings.Trim(setting, "\" \t\r\n")
			}
		}
	}
	if rest, inHome := strings.CutPrefix(file, "~/"); inHome {
		return filepath.Join(home, rest)
	}
	return file
}

// with adds the patterns in a file, which apply from dir.
func (r ignoreRules) with(dir, file string) ignoreRules {
	data, _ := fileio.Read(file, nil) // git too goes on without a file that it cannot read
	r.patterns = slices.Clip(r.patterns)
	for line := range strings.Lines(text.TrimBOM(string(data))) {
		line = strings.TrimRight(line, "\r\n")
		glob := strings.TrimRight(line, " ")
		if strings.HasSuffix(glob, `\`) && glob != line {
			glob += " "
		}
		if glob == "" || glob[0] == '#' {
			continue
		}
		p := ignorePattern{dir: dir}
		glob, p.isNegated = strings.CutPrefix(glob, "!")
		glob, p.dirsOnly = strings.CutSuffix(glob, "/")
		if p.isAnchored = strings.Contains(glob, "/"); strings.HasSuffix(glob, "/**") {
			glob += "/*" // for git, that is not the folder itself
		}
		p.glob = strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(glob, "/"), "{", `\{`), "}", `\}`)
		if doublestar.ValidatePattern(p.glob) {
			r.patterns = append(r.patterns, p)
		}
	}
	return r
}

func (r ignoreRules) matches(abs string, isDir bool) bool {
	for _, p := range slices.Backward(r.patterns) {
		subject := filepath.Base(abs)
		if p.isAnchored {
			subject = strings.TrimPrefix(filepath.ToSlash(abs[len(p.dir):]), "/")
		}
		if (isDir || !p.dirsOnly) && doublestar.MatchUnvalidated(p.glob, subject) {
			return !p.isNegated
		}
	}
	return false
}

// match reports whether git ignores an entry, and gives the rules for what is under it.
func (ig *ignores) match(rules ignoreRules, abs string, isDir bool) (below ignoreRules, isIgnored bool) {
	rules.isIgnored = rules.isIgnored || rules.matches(abs, isDir)
	return rules, rules.isIgnored && !ig.isTracked(rules.repository, abs)
}

func (ig *ignores) isTracked(repository, abs string) bool {
	if repository == "" || !ig.asksGit {
		return false
	}
	if ig.tracked == nil {
		ig.tracked = map[string]map[string]bool{}
	}
	if ig.tracked[repository] == nil {
		ig.tracked[repository] = trackedThoughIgnored(repository)
	}
	return ig.tracked[repository][abs]
}

// trackedThoughIgnored is empty if git cannot say.
func trackedThoughIgnored(repository string) map[string]bool {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	// A repository's own config could name a program as its file monitor.
	output, _ := exec.CommandContext(ctx, "git", "-C", repository, "-c", "core.fsmonitor=false",
		"ls-files", "-z", "--cached", "--ignored", "--exclude-standard").Output()
	tracked := map[string]bool{}
	for name := range bytes.SplitSeq(output, []byte{0}) {
		for inside := string(name); inside != "." && inside != ""; inside = path.Dir(inside) {
			tracked[filepath.Join(repository, inside)] = true
		}
	}
	return tracked
}
