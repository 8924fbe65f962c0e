// Package palette solves agents' colours for a theme and a colour profile.
//
// The same input gives the same colours on every machine. Nothing here does I/O.
package palette

import (
	"cmp"
	"image/color"
	"slices"
	"sync"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/theme"
)

// Palette is the progressive palette of one theme: a slot's colour does not
// depend on how many are used, and the earliest lie furthest apart. It is safe
// for concurrent use. A zero or nil Palette is that of the default theme.
type Palette struct {
	theme   theme.Theme
	profile colorprofile.Profile
	space   *space
	ansi    *ansiTable // at 16 colours
	builtin bool
	stages  [len(stageEnds)]func() []Swatch // each gives all slots up to its end
	names   func() []point
	tones   func() Tones
	shades  func() *shadeTable
	series  *seriesCache

	// otherDepth is the theme's palette in truecolor if this one is at 256 colours, and else at 256.
	otherDepth func() *Palette
}

// New solves the first 16 slots, in a few milliseconds, or at once for a built-in
// theme. The rest are solved when first used. [colorprofile.Unknown] means
// truecolor. Profiles without colour get truecolor's colours, and a mark of its
// own for each slot.
func New(th theme.Theme, profile colorprofile.Profile) *Palette {
	th = th.Complete()
	th.AgentHues = slices.Clone(th.AgentHues)
	return newPalette(th, cmp.Or(profile, colorprofile.TrueColor), nil)
}

// newPalette takes a complete theme, and its palette at the other depth if that is known.
func newPalette(th theme.Theme, profile colorprofile.Profile, other *Palette) *Palette {
	p := &Palette{theme: th, profile: profile, series: new(seriesCache)}
	p.tones = sync.OnceValue(p.solveTones)
	p.otherDepth = p.solveOtherDepth(other)
	background, text := colormath.ToRGB(th.Background), colormath.ToRGB(th.Foreground)
	indexed := profile == colorprofile.ANSI256
	p.space = newSpace(background, text, false, indexed, tonesOf(th)...)
	stored, isStored := findPresolved(th, indexed)
	switch {
	case profile == colorprofile.ANSI:
		p.chooseANSI()
	case isStored:
		p.load(stored)
	default:
		p.solve(1)
	}
	p.stages[0]()
	p.shades = sync.OnceValue(p.space.newShadeTable)
	return p
}

func (p *Palette) solveOtherDepth(known *Palette) func() *Palette {
	return sync.OnceValue(func() *Palette {
		switch {
		case known != nil:
			return known
		case p.space.indexed:
			return newPalette(p.theme, colorprofile.TrueColor, p)
		}
		return newPalette(p.theme, colorprofile.ANSI256, p)
	})
}

// tonesOf lists the colours that no agent may pass for at 256 colours.
func tonesOf(th theme.Theme) []colormath.RGB {
	return []colormath.RGB{colormath.ToRGB(th.Foreground), colormath.ToRGB(th.Muted), colormath.ToRGB(th.Warning), colormath.ToRGB(th.Error)}
}

// WithProfile is [New] for the same theme at another profile. Between truecolor
// and 256 colours, nothing is solved twice.
func (p *Palette) WithProfile(profile colorprofile.Profile) *Palette {
	p, profile = p.orDefault(), cmp.Or(profile, colorprofile.TrueColor)
	switch {
	case profile == p.profile:
		return p
	case p.ansi != nil || profile == colorprofile.ANSI:
		return New(p.theme, profile)
	case p.space.indexed != (profile == colorprofile.ANSI256):
		return p.otherDepth().WithProfile(profile)
	}
	next := *p
	next.profile, next.tones = profile, sync.OnceValue(next.solveTones)
	return &next
}

func (p *Palette) orDefault() *Palette {
	if p == nil || p.space == nil {
		return New(theme.Default(), colorprofile.TrueColor)
	}
	return p
}

// WithTheme is [New] for another theme at the same profile. It solves nothing
// again if the colours that the slots depend on are the same.
func (p *Palette) WithTheme(th theme.Theme) *Palette {
	p, th = p.orDefault(), th.Complete()
	if p.ansi != nil || !slices.Equal(th.AgentHues, p.theme.AgentHues) ||
		colormath.ToRGB(th.Background) != p.space.background.RGB || colormath.ToRGB(th.Foreground) != p.space.text.RGB ||
		p.space.indexed && !slices.Equal(tonesOf(th), p.space.tones) {
		return New(th, p.profile)
	}
	next := *p
	th.AgentHues = p.theme.AgentHues
	next.theme, next.tones, next.series = th, sync.OnceValue(next.solveTones), new(seriesCache)
	next.otherDepth = next.solveOtherDepth(nil)
	return &next
}

func (p *Palette) chooseANSI() {
	p.ansi = &ansiTable{space: p.space}
	for index, c := range p.theme.ANSI {
		p.ansi.colors = append(p.ansi.colors, newPoint(Ink{colormath.ToRGB(c), index}))
	}
	slots := p.ansi.slots(p.space.slotLimits(0, p.theme.AgentHues).hue)
	for stage := range p.stages {
		p.stages[stage] = func() []Swatch { return slots }
	}
}

// solve solves the first stage now, and the rest when first used. An effort over 1 is for the built-in themes.
func (p *Palette) solve(effort int) {
	var first []point
	if p.space.indexed {
		p.space, first = solveIndexed(p.space, p.otherDepth().Slots(stageEnds[0]), effort)
	} else {
		p.space, first = solveFirstStage(p.space.background.RGB, p.space.text.RGB, p.theme.AgentHues, effort)
	}
	p.names = sync.OnceValue(func() []point { return solveNames(p.space, 1) })
	p.stages[0] = sync.OnceValue(func() []Swatch { return markRepeats(p.space.swatches(nil, first)) })
	for stage := 1; stage < len(stageEnds); stage++ {
		p.stages[stage] = sync.OnceValue(func() []Swatch { return p.solveUpTo(stageEnds[stage], p.stages[stage-1](), max(1, effort/12)) })
	}
}

func (p *Palette) solveUpTo(end int, earlier []Swatch, effort int) []Swatch {
	fixed := make([]point, len(earlier))
	for i, s := range earlier {
		fixed[i] = newPoint(s.Fill)
	}
	t := slotTask(p.space, p.theme.AgentHues, fixed, end, effort)
	if p.space.indexed {
		t = indexedTask(p.space, p.otherDepth().Slots(end), fixed, effort)
	}
	return markRepeats(p.space.swatches(earlier, solveLaterStage(p.space, t)))
}

// Theme is the completed theme that the palette was solved for.
func (p *Palette) Theme() theme.Theme {
	th := p.orDefault().theme
	th.AgentHues = slices.Clone(th.AgentHues)
	return th
}

// Profile is the colour profile that the palette was solved for.
func (p *Palette) Profile() colorprofile.Profile { return p.orDefault().profile }

// Slot is the swatch of the k-th agent, from 0. No two slots share both colour
// and mark.
func (p *Palette) Slot(k int) Swatch {
	p, k = p.orDefault(), max(k, 0)
	stage := 0
	for stage < len(stageEnds)-1 && k >= stageEnds[stage] {
		stage++
	}
	slots := p.stages[stage]()
	swatch := slots[k%Size]
	if p.profile < colorprofile.ANSI {
		swatch.Mark = Mark(k)
	} else if k >= Size {
		perLap, earlier := 0, 0
		for i := range slots {
			if i == k%Size {
				earlier = perLap
			}
			if slots[i].Accent.RGB == swatch.Accent.RGB {
				perLap++
			}
		}
		swatch.Mark = Mark(k/Size*perLap + earlier)
	}
	return swatch
}

// terminalPurple leans to magenta, or many schemes would draw purple as their blue.
var terminalPurple = colormath.RGB{R: 0xc8, G: 0x5e, B: 0xf5}

// Preferred is the swatch for a colour that an agent asks for. Hex keeps its hue
// and moves only as far as reading needs. Names are solved together, so that
// they stay both recognisable and apart.
func (p *Palette) Preferred(pref Preference) Swatch {
	p = p.orDefault()
	name, c := pref.Name, pref.RGB
	// A theme's own colours are for text, and as fills they would be near black or white.
	if own := p.themeColor(name); own != nil && !p.space.fills {
		name, c = "", colormath.ToRGB(own)
		if p.space.indexed {
			return p.space.swatch(nearestInHue(p.space.texts(), p.space.admitted(c)), nil)
		}
	} else if i := synonymIndex(name); i >= 0 {
		name = synonyms[i].means
	}
	named := nameIndex(name)
	switch {
	case p.ansi != nil && name == "white":
		return p.ansi.preferred(colormath.TextOn(p.theme.Background))
	case p.ansi != nil && name == "purple":
		return p.ansi.preferred(terminalPurple)
	case p.ansi != nil:
		return p.ansi.preferred(c)
	case named >= 0:
		return p.space.swatch(p.names()[named].Ink, nil)
	case p.space.indexed:
		return p.space.swatch(nearestInHue(p.space.choices(), p.space.admitted(c)), nil)
	default:
		return p.space.swatch(direct(p.space.admitted(c)), nil)
	}
}

// AccentOn is a swatch's colour for text on another background, such as a selected
// row. It keeps its hue and changes only as far as reading needs. A nil background
// is the theme's.
func (p *Palette) AccentOn(s Swatch, background color.Color) Ink {
	if background == nil {
		return s.Accent
	}
	p = p.orDefault()
	ground := colormath.ToRGB(background)
	if basic, isBasic := background.(ansi.BasicColor); isBasic && int(basic) < len(p.theme.ANSI) {
		ground = colormath.ToRGB(p.theme.ANSI[basic])
	}
	if ground == p.space.background.RGB {
		return s.Accent
	}
	if colormath.Contrast(s.Fill, ground) >= colormath.Readable {
		return s.Fill
	}
	lifted := colormath.Lift(s.Fill, ground, colormath.Readable)
	var choices []point
	switch {
	case p.ansi != nil:
		choices = p.ansi.colors
	case p.space.indexed:
		choices = p.space.indices()
	default:
		return direct(lifted)
	}
	readable := slices.DeleteFunc(slices.Clone(choices), func(c point) bool { return colormath.Contrast(c.RGB, ground) < colormath.Readable })
	if len(readable) == 0 {
		return mostContrasting(choices, ground)
	}
	return nearestInHue(readable, lifted)
}

func (p *Palette) themeColor(name string) color.Color {
	switch name {
	case "success":
		return p.theme.Success
	case "warning":
		return p.theme.Warning
	case "error":
		return p.theme.Error
	}
	return nil
}
