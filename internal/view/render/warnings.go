package render

import (
	"fmt"

	"github.com/agenthue/agenthue/internal/text"
)

// Damage warns of the first few lines that a reader skips, and counts the rest.
type Damage struct {
	Warn  func(string)
	count int
}

// Add takes a skipped line.
func (d *Damage) Add(path string, line int, cause string) {
	const mostNamed = 10
	if d.count++; d.count <= mostNamed {
		d.Warn(fmt.Sprintf("%s:%d: %s", text.Line(path), line, cause))
	}
}

// Finish says how many there were, if any.
func (d *Damage) Finish() {
	if d.count > 0 {
		d.Warn("skipped " + text.Count(d.count, "damaged line"))
	}
}

// CheckWanted fails if no wanted name is an agent's, and only warns if some are.
func (p *Printer) CheckWanted(warn func(string)) error {
	unmet := p.Unmet()
	if len(unmet) == 0 {
		return nil
	}
	var labels []string
	for _, agent := range p.Run.Agents {
		labels = append(labels, p.Run.Team.Identity(agent.ID).Label())
	}
	err := text.Unknown("agent", unmet[0], labels)
	if len(unmet) < len(p.Wanted) {
		warn(err.Error())
		return nil
	}
	return err
}
