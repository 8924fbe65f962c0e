package report

import (
	"path/filepath"
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

type reportJSON struct {
	Title      string      `json:"title"`
	Folder     string      `json:"folder"`
	Started    *time.Time  `json:"started"`
	Updated    *time.Time  `json:"updated"`
	Tokens     tokensJSON  `json:"tokens"`
	Incomplete []string    `json:"incomplete"`
	Agents     []agentJSON `json:"agents"`
	Overlaps   []File      `json:"overlaps"`
}

type agentJSON struct {
	ID          string     `json:"id"`
	Label       string     `json:"label"`
	Type        string     `json:"type"`
	Description string     `json:"description"`
	Model       string     `json:"model"`
	Parent      string     `json:"parent"`
	Accent      string     `json:"accent"`
	AsBadge     bool       `json:"as_badge,omitempty"`
	Mark        string     `json:"mark"`
	Status      run.Status `json:"status"`
	Question    string     `json:"question,omitempty"`
	Error       string     `json:"error,omitempty"`
	Started     *time.Time `json:"started"`
	Ended       *time.Time `json:"ended"`
	Tools       int        `json:"tools"`
	FailedTools int        `json:"failed_tools"`
	Tokens      tokensJSON `json:"tokens"`
	Edited      []string   `json:"edited"`
}

type tokensJSON struct {
	Input      int `json:"input"`
	Output     int `json:"output"`
	CacheRead  int `json:"cache_read"`
	CacheWrite int `json:"cache_write"`
}

// JSON is the report as a value to marshal. No list is null, and a time is null
// where the run has none.
func (r *Report) JSON() any {
	overlaps, _ := r.Files()
	start, end := r.Period()
	out := reportJSON{
		Title: r.Title, Folder: r.Folder, Started: known(start), Updated: known(end), Tokens: tokensJSON(r.Totals().Tokens),
		Incomplete: append([]string{}, r.Missing...), Agents: make([]agentJSON, len(r.Agents)), Overlaps: append([]File{}, overlaps...),
	}
	for i, a := range r.Agents {
		id := r.Team.Identity(a.ID)
		out.Agents[i] = agentJSON{
			ID: a.ID, Label: id.Label(), Type: a.Type, Description: a.Description, Model: a.Model, Parent: a.Parent,
			Accent: id.Swatch().Fill.String(), AsBadge: id.Swatch().AsBadge, Mark: id.Mark(), Status: a.Status, Question: a.Question,
			Started: known(a.Started), Ended: known(a.Ended), Tools: a.Tools, FailedTools: a.FailedTools,
			Tokens: tokensJSON(a.Tokens), Edited: make([]string, len(a.Edited)),
		}
		for n, path := range a.Edited {
			out.Agents[i].Edited[n] = filepath.ToSlash(path)
		}
		if a.Status == run.Failed {
			out.Agents[i].Error = a.Activity
		}
	}
	return out
}

func known(at time.Time) *time.Time {
	const lastYear = 9999 // that RFC 3339 can write
	if at.IsZero() || at.Year() > lastYear {
		return nil
	}
	return &at
}
