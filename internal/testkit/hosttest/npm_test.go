//go:build hosts && linux

package hosttest_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// npx runs the program from npm's cache, which may be cleared at any time.
func TestColoursOutlastNpmsCache(t *testing.T) {
	w, read := claudeWorld(t)
	pack, _ := filepath.Abs("../../../scripts/pack-npm")
	platform := "linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	// A Node.js that the suite installed has its npm beside it.
	w.Setenv("PATH", strings.TrimSpace(w.Output("sh", "-c", `echo "$PATH:$(dirname "$(node -p process.execPath)")"`)))
	w.Setenv("VERSION", "1.2.3")
	w.Output(pack, w.Path("packed"), platform+"="+w.Path("bin/agenthue"))
	if err := os.Rename(w.Path("bin/agenthue"), w.Path("tmp/agenthue")); err != nil {
		t.Fatal(err)
	}

	w.Output("npx", "--yes", "--package", w.Path("packed/agenthue-1.2.3.tgz"), "--package", w.Path("packed/agenthue-"+platform+"-1.2.3.tgz"), "agenthue", "install")
	if _, err := os.Stat(w.Path("home/.npm/_npx")); errors.Join(err, os.RemoveAll(w.Path("home/.npm"))) != nil {
		t.Fatal("cannot clear npm's cache: ", err)
	}

	busy(w, read, nil, nil, nil)
	screen := claudeScreen(w, 110, 36)
	screen.Submit(prompt)
	w.Eventually(func() error {
		if got := backgrounds(screen, panelRow); len(slices.Compact(slices.Sorted(slices.Values(got)))) != 3 || slices.Contains(got, "") {
			return fmt.Errorf("want 3 colours, got %q in\n%s", got, screen.Text())
		}
		return nil
	})
}
