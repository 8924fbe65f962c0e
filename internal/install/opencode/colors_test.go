package opencode

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/host/claudetheme"
	"github.com/agenthue/agenthue/internal/install/installtest"
	"github.com/agenthue/agenthue/palette"
)

func TestOpencodeColorsSuitBothModes(t *testing.T) {
	for _, dark := range []bool{true, false} {
		var swatches []palette.Swatch
		for _, c := range opencodeColors(4, nil, claudetheme.UsualTerminal(dark)) {
			swatches = append(swatches, palette.Swatch{Fill: claudetheme.Direct(c)})
			if colormath.Contrast(c, claudetheme.UsualTerminal(dark).Background) < colormath.Readable || colormath.Contrast(c, claudetheme.UsualTerminal(!dark).Background) < 3 {
				t.Errorf("dark %v: %s has too little contrast", dark, c)
			}
		}
		if got := palette.Measure(swatches); len(swatches) != 4 || !got.Meets(palette.Floor{Separation: 25, WorstView: 11}) {
			t.Errorf("dark %v: %.1f / %.1f", dark, got.Separation, got.WorstView)
		}
	}
}

// chosen returns the colours that the plugin has.
func chosen(h *installtest.Home) gjson.Result {
	_, value, _ := strings.Cut(h.Tree()[config+folder+"/colors.js"], "export const colors =")
	return gjson.Parse(value)
}

func TestThePersonsColorsStay(t *testing.T) {
	const own = `{"mode": {"plan": {"color": "#ff0000"}}}`
	h := installtest.New(t, map[string]string{
		config + "config.json":       `{"agent": {"build": {"color": "accent"}}}`,
		config + "agents/general.md": "---\ndescription: Mine\ncolor: '#3380ff'\n---\nWork.\n",
		config + "opencode.json":     own,
	}, Installer{})
	notes := strings.Join(h.Plans(false)[0].Notes, " ")
	if !strings.Contains(notes, "no longer move: explore.") || !strings.Contains(notes, "gave them: build, plan, general.") {
		t.Errorf("the notes are %q", notes)
	}
	h.Install()
	if got := chosen(h).Get("@keys").Raw; got != `["explore"]` || h.Tree()[config+"opencode.json"] != own {
		t.Errorf("chose colours for %s, and left %s", got, h.Tree()[config+"opencode.json"])
	}
}

func TestOurColorsKeepClearOfThePersons(t *testing.T) {
	h := installtest.New(t, nil, Installer{})
	h.Install()
	own := chosen(h).Get("build").Str
	if c, _ := colormath.ParseHex(own); colormath.Contrast(c, claudetheme.UsualTerminal(true).Background) < colormath.Readable {
		t.Errorf("with no terminal to ask, %s does not suit a dark one", own)
	}
	h.Write(config+"opencode.jsonc", `{"agents": {"explore": {"color": "`+own+`"}}}`)
	h.Install()
	var swatches []palette.Swatch
	for _, hex := range append(chosen(h).Get("@values").Array(), gjson.Result{Str: own}) {
		c, err := colormath.ParseHex(hex.Str)
		h.Check(err)
		swatches = append(swatches, palette.Swatch{Fill: claudetheme.Direct(c)})
	}
	if got := palette.Measure(swatches); len(swatches) != 4 || !got.Meets(palette.Floor{Separation: 16, WorstView: 8}) {
		t.Errorf("%s and %s are %.1f / %.1f apart", chosen(h), own, got.Separation, got.WorstView)
	}
}

func TestTheColorsOfEarlierVersionsLeaveTheSettings(t *testing.T) {
	const old = `{"agent": {"build": {"color": "#3c80ff"}, "plan": {"color": "#b36eb3"}, "general": {"color": "#00a26e", "steps": 9}, "explore": {"color": "#c47f00"}, "mine": {"color": "#c47f00"}}}`
	h := installtest.New(t, map[string]string{config + "opencode.jsonc": old}, Installer{})
	h.Install()
	h.Expect(config+"opencode.jsonc", "agent|@ugly", `{"general":{"steps":9},"mine":{"color":"#c47f00"}}`)
}
