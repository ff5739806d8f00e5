package picture

import (
	"fmt"
	"image"
	"math"
)

// These are the thresholds of the checks on areas, which the package's comment explains.
const (
	moveReach  = 3
	moveLeaves = 0.8
	moveLeast  = 0.01 // A move must explain this much variance, or a few rounding errors could line up by chance.
	blockSide  = 16
	hazeLevels = rounding + 0.5
	hazeErrors = 4
	gainShare  = 0.15
	gainErrors = 5
	grainShare = 0.5
)

// differenceStats returns the mean and the variance of got minus want over the area r. It reads got
// at an offset.
func differenceStats(want, got plane, r image.Rectangle, offset image.Point) (mean, variance float64) {
	var sum, squares int64
	for y := r.Min.Y; y < r.Max.Y; y++ {
		moved := got.pix[(y+offset.Y)*got.w+r.Min.X+offset.X:]
		for x, v := range want.pix[y*want.w+r.Min.X:][:r.Dx()] {
			d := int64(moved[x]) - int64(v)
			sum += d
			squares += d * d
		}
	}
	n := float64(r.Dx() * r.Dy())
	mean = float64(sum) / n
	return mean, max(0, float64(squares)/n-mean*mean)
}

// checkMove describes what the package's comment calls Move, or returns "".
func checkMove(want, got plane) string {
	// Rounding down in place of to nearest looks just like a move of a gentle slope.
	low, high := math.MaxInt, math.MinInt
	for i, v := range want.pix {
		d := int(got.pix[i]) - int(v)
		low, high = min(low, d), max(high, d)
	}
	inner := image.Rect(0, 0, want.w, want.h).Inset(moveReach)
	if high-low < 2 || inner.Empty() {
		return ""
	}
	var best image.Point
	_, unmoved := differenceStats(want, got, inner, best)
	least := unmoved
	for y := -moveReach; y <= moveReach; y++ {
		for x := -moveReach; x <= moveReach; x++ {
			if _, v := differenceStats(want, got, inner, image.Pt(x, y)); v < least {
				best, least = image.Pt(x, y), v
			}
		}
	}
	if max(abs(best.X), abs(best.Y)) < 2 || least >= moveLeaves*unmoved || unmoved-least < moveLeast {
		return ""
	}
	return fmt.Sprintf("the picture has moved by about (%+d, %+d) pixels, which explains %.0f%% of the difference",
		best.X, best.Y, 100*(1-least/unmoved))
}

// checkHaze describes what the package's comment calls Haze, or returns "".
func checkHaze(want, got plane) string {
	var worst float64
	var where image.Point
	size := image.Pt(min(blockSide, want.w), min(blockSide, want.h))
	for y := 0; y < want.h; y += blockSide / 2 {
		for x := 0; x < want.w; x += blockSide / 2 {
			corner := image.Pt(min(x, want.w-size.X), min(y, want.h-size.Y))
			block := image.Rectangle{Max: size}.Add(corner)
			mean, variance := differenceStats(want, got, block, image.Point{})
			allowed := hazeLevels + hazeErrors*math.Sqrt(variance/float64(size.X*size.Y))
			if math.Abs(mean) > max(allowed, math.Abs(worst)) && widespread(want, got, block, mean) {
				worst, where = mean, corner.Add(size.Div(2))
			}
		}
	}
	if worst == 0 {
		return ""
	}
	return fmt.Sprintf("the area about (%d, %d) is %+.1f levels off on average", where.X, where.Y, worst)
}

// widespread reports whether most of the block differs in the mean's direction.
// Where lines crowd, sample patterns alone can shift the mean, but through few pixels.
func widespread(want, got plane, block image.Rectangle, mean float64) bool {
	n := 0
	for y := block.Min.Y; y < block.Max.Y; y++ {
		for x := block.Min.X; x < block.Max.X; x++ {
			if d := got.at(x, y) - want.at(x, y); abs(d) > rounding && (d > 0) == (mean > 0) {
				n++
			}
		}
	}
	return 3*n > 2*block.Dx()*block.Dy()
}

// checkGain describes what the package's comment calls Gain, or returns "".
func checkGain(want, got plane) string {
	var sum, squares float64
	for i, v := range want.pix {
		d := int(got.pix[i]) - int(v)
		excess := float64(d - min(max(d, -2*rounding), 2*rounding))
		sum += excess
		squares += excess * excess
	}
	strength := max(want.detail().steps, got.detail().steps, 1)
	if math.Abs(sum) <= max(gainShare*strength, gainErrors*math.Sqrt(squares)) {
		return ""
	}
	return fmt.Sprintf("the brightness of the detail is %+.0f%% off, more than the %.0f%% allowed", 100*sum/strength, 100*gainShare)
}

// checkGrain describes what the package's comment calls Grain, or returns "".
func checkGrain(want, got plane) string {
	var squares float64
	for i, v := range want.pix {
		d := max(0, abs(int(got.pix[i])-int(v))-rounding)
		squares += float64(d * d)
	}
	strength := max(want.detail().squares, got.detail().squares, 1)
	if squares <= grainShare*strength {
		return ""
	}
	return fmt.Sprintf("the fine detail differs by %.0f%% of its strength, more than the %.0f%% allowed", 100*squares/strength, 100*grainShare)
}
