package transcript

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/yamlfile"
)

// Run is a recorded session.
type Run struct {
	Path     string
	Modified time.Time
}

// ProjectRuns lists the Claude Code and pi runs of the nearest folder, from dir
// upwards, that has any. The latest is first. claudeConfig may be empty.
func ProjectRuns(dir, home, claudeConfig string) []Run {
	for {
		runs := RunsIn(
			filepath.Join(cmp.Or(claudeConfig, filepath.Join(home, ".claude")), "projects", claudeSlug(dir)),
			filepath.Join(home, ".pi", "agent", "sessions", piSlug(dir)))
		_, err := os.Lstat(filepath.Join(dir, ".git"))
		parent := filepath.Dir(dir)
		if len(runs) > 0 || err == nil || parent == dir || parent == home {
			return runs
		}
		dir = parent
	}
}

// The writer is JavaScript, so each UTF-16 unit becomes a dash.
func claudeSlug(dir string) string {
	var slug strings.Builder
	for _, unit := range utf16.Encode([]rune(dir)) {
		if unit >= '0' && unit <= '9' || unit|0x20 >= 'a' && unit|0x20 <= 'z' {
			slug.WriteByte(byte(unit))
		} else {
			slug.WriteByte('-')
		}
	}
	return slug.String()
}

func piSlug(dir string) string {
	return "--" + strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimPrefix(dir, "/")) + "--"
}

// RunsIn lists the runs in some folders, the latest first.
func RunsIn(folders ...string) (runs []Run) {
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) != ".jsonl" || strings.HasPrefix(entry.Name(), "agent-") {
				continue
			}
			path := filepath.Join(folder, entry.Name())
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
				runs = append(runs, Run{path, info.ModTime()})
			}
		}
	}
	slices.SortStableFunc(runs, func(a, b Run) int { return b.Modified.Compare(a.Modified) })
	// A sub-agent's or teammate's own session is often newer than its lead's, and
	// so is one in which nothing was ever said.
	if lead := slices.IndexFunc(runs, Run.isLead); lead > 0 {
		runs = slices.Concat(runs[lead:lead+1], runs[:lead], runs[lead+1:])
	}
	return runs
}

func (r Run) isLead() bool {
	opening := head(r.Path, openingLines)
	if len(opening) < openingLines && firstWords(opening, "user")+firstWords(opening, "assistant") == "" {
		return false
	}
	return !slices.ContainsFunc(opening, func(text string) bool {
		line := gjson.Parse(text)
		return line.Get("teamName").Exists() && line.Get("agentName").Exists() ||
			line.Get("type").Str == "session_info" && strings.Contains(line.Get("name").Str, "#")
	})
}

// Title is the first thing that the human said, or else the file's name.
func (r Run) Title() string {
	return cmp.Or(firstWords(head(r.Path, openingLines), "user"), keep(filepath.Base(r.Path)))
}

// openingLines is enough of a run to see what it is.
const openingLines = 30

func firstWords(lines []string, role string) string {
	for _, line := range lines {
		for _, parsed := range []*record{parseClaude(line), parsePi(line)} {
			if words := keep(strings.Join(parsed.texts, " ")); parsed.role == role && words != "" {
				return words
			}
		}
	}
	return ""
}

// Locate turns a folder into the run that it belongs to, or the latest in it.
func Locate(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", yamlfile.Wrap(path, err)
	}
	if !info.IsDir() {
		return path, nil
	}
	if lead, err := os.Stat(filepath.Clean(path) + ".jsonl"); err == nil && !lead.IsDir() {
		return filepath.Clean(path) + ".jsonl", nil
	}
	if runs := RunsIn(path); len(runs) > 0 {
		return runs[0].Path, nil
	}
	return "", yamlfile.Wrap(path, errors.New("a folder with no .jsonl run in it"))
}
