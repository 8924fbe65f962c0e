// Package fleettest writes small fleets of definitions for tests.
package fleettest

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

// Files maps paths with slashes to their content. Content that begins with @ is short for a
// definition: "@color: red; tools: Read | Body" has those two fields and that prompt. It
// also has a description, and its file's name as its name unless it sets one.
type Files map[string]string

// Enter writes the files into a new repository, and makes that the working folder until the test ends.
func Enter(t *testing.T, files Files) (dir string) {
	t.Helper()
	dir = filepath.Join(ostest.TempDir(t), "repository")
	if err := os.MkdirAll(filepath.Join(dir, ".hg"), 0o700); err != nil { // a repository that needs no program
		t.Fatal(err)
	}
	t.Chdir(dir)
	Write(t, files)
	return dir
}

// Write adds files to the working folder.
func Write(t *testing.T, files Files) {
	t.Helper()
	for name, content := range files {
		if short, isShort := strings.CutPrefix(content, "@"); isShort {
			content = definition(strings.TrimSuffix(path.Base(name), ".md"), short)
		}
		err := os.MkdirAll(filepath.Dir(name), 0o700)
		if err == nil {
			err = os.WriteFile(name, []byte(content), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func definition(name, short string) string {
	fields, body, _ := strings.Cut(short, "|")
	if !strings.HasPrefix(fields, "name:") {
		fields = "name: " + name + "; " + fields
	}
	fields = strings.TrimSpace(strings.ReplaceAll(fields, "; ", "\n"))
	return fmt.Sprintf("---\ndescription: Works.\n%s\n---\nYou do the work.\n%s\n", fields, body)
}

// Read is a file's content, or "" if it cannot be read.
func Read(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

// Expect compares lines with the wanted ones, in which … stands for any text.
func Expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	isSame := len(got) == len(want)
	for i := 0; isSame && i < len(got); i++ {
		pattern := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(want[i]), "…", ".*") + "$"
		isSame = regexp.MustCompile(pattern).MatchString(got[i])
	}
	if !isSame {
		t.Errorf("got\n\t%s\nwant\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}
