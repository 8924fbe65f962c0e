package policy

import (
	"path/filepath"
	"testing"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

func TestARunTakesColoursOnlyFromWhatItsHostLoads(t *testing.T) {
	dir := t.TempDir()
	for path, content := range map[string]string{
		"p/.claude/agents/coder.md":          "---\nname: coder\ndescription: Codes.\ncolor: blue\n---\n",
		"p/.claude/agents/broken.md":         "---\nname: broken\ncolor: blue\n---\n",
		"p/.opencode/agents/coder.md":        "---\ndescription: Codes.\ncolor: '#ff8800'\n---\n",
		"p/examples/.claude/agents/other.md": "---\nname: other\ndescription: Shows.\ncolor: red\n---\n",
		"h/.config/opencode/opencode.json":   `{"agent": {"explore": {"color": "#aa8800"}}}`,
	} {
		if err := fileio.Create(filepath.Join(dir, path), []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	var cache ColorCache
	env := ostest.Env(filepath.Join(dir, "h"))
	colors, err := cache.ProjectColors(filepath.Join(dir, "p"), env)
	if again, _ := cache.ProjectColors(filepath.Join(dir, "p"), env); err != nil || again != colors {
		t.Fatalf("the second search gave %p, and the first %p: %v", again, colors, err)
	}
	for _, c := range []struct{ host, name, want string }{
		{"claude", "coder", "blue"}, {"opencode", "coder", "#ff8800"}, {"pi", "coder", ""}, {"", "explore", "#aa8800"},
		{"claude", "explore", ""}, {"claude", "broken", ""}, {"claude", "other", ""},
	} {
		if got := colors.LoadedBy(c.host).Color(c.name); got != c.want {
			t.Errorf("in a run of %q, %s is %q, want %q", c.host, c.name, got, c.want)
		}
	}
	if common := colors.LoadedBy("claude").Common(); len(common) != 1 {
		t.Errorf("Claude Code's agents keep clear of %v", common)
	}
}
