package find

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/parallel"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/lines"
)

// Candidates is what may be runs, the newest first. Their files are not opened,
// so each needs its format's Describe.
func Candidates(scope run.Scope) []run.Recording {
	all := formats()
	found := make([][]run.Recording, len(all))
	parallel.For(len(all), func(i int, _ *struct{}) { found[i] = all[i].List(scope) })
	return newestFirst(slices.Concat(found...))
}

func newestFirst(found []run.Recording) []run.Recording {
	slices.SortFunc(found, func(a, b run.Recording) int {
		if order := b.Updated.Compare(a.Updated); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(b.Path, a.Path), strings.Compare(a.ID, b.ID))
	})
	return slices.CompactFunc(found, func(a, b run.Recording) bool { return a.Path == b.Path && a.ID == b.ID })
}

// described opens each candidate only when the one before has been taken.
func described(candidates []run.Recording) iter.Seq[run.Recording] {
	return func(yield func(run.Recording) bool) {
		for _, run := range candidates {
			if run.Err == nil && run.Format.Describe(&run) && !yield(run) {
				return
			}
		}
	}
}

// All ranges over every host's runs, the newest first.
func All(env project.Env) iter.Seq[run.Recording] {
	return described(Candidates(run.Scope{Env: env}))
}

// OfProject ranges over the runs of the project around dir, the newest first.
func OfProject(dir string, env project.Env) iter.Seq[run.Recording] {
	return func(yield func(run.Recording) bool) {
		for _, area := range areas(dir, env.Home()) {
			hasAny := false
			for run := range described(Candidates(run.Scope{Env: env, Folders: area.folders})) {
				if run.Folder == "" && !isNamedAfter(run.Path, area.folders) || run.Folder != "" && !area.holds(run.Folder) {
					continue
				} else if hasAny = true; !yield(run) {
					return
				}
			}
			if hasAny {
				return
			}
		}
	}
}

// isNamedAfter is for a run that does not say where it ran.
func isNamedAfter(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return project.Same(filepath.Base(filepath.Dir(path)), run.Slug(folder)) })
}

// First is up to n of some runs.
func First(n int, of iter.Seq[run.Recording]) (first []run.Recording) {
	for run := range of {
		first = append(first, run)
		if len(first) >= n {
			break
		}
	}
	return first
}

// Locate finds the run that a user names: by its file, by a folder that it lies
// in or belongs to, or by its id or the start of that.
func Locate(name string, env project.Env) (run.Recording, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil && errors.Is(err, os.ErrNotExist) && !strings.ContainsAny(name, `/\.`):
		return withID(name, env)
	case err != nil:
		return run.Recording{}, fileio.Wrap(name, err)
	case info.Mode().IsRegular() && isStore(name):
		// It holds many runs. With none of this project, its latest is read.
		here, _ := os.Getwd()
		for run := range OfProject(here, env) {
			if stored, err := os.Stat(run.Path); err == nil && os.SameFile(stored, info) {
				return run, nil
			}
		}
		return run.Recording{Path: name}, nil
	case !info.IsDir():
		return run.Recording{Path: name}, nil
	}
	if lead, err := os.Stat(filepath.Clean(name) + ".jsonl"); err == nil && !lead.IsDir() {
		return run.Recording{Path: filepath.Clean(name) + ".jsonl"}, nil
	}
	if run, ok := latestIn(name); ok {
		return run, nil
	}
	dir, _ := filepath.Abs(name)
	for run := range OfProject(dir, env) {
		return run, nil
	}
	return run.Recording{}, fileio.Wrap(name, errors.New("a folder with no .jsonl run in it, and no project of any host's run"))
}

// latestIn passes over sub-agents' files, unless the folder has nothing else.
func latestIn(folder string) (run.Recording, bool) {
	files := newestFirst(run.RunsIn(nil, []string{folder}, func(name string) string {
		if stem, ok := strings.CutSuffix(name, ".jsonl"); ok && !strings.HasPrefix(stem, "agent-") {
			return stem
		}
		return ""
	}))
	for _, recording := range files {
		const limit = 1 << 20
		for line := range lines.Head(recording.Path, limit) {
			recording.Format = formatOf(run.Opening{Path: recording.Path, Text: line})
			if recording.Format != nil {
				break
			}
		}
		if recording.Format == nil || recording.Format.Describe(&recording) {
			return run.Recording{Path: recording.Path}, true
		}
	}
	if len(files) == 0 {
		return run.Recording{}, false
	}
	return run.Recording{Path: files[0].Path}, true
}

func withID(id string, env project.Env) (run.Recording, error) {
	const shortest = 4
	// A file's name may hold only the start of its run's id.
	candidates := slices.DeleteFunc(Candidates(run.Scope{Env: env}), func(run run.Recording) bool {
		return run.Err != nil || run.ID != id && (min(len(id), len(run.ID)) < shortest || !strings.HasPrefix(run.ID, id) && !strings.HasPrefix(id, run.ID))
	})
	var found []run.Recording
	for _, run := range candidates {
		// Asked for by its whole id, a session is read even if it is not listed.
		if isRun := run.Format.Describe(&run); run.ID == id {
			return run, nil
		} else if isRun && strings.HasPrefix(run.ID, id) {
			found = append(found, run)
		}
	}
	switch len(found) {
	case 0:
		return run.Recording{}, fileio.Wrap(id, errors.New("no such file, and no run with that id: see agenthue runs --all"))
	case 1:
		return found[0], nil
	}
	return run.Recording{}, fileio.Wrap(id, fmt.Errorf("%d runs' ids begin so, such as %s and %s", len(found), found[0].ID, found[1].ID))
}
