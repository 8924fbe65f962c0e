package claudeplugin

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/host/claudetheme"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/palette"
)

// Badge is how the plugin draws an agent or a folder.
type Badge struct {
	Style Style  `json:"style"`
	Mark  string `json:"mark"` // one column, before the name: a space, unless others have this colour
	Label string `json:"label"`
}

// Style is the properties of the host's Text element.
type Style struct {
	Color      string `json:"color"`
	Background string `json:"backgroundColor,omitempty"`
	Bold       bool   `json:"bold,omitempty"`
	Inverse    bool   `json:"inverse,omitempty"`
}

// newBadge gives the badge a mark only if one of the others on the screen looks like it.
func newBadge(id agenthue.Identity, onScreen []agenthue.Identity) Badge {
	const alike = 10
	swatch := id.Swatch()
	badge := Badge{Style{Color: textColor(swatch.Text), Background: textColor(swatch.Fill)}, " ", id.Label()}
	if swatch.Reverse {
		badge.Style = Style{Color: textColor(swatch.Fill), Inverse: true}
	}
	badge.Style.Bold = id.BadgeStyle().GetBold()
	isAlike := func(other agenthue.Identity) bool {
		return other.Name() != id.Name() && colormath.CIEDE2000(other.BadgeFill(), id.BadgeFill()) < alike
	}
	if swatch.Mark != palette.Mark(0) && slices.ContainsFunc(onScreen, isAlike) {
		shape, _ := utf8.DecodeRuneInString(swatch.Mark)
		badge.Mark = string(shape)
	}
	return badge
}

func textColor(c palette.Ink) string {
	if c.Index >= 0 {
		return fmt.Sprintf("ansi256(%d)", c.Index)
	}
	return c.String()
}

// Profile is how many colours the host draws with, given its environment. Where it rounds
// to 256, badges are solved for those, since rounding could make two of them one.
func Profile(env project.Env, environ []string) colorprofile.Profile {
	hasTrueColor := env("COLORTERM") == "truecolor" || colorprofile.Env(environ) == colorprofile.TrueColor
	if hasTrueColor && !claudetheme.RoundsInTmux(env) {
		return colorprofile.TrueColor
	}
	return colorprofile.ANSI256
}
