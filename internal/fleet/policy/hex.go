package policy

import (
	"image/color"
	"strings"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

// portableContrast is what written hex reaches on both black and white, since a
// definition is seen on other people's terminals. WCAG 2 asks it of large text.
const portableContrast = 3

// readableOn keeps c's hue, and moves it as far as a background needs, or any if that is nil.
func readableOn(c colormath.RGB, background *theme.Theme) colormath.RGB {
	if background != nil {
		return colormath.Lift(c, background.Background, colormath.Readable)
	}
	return colormath.Lift(colormath.Lift(c, color.White, portableContrast), color.Black, portableContrast)
}

// hexChoices are the colours for agents whose host takes hex. The earliest lie furthest apart.
func hexChoices(background *theme.Theme) (choices []string) {
	if background == nil {
		return strings.Fields(portableColors)
	}
	for _, swatch := range palette.New(*background, colorprofile.TrueColor).Slots(palette.Size) {
		choices = append(choices, readableOn(swatch.Accent.RGB, background).String())
	}
	return choices
}

// portableColors all reach [portableContrast]. TestPortableColors solves them.
const portableColors = `
#3c87ff #878700 #b4005a #007878 #b47869 #693cc3 #ff4bb4 #875a0f #3ca587 #3c5a87 #ff4b3c #a587d2 #d21e3c #b44bc3 #876996 #4b693c
#a5874b #d27887 #5a69f0 #874b69 #a55a5a #a51e87 #b478a5 #c34b78 #695aa5 #69692d #0f694b #ff5a78 #3c96b4 #0078c3 #c31e00 #4ba51e
#8778e1 #a5694b #d20f96 #4b9669 #b46987 #965a87 #f01e96 #c30f4b #b45a00 #00872d #b45aa5 #69875a #695a1e #d25a5a #b42d78 #c35a3c
#e1694b #e16996 #963c5a #a53c4b #c38700 #005ae1 #1e96ff #6987c3 #2d9687 #e13cb4 #69781e #4b78ff #c31eb4 #d24bd2 #96965a #2d87d2`
