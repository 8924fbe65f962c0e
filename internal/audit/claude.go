package audit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/claudetheme"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/palette"
)

func claudeScreen(sc screen, settings *Settings) (screen, error) {
	followed := "light"
	if sc.terminal.IsDark() {
		followed = "dark"
	}
	own := claudetheme.Builtin(followed, sc.terminal.ANSI)
	sc.advice = installAdvice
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
	sc.floor = floorFor
	if sc.profile == colorprofile.ANSI256 && !sc.terminal.IsDark() {
		sc.floor = func(int) palette.Floor { return palette.Floor{Separation: 14, WorstView: 5} }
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
