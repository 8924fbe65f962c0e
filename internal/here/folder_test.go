package here

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

func makeFolders(t *testing.T, home string, names ...string) {
	for _, name := range names {
		if err := os.MkdirAll(filepath.Join(home, name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFind(t *testing.T) {
	env := scratchHome(t)
	makeFolders(t, env.Home(), ".git", "notes/old", "app/.git", "app/src/deep", "app/trees/fix/.git", "app/trees/fix/src", "jj/.jj", "hg/.hg")
	t.Chdir(env.Home())
	for from, want := range map[string]Folder{
		"": {".", false}, "notes/old": {"notes/old", false}, "app/src/deep": {"app", true},
		"app/trees/fix/src": {"app/trees/fix", true}, "jj": {"jj", true}, "hg": {"hg", true},
	} {
		want.Path = filepath.Join(env.Home(), want.Path)
		for _, path := range []string{from, filepath.Join(env.Home(), from)} {
			if got, err := Find(path, env); err != nil || got != want {
				t.Errorf("from %s: got %v, %v, want %v", path, got, err, want)
			}
		}
	}
}

func TestFindFollowsLinks(t *testing.T) {
	env := scratchHome(t)
	makeFolders(t, env.Home(), "notes/old")
	t.Chdir(env.Home())
	ostest.Symlink(t, filepath.Join("notes", "old"), "link")
	if got, err := Find("link", env); got.Label() != "old" {
		t.Errorf("got %v, %v", got, err)
	}
	ostest.SkipOnWindows(t, "it takes .. away before it follows links")
	if got, err := Find("link/..", env); got.Label() != "notes" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestFindRefuses(t *testing.T) {
	env := ostest.Env("", "PWD", t.TempDir())
	t.Chdir(env("PWD"))
	if err := os.WriteFile("file", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for path, isMissing := range map[string]bool{"file": false, "nowhere": true} {
		if got, err := Find(path, env); err == nil || !strings.HasPrefix(err.Error(), path+": ") || errors.Is(err, fs.ErrNotExist) != isMissing {
			t.Errorf("%s: got %v, %v", path, got, err)
		}
	}
}

func TestFindInDeletedFolder(t *testing.T) {
	ostest.SkipOnWindows(t, "a working folder cannot be deleted")
	home := ostest.TempDir(t)
	makeFolders(t, home, "app/.git", "app/build")
	deleted := filepath.Join(home, "app/build")
	t.Chdir(deleted)
	if err := os.Remove(deleted); err != nil {
		t.Fatal(err)
	}
	if got, err := Find("", ostest.Env(home, "PWD", deleted)); got.Label() != "app" {
		t.Errorf("got %v, %v", got, err)
	}
	if got, err := Find("", ostest.Env(home)); err == nil || !strings.HasPrefix(err.Error(), ".: ") {
		t.Errorf("without PWD: got %v, %v", got, err)
	}
}
