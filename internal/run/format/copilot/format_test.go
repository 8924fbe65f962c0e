package copilot_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

func TestFixtures(t *testing.T) { runtest.Fixtures(t) }

// awake is a source of numbers that has the follower wake after every write.
type awake struct{}

func (awake) Uint64() uint64 { return 1<<64 - 1 }

func TestFollowsARewindWithoutRepeatingWhatRemains(t *testing.T) {
	request := runtest.In(t.TempDir(), "events.jsonl")
	rewrite := func(prompts ...string) runtest.Write {
		return runtest.Write{Do: func() string {
			content := `{"type":"session.start","id":"start","parentId":null,"data":{}}` + "\n"
			for _, prompt := range prompts {
				content += fmt.Sprintf(`{"type":"user.message","id":%q,"data":{"content":%q}}`+"\n", prompt, prompt)
			}
			if err := os.WriteFile(request.Path, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
			return request.Path
		}}
	}
	rewrite("one", "two", "three").Do()
	var got []string
	for _, e := range runtest.Follow(t, request, []runtest.Write{rewrite("one", "four"), rewrite("five")}, rand.New(awake{})).Events {
		if e.Kind == run.Message || e.Kind == run.Rewind {
			got = append(got, e.Text)
		}
	}
	if want := "one, two, three, rewound by 2 turns, four, rewound by 2 turns, five"; strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}
