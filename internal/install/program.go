package install

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/project"
)

// A dataFolder holds the copy of agenthue that shims run. The program that installs them may
// be gone tomorrow: go run, npx and version managers all start it from a path that does not last.
type dataFolder struct {
	path string
	base string // the nearest folder above it that is not removed with it
}

func findDataFolder(env project.Env) (dataFolder, error) {
	if base := env("XDG_DATA_HOME"); filepath.IsAbs(base) {
		return dataFolder{filepath.Join(base, "agenthue"), filepath.Clean(base)}, nil
	}
	if env.Home() == "" {
		return dataFolder{}, errNoHome
	}
	return dataFolder{filepath.Join(env.Home(), ".local", "share", "agenthue"), filepath.Clean(env.Home())}, nil
}

func (d dataFolder) program() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(d.path, "agenthue.exe")
	}
	return filepath.Join(d.path, "agenthue")
}

// copyProgram brings the copy up to date with the program at self, and reports the action that this takes, or "".
func (d dataFolder) copyProgram(self string, isDryRun bool) (action string, err error) {
	c := Change{Path: d.program()}
	if c.After, err = os.ReadFile(self); err != nil {
		return "", err
	}
	c.Before, _ = os.ReadFile(c.Path) // One that cannot be read is replaced.
	if _, err := exec.LookPath(c.Path); err == nil && c.isIdle() {
		return "", nil
	}
	if isDryRun {
		return c.Action(), nil
	}
	removeMatches(d.path, "*.tmp")
	fresh := c.Path + ".tmp"
	if err := fileio.Create(fresh, c.After); err != nil {
		return "", err
	}
	if err := os.Chmod(fresh, 0o755); err != nil {
		return "", err
	}
	if os.Rename(fresh, c.Path) == nil {
		return c.Action(), nil
	}
	// Windows lets a running program be renamed, but not replaced.
	return c.Action(), errors.Join(os.Rename(c.Path, c.Path+"."+rand.Text()+".tmp"), os.Rename(fresh, c.Path))
}

// users lists the hosts' folders whose shims run the copy. A person may have several for one host.
type users struct {
	Version int      `json:"version"`
	Folders []string `json:"folders"`
}

func (d dataFolder) usersFile() string { return filepath.Join(d.path, "used-by.json") }

// readUsers takes a damaged list for an empty one.
func (d dataFolder) readUsers() (folders []string, file []byte) {
	var list users
	file, _ = fileio.Read(d.usersFile(), []byte{})
	_ = json.Unmarshal(file, &list)
	return list.Folders, file
}

func (d dataFolder) addUser(folder string) error {
	folders, before := d.readUsers()
	folder, err := filepath.Abs(folder)
	if err != nil || slices.Contains(folders, folder) {
		return err
	}
	after, _ := json.MarshalIndent(users{1, append(folders, folder)}, "", "  ") // Strings always encode.
	return Change{d.usersFile(), before, append(after, '\n')}.Apply()
}

// usersBesides lists the folders that use the copy and still have a record, leaving out those in except.
func (d dataFolder) usersBesides(except []string) []string {
	folders, _ := d.readUsers()
	return slices.DeleteFunc(folders, func(folder string) bool {
		_, err := os.Lstat(filepath.Join(folder, recordFile))
		return err != nil || slices.ContainsFunc(except, func(other string) bool {
			other, _ = filepath.Abs(other)
			return other == folder
		})
	})
}

// removeIfUnused removes the copy if only the folders in leaving use it. It reports whether there was a copy to remove.
func (d dataFolder) removeIfUnused(leaving []string, isDryRun bool) (bool, error) {
	if len(d.usersBesides(leaving)) > 0 {
		return false, nil
	}
	_, err := os.Lstat(d.program())
	exists := err == nil
	if isDryRun {
		return exists, nil
	}
	removeMatches(d.path, "*.tmp")
	removeMatches(d.path, filepath.Base(d.usersFile()))
	if !exists {
		return false, nil
	}
	return true, os.Remove(d.program())
}
