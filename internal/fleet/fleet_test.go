package fleet

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/fileio"
)

func TestMentions(t *testing.T) {
	finder := newNameFinder([]string{"api", "api-review", "reviewer", "UI Designer", "p:api", "代理-1"})
	for text, want := range map[string]string{
		"Run api-review, not my-api-review or api-reviews.": "api-review!",
		"A reviewer reads the api.\nThen ask `reviewer`.":   "reviewer! api",
		"the **reviewer** agent":                            "reviewer!",
		`subagent_type: "reviewer"`:                         "reviewer!",
		"@agent-reviewer and agents/api.md":                 "reviewer! api!",
		"“UI Designer”—then p:api, 代理-1":                    "UI Designer! p:api! 代理-1!",
		"ui designer, reviewers":                            "",
		"api":                                               "api",
	} {
		var got []string
		for _, m := range finder.find([]byte(text)) {
			got = append(got, m.name+map[bool]string{true: "!"}[m.isSure])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestIgnoresAgreeWithGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	files := []string{"a.md", "b c.md", "{x}.md", "one/a.md", "one/two/a.md", "one/two/b.md", "two/a.md", "two/deep/one/b.md"}
	for _, patterns := range []string{
		"a.md", "/a.md", "one/", "/one", "one/two", "two/**\n!two/a.md", "*.md\n!b*", "**/two/a.md", "one/*\n!one/two",
		"one\n!one/a.md", "# a.md\r\nb c.md  \r\n", "{x}.md", "[!b].md", "a.md/", "*\n!*/\n!a.md", "two/**/b.md",
	} {
		dir := t.TempDir()
		err := fileio.Create(filepath.Join(dir, "sub", ".gitignore"), []byte(patterns))
		for i := 0; i < len(files) && err == nil; i++ {
			err = fileio.Create(filepath.Join(dir, "sub", files[i]), fmt.Appendf(nil, "---\nname: a%d\ndescription: d\n---\n", i))
		}
		git := func(args ...string) string {
			cmd := exec.CommandContext(t.Context(), "git", args...)
			cmd.Dir, cmd.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
			output, gitErr := cmd.Output()
			if err != nil || gitErr != nil {
				t.Fatal(err, gitErr)
			}
			return string(output)
		}
		git("init")
		want := strings.Split(git("ls-files", "-z", "--others", "--exclude-standard", "*.md"), "\x00")
		found, err := Find([]Root{{Path: dir}}, Search{})
		if err != nil {
			t.Fatal(err)
		}
		got := []string{""}
		for _, a := range found.Agents {
			got = append(got, filepath.ToSlash(a.Abs[len(dir)+1:]))
		}
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("%q: got %q, but git has %q", patterns, got, want)
		}
	}
}
