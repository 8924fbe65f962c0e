package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestExpand(t *testing.T) {
	home := t.TempDir()
	if err := os.CopyFS(home, fstest.MapFS{"a.md": {}, "b.md": {}, "[old]/c.md": {}}); err != nil {
		t.Fatal(err)
	}
	t.Chdir(home)
	for line, want := range map[string]string{
		"*.md":                  "a.md b.md",
		"check *.md *.toml":     "check a.md b.md *.toml",
		"check [old]/*":         "check [old]/c.md",
		"check ~ ~/a* ~a":       "check HOME HOME/a.md ~a",
		"list --user *.md":      "list --user a.md b.md",
		"cat --agent * *.md":    "cat --agent * a.md b.md",
		"cat --agent=* *.md":    "cat --agent=* a.md b.md",
		"list --theme ~/t.json": "list --theme HOME/t.json",
	} {
		got := strings.Join(expand(strings.Fields(filepath.FromSlash(line)), home), " ")
		if got = filepath.ToSlash(strings.ReplaceAll(got, home, "HOME")); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}
