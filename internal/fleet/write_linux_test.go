package fleet

import (
	"path/filepath"
	"testing"

	"github.com/pkg/xattr"
)

func TestReplaceKeepsExtendedAttributes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.md")
	if err := Create(path, []byte("before")); err != nil {
		t.Fatal(err)
	}
	if err := xattr.Set(path, "user.tag", []byte("kept")); err != nil {
		t.Skip(err)
	}
	if err := Replace(path, []byte("before"), []byte("after")); err != nil {
		t.Fatal(err)
	}
	if got, err := xattr.Get(path, "user.tag"); string(got) != "kept" {
		t.Errorf("got %q, %v", got, err)
	}
}
