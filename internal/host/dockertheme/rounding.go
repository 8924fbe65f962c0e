package dockertheme

import (
	"math"

	"github.com/charmbracelet/colorprofile"
	"github.com/lucasb-eyer/go-colorful"

	"github.com/agenthue/agenthue/colormath"
)

// drawn is a colour as the host shows it. At 256 colours that is the nearest colour of
// xterm's cube or the nearest grey, whichever lies nearer in HSLuv. The host has this rule
// from charmbracelet/x/ansi with go-colorful 1.3. Version 1.5 of go-colorful measures HSLuv
// otherwise, and we may be built with either.
func drawn(c colormath.RGB, profile colorprofile.Profile) colormath.RGB {
	if profile != colorprofile.ANSI256 {
		return colormath.ToRGB(profile.Convert(c))
	}
	cube := colormath.RGB{R: cubeLevel(c.R), G: cubeLevel(c.G), B: cubeLevel(c.B)}
	const darkest, step, lightest = 8, 10, 238
	mean := (int(c.R) + int(c.G) + int(c.B)) / 3
	level := uint8(min(lightest, darkest+max(0, mean-darkest+step/2)/step*step))
	grey := colormath.RGB{R: level, G: level, B: level}
	h, s, l := hsluv(c)
	distance := func(to colormath.RGB) float64 {
		toH, toS, toL := hsluv(to)
		return math.Hypot((h-toH)/100, math.Hypot(s-toS, l-toL))
	}
	if distance(grey) < distance(cube) {
		return grey
	}
	return cube
}

func hsluv(c colormath.RGB) (h, s, l float64) {
	converted, _ := colorful.MakeColor(c)
	return converted.HSLuv()
}

// cubeLevel is the nearest of the six values that a channel has in the cube.
func cubeLevel(value uint8) uint8 {
	nearest := 0
	for _, level := range [...]int{95, 135, 175, 215, 255} {
		if 2*int(value) >= nearest+level {
			nearest = level
		}
	}
	return uint8(nearest)
}
