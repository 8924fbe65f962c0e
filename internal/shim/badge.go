package shim

import (
	"cmp"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/here"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/ledger"
	"github.com/agenthue/agenthue/internal/run/runteam"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

// Screen is the terminal that a host runs in.
type Screen struct {
	Theme   theme.Theme
	Profile colorprofile.Profile
}

// A painter makes badges for one host's screen.
type painter struct {
	theme      theme.Theme
	team       *agenthue.Team
	background *colormath.RGB // if the host paints one of its own
}

// newPainter keeps to the terminal's theme, which cat uses too, unless the host is dark
// where the terminal is light, or the other way round.
func newPainter(q Question, screen Screen) *painter {
	p := &painter{theme: screen.Theme}
	isDark := q.Background == "dark" || q.Background != "light" && p.theme.IsDark()
	if background, err := colormath.ParseHex(q.Background); err == nil {
		p.background, isDark = &background, theme.Theme{Background: background}.IsDark()
	}
	if isDark != p.theme.IsDark() {
		p.theme = p.theme.Opposite()
	}
	byDepth := map[int]colorprofile.Profile{24: colorprofile.TrueColor, 8: colorprofile.ANSI256, 4: colorprofile.ANSI}
	p.team = runteam.NewTeam(p.theme, cmp.Or(byDepth[q.Depth], screen.Profile), agenthue.ByOrder)
	return p
}

// folder is nil if there is no such folder.
func (p *painter) folder(path string, env project.Env) *Badge {
	if path == "" {
		return nil
	}
	folder, err := here.Find(path, env)
	if err != nil {
		return nil
	}
	slot := here.Use(folder, env)
	id := here.Identity(folder, slot, agenthue.NewTeam(agenthue.WithPalette(p.team.Palette())))
	badge := p.badge(id)
	badge.Mark, badge.Drawn = here.Sign(id), here.Badge(id)
	return &badge
}

// agents draws the agents at work and those that the question names. An agent that has
// come back may need another mark, which is noted in the ledger so that it lasts.
func (p *painter) agents(l *ledger.Ledger, seen []recorded) []Badge {
	badges := []Badge{}
	draw := func(name string, s recorded) agenthue.Identity {
		label := runteam.Label(&run.AgentInfo{ID: s.ID, Name: run.Brief(s.Name)}, s.entry)
		id := p.team.Join(name, agenthue.WithLabel(label), agenthue.WithPlacement(s.entry.Placement))
		badge := p.badge(id)
		badge.ID, badge.Status = s.ID, s.Status
		if s.ID != run.LeadID {
			badge.Aliases = slices.DeleteFunc(slices.Clone(s.entry.IDs), func(alias string) bool { return alias == s.ID })
		}
		badges = append(badges, badge)
		return id
	}
	for _, s := range seen {
		if l.Worker(s.entry) == nil && s.ID != run.LeadID {
			draw("ended", s)
			p.team.Leave("ended")
		}
	}
	lead, _ := runteam.Lead(l)
	for i := range l.Workers {
		w := &l.Workers[i]
		s := recorded{Agent{ID: cmp.Or(w.ShimID, w.Key())}, w.Entry}
		if runteam.IsLead(w.Entry) {
			if s.ID = run.LeadID; w.Key() != lead.Key() {
				continue
			}
		}
		if at := slices.IndexFunc(seen, func(other recorded) bool { return other.entry.Key() == w.Key() }); at >= 0 {
			s.Agent = seen[at].Agent
		}
		s.Status = cmp.Or(s.Status, w.Status, string(run.Running))
		w.Mark = draw(strconv.Itoa(i), s).Placement().Mark
	}
	return badges
}

func (p *painter) badge(id agenthue.Identity) Badge {
	swatch := id.Swatch()
	accent := swatch.Accent
	if swatch.AsBadge {
		accent = swatch.Fill // a dot need not read as text, and must match the badge
	} else if p.background != nil {
		accent = p.team.Palette().AccentOn(swatch, *p.background)
	}
	badge := Badge{
		Label: id.Label(), Accent: ink(accent), Fill: ink(swatch.Fill), Text: ink(swatch.Text), AsBadge: swatch.AsBadge,
		Drawn: id.Badge(), Dot: ansi.Style{}.ForegroundColor(accent.Color()).Styled(swatch.Mark),
	}
	if id.BadgeLabel() != id.Label() {
		shape, _ := utf8.DecodeRuneInString(swatch.Mark)
		badge.Mark = string(shape)
	}
	return badge
}

func ink(c palette.Ink) Ink { return Ink{c.String(), max(c.Index, -1)} }
