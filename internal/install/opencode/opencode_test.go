package opencode

import (
	"testing"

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

func TestThePersonsColorsStay(t *testing.T) {
	const settings = ".config/opencode/opencode.json"
	h := installtest.New(t, map[string]string{
		".config/opencode/config.json":       `{"agent": {"build": {"color": "accent"}}}`,
		".config/opencode/agents/general.md": "---\ndescription: Mine\ncolor: '#3380ff'\n---\nWork.\n",
		settings:                             `{"mode": {"plan": {"color": "#ff0000"}}}`,
	}, Installer{})
	h.Install()
	h.Expect(settings, "agent|@keys", `["explore"]`)
}
