package render

import (
	"bufio"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/runteam"
	"github.com/agenthue/agenthue/theme"
)

func TestJSONGivesTheColourThatIsDrawn(t *testing.T) {
	light, err := theme.Builtin("catppuccin-latte")
	if err != nil {
		t.Fatal(err)
	}
	for isBadge, profile := range map[bool]colorprofile.Profile{false: colorprofile.TrueColor, true: colorprofile.ANSI256} {
		var out strings.Builder
		team := agenthue.NewTeam(agenthue.WithTheme(light), agenthue.WithProfile(profile))
		p := &Printer{Out: bufio.NewWriter(&out), Run: runteam.New(team, nil), IsJSON: true}
		emitter := run.Emitter{Sink: p}
		emitter.Join(run.AgentInfo{ID: "a"})
		emitter.Emit(run.Event{Kind: run.Message, Agent: "a", Text: "Hello."})
		_ = p.CaughtUp()
		line := gjson.Parse(out.String())
		if line.Get("accent").Str != team.Identity("a").Swatch().Fill.String() || line.Get("as_badge").Bool() != isBadge {
			t.Errorf("%v: %s", profile, line)
		}
	}
}
