package fileio

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestReplaceKeepsExtendedAttributes(t *testing.T) {
	path := created(t)
	if err := syscall.Setxattr(path, "user.tag", []byte("kept"), 0); err != nil {
		t.Skip(err)
	}
	if err := Replace(path, []byte("before"), []byte("after")); err != nil {
		t.Fatal(err)
	}
	got := make([]byte, len("kept"))
	if _, err := syscall.Getxattr(path, "user.tag", got); string(got) != "kept" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestReplaceKeepsTheOwnerOrRefuses(t *testing.T) {
	const other = 4321
	path := created(t)
	if err := errors.Join(os.Chown(path, other, other), os.Chmod(path, 0o666), os.Chmod(filepath.Join(path, "../.."), 0o755)); err != nil {
		t.Skip(err)
	}
	if err := Replace(path, []byte("before"), []byte("after")); err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat(path); info.Sys().(*syscall.Stat_t).Uid != other || info.Mode() != 0o666 {
		t.Errorf("got %+v", info.Sys())
	}
	if err := syscall.Seteuid(other + 1); err != nil {
		t.Skip(err)
	}
	err := Replace(path, []byte("after"), []byte("stolen"))
	if restored := syscall.Seteuid(0); restored != nil || !errors.Is(err, ErrOwner) {
		t.Errorf("as another user: got %v, %v", err, restored)
	}
}

func TestReplaceRefuses(t *testing.T) {
	for want, spoil := range map[error]func(path string) error{
		ErrReadOnly:  func(path string) error { return os.Chmod(path, 0o444) },
		ErrHardLinks: func(path string) error { return os.Link(path, filepath.Join(t.TempDir(), "link")) },
		ErrChanged:   func(path string) error { return os.WriteFile(path, []byte("theirs"), 0o600) },
	} {
		path := created(t)
		if err := spoil(path); err != nil {
			t.Fatal(err)
		}
		err := Replace(path, []byte("before"), []byte("after"))
		left, _ := os.ReadDir(filepath.Dir(path))
		if data, _ := os.ReadFile(path); !errors.Is(err, want) || string(data) == "after" || len(left) != 1 {
			t.Errorf("want %v: got %v, %q and %d files", want, err, data, len(left))
		}
	}
}
