package watch

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/live"
	"github.com/agenthue/agenthue/internal/testkit/corpus"
)

func TestEveryEntryOfEveryRecordingOpens(t *testing.T) {
	noEnv := func(string) string { return "" }
	for name, c := range corpus.JSON[map[string]struct{ Folder, Open string }](t, "runs/truth.json") {
		opened, _ := filepath.Glob(filepath.Join(corpus.Path(t, "runs/"+c.Folder), c.Open))
		if len(opened) == 0 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			recording, err := find.Locate(opened[0], noEnv)
			if err != nil {
				t.Fatal(err)
			}
			s := open(t, live.Target{IsPipe: true, Read: func(ctx context.Context, sink run.Sink) error {
				return find.Read(ctx, find.Request{Path: recording.Path, Env: noEnv}, sink)
			}}, colorprofile.TrueColor, 80, 24)
			if s.feed.blocks() == 0 {
				t.Fatal("nothing to open: ", s.failure)
			}
			for i := range s.feed.blocks() {
				s.feed.jump(i)
				for _, shown := range []string{s.press(""), s.press("\r"), s.press("G"), s.press("q")} {
					for line := range strings.SplitSeq(shown, "\n") {
						if ansi.StringWidth(line) > 80 || strings.Contains(line, "Cannot be read again") {
							t.Fatalf("entry %d drew:\n%s", i, shown)
						}
					}
				}
			}
		})
	}
}
