package cie

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lucasb-eyer/go-colorful"
)

// From table 1 of Sharma, Wu and Dalal (2005), which probes the formula's edge cases.
func TestDistanceMatchesPublishedValues(t *testing.T) {
	for _, row := range [][7]float64{
		{50, 2.6772, -79.7751, 50, 0, -82.7485, 2.0425},
		{50, 3.1571, -77.2803, 50, 0, -82.7485, 2.8615},
		{50, 2.8361, -74.0200, 50, 0, -82.7485, 3.4412},
		{50, -1.3802, -84.2814, 50, 0, -82.7485, 1.0000},
		{50, 0, 0, 50, -1, 2, 2.3669},
		{50, 2.49, -0.001, 50, -2.49, 0.0009, 7.1792},
		{50, 2.49, -0.001, 50, -2.49, 0.0010, 7.1792},
		{50, 2.49, -0.001, 50, -2.49, 0.0011, 7.2195},
		{50, -0.001, 2.49, 50, 0.0009, -2.49, 4.8045},
		{50, -0.001, 2.49, 50, 0.0010, -2.49, 4.8045},
		{50, -0.001, 2.49, 50, 0.0011, -2.49, 4.7461},
		{50, 2.5, 0, 50, 0, -2.5, 4.3065},
		{50, 2.5, 0, 73, 25, -18, 27.1492},
		{50, 2.5, 0, 61, -5, 29, 22.8977},
		{50, 2.5, 0, 56, -27, -3, 31.9030},
		{50, 2.5, 0, 58, 24, 15, 19.4535},
		{60.2574, -34.0099, 36.2677, 60.4626, -34.1751, 39.4387, 1.2644},
		{22.7233, 20.0904, -46.6940, 23.0331, 14.9730, -42.5619, 2.0373},
		{2.0776, 0.0795, -1.1350, 0.9033, -0.0636, -0.5514, 0.9082},
	} {
		p, q := NewLab(row[0], row[1], row[2]), NewLab(row[3], row[4], row[5])
		for _, got := range []float64{Distance(&p, &q), Distance(&q, &p)} {
			if math.Abs(got-row[6]) > 1e-4 {
				t.Errorf("%v: got %.4f", row, got)
			}
		}
	}
}

func randomColor(rng *rand.Rand) (Linear, colorful.Color) {
	r, g, b := uint8(rng.Uint32()), uint8(rng.Uint32()), uint8(rng.Uint32())
	return Decode(r, g, b), colorful.Color{R: float64(r) / 255, G: float64(g) / 255, B: float64(b) / 255}
}

func TestAgreesWithGoColorful(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		linear, c := randomColor(rng)
		other, _ := randomColor(rng)
		p, q := linear.Lab(), other.Lab()
		if r, _, _ := c.LinearRgb(); math.Abs(r-linear.R) > 1e-12 {
			t.Fatalf("%s: linear red %v, want %v", c.Hex(), linear.R, r)
		}
		// The two round the sRGB primaries differently.
		if l, a, b := c.Lab(); math.Abs(l*100-p.L)+math.Abs(a*100-p.A)+math.Abs(b*100-p.B) > 0.06 {
			t.Fatalf("%s: Lab %v, want %v %v %v", c.Hex(), p, l, a, b)
		}
		want := 100 * colorful.Lab(p.L/100, p.A/100, p.B/100).DistanceCIEDE2000(colorful.Lab(q.L/100, q.A/100, q.B/100))
		if got := Distance(&p, &q); math.Abs(got-want) > 1e-3 {
			t.Fatalf("%v to %v: %v, want %v", p, q, got, want)
		}
	}
}

func TestBeyondOverstatesByLittle(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	skipped := 0
	for i := range 200000 {
		a, _ := randomColor(rng)
		b, _ := randomColor(rng)
		p, q := a.Seen(i%Views).Lab(), b.Seen(i%Views).Lab()
		if Beyond(&p, &q, DistanceSq(&p, &q)*Sq(1.15)) {
			t.Fatalf("%v and %v are called further apart than they are", p, q)
		}
		if Beyond(&p, &q, 100) {
			skipped++
		}
	}
	if skipped < 100000 {
		t.Errorf("only %d pairs were ruled out", skipped)
	}
}

func TestEncodeInvertsDecode(t *testing.T) {
	for v := range 256 {
		if got := Encode(Decode(uint8(v), 0, 0).R); int(got) != v {
			t.Errorf("%d came back as %d", v, got)
		}
	}
}
