// Package ostest helps one test to hold on Linux, macOS and Windows, and under Wine.
package ostest

import (
	"os"
	"runtime"
	"testing"

	"github.com/agenthue/agenthue/internal/fileio"
)

// IsWine reports whether scripts/test-windows is running the tests.
func IsWine() bool { return os.Getenv("AGENTHUE_WINE") != "" }

// SkipUnderWine skips a test that should pass on Windows, and says what Wine lacks.
func SkipUnderWine(t testing.TB, reason string) {
	t.Helper()
	if IsWine() {
		t.Skip("not under Wine: " + reason)
	}
}

// SkipOnWindows skips a test of something that Windows lacks, and says what.
func SkipOnWindows(t testing.TB, reason string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("not on Windows: " + reason)
	}
}

// Symlink makes a symbolic link, or skips the test where none can be made.
func Symlink(t testing.TB, target, link string) {
	t.Helper()
	SkipUnderWine(t, "it makes no symbolic link, though it reports success")
	if err := os.Symlink(target, link); err != nil {
		SkipOnWindows(t, "symbolic links need Developer Mode: "+err.Error())
		t.Fatal(err)
	}
}

// TempDir is t.TempDir as a host would record it: macOS reaches its temporary
// folder through a link, and Windows may shorten the name.
func TempDir(t testing.TB) string { return fileio.Resolve(t.TempDir()) }

// Env is an environment with only a home folder, on any system, and pairs of a name and a value.
func Env(home string, pairs ...string) func(name string) string {
	values := map[string]string{"HOME": home, "USERPROFILE": home}
	for i := 0; i < len(pairs); i += 2 {
		values[pairs[i]] = pairs[i+1]
	}
	return func(name string) string { return values[name] }
}
