package render

import (
	"fmt"
	"math"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
	"tandem/internal/ui/ticks"
)

// coordinateWidth returns the width of the labels of a map's coordinates, as a multiple of their size.
// It is zero for any other range.
func (l *layout) coordinateWidth(first, second float64, origin elem.Number) float64 {
	first, second = first+origin.Float(), second+origin.Float()
	if !ticks.Coordinates(first, second) {
		return 0
	}
	width := func(end float64) float64 { return l.fonts.Width(ticks.Label(fmt.Sprintf("%.0f", end))) }
	return max(width(first), width(second))
}

// makeRoomForCoordinates widens the insets of a flat view, so that a map's coordinates can be written out.
// Bounds that change get no more room, since the picture would jump.
func (l *layout) makeRoomForCoordinates(a *axisLabels, pose camera.Pose, vars formula.Vars) {
	if !pose.Flat || !a.ticks || a.box.bounds != nil && a.box.bounds.Needs != 0 {
		return
	}
	const margin = 0.4
	box, size := a.box.at(pose, vars), l.textSize(a.textSize)
	if width := l.coordinateWidth(box.Low[0], box.High[0], l.origins[0]); width > narrowestTick {
		bars := l.picture.high[0] - l.barsLeft
		l.inset[rightSide] = max(l.inset[rightSide], bars+math.Ceil((width/2+margin)*size))
	}
	if width := l.coordinateWidth(box.Low[1], box.High[1], l.origins[1]); width > narrowestTick {
		name := l.nameLabel(a.names[1], size, true).rect.size()[0]
		l.inset[leftSide] = max(l.inset[leftSide], math.Ceil((width+nameGap+margin)*size+name))
	}
}

// clearance is what a tick label keeps free of the labels of other axes. Long whole numbers need a wide gap,
// or two of them read as one.
func clearance(l label) (around rect, wide bool) {
	if l.Width <= 2*l.Size || strings.Contains(l.Lines[0], ".") {
		return l.rect, false
	}
	return l.rect.grown(0.45*l.Size, 0.22*l.Size), true
}
