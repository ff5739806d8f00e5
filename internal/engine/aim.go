package engine

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/files/checkpoint"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
)

// Refit has the next frame fit the camera to the data again, and undoes the user's moves.
func (v *View) Refit() {
	v.Camera.Reset()
	v.fitted = false
}

// Fit reports whether the camera's place follows from a fit to the data, and gives that fit.
func (v *View) Fit() (fit checkpoint.Fit, matters bool) {
	box, missed := v.Camera.Fitted()
	for i := range 3 {
		fit.Low[i] = checkpoint.Number(box.Low[i])
		fit.High[i] = checkpoint.Number(box.High[i])
	}
	fit.Missed = missed
	return fit, v.fitted && (v.Camera.WantsFit() || missed)
}

// KeepFit gives the camera the fit of an earlier picture, in place of one to the view's first.
func (v *View) KeepFit(fit checkpoint.Fit) {
	var box camera.Box
	for i := range 3 {
		box.Low[i] = float64(fit.Low[i])
		box.High[i] = float64(fit.High[i])
	}
	v.Camera.SetFitted(box, fit.Missed)
	v.fitted = true
}

// Aim is where the camera is now.
func (v *View) Aim() camera.Pose {
	vars := v.session.Sim.VarsIn(v.state)
	if v.renderer != nil {
		v.renderer.MakeRoom(v.Camera, vars, v.page)
	}
	return v.Camera.Pose(vars, v.page)
}

// Stated is what the scene would have to state to get the view's present picture.
func (v *View) Stated() camera.Stated {
	v.Aim() // This tells the camera what the axes take.
	return v.Camera.Stated(v.session.Sim.VarsIn(v.state), v.page)
}

// Pose is that of the last frame.
func (v *View) Pose() camera.Pose { return v.frame.Pose }

// aim places the camera. Until the view's first picture it is fitted to the data each time.
func (v *View) aim() error {
	s, f := v.session, &v.frame
	place := func() {
		whole := v.Aim()
		v.state.SetPictureCamera(whole.Matrix(), whole.PictureLens())
		f.Pose = whole.Tile(f.Picture, f.Corner, f.Size)
		world, inUnits := f.Pose.InUnits()
		v.state.SetWorld(world)
		v.state.SetCamera(inUnits.Matrix(), inUnits.Lens())
		f.Sun = v.Camera.Sun(s.Plan.Light, whole, f.Picture, s.Sim.VarsIn(v.state), v.start)
		lighting := camera.LightingSlots(whole, f.Sun, world)
		v.state.SetLighting(lighting[:])
	}
	if err := v.fetchValues(); err != nil {
		return err
	}
	if v.fitted && v.Camera.DrawsBox() {
		if err := v.growBox(); err != nil {
			return err
		}
	}
	place()
	if v.fitted || !v.Camera.WantsFit() && s.job.Load == nil {
		return nil
	}
	if err := s.Sim.Refresh(v.state); err != nil { // This gives the variables the view's values.
		return err
	}
	all := camera.Empty()
	v.awaitsData = false
	for _, layer := range v.Plan.Layers {
		box, somewhere, err := v.extent(layer.Extent)
		if err != nil {
			return err
		}
		if somewhere {
			all = all.Union(box)
		}
		v.awaitsData = v.awaitsData || !somewhere && layer.Counted
		// Axes must enclose all that is drawn. Without them the particles are the subject, and their trails may leave the picture.
		if !v.Camera.DrawsBox() {
			continue
		}
		box, somewhere, err = v.extent(plan.Extent{Axes: layer.Extent.Trails})
		if err != nil {
			return err
		}
		if somewhere {
			all = all.Union(box)
		}
	}
	v.Camera.Fit(all)
	if s.job.Load != nil {
		v.Camera.FitIfMissed(s.Sim.Vars, v.page)
	}
	place()
	return nil
}

// growBox keeps surfaces of a stated height inside the box of axes, whose z axis is their scale. Like an
// automatic range, the box leaves room to grow, so that the camera seldom moves.
func (v *View) growBox() error {
	for _, layer := range v.Plan.Layers {
		if layer.Extent.Heights == nil {
			continue
		}
		surface, _, err := v.extent(layer.Extent)
		if err != nil {
			return err
		}
		box, _ := v.Camera.Fitted()
		room := (surface.High.Z() - surface.Low.Z()) / 10
		if surface.Low.Z() < box.Low.Z() {
			box.Low[2] = surface.Low.Z() - room
		}
		if surface.High.Z() > box.High.Z() {
			box.High[2] = surface.High.Z() + room
		}
		v.Camera.Fit(box)
	}
	return nil
}

// extent is where a layer's data is, if any of it is finite.
func (v *View) extent(e plan.Extent) (box camera.Box, somewhere bool, err error) {
	vars := v.session.Sim.VarsIn(v.state)
	if e.Box != nil {
		box = camera.BoxOf(e.Box, vars)
	}
	for i, summary := range e.Axes {
		ends, err := v.extremes(summary)
		if err != nil || ends[0] > ends[1] {
			return box, false, err
		}
		box.Low[i], box.High[i] = ends[0], ends[1]
	}
	if e.Rise != nil {
		ends := [2]float64{0, 1}
		if e.Heights != nil {
			ends, err = v.extremes(e.Heights)
			ends = [2]float64{e.Coding.Decode(ends[0], vars), e.Coding.Decode(ends[1], vars)}
		}
		if floor, rise := box.Low[2], e.Rise.Value(vars); ends[0] <= ends[1] {
			box.Low[2], box.High[2] = floor+min(ends[0]*rise, ends[1]*rise), floor+max(ends[0]*rise, ends[1]*rise)
		}
	}
	if e.Pad != nil {
		ends := [2]float64{1, 1}
		if e.Pads != nil {
			ends, err = v.extremes(e.Pads)
		}
		pad := mgl64.Vec3{1, 1, float64(len(e.Axes) - 2)}.Mul(max(e.Pad.Value(vars), 0) * max(ends[1], 0))
		box.Low, box.High = box.Low.Sub(pad), box.High.Add(pad)
	}
	return box, e.Box != nil || e.Axes != nil, err
}

// extremes reads the least and the greatest from a summary.
func (v *View) extremes(summary *scene.Buffer) (ends [2]float64, err error) {
	err = v.session.Sim.Read(v.state, summary, func(contents []byte) error {
		ends[0], ends[1] = plan.Extremes(summary, contents)
		return nil
	})
	return ends, err
}

// rangeEnds reads the ends of an automatic range. Both are NaN if there is none yet.
func (v *View) rangeEnds(auto *scene.Buffer) (ends [2]float64, err error) {
	err = v.session.Sim.Read(v.state, auto, func(contents []byte) error {
		ends = plan.RangeEnds(contents)
		return nil
	})
	return ends, err
}

// Mouse is what kernels see of a place in the view, -1 to 1 each way: the cell of the first
// field in a flat view, and otherwise a point of the world.
func (v *View) Mouse(at mgl64.Vec2) [3]float64 {
	point := v.frame.Pose.Point(at)
	first := slices.IndexFunc(v.Plan.Layers, func(l *plan.Layer) bool { return l.Extent.Field != nil })
	if !v.frame.Pose.Flat || first < 0 {
		return point
	}
	extent := v.Plan.Layers[first].Extent
	box, cells := camera.BoxOf(extent.Box, v.frame.Vars), scene.Vec3(extent.Field.Extent(), v.frame.Vars)
	for i := range 2 {
		share := (point[i] - box.Low[i]) / (box.High[i] - box.Low[i])
		if extent.Field.PerView() {
			share = (at[i] + 1) / 2
		}
		point[i] = share * cells[i]
	}
	return [3]float64{point[0], point[1], 0}
}
