package docker

import (
	"os"
	"slices"

	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/project"
)

// teamFiles is the team files that a run may have been started from, each as its
// agents' names in order. No recording names its file.
//
// Colours follow the order in which agents join, so agents join in their file's
// order, which gives them the colours that list shows. A stream has that order
// itself but a store does not, so both go by the files, and so agree.
type teamFiles [][]string

// teamFilesIn searches a run's folder. For a stream, which names none, and for a run
// from another machine, it searches the working folder.
func teamFilesIn(folder string, env project.Env) (files teamFiles) {
	if _, err := os.Stat(folder); err != nil {
		folder = "."
	}
	found, err := fleet.Find([]fleet.Root{{Path: folder}}, fleet.Search{Env: env, Quick: true})
	if err != nil {
		return nil // agents then join as they first act
	}
	places := map[string]int{}
	for _, entry := range found.Agents {
		if entry.Host != host.DockerAgent {
			continue
		}
		if _, isKnown := places[entry.Abs]; !isKnown {
			places[entry.Abs], files = len(files), append(files, nil)
		}
		files[places[entry.Abs]] = append(files[places[entry.Abs]], entry.Name)
	}
	return files
}

// before rules out the files that lack an agent, and returns the agents that come
// before it in the first file that is left.
func (files *teamFiles) before(agent string) []string {
	*files = slices.DeleteFunc(*files, func(names []string) bool { return !slices.Contains(names, agent) })
	if len(*files) == 0 {
		return nil
	}
	names := (*files)[0]
	return names[:slices.Index(names, agent)]
}
