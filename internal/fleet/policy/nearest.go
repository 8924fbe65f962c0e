package policy

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

// meaning parses a colour's name or hex. It is false for anything else.
func meaning(color string) (palette.Preference, bool) {
	if color == "" {
		return palette.Preference{}, false
	}
	pref, err := palette.ParsePreference(color)
	return pref, err == nil
}

// nearestAccepted is the value that a host takes and that is most like color, or
// "" if color means nothing. A colour given in numbers is kept. A name that must
// become hex is made readable, as [hexForName] says.
func nearestAccepted(colors *host.Colors, color string, background *theme.Theme) string {
	word := strings.ToLower(color)
	switch {
	case word == "":
		return ""
	case colors.Accepts(word) && word[0] == '#':
		return color
	case colors.Accepts(word):
		return word
	}
	rgb, isExact := parseNumbers(word)
	if !isExact {
		var known bool
		if rgb, known = parseName(word); !known {
			return nearestAccepted(colors, misspeltName(word), background)
		}
	}
	switch {
	case !colors.TakesHex:
		return nearestHue(colors, rgb)
	case isExact:
		return rgb.String()
	}
	return hexForName(word, rgb, background)
}

// parseNumbers reads the ways in which web pages write a colour.
func parseNumbers(word string) (c colormath.RGB, ok bool) {
	if name, channels, _ := strings.Cut(word, "("); name == "rgb" || name == "rgba" {
		_, err := fmt.Sscan(strings.NewReplacer(",", " ", ")", " ").Replace(channels), &c.R, &c.G, &c.B)
		return c, err == nil
	}
	switch {
	case word[0] == '#' && len(word) == len("#rrggbbaa"):
		word = word[:len("#rrggbb")]
	case word[0] != '#' && len(word) == len("rrggbb"):
		word = "#" + word
	}
	c, err := colormath.ParseHex(word)
	return c, err == nil
}

func parseName(word string) (colormath.RGB, bool) {
	switch word {
	case "emerald": // Tailwind's, as is sky
		word = "#10b981"
	case "sky":
		word = "#0ea5e9"
	}
	if pref, known := meaning(word); known {
		return pref.RGB, true
	}
	css, isCSS := colornames.Map[strings.NewReplacer("-", "", "_", "", " ", "").Replace(word)]
	return colormath.ToRGB(css), isCSS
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

// nearestHue is the host's name for c, or "" for a grey. It goes by hue, because
// by distance navy is nearer to purple than to blue.
func nearestHue(colors *host.Colors, c colormath.RGB) string {
	if max(c.R, c.G, c.B)-min(c.R, c.G, c.B) < 8 {
		return ""
	}
	if name := hueName(c.Hue()); slices.Contains(colors.Choices, name) {
		return name
	}
	turn := func(name string) float64 {
		pref, _ := meaning(name)
		return math.Abs(math.Remainder(pref.RGB.Hue()-c.Hue(), 360))
	}
	return slices.MinFunc(colors.Choices, func(a, b string) int { return cmp.Compare(turn(a), turn(b)) })
}

// hueName is what people call a hue.
func hueName(hue float64) string {
	for _, band := range [...]struct {
		below float64
		name  string
	}{{12, "red"}, {42, "orange"}, {70, "yellow"}, {165, "green"}, {200, "cyan"}, {248, "blue"}, {305, "purple"}, {346, "pink"}} {
		if hue < band.below {
			return band.name
		}
	}
	return "red"
}
