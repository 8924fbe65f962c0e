package render

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/text"
)

// RunsJSON is a list of runs, ready to marshal.
func RunsJSON(runs []run.Recording) any {
	type row struct {
		Host    string    `json:"host"`
		ID      string    `json:"id"`
		Path    string    `json:"path"`
		Folder  string    `json:"folder"`
		Title   string    `json:"title"`
		Updated time.Time `json:"updated"`
	}
	rows := make([]row, len(runs))
	for i, run := range runs {
		rows[i] = row{run.Format.Host(), run.ID, run.Path, run.Folder, run.Title, run.Updated.UTC()}
	}
	return map[string]any{"runs": rows}
}

// RunTable is a list of runs, a line each.
type RunTable struct {
	Runs         []run.Recording
	ShowsFolders bool
	Home         string
	Now          time.Time
}

// Rows draws each run's id, age, host, folder and title.
func (t RunTable) Rows(team *agenthue.Team, width int) (rows []string) {
	const longestFolder = 32
	ids, muted := shortIDs(t.Runs), team.Palette().Tones().Muted
	columns := make([][4]string, len(t.Runs))
	var widths [4]int
	for i, run := range t.Runs {
		columns[i] = [4]string{ids[i], Age(t.Now, run.Updated), run.Format.Host()}
		if t.ShowsFolders {
			columns[i][3] = t.folder(run.Folder, min(longestFolder, width/4))
		}
		for column, cell := range columns[i] {
			widths[column] = max(widths[column], ansi.StringWidth(cell))
		}
	}
	for i, run := range t.Runs {
		cells := columns[i]
		row := draw.Pad(cells[0], widths[0]) + "  " + draw.Paint(muted, draw.Pad(cells[1], widths[1])) + "  " + draw.Pad(team.Identity(cells[2]).Render(cells[2]), widths[2]) + "  "
		if t.ShowsFolders {
			row += draw.Paint(muted, draw.Pad(cells[3], widths[3])) + "  "
		}
		rows = append(rows, draw.Fit(row+run.Title, width))
	}
	return rows
}

// folder keeps the end of a path, which is the part that differs.
func (t RunTable) folder(path string, width int) string {
	if rest, ok := strings.CutPrefix(path, t.Home); ok && t.Home != "" && (rest == "" || rest[0] == filepath.Separator) {
		path = "~" + rest
	}
	path = text.Line(path)
	if excess := ansi.StringWidth(path) - width; excess > 0 {
		return ansi.TruncateLeft(path, excess+1, "…")
	}
	return path
}

// shortIDs cuts each id to a prefix that no other listed id has. Some hosts' ids begin
// with the time, so the prefix has a least length, to tell it from unlisted runs' too.
func shortIDs(runs []run.Recording) []string {
	const shortest = 13
	sorted := make([]string, len(runs))
	for i, run := range runs {
		sorted[i] = run.ID
	}
	slices.Sort(sorted)
	ids := make([]string, len(runs))
	for i, run := range runs {
		at, _ := slices.BinarySearch(sorted, run.ID)
		length := shortest
		for _, neighbour := range sorted[max(at-1, 0):min(at+2, len(sorted))] {
			for neighbour != run.ID && length < len(run.ID) && strings.HasPrefix(neighbour, run.ID[:length]) {
				length++
			}
		}
		ids[i] = text.Line(run.ID[:min(length, len(run.ID))])
	}
	return ids
}

// Age is how long ago something was, or its date after a week.
func Age(now, then time.Time) string {
	const day = 24 * time.Hour
	switch age := now.Sub(then); {
	case age < time.Minute:
		return "now"
	case age < time.Hour:
		return strconv.Itoa(int(age.Minutes())) + "m ago"
	case age < day:
		return strconv.Itoa(int(age.Hours())) + "h ago"
	case age < 7*day:
		return strconv.Itoa(int(age/day)) + "d ago"
	}
	return then.Local().Format(time.DateOnly)
}
