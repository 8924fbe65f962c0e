package codex

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

var _ run.ProcessLister = Format{}

// Codex holds a flock on THREAD.lock while it has a thread open. To test the lock by taking it
// could make Codex refuse to resume the thread, so it is looked up in a list that only Linux has.
const locksFolder, systemLocks = "thread-writer-locks", "/proc/locks"

func (Format) ProcessFolder(env project.Env) string {
	home := host.Codex.DataDir(env)
	if _, err := os.Stat(systemLocks); err != nil || !filepath.IsAbs(home) {
		return ""
	}
	return filepath.Join(home, locksFolder)
}

func (f Format) Processes(env project.Env) (found []run.Process) {
	folder := f.ProcessFolder(env)
	names := merge.Names(folder)
	if len(names) == 0 {
		return nil
	}
	holders := flockHolders()
	for _, name := range names {
		id, isLock := strings.CutSuffix(name, ".lock")
		info, err := os.Stat(filepath.Join(folder, name))
		if !isLock || strings.HasPrefix(id, ".") || err != nil {
			continue
		}
		if pid, isHeld := holders[inodeOf(info)]; isHeld {
			found = append(found, run.Process{RunID: id, PID: pid})
		}
	}
	return found
}

// flockHolders returns the process that holds each flock, by inode. It ignores the
// device, because Btrfs and overlays give stat another number than they give this list.
func flockHolders() map[uint64]int {
	list, _ := os.ReadFile(systemLocks)
	holders := map[uint64]int{}
	for line := range strings.Lines(string(list)) {
		// As in "6: FLOCK  ADVISORY  WRITE 2945 fe:00:1059127 0 EOF".
		if fields := strings.Fields(line); len(fields) > 5 && fields[1] == "FLOCK" {
			inode, _ := strconv.ParseUint(fields[5][strings.LastIndexByte(fields[5], ':')+1:], 10, 64)
			holders[inode], _ = strconv.Atoi(fields[4])
		}
	}
	return holders
}
