package policy

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/palette"
)

func meaning(color string) (palette.Preference, bool) {
	if color == "" {
		return palette.Preference{}, false
	}
	pref, err := palette.ParsePreference(color)
	return pref, err == nil
}

// nearestAccepted is the value that the host takes and that is most like color,
// or "" if color means nothing.
func nearestAccepted(h *fleet.Host, color string) string {
	word := strings.ToLower(color)
	switch {
	case word == "":
		return ""
	case h.Accepts(word):
		if strings.HasPrefix(color, "#") {
			return color
		}
		return word
	}
	pref, known := meaning(asHex(word))
	if css, isCSS := colornames.Map[strings.NewReplacer("-", "", "_", "", " ", "").Replace(word)]; !known && isCSS {
		pref.RGB, known = colormath.ToRGB(css), true
	}
	if !known && len(word) == len("rrggbb") {
		pref, known = meaning("#" + word)
	}
	switch {
	case !known:
		return nearestAccepted(h, misspeltName(word))
	case h.TakesHex:
		return pref.RGB.String()
	}
	return hueName(pref.RGB)
}

// asHex reads the other ways in which web pages write a colour.
func asHex(word string) string {
	switch {
	case strings.HasPrefix(word, "rgb(") || strings.HasPrefix(word, "rgba("):
		var c colormath.RGB
		_, channels, _ := strings.Cut(word, "(")
		if _, err := fmt.Sscan(strings.NewReplacer(",", " ", ")", " ").Replace(channels), &c.R, &c.G, &c.B); err == nil {
			return c.String()
		}
	case strings.HasPrefix(word, "#") && len(word) == len("#rrggbbaa"):
		return word[:len("#rrggbb")]
	case word == "emerald": // Tailwind's, as is sky
		return "#10b981"
	case word == "sky":
		return "#0ea5e9"
	}
	return word
}

// misspeltName finds the colour in "gren" or "deep-purple".
func misspeltName(word string) string {
	parts := strings.FieldsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
	for _, part := range slices.Backward(parts) {
		if slices.Contains(palette.ColorNames(), part) {
			return part
		}
	}
	return text.Likely(word, palette.ColorNames())
}

// hueName is the one of Claude Code's eight that people would call c. It goes by
// hue, because by distance navy is nearer to purple than to blue.
func hueName(c colormath.RGB) string {
	if max(c.R, c.G, c.B)-min(c.R, c.G, c.B) < 8 {
		return ""
	}
	for _, band := range [...]struct {
		below float64
		name  string
	}{{12, "red"}, {42, "orange"}, {70, "yellow"}, {165, "green"}, {200, "cyan"}, {248, "blue"}, {305, "purple"}, {346, "pink"}} {
		if c.Hue() < band.below {
			return band.name
		}
	}
	return "red"
}
