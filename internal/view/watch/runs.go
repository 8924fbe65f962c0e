package watch

import (
	"slices"
	"strconv"
	"time"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/here"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/live"
	"github.com/agenthue/agenthue/internal/view/render"
	"github.com/agenthue/agenthue/palette"
)

// A runTable lists the machine's live runs or, without --all, the project's runs.
type runTable struct {
	*model
	rows    rowCursor
	project []run.Recording
	chosen  run.Recording // the cursor stays with a run when the order changes

	folders  *render.Folders
	drawnFor *palette.Palette
}

func (t *runTable) load() {
	const most = 50
	if t.machine == nil && t.options.Dir != "" {
		t.project = find.First(most, find.OfProject(t.options.Dir, t.options.Env))
		t.rows.at, t.chosen = max(0, slices.IndexFunc(t.project, t.run.Target.Is)), run.Recording{}
	}
}

func (t *runTable) listed() []run.Recording {
	listed := slices.Clip(t.project)
	for _, s := range t.liveRuns {
		listed = append(listed, s.Recording)
	}
	return listed
}

func (t *runTable) view(width, height int) []string {
	listed := t.listed()
	switch {
	case len(listed) > 0:
	case t.machine == nil:
		return t.placeholder("This project has no runs.", width)
	case !t.hasLooked:
		return t.placeholder("Looking for runs…", width)
	default:
		return t.placeholder("No run is live. One appears here as soon as it starts.", width)
	}
	if at := slices.IndexFunc(listed, func(r run.Recording) bool { return r.Path == t.chosen.Path && r.ID == t.chosen.ID }); at >= 0 {
		t.rows.at = at
	}
	columns, row := []column{{title: "WRITTEN"}, {title: "HOST"}, {title: "TITLE"}}, t.projectRow
	if t.machine != nil {
		columns = []column{{title: "FOLDER"}, {title: "STATUS"}, {title: "HOST", from: 70}, {title: "AGENTS", from: 120}, {title: "TITLE", most: width / 3, from: 120}, {title: "NOW"}}
		row = t.liveRow
	}
	var rows [][]string
	for i := range t.rows.visible(len(listed), height-1) {
		rows = append(rows, row(i, width))
	}
	return t.table(columns, rows, t.rows.at-t.rows.first, width)
}

func (t *runTable) projectRow(i, _ int) []string {
	run := t.project[i]
	if t.run.Target.Is(run) {
		run.Title = "(open) " + run.Title
	}
	return []string{render.Age(time.Now(), run.Updated), t.muted(run.Format.Host()), run.Title}
}

func (t *runTable) liveRow(i, width int) []string {
	s := &t.liveRuns[i]
	first, since, now := &s.Agents[0], "", ""
	if first.NeedsHuman() || s.Working() == 0 {
		since = brief(first.Quiet)
	}
	switch doing := draw.Line(withoutFolder(first.Doing, s.Folder), width); {
	case first.Now == run.Waiting:
		now = render.Bold(t.palette(), s.Identities[first.ID].Label()+": ") + doing
	case width < 120 && (!first.NeedsHuman() || doing == ""):
		now = s.Title // it has no column of its own
	case doing != "":
		now = t.muted(s.Identities[first.ID].Label() + ": " + doing)
	}
	agents := strconv.Itoa(total(s.Counts))
	if s.Working() > 0 && total(s.Counts) > 1 {
		agents += t.muted(", " + strconv.Itoa(s.Working()) + " working")
	}
	return []string{t.folderBadge(s.Folder, min(width/4, 32)), t.status(first.Now, since), t.muted(s.Format.Host()), agents, s.Title, now}
}

// brief is a duration that changes each second only in its first minute.
func brief(d time.Duration) string {
	if d < time.Minute {
		return draw.Duration(d)
	}
	return minutes(d)
}

func (t *runTable) folderBadge(path string, width int) string {
	const besideLabel = 4
	if t.drawnFor != t.palette() {
		empty := agenthue.NewTeam(agenthue.WithTheme(t.theme), agenthue.WithProfile(t.options.Profile))
		t.folders, t.drawnFor = render.NewFolders(t.options.Env, empty), t.palette()
	}
	return here.Badge(t.folders.Identity(path, width-besideLabel))
}

func (t *runTable) move(rows int) {
	listed := t.listed()
	t.rows.move(rows, len(listed))
	if len(listed) > 0 {
		t.chosen = listed[t.rows.at]
	}
}

func (t *runTable) scroll(rows int) { t.move(rows) }

func (t *runTable) sideways(steps int) { t.turnTab(steps) }

func (t *runTable) choose() {
	t.move(0)
	switch {
	case len(t.listed()) == 0:
	case t.run != nil && t.run.Target.Is(t.chosen):
		t.show(t.feed)
	default:
		t.openRun(t.chosen)
	}
}

func (t *runTable) click(_, y int) {
	if t.rows.click(y-1, len(t.listed())) {
		t.choose()
	}
}

func (t *runTable) hints() string {
	if slices.ContainsFunc(t.liveRuns, func(s live.Summary) bool { return s.Host.Pane != "" }) {
		return "↑↓ move|enter open|J its pane"
	}
	return "↑↓ move|enter open"
}
