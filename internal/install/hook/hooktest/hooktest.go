// Package hooktest stands in for agenthue's answers, to test what an adapter asks and prints.
package hooktest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/shim"
)

// Run remembers the agents that it is told of. It draws the folder as "{FOLDER}", and an agent as "[NAME]".
type Run struct {
	Agents    []shim.Badge
	Questions []shim.Question
	Err       error // of every answer
}

// With returns a run that has agents, each given as "ID:STATUS".
func With(agents ...string) *Run {
	r := &Run{}
	for _, agent := range agents {
		id, status, _ := strings.Cut(agent, ":")
		r.Agents = append(r.Agents, shim.Badge{ID: id, Status: status, Drawn: "[" + id + "]"})
	}
	return r
}

// Ask answers a question.
func (r *Run) Ask(q shim.Question) (shim.Answer, error) {
	if r.Questions = append(r.Questions, q); r.Err != nil {
		return shim.Answer{}, r.Err
	}
	for _, agent := range q.Agents {
		i := slices.IndexFunc(r.Agents, func(b shim.Badge) bool { return b.ID == agent.ID })
		if i < 0 {
			i, r.Agents = len(r.Agents), append(r.Agents, shim.Badge{ID: agent.ID, Drawn: "[" + cmp.Or(agent.Name, agent.ID) + "]"})
		}
		r.Agents[i].Status = cmp.Or(agent.Status, "running")
	}
	return shim.Answer{Folder: &shim.Badge{Drawn: "{" + q.Folder + "}"}, Agents: slices.Clone(r.Agents)}, nil
}

// Told lists all the news, as in "a1 type=scout name=Ada alias=c1 running; ended".
func (r *Run) Told() string {
	var news []string
	for _, q := range r.Questions {
		for _, agent := range q.Agents {
			words := []string{agent.ID, "type=" + agent.Type, "name=" + agent.Name, "alias=" + strings.Join(agent.Aliases, ","), cmp.Or(agent.Status, "running")}
			news = append(news, strings.Join(slices.DeleteFunc(words, func(word string) bool { return strings.HasSuffix(word, "=") }), " "))
		}
		if q.HasEnded {
			news = append(news, "ended")
		}
	}
	return strings.Join(news, "; ")
}
