//go:build hosts && linux

package hosttest_test

import (
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/testkit/hosttest"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

func TestWorldIsIsolated(t *testing.T) {
	t.Setenv("LEAKED", "yes")
	w := hosttest.New(t, hosttest.Claude)
	env := "\n" + w.Output("env")
	if strings.Contains(env, "LEAKED") || !strings.Contains(env, "\nHOME="+w.Dir+"/") {
		t.Errorf("the environment is not the world's own:%s", env)
	}
	if routes := w.Output("cat", "/proc/net/route"); strings.Count(routes, "\n") > 1 {
		t.Errorf("there is a route out:\n%s", routes)
	}
}
