package installtest

import (
	"fmt"
	"testing"

	"github.com/agenthue/agenthue/internal/install"
)

// Conformance checks what every installer promises, in a home that begins with the files.
func Conformance(t *testing.T, in install.Installer, files map[string]string) {
	t.Helper()
	const moved = "/another place/agenthue"
	t.Run("uninstall gives back every byte", func(t *testing.T) {
		h := New(t, files, in)
		before := h.Tree()
		if h.Uninstall() > 0 || h.Install() == 0 || h.Install() > 0 {
			t.Error("only the first install should change anything")
		}
		h.Program = moved
		h.Install()
		h.Uninstall()
		h.ExpectTree(before)
	})
	t.Run("uninstall needs no record", func(t *testing.T) {
		h := New(t, files, in)
		before := h.Files()
		h.Install()
		h.LoseRecords()
		h.Uninstall()
		h.ExpectFiles(before)
	})
	t.Run("another machine takes over shared files", func(t *testing.T) {
		alone, h := New(t, files, in), New(t, files, in)
		before := h.Files()
		h.Install()
		h.LoseRecords()
		alone.Program, h.Program = moved, moved
		alone.Install()
		h.Install()
		h.ExpectFiles(alone.Files())
		h.Uninstall()
		h.ExpectFiles(before)
	})
	for name, prepare := range map[string]func(*Home) (isUninstall bool){
		"install":   func(*Home) bool { return false },
		"upgrade":   func(h *Home) bool { h.Install(); h.Program = moved; return false },
		"uninstall": func(h *Home) bool { h.Install(); return true },
	} {
		t.Run(name+" is cut short", func(t *testing.T) { CutAtEachStep(t, in, files, prepare) })
	}
}

// CutAtEachStep stops an install or uninstall after each of its steps, as a kill would,
// and checks that either command then finishes the job.
func CutAtEachStep(t *testing.T, in install.Installer, files map[string]string, prepare func(*Home) (isUninstall bool)) {
	t.Helper()
	whole := New(t, files, in)
	before := whole.Tree()
	steps := len(whole.Plans(prepare(whole))[0].Steps())
	whole.Install()
	for done := 1; done < steps; done++ {
		for _, next := range []string{"install", "uninstall"} {
			t.Run(fmt.Sprint(next, " after step ", done), func(t *testing.T) {
				h := New(t, files, in)
				for _, step := range h.Plans(prepare(h))[0].Steps()[:done] {
					h.Check(step.Apply())
				}
				if next == "install" {
					h.Install()
					h.ExpectFiles(whole.Files())
				}
				h.Uninstall()
				h.ExpectTree(before)
			})
		}
	}
}
