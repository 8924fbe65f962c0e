package palette

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/text"
)

// Preference is a colour that an agent asks for: a name or a hex value.
// Two spellings of one colour give equal preferences.
type Preference struct {
	Name string // in lower case; empty for hex

	// RGB is the hex value, or what the name means apart from any theme.
	RGB colormath.RGB
}

// ParsePreference reads one of the [ColorNames], #rrggbb or #rgb, in any case.
func ParsePreference(s string) (Preference, error) {
	word := strings.ToLower(strings.TrimSpace(s))
	if strings.HasPrefix(word, "#") {
		c, err := colormath.ParseHex(word)
		return Preference{RGB: c}, err
	}
	if i := nameIndex(word); i >= 0 {
		return Preference{word, unpack(namedColors[i].rgb)}, nil
	}
	if i := synonymIndex(word); i >= 0 {
		return Preference{word, unpack(namedColors[nameIndex(synonyms[i].means)].rgb)}, nil
	}
	return Preference{}, fmt.Errorf("%w, or #rrggbb", text.Unknown("colour", s, ColorNames()))
}

// String is the name, or else the hex value.
func (p Preference) String() string {
	if p.Name != "" {
		return p.Name
	}
	return p.RGB.String()
}

// ColorNames lists the names that [ParsePreference] knows.
func ColorNames() []string {
	var names []string
	for _, c := range namedColors {
		names = append(names, c.name)
	}
	for _, s := range synonyms {
		names = append(names, s.name)
	}
	return names
}

type synonym struct{ name, means string }

// All but grey are opencode's roles. A theme has its own colours for the last three.
var synonyms = [...]synonym{
	{"grey", "gray"},
	{"primary", "blue"},
	{"secondary", "purple"},
	{"accent", "pink"},
	{"info", "cyan"},
	{"success", "green"},
	{"warning", "yellow"},
	{"error", "red"},
}

func synonymIndex(name string) int {
	return slices.IndexFunc(synonyms[:], func(s synonym) bool { return s.name == name })
}

func unpack(v uint32) colormath.RGB {
	return colormath.RGB{R: uint8(v >> 16), G: uint8(v >> 8), B: uint8(v)}
}
