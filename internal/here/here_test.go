package here

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/gofrs/flock"
	"pgregory.net/rapid"

	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/testkit/property"
)

func scratchHome(t *testing.T) project.Env {
	home := t.TempDir()
	return func(name string) string { return map[string]string{"HOME": home, "USERPROFILE": home}[name] }
}

func TestLatestFoldersDifferAndKeepTheirSlots(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		var h history
		for _, n := range rapid.SliceOfN(rapid.IntRange(0, 13), 1, 80).Draw(t, "visits") {
			folder := Folder{fmt.Sprintf("/src/\"%d\n", n), n%3 > 0}
			before := h
			h, _ = parseHistory(string(h.use(folder).encode()))
			for i, v := range h[:min(len(h), slotCount)] {
				if h.holder(v.slot) != i {
					t.Fatalf("two of the latest share slot %d: %v", v.slot, h)
				}
				was := before.index(v.Folder)
				if was >= 0 && was < slotCount && before[was].slot != v.slot && (v.IsRepository || before.index(folder) < slotCount) {
					t.Fatalf("%v lost its slot: from %v to %v", v, before, h)
				}
			}
		}
	})
}

func TestProjectKeepsItsSlotThroughPlainFolders(t *testing.T) {
	project := Folder{"/src/app", true}
	h := history{}.use(Folder{"/", false}).use(project)
	for n := range 20 {
		h = h.use(Folder{fmt.Sprint("/var/", n), false})
	}
	if got := h.use(project)[0].slot; got != 1 {
		t.Errorf("slot %d, want 1", got)
	}
}

func TestCallersAtOnceAgree(t *testing.T) {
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
	const hashed = 4
	for name, c := range map[string]struct {
		content string
		want    int
		kept    bool
	}{
		"version 1":     {content: versionOne, want: 5},
		"CRLF":          {content: "agenthue folders 1\r\n5 repository \"/src/app\"\r\n", want: 5},
		"damaged lines": {content: "\x00\xff\n99 folder \"/x\"\n-1 folder \"/y\"\n5 repository \"/src/app\"\n2 repos", want: 5},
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

func TestStuckCallerHoldsNobodyUp(t *testing.T) {
	env := scratchHome(t)
	Use(Folder{Path: "/a"}, env)
	Use(Folder{Path: "/b"}, env)
	Use(Folder{Path: "/c"}, env)
	lock := flock.New(statePath(env) + ".lock")
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	defer lock.Close()
	if got := Use(Folder{Path: "/b"}, env); got != 1 {
		t.Errorf("slot %d, want 1", got)
	}
}

func TestFind(t *testing.T) {
	env := scratchHome(t)
	home, _ := filepath.EvalSymlinks(env.Home())
	for _, dir := range []string{".git", "notes/old", "app/.git", "app/src/deep", "app/trees/fix/.git", "app/trees/fix/src"} {
		if err := os.MkdirAll(filepath.Join(home, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for from, want := range map[string]string{".": ".", "notes/old": "notes/old", "app/src/deep": "app", "app/trees/fix/src": "app/trees/fix"} {
		if got, err := Find(filepath.Join(home, from), env); err != nil || got.Path != filepath.Join(home, want) {
			t.Errorf("from %s: got %v, %v, want %s", from, got, err, want)
		}
	}
}
