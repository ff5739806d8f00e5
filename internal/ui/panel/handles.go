package panel

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/edits"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui"
)

// handles lays out what lies on the picture itself: the line that a tool is drawing, and the plane of the chosen slice.
func (p *Panel) handles() {
	if from := p.model.Band; from != nil {
		p.outlined([]ui.Point{*from, {p.X, p.Y}})
		p.Knob(*from, false, ui.AccentColor)
	}
	layer := p.chosenLayer()
	if p.tab == layersTab && p.Tool == MoveTool && layer != nil && !layer.Hidden && layer.Pick.Normal != nil && len(layer.Pick.Of.Size) == 3 {
		p.sliceHandle(layer)
	}
}

// outlined draws a line that shows on any colour.
func (p *Panel) outlined(line []ui.Point) {
	p.Lines([][]ui.Point{line}, 3.5, ui.Color{0, 0, 0, 0.5})
	p.Lines([][]ui.Point{line}, 1.5, ui.AccentColor)
}

// seen is where a point of the world lies in the window.
func (v View) seen(point mgl64.Vec3) (at mgl64.Vec2, ahead bool) {
	at, ahead = v.Pose.Project(point)
	return mgl64.Vec2{v.Rect.X + (1+at[0])/2*v.Rect.W, v.Rect.Y + (1-at[1])/2*v.Rect.H}, ahead
}

// sliceHandle draws the way along which a slice can move through its field, and a knob that drags it there.
func (p *Panel) sliceHandle(layer *plan.Layer) {
	const name = "Slice handle"
	v, vars := p.viewOf(layer), p.model.Vars
	box, normal := camera.BoxOf(layer.Extent.Box, vars), mgl64.Vec3(scene.Vec3(layer.Pick.Normal, vars))
	middle := box.Middle().Dot(normal)
	reach := 0.0
	for corner := range 8 {
		reach = max(reach, box.Corner(corner).Dot(normal)-middle)
	}
	at := layer.Pick.At.Value(vars)
	if pending := p.pending[name]; pending != nil {
		at = pending[0]
	}
	seen := func(at float64) (mgl64.Vec2, bool) { return v.seen(box.Middle().Add(normal.Mul(at - middle))) }
	low, lowAhead := seen(middle - reach)
	high, highAhead := seen(middle + reach)
	knob, _ := seen(at)
	if !lowAhead || !highAhead {
		return
	}
	p.outlined([]ui.Point{low, high})
	grip := ui.Around(knob, 12)
	p.Solid(grip)
	drag := p.Dragged(name, grip, "")
	p.Knob(knob, drag.Held || p.Over(grip), ui.AccentColor)
	p.Help(grip, "Drag to move the slice")
	if drag.Began {
		p.layers.sliceAt = at
	}
	if !drag.Moved || drag.Began {
		return
	}
	way := high.Sub(low)
	if way.Len() < 60 { // The slice faces the camera, so an upward drag stands for its normal.
		way = mgl64.Vec2{0, -v.Rect.H / 2}
	}
	at = p.layers.sliceAt + 2*reach*way.Dot(drag.By)/way.LenSqr()
	at = math.Max(middle-0.999*reach, math.Min(at, middle+0.999*reach))
	p.pending[name] = []float64{at}
	p.edit(tomldoc.Edit{Path: p.slicePath(layer), Value: edits.Rounded(2*reach, at)})
}

// slicePath is where a slice's place is written. If that is a param, the param moves.
func (p *Panel) slicePath(layer *plan.Layer) []string {
	name, _ := layer.Node.Under("at").AsText()
	params := p.model.Scene.Params
	if i := slices.IndexFunc(params, func(param *scene.Param) bool { return param.Name == name }); i >= 0 {
		return params[i].Path
	}
	return append(edits.LayerPath(p.model.Scene, layer), "at")
}
