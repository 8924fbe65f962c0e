package find

import (
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
)

// Processes is the hosts that are known to be running, by the ids of their runs.
// A run that is not among them may still be live: most hosts keep no such record.
func Processes(env project.Env) map[string]run.Process {
	byRun := map[string]run.Process{}
	for _, format := range formats() {
		if lister, ok := format.(run.ProcessLister); ok {
			for _, process := range lister.Processes(env) {
				byRun[process.RunID] = process
			}
		}
	}
	return byRun
}
