package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
)

// projectedField stands in for a flat field that is too large for OpenGL. Kernels look the field up for each
// pixel, and the layer's shader then draws its rectangle from their images.
type projectedField struct {
	colors *scene.Buffer
	values *scene.Buffer // It is nil unless the layer shows values.
}

// newProjectedField plans the kernels. A pixel's colour is the mean of at most taps places each way.
func newProjectedField(r *plan.LayerReader, f *flatField, color plan.Color, smooth bool, taps int) *projectedField {
	project := func(kernel, format string, call plan.Call) *scene.Buffer {
		to := r.Draws(r.WindowImage(kernel, format))
		call.Define("DIMS", 2).With("cells", f.source.Extent()).With("window", plan.TileValue(scene.TileSlot, 2)).With("to", to).
			With("origin", f.byView(2, func(w plan.World, v formula.Vars, axis int) float64 { return f.originCell(w, v)[axis] }))
		for row, name := range []string{"to_x", "to_y", "to_w"} {
			call.With(name, f.byView(3, func(w plan.World, v formula.Vars, column int) float64 { return f.pixelToCell(w, v).At(row, column) }))
		}
		r.Compute([]*scene.Buffer{to}, forPixels(call, kernel, plan.WindowSize()))
		return to
	}
	call := plan.NewCall("project.cl").Flag("SMOOTH", smooth).Define("TAPS", taps)
	addColor(r, color, call)
	p := &projectedField{colors: project("project_colors", "rgba16f", call)}
	if f.value.Buffer != nil {
		p.values = project("project_values", "rgba32f", plan.NewCall("project.cl").ReadsValue("source", f.value))
	}
	return p
}

// byView returns a vector whose components follow the field's bounds and the camera.
func (f *flatField) byView(width int, compute func(w plan.World, v formula.Vars, i int) float64) *formula.Formula {
	components := make([]*formula.Formula, width)
	for i := range components {
		components[i] = plan.InView(func(w plan.World, v formula.Vars) float64 { return compute(w, v, i) }, f.bounds, plan.TileValue(scene.TileCameraSlot, 16))
	}
	return formula.Join(components...)
}

// grid returns the field's lowest corner and the size of a cell, in the view's units.
func (f *flatField) grid(w plan.World, v formula.Vars) (low mgl64.Vec3, cell mgl64.Vec2) {
	box := camera.BoxOf(f.bounds, v)
	low, high := w.Point(box.Low), w.Point(box.High)
	for axis := range cell {
		cell[axis] = (high[axis] - low[axis]) / f.source.Size[axis].Value(v)
	}
	return low, cell
}

// originCell is the cell that is nearest to the middle of the picture.
func (f *flatField) originCell(w plan.World, v formula.Vars) (origin mgl64.Vec2) {
	low, cell := f.grid(w, v)
	matrix := mgl64.Mat4(v[scene.TileCameraSlot:])
	// The middle of the picture is where two planes meet, which cut the field's plane in two lines.
	across, up := onPlane(matrix.Row(0), low, cell), onPlane(matrix.Row(1), low, cell)
	middle := across.Cross(up)
	for axis := range origin {
		if at := middle[axis] / middle[2]; at > 0 {
			origin[axis] = math.Floor(min(at, f.source.Size[axis].Value(v)-1))
		}
	}
	return origin
}

// onPlane turns a row of the camera's matrix into one that takes (x, y, 1), in cells from a corner.
func onPlane(row mgl64.Vec4, corner mgl64.Vec3, cell mgl64.Vec2) mgl64.Vec3 {
	return mgl64.Vec3{row[0] * cell[0], row[1] * cell[1], row.Dot(corner.Vec4(1))}
}

// pixelToCell returns the matrix that takes a pixel to its place, in cells from the originCell.
func (f *flatField) pixelToCell(w plan.World, v formula.Vars) mgl64.Mat3 {
	low, cell := f.grid(w, v)
	origin := f.originCell(w, v)
	corner := low.Add(mgl64.Vec3{origin[0] * cell[0], origin[1] * cell[1], 0})
	matrix := mgl64.Mat4(v[scene.TileCameraSlot:])
	depth := onPlane(matrix.Row(3), corner, cell)
	x := onPlane(matrix.Row(0), corner, cell).Add(depth).Mul(v[scene.TileSlot] / 2)
	y := onPlane(matrix.Row(1), corner, cell).Add(depth).Mul(v[scene.TileSlot+1] / 2)
	// Any multiple of the inverse will do, and this one exists even for a field that is seen edge on.
	inverse := mgl64.Mat3FromCols(y.Cross(depth), depth.Cross(x), x.Cross(y))
	largest := math.SmallestNonzeroFloat32
	for _, entry := range inverse {
		largest = max(largest, math.Abs(entry))
	}
	return inverse.Mul(1 / largest)
}
