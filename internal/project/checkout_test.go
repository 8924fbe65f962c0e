package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

// newHome makes a home folder with the files that git, jj and hg keep for their checkouts.
func newHome(t *testing.T) (env Env, at func(string) string) {
	home := ostest.TempDir(t)
	files := fstest.MapFS{}
	for name, content := range map[string]string{
		".git/HEAD": "", "notes/old/a": "", "notes/.claude/a": "",

		"app/src/deep/a": "", "app/src/.claude/a": "",
		"app/.git/worktrees/fix/commondir": "../..\n", "app/.git/worktrees/fix/gitdir": home + "/fix/.git\n",
		"fix/.git":                  "gitdir: ../app/.git/worktrees/fix\r\n",
		"app/.git/modules/lib/HEAD": "", "app/lib/.git": "gitdir: ../.git/modules/lib\n",

		"bare.git/worktrees/one/commondir": "../..\n", "bare.git/worktrees/one/gitdir": home + "/one/.git\n",
		"one/.git": "gitdir: " + home + "/bare.git/worktrees/one\n",

		"jj/.jj/repo/store/type": "", "jj/.git/HEAD": "", "jj2/.jj/repo": "../../jj/.jj/repo",
		"hg/.hg/requires": "", "hg2/.hg/sharedpath": home + "/hg/.hg",
	} {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	if err := os.CopyFS(home, files); err != nil {
		t.Fatal(err)
	}
	return ostest.Env(home), func(name string) string { return filepath.Join(home, name) }
}

func TestCheckouts(t *testing.T) {
	env, at := newHome(t)
	for _, c := range []struct {
		from, repository string
		isLinked         bool
		worktrees        string // its own root first
	}{
		{"app/src/deep", "app", false, "app fix"},
		{"app/deleted/deep", "app", false, "app fix"},
		{"fix", "app", true, "fix app"},
		{"app/lib", "app/.git/modules/lib", false, "app/lib"},
		{"one", "bare.git", true, "one"},
		{"jj/src", "jj", false, "jj"},
		{"jj2", "jj", true, "jj2 jj"},
		{"hg/src", "hg", false, "hg"},
		{"hg2", "hg", true, "hg2 hg"},
	} {
		var roots []string
		for name := range strings.FieldsSeq(c.worktrees) {
			roots = append(roots, at(name))
		}
		got, ok := CheckoutOf(at(c.from), env)
		if want := (Checkout{roots[0], at(c.repository), c.isLinked}); !ok || got != want || !slices.Equal(got.Worktrees(), roots) {
			t.Errorf("from %s: got %v with %v, want %v with %v", c.from, got, got.Worktrees(), want, roots)
		}
		if root, top := Root(at(c.from), env), RepositoryRoot(at(c.from)); root != roots[0] || top != roots[0] {
			t.Errorf("from %s: the finders disagree: %s and %s", c.from, root, top)
		}
	}
}

func TestHomeIsNoProject(t *testing.T) {
	env, at := newHome(t)
	t.Chdir(at("app"))
	for _, dir := range []string{at("."), at("notes/old"), "src"} {
		if got, ok := CheckoutOf(dir, env); ok {
			t.Errorf("from %s: got %v", dir, got)
		}
	}
	if root, top := Root(at("notes/old"), env), RepositoryRoot(at("notes/old")); root != at("notes/old") || top != at(".") {
		t.Errorf("got %s and %s", root, top)
	}
}

func TestRootStopsAtASign(t *testing.T) {
	env, at := newHome(t)
	for from, want := range map[string]string{"notes/old": "notes", "app/src/deep": "app/src", "app": "app"} {
		if got := Root(at(from), env, ".claude"); got != at(want) {
			t.Errorf("from %s: got %s, want %s", from, got, want)
		}
	}
}

func TestRootThroughLinks(t *testing.T) {
	for name, link := range map[string]func(t testing.TB, target, link string){"symbolic": ostest.Symlink, "junction": junction} {
		t.Run(name, func(t *testing.T) {
			env, at := newHome(t)
			link(t, at("app"), at("whole"))
			link(t, at("app/src"), at("part"))
			link(t, at("."), at("home"))
			for from, want := range map[string]string{"whole/src": "whole", "part/deep": "app"} {
				checkout, _ := CheckoutOf(at(from), env)
				if root := Root(at(from), env); root != at(want) || checkout.Root != at("app") || !SameFolder(root, at("app")) {
					t.Errorf("from %s: got %s and %v", from, root, checkout)
				}
			}
			if got, ok := CheckoutOf(at("notes"), ostest.Env(at("home"))); ok {
				t.Errorf("a linked home folder is the project %v", got)
			}
		})
	}
}

func junction(t testing.TB, target, link string) {
	if runtime.GOOS != "windows" {
		t.Skip("only Windows has junctions")
	}
	ostest.SkipUnderWine(t, "it has no junctions")
	if output, err := exec.Command("cmd", "/c", "mklink", "/J", link, target).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

func TestFolderTypedInAnotherCase(t *testing.T) {
	env, at := newHome(t)
	if _, err := os.Stat(at("APP")); err != nil {
		t.Skip("this disk tells case apart")
	}
	ostest.SkipUnderWine(t, "it gives a path back in the case that it was opened with")
	if got, _ := CheckoutOf(at("APP/Src"), env); got.Root != at("app") {
		t.Errorf("got %v", got)
	}
}
