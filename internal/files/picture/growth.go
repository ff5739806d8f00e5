package picture

import (
	"fmt"
	"image"
)

// These are the thresholds of the check on growth, which the package's comment explains.
const (
	patchGap    = 2   // Differences that lie so far apart are of one patch.
	patchSide   = 3   // A narrower patch may be an edge that has slipped.
	patchWeight = 400 // This is more than any one pixel can weigh.
	patchPurity = 0.8

	leastGrown = 6
	grownShare = 0.75
)

// patch is a group of differing pixels that lie close together.
type patch struct {
	bounds      image.Rectangle
	net, weight int // These are the sums of the differences, with their signs and without.
}

// checkGrowth describes what the package's comment calls Growth, or returns "".
func checkGrowth(want, got plane) string {
	var brighter, darker []patch
	heavy := 0
	for _, p := range patches(want, got) {
		if p.weight <= patchWeight {
			continue
		}
		heavy++
		if min(p.bounds.Dx(), p.bounds.Dy()) < patchSide || float64(abs(p.net)) < patchPurity*float64(p.weight) {
			continue
		}
		if p.net > 0 {
			brighter = append(brighter, p)
		} else {
			darker = append(darker, p)
		}
	}
	most, way := brighter, "brighter"
	if len(darker) > len(brighter) {
		most, way = darker, "darker"
	}
	surplus := abs(len(brighter) - len(darker))
	if (surplus < leastGrown || float64(surplus) < grownShare*float64(heavy)) && !lopsided(len(brighter), len(darker)) {
		return ""
	}
	at := most[0].bounds.Min.Add(most[0].bounds.Size().Div(2))
	return fmt.Sprintf("%d patches such as the one about (%d, %d) are all %s, as when points change their size or colour", len(most), at.X, at.Y, way)
}

// patches groups the pixels that are over spotLevels off, and counts what they have beyond that.
func patches(want, got plane) (all []patch) {
	left := make([]int16, len(want.pix))
	for i, v := range want.pix {
		d := int(got.pix[i]) - int(v)
		left[i] = int16(d - min(max(d, -spotLevels), spotLevels))
	}
	var p patch
	var pending []image.Point
	take := func(x, y int) {
		if d := int(left[y*want.w+x]); d != 0 {
			left[y*want.w+x] = 0
			p = patch{p.bounds.Union(image.Rect(x, y, x+1, y+1)), p.net + d, p.weight + abs(d)}
			pending = append(pending, image.Pt(x, y))
		}
	}
	for i := range left {
		if left[i] == 0 {
			continue
		}
		p = patch{}
		take(i%want.w, i/want.w)
		for len(pending) > 0 {
			at := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			for y := max(at.Y-patchGap, 0); y <= min(at.Y+patchGap, want.h-1); y++ {
				for x := max(at.X-patchGap, 0); x <= min(at.X+patchGap, want.w-1); x++ {
					take(x, y)
				}
			}
		}
		all = append(all, p)
	}
	return all
}
