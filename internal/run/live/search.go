package live

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

// A search is one listing of every run on the machine.
type search struct {
	began  time.Time
	took   time.Duration
	places []string // folders and stores whose modification times change when a run begins
}

// isStale reports whether to search again. A change in one of the places brings the
// next search forward. It comes in any case, since resuming an old run changes only its file.
func (s search) isStale() bool {
	age := time.Since(s.began)
	return age >= restAfter(4*s.took) || age >= restAfter(s.took/2) && slices.ContainsFunc(s.places, s.hasChanged)
}

func (s search) hasChanged(place string) bool {
	info, err := os.Stat(place)
	return err == nil && info.ModTime().After(s.began.Add(-time.Second)) // file times are coarse
}

// placesOf is the folders that hold the latest runs, the folders that hold those,
// and the stores that hold several runs.
func placesOf(newestFirst []run.Recording) (places []string) {
	const most = 100
	isListed := map[string]bool{}
	add := func(paths ...string) {
		for _, path := range paths {
			if !isListed[path] && len(places) < most {
				isListed[path], places = true, append(places, path)
			}
		}
	}
	for _, recording := range newestFirst {
		if filepath.Ext(recording.Path) == ".db" {
			add(recording.Path, recording.Path+"-wal")
		} else if folder, _ := filepath.Split(recording.Path); !isListed[folder] {
			add(folder, filepath.Dir(filepath.Clean(folder)))
		}
	}
	return places
}

// restAfter is how long to wait after a search, so that searching takes a small
// share of a processor however many runs there are.
func restAfter(took time.Duration) time.Duration {
	const share = 400
	return min(max(took*share, time.Second), 10*time.Second)
}
