package audit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/claudetheme"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

// Settings say where to find a person's own settings for a host.
type Settings struct {
	Env          project.Env
	Project      string
	FixesProfile bool // keep the palette's profile, even where the host would round
}

// A screen is where declared colours are seen: in a host, or else in agenthue.
type screen struct {
	host      *host.Host
	hostTheme string
	terminal  theme.Theme
	profile   colorprofile.Profile
	draw      func(palette.Preference) palette.Swatch
	advice    string
}

func screenOf(h *host.Host, p *palette.Palette, settings *Settings) (screen, error) {
	sc := screen{host: h, terminal: p.Theme(), profile: p.Profile()}
	switch {
	case h == nil || sc.profile == colorprofile.ANSI: // How hosts get by with 16 colours is not known.
		sc.host, sc.draw = nil, func(pref palette.Preference) palette.Swatch {
			if pref.Name == "" && sc.profile == colorprofile.TrueColor {
				return exactly(pref.RGB, sc.profile)
			}
			return p.Preferred(pref)
		}
	case h == host.Claude:
		return claudeScreen(sc, settings)
	default:
		themes := h.Colors.Themes
		own := themes[max(0, slices.IndexFunc(themes, func(t host.Theme) bool { return t.Dark == sc.terminal.IsDark() }))]
		sc.hostTheme, sc.draw = own.Name, func(pref palette.Preference) palette.Swatch {
			shade, _ := colormath.ParseHex(h.Colors.Shade(own, pref.String()))
			swatch := exactly(shade, sc.profile)
			swatch.AsBadge = h == host.Pi
			return swatch
		}
	}
	return sc, nil
}

// exactly is a colour that is not made readable, only fitted to the profile.
func exactly(c colormath.RGB, profile colorprofile.Profile) palette.Swatch {
	fill := claudetheme.Direct(colormath.ToRGB(profile.Convert(c)))
	return palette.Swatch{Accent: fill, Fill: fill, Text: claudetheme.Direct(colormath.TextOn(fill)), Mark: palette.Mark(0)}
}

func claudeScreen(sc screen, settings *Settings) (screen, error) {
	followed := "light"
	if sc.terminal.IsDark() {
		followed = "dark"
	}
	own := claudetheme.Builtin(followed, sc.terminal.ANSI)
	sc.advice = `"agenthue install" mends this for each person who runs it, as "agenthue audit --user" then shows.`
	if settings != nil {
		chosen, err := claudetheme.ReadSettings(settings.Env, settings.Project)
		if err == nil && chosen.Theme != claudetheme.Auto {
			own, err = claudetheme.Load(chosen.Theme, settings.Env, sc.terminal.ANSI)
		}
		if err != nil && !errors.Is(err, claudetheme.ErrNotFound) {
			return sc, err
		}
		if !settings.FixesProfile && claudetheme.RoundsInTmux(chosen.Env) {
			sc.profile = colorprofile.ANSI256
		}
		if own.IsDark() != sc.terminal.IsDark() {
			sc.terminal = claudetheme.UsualTerminal(own.IsDark())
		}
		sc.advice = adviceFor(chosen, own, sc.profile, err)
	}
	badges := own.Badges(sc.profile)
	sc.hostTheme, sc.draw = text.Line(own.Name), func(pref palette.Preference) palette.Swatch {
		return badges[slices.Index(host.Claude.Colors.Names, pref.Name)]
	}
	return sc, nil
}

// adviceFor says what install needs in order to mend a person's shades.
func adviceFor(chosen claudetheme.Settings, own claudetheme.Theme, profile colorprofile.Profile, notFound error) string {
	switch {
	case chosen.ProjectFile != "":
		return fmt.Sprintf(`"agenthue install" mends this, once %s no longer chooses the theme.`, text.Line(chosen.ProjectFile))
	case chosen.Theme == claudetheme.Auto || notFound != nil:
		return `"agenthue install" mends this, once you choose dark or light with /theme.`
	case profile == colorprofile.ANSI256 && (own.IsANSI() || !own.IsDark()):
		return `"agenthue install --profile 256" mends this.`
	case own.IsANSI():
		return `"agenthue install --profile truecolor" mends this, with colours beyond the terminal's 16.`
	}
	return `"agenthue install" mends this.`
}
