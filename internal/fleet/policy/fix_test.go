package policy

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/agenthue/agenthue/internal/testkit/fleettest"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

func describeRepairs(repairs []*Repair) (lines []string) {
	for _, repair := range repairs {
		line := fmt.Sprint(repair.Path, " ", len(repair.Verdicts))
		if repair.Refused != nil {
			line += fmt.Sprint(" refused: ", repair.Refused)
		}
		if repair.Failed != nil {
			line += fmt.Sprint(" failed: ", repair.Failed)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestFixWritesEachFileOnce(t *testing.T) {
	fleettest.Enter(t, files{claude + "a.md": "@color: teal", claude + "b.md": "@color: red", "opencode.json": `{"agent": {"c": {}, "d": {}}}`})
	var steps atomic.Int64
	dry := mustCheck(t, Options{}).Fix(true, func(total int) { steps.Add(int64(total)) })
	expect(t, describeRepairs(dry), claude+"a.md 1", "opencode.json 2")
	expect(t, []string{string(dry[0].Before), string(dry[0].After), fleettest.Read(claude + "a.md"), fmt.Sprint(steps.Load())}, "…teal…", "…cyan…", "…teal…", "4")
	expect(t, describeRepairs(mustCheck(t, Options{}).Fix(false, nil)), claude+"a.md 1", "opencode.json 2")
	expect(t, describeFindings(mustCheck(t, Options{}).Findings()))
}

func TestFixLeavesAlone(t *testing.T) {
	const file = claude + "a.md"
	for name, test := range map[string]struct {
		files   files
		options Options
		want    string
	}{
		"a guessed host":    {files: files{"agents/a.md": "@"}, want: "its host is only guessed: say which with --host claude…"},
		"another's folder":  {files: files{".cursor/agents/a.md": "@"}, options: Options{Host: "claude"}, want: "it lies in Cursor's folder…"},
		"broken YAML":       {files: files{file: "@not YAML"}, want: "line 4 must be mended first…"},
		"text under color":  {files: files{file: "@color: blue;   and more"}, want: "the text under color…"},
		"an unused pin":     {files: files{settings: "\npins: {nobody: red}", file: "@"}, want: `.agenthue.yaml:2 must be mended first: the pin for "nobody"…`},
		"a dead rule":       {files: files{settings: "rules: [{when: {path: gone}, color: red}]\npolicy: role", file: "@color: red"}, want: ".agenthue.yaml:1 must be mended first…"},
		"a dead --policy":   {files: files{"r.yaml": "rules: [{when: {path: gone}, color: red}]", file: "@"}, options: Options{Policy: "r.yaml"}, want: "r.yaml:1 must…"},
		"what lies outside": {files: files{settings: "paths: [../other]", "../other/" + file: "@"}, want: "it lies outside the repository…"},
	} {
		t.Run(name, func(t *testing.T) {
			fleettest.Enter(t, test.files)
			r := mustCheck(t, test.options)
			v := r.Verdicts[0]
			before := fleettest.Read(v.Path)
			expect(t, describeRepairs(r.Fix(false, nil)), v.Path+" 1 refused: "+test.want)
			if fleettest.Read(v.Path) != before || r.Refusal(v) == nil && name != "text under color" {
				t.Error("it was written, or check would say that fix mends it")
			}
		})
	}
}

func TestFixWritesAllTheSame(t *testing.T) {
	for name, test := range map[string]struct {
		files   files
		options Options
	}{
		"under a config with a warning": {files: files{settings: "pins: {nobody: red}\nseverity: {unused-pin: warning}", claude + "a.md": "@"}},
		"beside another, broken config": {files: files{"b/" + settings: "pins: {nobody: red}", "b/" + claude + "b.md": "@color: red", claude + "a.md": "@"}},
		"a colour that both hosts take": {files: files{pi + "a.md": "@"}, options: Options{Host: "claude"}},
		"outside, if that was named":    {files: files{"../other/" + claude + "a.md": "@"}, options: Options{Paths: []string{"../other"}}},
	} {
		t.Run(name, func(t *testing.T) {
			fleettest.Enter(t, test.files)
			expect(t, describeRepairs(mustCheck(t, test.options).Fix(false, nil)), "…a.md 1")
		})
	}
}

func TestFixWhenTheDiskDiffers(t *testing.T) {
	fleettest.Enter(t, files{claude + "changed.md": "@", claude + "huge.md": "@", claude + "locked.md": "@"})
	r := mustCheck(t, Options{})
	fleettest.Write(t, files{claude + "changed.md": "@model: new"})
	if err := errors.Join(os.Chmod(claude+"locked.md", 0o400), os.Truncate(claude+"huge.md", 9<<20)); err != nil {
		t.Fatal(err)
	}
	repairs := r.Fix(false, nil)
	expect(t, describeRepairs(repairs), "… refused: it changed after it was read", "… failed: larger than the limit of 8 MiB", "… refused: it is read-only")
	expect(t, []string{fmt.Sprint(repairs[0].Err()), fmt.Sprint(repairs[1].Err())}, "it changed…", "larger…")
}

func TestFixDoesNotCutHardLinks(t *testing.T) {
	ostest.SkipOnWindows(t, "links are not counted there")
	fleettest.Enter(t, files{claude + "a.md": "@"})
	if err := os.Link(claude+"a.md", "twin"); err != nil {
		t.Skip(err)
	}
	expect(t, describeRepairs(mustCheck(t, Options{}).Fix(true, nil)), "… failed: it has other hard links…")
}

func TestARepairsTargetIsBehindItsLink(t *testing.T) {
	dir := fleettest.Enter(t, files{"store/a.txt": "---\nname: a\ndescription: d\n---\n", "store/b.txt": "---\nname: b\ndescription: d\n---\n", claude + "c.md": "@"})
	ostest.Symlink(t, "../../store/a.txt", claude+"a.md")
	ostest.Symlink(t, filepath.Join(dir, "store/b.txt"), claude+"b.md")
	for paths, top := range map[string]string{".": "", dir: filepath.ToSlash(dir) + "/"} {
		var targets []string
		for _, repair := range mustCheck(t, Options{Paths: []string{paths}}).Fix(true, nil) {
			targets = append(targets, repair.Target())
		}
		expect(t, targets, top+"store/a.txt", top+"store/b.txt", top+claude+"c.md")
	}
}
