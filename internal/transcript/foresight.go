package transcript

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
)

// foresight is what a first pass over the lead's file learns early: a result
// names its agent, and a letter its colour, only after the agent has spoken.
type foresight struct {
	agentOf             map[string]string // by call id
	order               []string          // those agents, as they come
	colors              map[string]string // by teammate's name
	leadName, leadColor string
	teammates           []string // as name@team
	lines               int
}

func foresee(lead io.Reader, parse func(string) *record) (*foresight, error) {
	f := &foresight{agentOf: map[string]string{}, colors: map[string]string{}}
	lines := lineReader{from: lead, final: true}
	for {
		line, err := lines.next()
		if errors.Is(err, io.EOF) {
			return f, nil
		} else if err != nil {
			return nil, err
		}
		if !lines.unfinished {
			f.lines++
		}
		if namesAnAgent(line) {
			f.learn(parse(line))
		}
	}
}

// namesAnAgent spares parsing most lines, in two quick searches.
func namesAnAgent(line string) bool {
	for rest, found := line, true; found; {
		if _, rest, found = strings.Cut(rest, "gent"); found && slices.ContainsFunc([]string{"Id", "_id", "Name", "Color"}, func(ending string) bool { return strings.HasPrefix(rest, ending) }) {
			return true
		}
	}
	return strings.Contains(line, `_id=\"`)
}

func (f *foresight) learn(r *record) {
	if r == nil {
		return // damaged, and reported in its turn
	}
	if !r.sidechain {
		f.leadName, f.leadColor = keep(cmp.Or(r.leadName, f.leadName)), keep(cmp.Or(r.leadColor, f.leadColor))
	}
	for _, news := range r.reports {
		if news.agentID == "" && news.content != nil {
			content, _ := news.content()
			_, news.agentID = splitTrailer(content)
		}
		if news.color != "" {
			f.colors[keep(news.name)] = keep(news.color)
		}
		if strings.Contains(news.agentID, "@") {
			f.teammates = append(f.teammates, strings.Clone(news.agentID))
		} else if news.agentID != "" && news.callID != "" && f.agentOf[news.callID] == "" {
			f.order = append(f.order, strings.Clone(news.agentID))
			f.agentOf[strings.Clone(news.callID)] = f.order[len(f.order)-1]
		}
	}
	for _, content := range r.texts {
		if r.role == "user" && hasLetters(content) {
			for _, l := range readLetters(content) {
				f.colors[keep(l.from)] = keep(cmp.Or(f.colors[l.from], l.color))
			}
		}
	}
}
