package fileio

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestCreateLetsOneWriterWinWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "a.md")
	won := make(chan string, 8)
	var writers sync.WaitGroup
	for _, letter := range "abcdefgh" {
		writers.Go(func() {
			content := strings.Repeat(string(letter), 1<<20)
			if err := Create(path, []byte(content)); err == nil {
				won <- content
			} else if !errors.Is(err, fs.ErrExist) {
				t.Error(err)
			}
			if seen, err := Read(path, nil); len(seen) != len(content) {
				t.Errorf("saw %d bytes, %v", len(seen), err)
			}
		})
	}
	writers.Wait()
	left, _ := os.ReadDir(filepath.Dir(path))
	if data, _ := Read(path, nil); len(won) != 1 || string(data) != <-won || len(left) != 1 {
		t.Errorf("%d more winners, and %d files", len(won), len(left))
	}
}

func TestOpenFileCanBeRotated(t *testing.T) {
	path := created(t)
	file, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := errors.Join(os.Rename(path, path+".1"), os.Remove(path+".1")); err != nil {
		t.Error(err)
	}
	if data, err := io.ReadAll(file); string(data) != "before" {
		t.Errorf("got %q, %v", data, err)
	}
	if _, err := Open(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestReplace(t *testing.T) {
	path := created(t)
	err := Replace(path, []byte("before"), []byte("after"))
	left, _ := os.ReadDir(filepath.Dir(path))
	if data, _ := Read(path, nil); err != nil || string(data) != "after" || len(left) != 1 {
		t.Errorf("got %v, %q and %d files", err, data, len(left))
	}
}

func created(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.md")
	if err := Create(path, []byte("before")); err != nil {
		t.Fatal(err)
	}
	return path
}
