//go:build unix

package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestActionUsesABuiltProgram(t *testing.T) {
	action, err := os.ReadFile("../action.yml")
	if err != nil {
		t.Fatal(err)
	}
	_, script, _ := strings.Cut(string(action), "run: |\n")
	root, _ := filepath.Abs("..")

	const name = "agenthue_1.2.3_linux_amd64.tar.gz"
	releases := t.TempDir()
	save(t, releases+"/v1.2.3/checksums.txt", "")
	succeed(t, exec.Command("tar", "-czf", releases+"/v1.2.3/"+name, "-C", filepath.Dir(built(t)), "agenthue"))
	archive, _ := os.ReadFile(releases + "/v1.2.3/" + name)
	server := httptest.NewServer(http.FileServer(http.Dir(releases)))
	defer server.Close()

	const finding = "::error file=my agents/agents/a.md"
	for title, c := range map[string]struct {
		binary, ref string
		summed      []byte
		want        string
	}{
		"the job's own":     {binary: built(t), want: finding},
		"a release":         {ref: "v1.2.3", summed: archive, want: finding},
		"a damaged release": {ref: "v1.2.3", want: "does not match"},
	} {
		dir := t.TempDir()
		save(t, dir+"/my agents/agents/a.md", "---\nname: a\ndescription: d\ncolor: nonsense\n---\n")
		save(t, releases+"/v1.2.3/checksums.txt", fmt.Sprintf("%x  %s\n", sha256.Sum256(c.summed), name))
		step := exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", script)
		step.Dir, step.Env = dir, []string{
			"PATH=/usr/bin:/bin", "HOME=" + t.TempDir(), "GITHUB_ACTION_PATH=" + root, "RUNNER_TEMP=" + t.TempDir(), "RUNNER_OS=Linux", "RUNNER_ARCH=X64",
			"PATHS=my agents\n", "HOST=claude", "BINARY=" + c.binary, "REF=" + c.ref, "RELEASES=" + server.URL,
		}
		if output, err := step.CombinedOutput(); err == nil || !strings.Contains(string(output), c.want) {
			t.Errorf("%s: %v, %s", title, err, output)
		}
	}
}
