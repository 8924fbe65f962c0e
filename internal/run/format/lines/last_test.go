package lines_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/run/format/lines"
)

func TestLastFindsAWholeLineAtAnyDistanceFromTheEnd(t *testing.T) {
	path, filler := filepath.Join(t.TempDir(), "file"), strings.Repeat("-", 99)+"\n"
	want := "<" + strings.Repeat("a", 500) + " mark " + strings.Repeat("z", 500) + ">"
	for _, edge := range []int{0, 3 * lines.BlockSize, 4 * lines.BlockSize, 7 * lines.BlockSize} {
		for after := max(edge-1200, 0); after <= edge+200; after += 200 {
			content := "an earlier mark\n" + strings.Repeat(filler, 9000) + want + "\r\n" + strings.Repeat(filler, after/len(filler))
			if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
			if got := lines.Last(path, "mark"); got != want {
				t.Fatalf("with %d bytes after it: got %d bytes, %.30q", after, len(got), got)
			}
		}
	}
	if got := lines.Last(path, "absent"); got != "" {
		t.Errorf("got %q", got)
	}
}
