package colormath_test

import (
	"encoding/json"
	"fmt"
	"image/color"
	"math"
	"testing"

	"github.com/lucasb-eyer/go-colorful"
	"pgregory.net/rapid"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/testkit/property"
)

func hex(s string) colormath.RGB {
	c, err := colormath.ParseHex(s)
	if err != nil {
		panic(err)
	}
	return c
}

func drawColor(t *rapid.T, label string) colormath.RGB {
	return rapid.Make[colormath.RGB]().Draw(t, label)
}

func TestKnownValues(t *testing.T) {
	black, white, red := hex("#000"), hex("#FFF"), hex("#ff0000")
	l, a, b := colormath.Lab(red)
	for name, pair := range map[string][2]float64{
		"luminance of red":  {colormath.Luminance(red), 0.2126},
		"black on white":    {colormath.Contrast(black, white), 21},
		"#777777 on white":  {colormath.Contrast(hex("#777777"), white), 4.48},
		"#767676 on white":  {colormath.Contrast(white, hex("#767676")), 4.54},
		"blue on white":     {colormath.Contrast(color.RGBA{B: 255, A: 255}, white), 8.59},
		"CIEDE2000 range":   {colormath.CIEDE2000(black, white), 100},
		"CIE76 red to blue": {colormath.CIE76(red, hex("#00f")), 176.31},
		"L of red":          {l, 53.24},
		"a of red":          {a, 80.09},
		"b of red":          {b, 67.20},
	} {
		if math.Abs(pair[0]-pair[1]) > 0.006 {
			t.Errorf("%s = %.3f, want %v", name, pair[0], pair[1])
		}
	}
}

func TestColourBlindViews(t *testing.T) {
	for vision, want := range map[colormath.Vision]string{colormath.Normal: "#ff0000", colormath.Protan: "#6d5f00", colormath.Deutan: "#a39000", colormath.Tritan: "#ff000f"} {
		if got := vision.See(hex("#f00")).String(); got != want {
			t.Errorf("%s sees red as %s, want %s", vision, got, want)
		}
	}
	red, green := hex("#dc2626"), hex("#5b8000")
	if normal, deutan := colormath.Normal.Distance(red, green), colormath.Deutan.Distance(red, green); normal < 50 || deutan > 10 {
		t.Errorf("red to green is %.1f, and %.1f without green cones", normal, deutan)
	}
}

func TestParseHexRejects(t *testing.T) {
	for _, s := range []string{"", "red", "#12", "#12345", "#1234567", "#ggg", "123456", "#12345g", "#+1+2+3"} {
		if c, err := colormath.ParseHex(s); err == nil {
			t.Errorf("%q parsed as %s", s, c)
		}
	}
}

func TestHueAgreesWithGoColorful(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		c := drawColor(t, "c")
		reference, _ := colorful.MakeColor(c)
		if want, _, _ := reference.Hsl(); math.Abs(c.Hue()-want) > 1e-6 {
			t.Fatalf("hue %v, want %v", c.Hue(), want)
		}
	})
}

func TestLiftReadsKeepsHueAndStopsThere(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		c, background := drawColor(t, "c"), drawColor(t, "background")
		got := colormath.Lift(c, background, colormath.Readable)
		span := func(c colormath.RGB) uint8 { return max(c.R, c.G, c.B) - min(c.R, c.G, c.B) }
		turn := math.Abs(got.Hue() - c.Hue())
		switch contrast := colormath.Contrast(got, background); {
		case contrast < colormath.Readable:
			t.Fatalf("%s has contrast %.2f", got, contrast)
		case colormath.Contrast(c, background) >= colormath.Readable && got != c:
			t.Fatalf("a readable colour became %s", got)
		case got != c && contrast > 4.65:
			t.Fatalf("%s overshoots to %.2f", got, contrast)
		case span(got) > 30 && min(turn, 360-turn) > 3:
			t.Fatalf("%s turned by %.0f°", got, turn)
		}
	})
}

func TestEveryGreyHasReadableText(t *testing.T) {
	for v := range 256 {
		grey := colormath.RGB{uint8(v), uint8(v), uint8(v)}
		for _, text := range []colormath.RGB{colormath.TextOn(grey), colormath.Muted(colormath.TextOn(grey), grey), colormath.Lift(grey, grey, colormath.Readable)} {
			if colormath.Contrast(text, grey) < colormath.Readable {
				t.Errorf("%s does not read on %s", text, grey)
			}
		}
	}
	if got := colormath.Lift(hex("#f00"), hex("#777"), 10); got != hex("#000") {
		t.Errorf("an unreachable ratio gave %s", got)
	}
}

func ExampleLift() {
	yellow, _ := colormath.ParseHex("#ffff00")
	onWhite := colormath.Lift(yellow, color.White, colormath.Readable)
	fmt.Printf("%s %.2f\n", onWhite, colormath.Contrast(onWhite, color.White))
	// Output: #7a7a00 4.55
}

func TestWhatMarshalsUnmarshals(t *testing.T) {
	type pair struct {
		Color  colormath.RGB
		Vision colormath.Vision
	}
	want, got := pair{colormath.RGB{R: 1, G: 2, B: 255}, colormath.Deutan}, pair{}
	encoded, _ := json.Marshal(want)
	if err := json.Unmarshal(encoded, &got); err != nil || got != want {
		t.Errorf("%s came back as %v: %v", encoded, got, err)
	}
	for _, bad := range []string{`{"Color":"red"}`, `{"Vision":"x-ray"}`} {
		if json.Unmarshal([]byte(bad), &got) == nil {
			t.Errorf("%s was accepted", bad)
		}
	}
}

func TestParseHexIsStrict(t *testing.T) {
	for _, bad := range []string{"", "#", "fff", "#ffff", "#12345", "#ffffffff", "#ff fff", "#+1+2+3", "#代"} {
		if c, err := colormath.ParseHex(bad); err == nil {
			t.Errorf("%q gave %s", bad, c)
		}
	}
}

func TestNilIsBlackAndAnUnknownVisionIsNormal(t *testing.T) {
	odd := colormath.Vision(9)
	if colormath.Contrast(nil, color.White) != 21 || odd.String() != "normal" || odd.See(color.White) != colormath.ToRGB(color.White) {
		t.Error("they are not")
	}
}
