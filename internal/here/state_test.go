package here

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gofrs/flock"

	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

// hashed is the slot that /src/app gets from its path.
const hashed = 4

func scratchHome(t *testing.T) project.Env {
	return ostest.Env(ostest.TempDir(t))
}

// The test's clock stands still while a caller works, so none gives up on a busy machine.
func TestCallersAtOnceAgree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		env, slots := scratchHome(t), make([]int, 3*slotCount)
		var callers sync.WaitGroup
		for i := range slots {
			callers.Go(func() { slots[i] = Use(Folder{fmt.Sprint("/src/", i%slotCount), true}, env) })
		}
		callers.Wait()
		first := slots[:slotCount]
		if !slices.Equal(slots, slices.Repeat(first, 3)) || len(slices.Compact(slices.Sorted(slices.Values(first)))) != slotCount {
			t.Errorf("got slots %v", slots)
		}
	})
}

func TestPeekLeavesTheOrder(t *testing.T) {
	env := scratchHome(t)
	got := []int{Use(Folder{Path: "/a"}, env), Use(Folder{Path: "/b"}, env), Peek(Folder{Path: "/c"}, env), Peek(Folder{Path: "/a"}, env)}
	const want = "agenthue folders 1\n1 folder \"/b\"\n0 folder \"/a\"\n2 folder \"/c\"\n"
	if saved, _ := os.ReadFile(statePath(env)); !slices.Equal(got, []int{0, 1, 2, 0}) || string(saved) != want {
		t.Errorf("got %v and %q", got, saved)
	}
}

func TestStateFiles(t *testing.T) {
	const versionOne = "agenthue folders 1\n0 folder \"/tmp\"\n5 repository \"/src/app\"\n"
	for name, c := range map[string]struct {
		content string
		want    int
		kept    bool
	}{
		"version 1":     {content: versionOne, want: 5},
		"CRLF":          {content: "agenthue folders 1\r\n5 repository \"/src/app\"\r\n", want: 5},
		"damaged lines": {content: "\x00\xff\n99 folder \"/x\"\n-1 folder \"/y\"\n5 repository \"/src/app\"\n2 repos", want: 5},
		"slot 8":        {content: "8 repository \"/src/app\"\n", want: 0},
		"no slot":       {content: "0 folder \"/x\"\nx repository \"/src/app\"\n", want: 1},
		"no path":       {content: "0 folder /x\n", want: 0},
		"slot below 0":  {content: "-1 repository \"/src/app\"\n", want: 0},
		"all damaged":   {content: "{]", want: 0},
		"later version": {content: "agenthue folders 2\n5 repository \"/src/app\"\n", want: hashed, kept: true},
	} {
		t.Run(name, func(t *testing.T) {
			env := scratchHome(t)
			Use(Folder{Path: "/"}, env)
			if err := os.WriteFile(statePath(env), []byte(c.content), 0o600); err != nil {
				t.Fatal(err)
			}
			if got := Use(Folder{"/src/app", true}, env); got != c.want {
				t.Errorf("slot %d, want %d", got, c.want)
			}
			if after, _ := os.ReadFile(statePath(env)); c.kept && string(after) != c.content {
				t.Errorf("rewritten as %q", after)
			}
		})
	}
}

func saved(env project.Env) string {
	data, _ := os.ReadFile(statePath(env))
	return string(data)
}

// lockedHome has the folders /a, /b and /c, and another caller that holds the lock.
func lockedHome(t *testing.T) project.Env {
	env := scratchHome(t)
	for _, path := range []string{"/a", "/b", "/c"} {
		Use(Folder{Path: path}, env)
	}
	lock := flock.New(statePath(env) + ".lock")
	if isLocked, err := lock.TryLock(); !isLocked {
		t.Fatal("an earlier caller kept the lock: ", err)
	}
	t.Cleanup(func() { _ = lock.Close() })
	return env
}

func TestStuckCallerHoldsNobodyUpAndLosesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		env := lockedHome(t)
		before, began := saved(env), time.Now()
		got := []int{Use(Folder{Path: "/b"}, env), Use(Folder{Path: "/src/app"}, env)}
		if waited := time.Since(began); !slices.Equal(got, []int{1, hashed}) || saved(env) != before || waited.Round(100*time.Millisecond) != time.Second {
			t.Errorf("got %v after %v, and the file holds %q", got, waited, saved(env))
		}
	})
}

func TestKnownFolderIsReadWithoutWriting(t *testing.T) {
	env := scratchHome(t)
	Use(Folder{Path: "/a"}, env)
	lock := statePath(env) + ".lock"
	if err := os.Remove(lock); err != nil {
		t.Fatal(err)
	}
	Use(Folder{Path: "/a"}, env)
	if _, err := os.Stat(lock); err == nil {
		t.Error("the lock was taken")
	}
}

func TestNothingCanBeSaved(t *testing.T) {
	t.Chdir(t.TempDir())
	file, folderInPlace := scratchHome(t), scratchHome(t)
	if err := errors.Join(os.WriteFile(filepath.Join(file.Home(), ".local"), nil, 0o600), os.MkdirAll(statePath(folderInPlace), 0o700)); err != nil {
		t.Fatal(err)
	}
	for name, env := range map[string]project.Env{"no home": ostest.Env(""), "no folder": file, "no file": folderInPlace} {
		if got := Use(Folder{Path: "/src/app"}, env); got != hashed {
			t.Errorf("%s: slot %d, want %d", name, got, hashed)
		}
	}
	if left, _ := os.ReadDir("."); len(left) > 0 {
		t.Errorf("wrote %v in the working folder", left)
	}
}

func TestDamageIsDroppedFromTheFile(t *testing.T) {
	env := scratchHome(t)
	Use(Folder{Path: "/a"}, env)
	if err := os.WriteFile(statePath(env), []byte(saved(env)+strings.Repeat("damage\n", 50)), 0o600); err != nil {
		t.Fatal(err)
	}
	Use(Folder{"/b", true}, env)
	if got := saved(env); got != "agenthue folders 1\n1 repository \"/b\"\n0 folder \"/a\"\n" {
		t.Errorf("got %q", got)
	}
}

func TestUnsavedFoldersSpreadOverTheSlots(t *testing.T) {
	slots := map[int]bool{}
	for n := range 100 {
		slots[Use(Folder{Path: fmt.Sprint("/src/", n, "/app")}, ostest.Env(""))] = true
	}
	if len(slots) != slotCount {
		t.Errorf("got %v", slots)
	}
}

func TestLatestFolderKeepsItsSlotWhenItsKindCannotBeSaved(t *testing.T) {
	if got := Use(Folder{"/c", true}, lockedHome(t)); got != 2 {
		t.Errorf("slot %d, want 2", got)
	}
}
