package install

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

func TestCommandLine(t *testing.T) {
	for _, c := range []struct{ goos, program, want string }{
		{"linux", "/bin/agenthue", `/bin/agenthue shim '' 'a b'`},
		{"darwin", "~/it's/agenthue", `~/'it'\''s/agenthue' shim '' 'a b'`},
		{"windows", `C:\bin\agenthue.exe`, `C:\bin\agenthue.exe shim "" "a b"`},
		{"windows", `C:\Ada L\agenthue.exe`, `"C:\Ada L\agenthue.exe" shim "" "a b"`},
	} {
		if got := commandLine(c.goos, c.program, []string{"shim", "", "a b"}); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestArgumentsStayTextInAShell(t *testing.T) {
	ostest.SkipOnWindows(t, "there is no sh")
	words := []string{"$(x)", "a;b", `'"\`, "~", "*", "a\nb"}
	got, err := exec.CommandContext(t.Context(), "sh", "-c", CommandLine(ostest.Env("/home/ada"), "printf", append([]string{"%s|"}, words...)...)).Output()
	if want := strings.Join(words, "|") + "|"; err != nil || string(got) != want {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}

func TestProgramFromHome(t *testing.T) {
	for program, want := range map[string]string{"/home/ada/bin/agenthue": "~/bin/agenthue", "/home/adam/agenthue": "/home/adam/agenthue"} {
		if runtime.GOOS == "windows" {
			want = program
		}
		if got := (&Plan{Options: Options{Env: ostest.Env("/home/ada/"), Program: program}}).ProgramFromHome(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
