// Package cie is colour arithmetic that gives the same bits on every processor.
//
// A search amplifies a difference in the last bit into a different palette. So
// this package uses only + − × ÷ and square roots, which IEEE 754 defines
// exactly, and rounds every product with [Mul].
package cie

import "math"

// Mul multiplies and rounds. The conversion forbids the compiler to fuse the
// product with a later addition, as it would on arm64 and under GOAMD64=v3.
func Mul(a, b float64) float64 { return float64(a * b) }

// Sq is x², rounded as by [Mul].
func Sq(x float64) float64 { return float64(x * x) }

// Linear is a colour in linear sRGB, each channel from 0 to 1.
type Linear struct{ R, G, B float64 }

type matrix [3]Linear

// Lab is a CIELAB colour (D65) with its chroma, which every distance needs.
type Lab struct{ L, A, B, C float64 }

// Views counts the kinds of vision: normal, protan, deutan and tritan.
const Views = 4

// Machado, Oliveira and Fernandes (2009), severity 1.0.
var deficiencies = [Views - 1]matrix{
	{{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}},
	{{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}},
	{{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}},
}

// Linear sRGB to XYZ, each row divided by the D65 white.
var toRelativeXYZ = matrix{
	{0.4124564 / 0.95047, 0.3575761 / 0.95047, 0.1804375 / 0.95047},
	{0.2126729, 0.7151522, 0.0721750},
	{0.0193339 / 1.08883, 0.1191920 / 1.08883, 0.9503041 / 1.08883},
}

var decoded = func() (table [256]float64) {
	for i := range table {
		v := float64(i) / 255
		if v <= 0.04045 {
			table[i] = v / 12.92
			continue
		}
		// x^2.4 is x² times the fifth root of x², found by Newton's method.
		square, root := Sq((v+0.055)/1.055), 1.0
		for range 10 {
			root = (Mul(4, root) + square/Sq(Sq(root))) / 5
		}
		table[i] = Mul(square, root)
	}
	return table
}()

// Decode undoes the sRGB transfer curve.
func Decode(r, g, b uint8) Linear { return Linear{decoded[r], decoded[g], decoded[b]} }

// Encode is the inverse of [Decode] for one channel.
func Encode(v float64) uint8 {
	low, high := 0, 255
	for low < high {
		if mid := (low + high) / 2; v-decoded[mid] > decoded[mid+1]-v {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return uint8(low)
}

func (c Linear) dot(row *Linear) float64 {
	return float64(c.R*row.R) + float64(c.G*row.G) + float64(c.B*row.B)
}

// Luminance is WCAG 2 relative luminance.
func Luminance(r, g, b uint8) float64 {
	return Mul(0.2126, decoded[r]) + Mul(0.7152, decoded[g]) + Mul(0.0722, decoded[b])
}

// Contrast is the WCAG 2 ratio of two luminances.
func Contrast(a, b float64) float64 {
	if a < b {
		a, b = b, a
	}
	return (a + 0.05) / (b + 0.05)
}

// Seen is the colour in one of the [Views]; view 0 is normal vision.
func (c Linear) Seen(view int) Linear {
	if view == 0 {
		return c
	}
	m := &deficiencies[view-1]
	return Linear{unit(c.dot(&m[0])), unit(c.dot(&m[1])), unit(c.dot(&m[2]))}
}

func unit(v float64) float64 {
	if v < 0 {
		return 0
	}
	if v > 1 {
		return 1
	}
	return v
}

// Lab converts to CIELAB.
func (c Linear) Lab() Lab {
	x, y, z := c.dot(&toRelativeXYZ[0]), c.dot(&toRelativeXYZ[1]), c.dot(&toRelativeXYZ[2])
	rx, ry, rz := roughRoot(x), roughRoot(y), roughRoot(z)
	for range 2 {
		rx, ry, rz = refineRoot(rx, x), refineRoot(ry, y), refineRoot(rz, z)
	}
	x, y, z = compress(x, rx), compress(y, ry), compress(z, rz)
	return NewLab(Mul(116, y)-16, Mul(500, x-y), Mul(200, y-z))
}

// NewLab fills in the chroma.
func NewLab(l, a, b float64) Lab { return Lab{l, a, b, math.Sqrt(Sq(a) + Sq(b))} }

// roughRoot divides the exponent by three, which is within 4% of the cube root.
func roughRoot(t float64) float64 {
	return math.Float64frombits(math.Float64bits(t+1e-30)/3 + 0x2a9f7893782da1ce)
}

// refineRoot is a step of Halley's method, which cubes the error.
func refineRoot(root, t float64) float64 {
	cube := float64(Sq(root) * root)
	return float64(root*(cube+t+t)) / (cube + cube + t)
}

func compress(t, cubeRoot float64) float64 {
	if t <= 216.0/24389 {
		return Mul(24389.0/27/116, t) + 16.0/116
	}
	return cubeRoot
}
