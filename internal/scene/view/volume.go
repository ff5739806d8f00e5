package view

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"tandem/internal/files/data"
)

// solidSide says which of a mask's two values is the body. That is the higher one, unless it is what
// surrounds the other: it then fills most of the grid, and both its first and its last corner.
func solidSide(s data.Survey) string {
	cells, high := s.Samples[0], s.High[0]
	if cells[0] == high && cells[len(cells)-1] == high && distributionOf(cells).quantile(0.5) == high {
		return "below"
	}
	return "above"
}

// maskSurface shows a volume of only two values as the closed surface between them.
func (d *drafter) maskSurface(level float64, solid string) {
	d.addLayer("isosurface", d.naming("source", "field"), fmt.Sprintf("level = %.7g", level), fmt.Sprintf("solid = %q", solid), `color = "#d9b38c"`)
	d.addGridAxes()
	d.addZUpCamera()
}

// volume makes the commonest values transparent, since they surround the thing to be seen.
func (d *drafter) volume(g gridLayout, scale colorScale, values distribution) {
	background := min(max(values.quantile(0.5), scale.low), scale.high)
	if scale.signed {
		background = 0
	}
	// Each stop of the transfer function lies a share of the way from the background to one end of the scale.
	var stops []string
	for _, stop := range []struct{ end, share, opacity float64 }{
		{scale.low, 1, 1}, {scale.low, 0.4, 0.3}, {scale.low, 0.06, 0},
		{scale.high, 0.06, 0}, {scale.high, 0.4, 0.3}, {scale.high, 1, 1},
	} {
		if math.Abs(stop.end-background) <= (scale.high-scale.low)/4 {
			continue // This end is itself background.
		}
		value := background + (stop.end-background)*stop.share
		if scale.log {
			value = background * math.Pow(stop.end/background, stop.share)
		}
		stops = append(stops, floatList(value, stop.opacity))
	}
	d.addVolume(g, 14, "transfer = ["+strings.Join(stops, ", ")+"]", scale.entry("", "plasma"))
}

// addVolume draws the field as fog. depth is how much of it a ray meets along the longest side, where it is opaque.
func (d *drafter) addVolume(g gridLayout, depth float64, transfer, color string) {
	d.addLayer("volume", d.naming("source", "field"), transfer, fmt.Sprintf("density = %.3g", depth/d.longestSide(g)),
		fmt.Sprintf("sampling = %d", max(1, 64/slices.Max(g.size))), color)
	d.addGridAxes()
	d.addZUpCamera()
}

// isCT reports whether values are Hounsfield units: whole numbers, with much air at -1000, much tissue near 0, and some bone.
func isCT(values distribution) bool {
	share := func(low, high float64) float64 {
		from, _ := slices.BinarySearch(values, low)
		to, _ := slices.BinarySearch(values, high)
		return float64(to-from) / float64(len(values))
	}
	return values.allWhole() && share(-1100, -800) > 0.05 && share(-200, 200) > 0.05 && share(300, 4000) > 0.001 && share(-600, -300) < share(-1100, -800)/2
}

// scanOfCT shows bone through a veil of tissue. On a scale that is centred on zero, the air would hide both.
func (d *drafter) scanOfCT(g gridLayout, highest float64) {
	color := fmt.Sprintf(`color = { map = ["#3a1512", "#b5482f", "#e9b88a", "#fff6e6", "#ffffff"], range = %s }`, floatList(-300, min(highest, 1100)))
	d.addVolume(g, 60, "transfer = [[-300, 0], [0, 0.012], [120, 0.02], [250, 0.4], [600, 1]]", color)
}
