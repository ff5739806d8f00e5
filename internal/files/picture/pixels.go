package picture

import (
	"fmt"
	"image"
	"math"
)

// These are the thresholds of the checks on single pixels, which the package's comment explains.
const (
	strayLevels  = rounding + 1
	strayDetail  = 50
	strayPixels  = 250
	strayBusy    = 16
	chainPixels  = 2000
	speckErrors  = 5
	speckSurplus = 1.0 / 3
)

// checkStrays describes what the package's comment calls Strays, or returns "".
func checkStrays(want, got plane) string {
	missing, extra := unmatched(want, got), unmatched(got, want)
	allowed := min(want.detail().pixels/strayDetail, len(want.pix)/strayPixels)
	if len(missing)+len(extra) > allowed {
		return fmt.Sprintf("%d pixels have changed, more than the %d allowed: %d are missing and %d are new", len(missing)+len(extra), allowed, len(missing), len(extra))
	}
	if lopsided(len(missing), len(extra)) {
		return fmt.Sprintf("%d pixels are missing and %d are new, too uneven for chance", len(missing), len(extra))
	}
	if n, limit := chained(missing)+chained(extra), len(want.pix)/chainPixels; n > limit {
		return fmt.Sprintf("%d pixels that touch each other are missing or new, more than the %d allowed", n, limit)
	}
	return ""
}

// unmatched returns the pixels of p that nothing nearby in other accounts for.
func unmatched(p, other plane) map[image.Point]bool {
	set := map[image.Point]bool{}
	for i, level := range p.pix {
		v, mid, at := int(level), int(other.pix[i]), image.Pt(i%p.w, i/p.w)
		if abs(v-mid) <= strayLevels {
			continue
		}
		low, high, rough := other.around(at.X, at.Y)
		if rough > strayBusy { // Amid chaos, the neighbours say little about what a pixel may be.
			low, high = low-rough, high+rough
		} else { // On a faint line, other samples may cover twice as much of a pixel.
			low, high = min(low, mid-rough), max(high, mid+rough)
		}
		if v < low-strayLevels || v > high+strayLevels {
			set[at] = true
		}
	}
	return set
}

// chained counts the pixels that touch another of the set.
func chained(set map[image.Point]bool) int {
	n := 0
	for p := range set {
		if !alone(p, func(q image.Point) bool { return set[q] }) {
			n++
		}
	}
	return n
}

// alone reports whether none of p's eight neighbours is marked.
func alone(p image.Point, marked func(image.Point) bool) bool {
	for i := range 9 {
		if q := p.Add(image.Pt(i%3-1, i/3-1)); q != p && marked(q) {
			return false
		}
	}
	return true
}

// checkSpecks describes what the package's comment calls Specks, or returns "".
func checkSpecks(want, got plane) string {
	differs := func(p image.Point) bool { return abs(got.at(p.X, p.Y)-want.at(p.X, p.Y)) > strayLevels }
	var brighter, darker int
	for i, v := range want.pix {
		d := int(got.pix[i]) - int(v)
		if abs(d) <= strayLevels || !alone(image.Pt(i%want.w, i/want.w), differs) {
			continue
		}
		if d > 0 {
			brighter++
		} else {
			darker++
		}
	}
	if !lopsided(brighter, darker) {
		return ""
	}
	return fmt.Sprintf("%d lone pixels are darker and %d are brighter", darker, brighter)
}

// lopsided reports whether two counts are further apart than heads and tails would be.
func lopsided(a, b int) bool {
	n := float64(a + b)
	return float64(abs(a-b)) > max(speckSurplus*n, speckErrors*math.Sqrt(n))
}
