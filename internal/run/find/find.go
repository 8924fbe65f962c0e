package find

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/parallel"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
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

// A Search lists runs, the newest first.
type Search struct {
	Env project.Env
	Dir string // a folder of the project whose runs are wanted; empty for every project

	// Cache, if set, keeps the entries of the folders that are searched, for a [Request] to use.
	Cache *run.Cache

	// Filter, if set, passes over runs by what their format's List gives, before they are
	// described. It is called on several goroutines.
	Filter func(run.Recording) bool

	// OnUnreadable, if set, is given each store or file that cannot be read, once. It may hold runs of any project.
	OnUnreadable func(standIn run.Recording)
}

// Runs opens each run only when the one before has been taken.
func (s Search) Runs() iter.Seq[run.Recording] {
	return func(yield func(run.Recording) bool) {
		searched := []area{{}}
		if s.Dir != "" {
			searched = areas(s.Dir, s.Env)
		}
		isReported := map[string]bool{}
		report := func(r run.Recording) {
			if s.OnUnreadable != nil && !isReported[r.Path] {
				isReported[r.Path] = true
				s.OnUnreadable(r)
			}
		}
		for i, area := range searched {
			if hasAny := s.runsIn(area, i == len(searched)-1, report, yield); hasAny {
				return
			}
		}
	}
}

// runsIn yields an area's wanted runs, and reports whether it has any run. That counts
// unwanted ones too, unless no other area is left to search.
func (s Search) runsIn(within area, isLast bool, report func(run.Recording), yield func(run.Recording) bool) (hasAny bool) {
	candidates := s.readable(within, report)
	wanted := make([]bool, len(candidates))
	if s.Filter != nil {
		parallel.For(len(candidates), func(n int, _ *struct{}) { wanted[n] = s.Filter(candidates[n]) })
	}
	for n, r := range candidates {
		isWanted := s.Filter == nil || wanted[n]
		if !isWanted && (hasAny || isLast) {
			continue
		}
		isRun := r.Format.Describe(&r)
		if r.Err != nil {
			report(r)
		}
		if !isRun || !within.has(r) {
			continue
		}
		if hasAny = true; isWanted && !yield(r) {
			break
		}
	}
	return hasAny
}

func (s Search) readable(within area, report func(run.Recording)) []run.Recording {
	return slices.DeleteFunc(Candidates(run.Scope{Env: s.Env, Folders: within.folders, Cache: s.Cache}), func(r run.Recording) bool {
		if r.Err != nil {
			report(r)
		}
		return r.Err != nil
	})
}

// OfProject ranges over the runs of the project around dir, the newest first.
func OfProject(dir string, env project.Env) iter.Seq[run.Recording] {
	return Search{Env: env, Dir: dir}.Runs()
}

// ErrNoRun is for a project in which no host has run.
var ErrNoRun = errors.New("found no run of this project")

// Latest is the newest run of the project around dir. It fails if a newer one may lie
// in a store or a file that cannot be read.
func Latest(dir string, env project.Env) (latest run.Recording, err error) {
	var stores []run.Recording
	search := Search{Env: env, Dir: dir, OnUnreadable: func(store run.Recording) { stores = append(stores, store) }}
	for latest = range search.Runs() {
		break
	}
	switch stores = newestFirst(stores); {
	case len(stores) > 0 && !stores[0].Updated.Before(latest.Updated):
		return run.Recording{}, fmt.Errorf("the latest run may be in a store that cannot be read: %w; to read another, name one from %q", Unreadable(stores[0]), "agenthue runs")
	case latest.Format == nil:
		return latest, ErrNoRun
	}
	return latest, nil
}

// Unreadable names a store that cannot be read, and the cause.
func Unreadable(standIn run.Recording) error { return fileio.Wrap(standIn.Path, standIn.Err) }

// has reports whether a run that has been described belongs to the area. The zero area has every run.
func (a area) has(r run.Recording) bool {
	switch {
	case a.holds == nil:
		return true
	case r.Folder == "":
		return isNamedAfter(r.Path, a.folders)
	}
	return a.holds(r.Folder)
}

// isNamedAfter is for a run that does not say where it ran.
func isNamedAfter(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return project.Same(filepath.Base(filepath.Dir(path)), run.Slug(folder)) })
}

// First is up to n of some runs.
func First(n int, of iter.Seq[run.Recording]) (first []run.Recording) {
	for recording := range of {
		first = append(first, recording)
		if len(first) >= n {
			break
		}
	}
	return first
}
