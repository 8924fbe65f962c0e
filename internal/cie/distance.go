package cie

import "math"

// EuclidSq is the square of the CIE76 distance.
func EuclidSq(p, q *Lab) float64 { return Sq(p.L-q.L) + Sq(p.A-q.A) + Sq(p.B-q.B) }

// Distance is CIEDE2000, where black to white is 100.
func Distance(p, q *Lab) float64 { return math.Sqrt(DistanceSq(p, q)) }

// DistanceSq is the square of [Distance]. Hues are handled as vectors, so it
// needs no trigonometry; it agrees with the textbook form to five digits.
func DistanceSq(p, q *Lab) float64 {
	offMid := Sq(Mul(0.5, p.L+q.L) - 50)
	dl := (q.L - p.L) / (1 + Mul(0.015, offMid)/math.Sqrt(20+offMid))

	stretch := 1.5 - Mul(0.5, vividness(Mul(0.5, p.C+q.C)))
	a1, a2 := Mul(p.A, stretch), Mul(q.A, stretch)
	c1, c2 := math.Sqrt(Sq(a1)+Sq(p.B)), math.Sqrt(Sq(a2)+Sq(q.B))
	c := Mul(0.5, c1+c2)
	dc := (c2 - c1) / (1 + Mul(0.045, c))
	sum := Sq(dl) + Sq(dc)

	dot := Mul(a1, a2) + Mul(p.B, q.B)
	hueSq := Mul(2, Mul(c1, c2)-dot)
	if hueSq <= 0 {
		return sum
	}
	turn := Mul(a1, q.B) - Mul(a2, p.B)
	clockwise := turn < 0 || turn == 0 && (p.B < 0 || p.B == 0 && a1 < 0)

	// The mean hue bisects the two. Their sum cancels as they near opposite sides,
	// where the normal of their difference is exact instead.
	x, y := Mul(a1, c2)+Mul(a2, c1), Mul(p.B, c2)+Mul(q.B, c1)
	if dot < 0 {
		x, y = Mul(q.B, c1)-Mul(p.B, c2), Mul(a1, c2)-Mul(a2, c1)
		if clockwise {
			x, y = -x, -y
		}
	}
	scale := 1 / math.Sqrt(Sq(x)+Sq(y))
	cos, sin := Mul(x, scale), Mul(y, scale)

	dhSq := hueSq / Sq(1+Mul(Mul(0.015, c), hueWeight(cos, sin)))
	sum += dhSq
	if cosFromBlue := Mul(cos, cos275) + Mul(sin, sin275); cosFromBlue > cos275 {
		rotation := Mul(Mul(2, vividness(c)), Mul(blueTwist(1-cosFromBlue), Mul(dc, math.Sqrt(dhSq))))
		if clockwise {
			return sum + rotation
		}
		return sum - rotation
	}
	return sum
}

// Beyond estimates, without a division or a root, whether DistanceSq is above
// limitSq. It can be wrong by a little, so it is only for skipping pairs whose
// exact distance would hardly matter.
func Beyond(p, q *Lab, limitSq float64) bool {
	c := p.C + q.C
	lightScale := Sq(1 + Mul(0.0075, math.Abs(p.L+q.L-100)))
	chromaScale, hueScale := Sq(1+Mul(0.0225, c)), Sq(1+Mul(0.0105, c))
	chromaSq := Sq(p.C - q.C)
	hueSq := Sq(p.A-q.A) + Sq(p.B-q.B) - chromaSq
	chromatic := Mul(chromaSq, hueScale) + Mul(hueSq, chromaScale)
	// Among blues the formula's rotation can cancel most of that.
	if x, y := Mul(p.A, q.C)+Mul(q.A, p.C), Mul(p.B, q.C)+Mul(q.B, p.C); math.Abs(x+Mul(0.09, y)) < Mul(-0.8, y) {
		chromatic = Mul(chromatic, 0.2)
	}
	return Mul(chromatic, lightScale) > Mul(Mul(limitSq, lightScale)-Sq(p.L-q.L), Mul(chromaScale, hueScale))
}

const (
	cos6, sin6     = 0.9945218953682733, 0.10452846326765347
	cos30, sin30   = 0.8660254037844387, 0.5
	cos63, sin63   = 0.4539904997395468, 0.8910065241883678
	cos275, sin275 = 0.08715574274765817, -0.9961946980917455
)

func vividness(chroma float64) float64 {
	square := Sq(chroma)
	seventh := Mul(Sq(square), Mul(square, chroma))
	return math.Sqrt(seventh / (seventh + 25*25*25*25*25*25*25))
}

// hueWeight is the formula's T, by the angle-sum identities.
func hueWeight(cos, sin float64) float64 {
	cos2, sin2 := Sq(cos)-Sq(sin), Mul(2, Mul(cos, sin))
	cos3, sin3 := Mul(cos2, cos)-Mul(sin2, sin), Mul(sin2, cos)+Mul(cos2, sin)
	cos4, sin4 := Sq(cos2)-Sq(sin2), Mul(2, Mul(cos2, sin2))
	return 1 + Mul(0.24, cos2) -
		(Mul(0.17*cos30, cos) + Mul(0.17*sin30, sin)) +
		(Mul(0.32*cos6, cos3) - Mul(0.32*sin6, sin3)) -
		(Mul(0.2*cos63, cos4) + Mul(0.2*sin63, sin4))
}

// blueTwist is sin(60° × exp(−(δ/25°)²)) for x = 1 − cos δ, by power series.
func blueTwist(x float64) float64 {
	const perRadian = 180 / (25 * math.Pi)
	xx := Sq(x)
	deltaSq := Mul(x, 2+Mul(x, 1.0/3)+Mul(xx, 4.0/45+Mul(x, 1.0/35)+Mul(xx, 16.0/1575)))
	z := Mul(deltaSq, perRadian*perRadian/16)
	zz := Sq(z)
	growth := 1 + z + Mul(zz, 0.5+Mul(z, 1.0/6)+Mul(zz, 1.0/24+Mul(z, 1.0/120)))
	angle := math.Pi / 3 / Sq(Sq(Sq(Sq(growth))))
	aa := Sq(angle)
	return Mul(angle, 1-Mul(aa, 1.0/6)+Mul(Sq(aa), 1.0/120-Mul(aa, 1.0/5040)))
}
