package page

import (
	"fmt"
	"strings"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/colormath"
)

// colorRules is the CSS for a dark and a light scheme. The team's theme is one of
// them, and a built-in theme the other. Printing uses the light one.
func colorRules(team *agenthue.Team, rows []*row) string {
	own := team.Palette().Theme()
	dark, light := own, own.Opposite()
	if !own.IsDark() {
		dark, light = light, dark
	}
	defer team.SetTheme(own)
	team.SetTheme(dark)
	darkRules := schemeRules(team, rows)
	team.SetTheme(light)
	return schemeRules(team, rows) + "@media screen and (prefers-color-scheme:dark){\n" + darkRules + "}\n"
}

func schemeRules(team *agenthue.Team, rows []*row) string {
	var css strings.Builder
	th, tones, rgb := team.Palette().Theme(), team.Palette().Tones(), colormath.ToRGB
	// The tones are readable on the background. Code lies on a panel, so it gets a text colour of its own.
	panel := colormath.Mix(th.Background, tones.Text, 7)
	fmt.Fprintf(&css, ":root{--background:%s;--text:%s;--muted:%s;--success:%s;--warning:%s;--error:%s;--rule:%s;--panel:%s;--on-panel:%s}\n",
		rgb(th.Background), rgb(tones.Text), rgb(tones.Muted), rgb(tones.Success), rgb(tones.Warning), rgb(tones.Error),
		colormath.Mix(th.Background, tones.Text, 20), panel, colormath.Lift(tones.Text, panel, colormath.Readable))
	for _, r := range rows {
		s := team.Identity(r.Agent.ID).Swatch()
		fmt.Fprintf(&css, ".%s{--accent:%s;--fill:%s;--on-fill:%s;--mark:\"%s\"}\n", r.key, s.Accent.RGB, s.Fill.RGB, s.Text.RGB, s.Mark)
	}
	return css.String()
}
