package status

import (
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/live"
)

type runJSON struct {
	Host   string      `json:"host"`
	ID     string      `json:"id"`
	Folder string      `json:"folder"`
	Title  string      `json:"title"`
	IsLive bool        `json:"live"`
	Pane   string      `json:"pane"`
	Agents []agentJSON `json:"agents"`
}

type agentJSON struct {
	ID       string     `json:"id"`
	Label    string     `json:"label"`
	Type     string     `json:"type"`
	Accent   string     `json:"accent"`
	AsBadge  bool       `json:"as_badge,omitempty"`
	Mark     string     `json:"mark"`
	Status   run.Status `json:"status"`
	Question string     `json:"question"`
}

// JSON is the runs as a value to marshal. No list is null.
func JSON(runs []live.Summary) any {
	rows := make([]runJSON, len(runs))
	for i, r := range runs {
		rows[i] = runJSON{ID: r.ID, Folder: r.Folder, Title: r.Title, IsLive: r.IsLive, Pane: r.Host.Pane, Agents: []agentJSON{}}
		if r.Format != nil { // a log has none
			rows[i].Host = r.Format.Host()
		}
		for _, a := range run.InLaneOrder(r.Agents) {
			id := r.Identities[a.ID]
			rows[i].Agents = append(rows[i].Agents, agentJSON{a.ID, id.Label(), a.Type, id.Swatch().Fill.String(), id.Swatch().AsBadge, id.Mark(), a.Reported(), a.OpenQuestion()})
		}
	}
	return map[string]any{"runs": rows}
}
