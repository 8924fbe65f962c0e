package find

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/lines"
)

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
		// A store holds many runs. Read this project's latest, or else the store's.
		here, _ := os.Getwd()
		for recording := range OfProject(here, env) {
			if stored, err := os.Stat(recording.Path); err == nil && os.SameFile(stored, info) {
				return recording, nil
			}
		}
		return run.Recording{Path: name}, nil
	case !info.IsDir():
		return run.Recording{Path: name}, nil
	}
	if lead, err := os.Stat(filepath.Clean(name) + ".jsonl"); err == nil && !lead.IsDir() {
		return run.Recording{Path: filepath.Clean(name) + ".jsonl"}, nil
	}
	if recording, ok := latestIn(name); ok {
		return recording, nil
	}
	dir, _ := filepath.Abs(name)
	if latest, err := Latest(dir, env); !errors.Is(err, ErrNoRun) {
		return latest, err
	}
	return run.Recording{}, fileio.Wrap(name, errors.New("a folder with no .jsonl run in it, and no project of any host's run"))
}

// latestIn is the newest run among a folder's files. It takes a sub-agent's file only if there is no other.
func latestIn(folder string) (run.Recording, bool) {
	files := newestFirst(run.Scope{}.RunsIn(nil, []string{folder}, func(name string) string {
		if stem, ok := strings.CutSuffix(strings.TrimSuffix(name, lines.CompressedSuffix), ".jsonl"); ok && !strings.HasPrefix(stem, "agent-") {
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
	var unreadable error
	// A file's name may hold only the start of its run's id.
	candidates := slices.DeleteFunc(Candidates(run.Scope{Env: env}), func(recording run.Recording) bool {
		if recording.Err != nil {
			unreadable = Unreadable(recording)
		}
		return recording.Err != nil || recording.ID != id && (min(len(id), len(recording.ID)) < shortest || !strings.HasPrefix(recording.ID, id) && !strings.HasPrefix(id, recording.ID))
	})
	var found []run.Recording
	for _, recording := range candidates {
		// Asked for by its whole id, a session is read even if it is not listed.
		if isRun := recording.Format.Describe(&recording); recording.ID == id {
			return recording, nil
		} else if isRun && strings.HasPrefix(recording.ID, id) {
			found = append(found, recording)
		}
	}
	switch len(found) {
	case 0:
		if unreadable != nil {
			return run.Recording{}, fmt.Errorf("%s: no such file or run, unless it is in a store that cannot be read: %w", id, unreadable)
		}
		return run.Recording{}, fileio.Wrap(id, errors.New("no such file, and no run with that id: see agenthue runs --all"))
	case 1:
		return found[0], nil
	}
	return run.Recording{}, fileio.Wrap(id, fmt.Errorf("%d runs' ids begin so, such as %s and %s", len(found), found[0].ID, found[1].ID))
}
