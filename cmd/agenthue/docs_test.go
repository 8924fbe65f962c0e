package main

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

const repository = "../.."

func docs(t *testing.T, test func(t *testing.T, path, page string)) {
	pages, _ := filepath.Glob(repository + "/docs/*.md")
	for _, path := range append(pages, repository+"/README.md", repository+"/CONTRIBUTING.md", repository+"/SECURITY.md") {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path, string(page)) })
	}
}

var codeBlock = regexp.MustCompile("(?ms)^```(\\w*)(?: title=(\\S+))?\n(.*?)^```$")

// A block with title=PATH writes that file, and a console block's commands run
// among those files and the examples. They must print what the page shows.
func TestDocsShowRealOutput(t *testing.T) {
	docs(t, func(t *testing.T, path, page string) {
		dir := t.TempDir()
		if strings.Contains(page, " examples") {
			if err := os.CopyFS(dir+"/examples", os.DirFS(repository+"/examples")); err != nil {
				t.Fatal(err)
			}
		}
		actual := codeBlock.ReplaceAllStringFunc(page, func(block string) string {
			parts := codeBlock.FindStringSubmatch(block)
			if parts[2] != "" {
				file := filepath.Join(dir, parts[2])
				if os.MkdirAll(filepath.Dir(file), 0o700) != nil || os.WriteFile(file, []byte(parts[3]), 0o600) != nil {
					t.Fatalf("cannot write %s", file)
				}
			}
			if parts[1] != "console" {
				return block
			}
			session := "```console\n"
			for line := range strings.Lines(parts[3]) {
				if command, isCommand := strings.CutPrefix(line, "$ agenthue "); isCommand {
					cmd := exec.CommandContext(t.Context(), "agenthue", strings.Fields(command)...)
					home := filepath.Join(dir, ".home")
					cmd.Dir, cmd.Env = dir, []string{"HOME=" + home, "USERPROFILE=" + home, "COLUMNS=100", "TZ=UTC", "GORACE=atexit_sleep_ms=0"}
					cmd.Env = append(cmd.Env, "GOCOVERDIR="+os.Getenv("GOCOVERDIR")) // with -cover, its absence is a warning
					output, _ := cmd.CombinedOutput()
					session += line + string(output)
				}
			}
			return session + "```"
		})
		if *update {
			_ = os.WriteFile(path, []byte(actual), 0o644)
		} else if actual != page {
			t.Errorf("an example is stale: run go test ./cmd/agenthue -update\n%s", udiff.Unified("page", "actual", page, actual))
		}
	})
}

// Every line of Go in the docs must stand in code that is compiled.
func TestDocsShowRealCode(t *testing.T) {
	var compiled []byte
	_ = filepath.WalkDir(repository, func(path string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(path, "example_test.go") || strings.Contains(path, "examples") && strings.HasSuffix(path, ".go") {
			source, _ := os.ReadFile(path)
			compiled = append(compiled, source...)
		}
		return nil
	})
	docs(t, func(t *testing.T, path, page string) {
		for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
			for line := range strings.Lines(block[3]) {
				if block[1] == "go" && !bytes.Contains(compiled, []byte(strings.TrimSpace(line))) {
					t.Errorf("no example has %q", line)
				}
			}
		}
		for _, link := range regexp.MustCompile(`\]\(([^:)#]+)[)#]`).FindAllStringSubmatch(page, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Error(err)
			}
		}
	})
}
