package policy

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/fleet/config"
	"github.com/agenthue/agenthue/internal/fleet/definition"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/text"
)

// Proposal is a new agent with the verdict that it would get.
type Proposal struct {
	*Verdict
	result  *Result
	content []byte
}

// Propose judges a draft as check would once it is at path.
func (r *Result) Propose(draft host.Draft, h *host.Host, path string) (*Proposal, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	c := r.configs.At(filepath.Dir(abs))
	place, isRead := fleet.Locate(path, r.options.Env, c.Host)
	if err := r.configs.Err(); err != nil {
		return nil, err
	}
	content, err := definition.Render(h, place.File.Format, draft)
	if err != nil {
		return nil, err
	}
	parsed, err := definition.Parse(place.File, content)
	switch {
	case err != nil:
		return nil, fileio.Wrap(path, err)
	case !isRead || len(parsed.Definitions) == 0 || definition.IsDocumentation(draft.Name):
		return nil, fmt.Errorf("%s would not load %s as an agent: choose another name or --dir", h.Title, path)
	}
	agent := &fleet.Entry{Place: &place, Definition: parsed.Definitions[0], Tools: parsed.Definitions[0].Tools()}
	if err := r.checkNew(agent, h); err != nil {
		return nil, err
	}
	with := *r
	with.fleet = r.fleet.With(agent)
	with.setVerdicts()
	p := &Proposal{Verdict: with.everyone[slices.Index(with.fleet.Everyone, agent)], result: r, content: content}
	if p.Exempt { // it gets a colour all the same
		p.Exempt = false
		p.decideAlone(r.backgroundOf(p.Verdict))
		with.chooseColors()
	}
	return p, p.checkOtherHosts(p.Expected)
}

func (r *Result) checkNew(a *fleet.Entry, h *host.Host) error {
	switch {
	case a.Host != h:
		advice := "use --dir " + filepath.ToSlash(h.AgentsFolder())
		if a.File.Location != definition.HostFolder {
			advice += fmt.Sprintf(", or set host: %s in %s", h.Name, config.Name)
		}
		return fmt.Errorf("check would take %s for a file of %s: %s", a.Path, a.Host.Title, advice)
	case a.Fault != nil:
		return fmt.Errorf("%s would not load %s as it is meant: %s", h.Title, a.Path, a.Fault.Text)
	case a.Tools.Fault != nil:
		return fmt.Errorf("%s would misread the tools: %s", h.Title, a.Tools.Fault.Text)
	}
	if i := slices.IndexFunc(r.everyone, func(v *Verdict) bool { return v.Name == a.Name && v.Team() == a.Team() }); i >= 0 {
		return fmt.Errorf("%q is already the name in %s", a.Name, r.everyone[i].Path)
	}
	return nil
}

func (p *Proposal) checkOtherHosts(color string) error {
	if other := p.SharedWith; other != nil && other.Colors.Rejects(color) {
		return fmt.Errorf("%s also loads %s, and would not accept %s there: give each host its own folder", other.Title, filepath.Dir(p.Path), color)
	}
	return nil
}

// Choices are the colours to offer under the agent's policy, as its host writes them.
func (p *Proposal) Choices() (choices []string) {
	if !p.Host.Colors.HasField() {
		return nil
	}
	for _, rule := range p.Config.Rules {
		colors := []string{p.asWritten(rule.Color)}
		if rule.Color == config.AnyColor {
			colors = p.result.suggestions(p.Verdict)
		}
		for _, color := range colors {
			if _, known := meaning(color); known && !slices.Contains(choices, color) {
				choices = append(choices, color)
			}
		}
	}
	return choices
}

func (p *Proposal) asWritten(color string) string {
	return nearestAccepted(&p.Host.Colors, color, p.result.backgroundOf(p.Verdict))
}

// ValidateChoice turns a choice into the value to write, and says whether the policy
// would object to it without a pin. It fails for a colour that the policy cannot produce.
func (p *Proposal) ValidateChoice(choice string) (color string, needsPin bool, err error) {
	if choice = strings.ToLower(strings.TrimSpace(choice)); choice == "" {
		return p.Expected, false, nil
	}
	if !p.Host.Colors.HasField() {
		return "", false, fmt.Errorf("%s has no color field", p.Host.Title)
	}
	color, offered := choice, p.Choices()
	if p.Host.Colors.TakesHex {
		color = p.asWritten(choice)
	}
	isValid := p.Host.Colors.Accepts(color)
	allowsAny := slices.ContainsFunc(p.Config.Rules, func(r *config.Rule) bool { return r.Color == config.AnyColor })
	switch {
	case isValid && (p.wanted() == "" || color == p.Expected):
		return color, false, p.checkOtherHosts(color)
	case p.Pin != nil:
		return "", false, fmt.Errorf("%q is pinned to %s: change the pin first", p.Name, p.Why())
	case isValid && allowsAny, slices.Contains(offered, color):
		return color, true, p.checkOtherHosts(color)
	}
	return "", false, fmt.Errorf("the policy cannot produce %q for %s: choose %s", text.Clip(choice, 60), p.Host.Title, strings.Join(offered, ", "))
}

// Create writes the definition and, if asked, its pin: both or neither.
func (p *Proposal) Create(color string, pin bool) (err error) {
	content := p.content
	if color != "" {
		if content, err = definition.SetColors(p.File, content, []definition.Change{{Definition: p.Definition, Color: color}}); err != nil {
			return err
		}
	}
	if pin {
		if err := p.checkPin(); err != nil {
			return err
		}
	}
	if err := fileio.Create(p.Path, content); err != nil || !pin {
		return err
	}
	if err = p.Config.AddPin(p.Name, color); err != nil {
		return errors.Join(err, os.Remove(p.Path))
	}
	return nil
}

func (p *Proposal) checkPin() error {
	if roots, _ := p.Config.Roots(); !anyCovers(append(roots, namedFolders(p.Config)...), p.Abs) {
		return fmt.Errorf("%s lies outside the paths of %s, so a pin would name no agent", p.Path, p.Config.File())
	}
	if !p.result.boundary.HoldsPath(p.Config.File()) {
		return fmt.Errorf("%s lies outside the repository: add the pin there by hand", p.Config.File())
	}
	return nil
}
