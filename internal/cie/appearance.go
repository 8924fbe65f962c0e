package cie

// Appearance is one colour in each of the [Views].
type Appearance [Views]Lab

// AppearanceOf converts an sRGB colour.
func AppearanceOf(r, g, b uint8) (a Appearance) {
	linear := Decode(r, g, b)
	for view := range a {
		a[view] = linear.Seen(view).Lab()
	}
	return a
}

// Colours closer than these distances look alike: to normal eyes, and in any view.
const (
	AlikeNormal  = 10
	AlikeAnyView = 4
)

// AlikeTone is the distance within which an agent passes for plain text, a warning or an error.
const AlikeTone = 7

// Within reports whether two colours lie less than limit apart.
func Within(p, q *Lab, limit float64) bool {
	return !Beyond(p, q, Sq(2*limit)) && DistanceSq(p, q) < Sq(limit)
}

// Alike reports whether someone could take one colour for the other, with both
// distances multiplied by margin.
func (a *Appearance) Alike(b *Appearance, margin float64) bool {
	if Within(&a[0], &b[0], Mul(AlikeNormal, margin)) {
		return true
	}
	for view := 1; view < Views; view++ {
		if Within(&a[view], &b[view], Mul(AlikeAnyView, margin)) {
			return true
		}
	}
	return false
}
