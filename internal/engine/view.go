package engine

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/compute"
	"tandem/internal/curve"
	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
	"tandem/render"
)

// View is a part of a window, with its own layers, camera and window-sized buffers. It is drawn as if it
// were the whole of a window of its size. It belongs to its window's thread.
type View struct {
	Camera *camera.Camera

	Viewport
	session  *Session
	window   *Window
	state    *compute.View
	own      []*cl.Mem        // With keeps the list of the view's memory here, to allocate none.
	renderer *render.Renderer // It is nil without OpenGL.
	frame    render.Frame
	page     mgl64.Vec2 // This is the view's size in the scene's pixels.

	fitted     bool // The camera has been fitted to the data.
	awaitsData bool // A layer's count was 0 at the last fit, so the next frame fits again.
	otherScene bool // The session has another scene than the one that the camera was moved in.

	// These are the buffers that are drawn. The late ones wait for OpenGL to draw the handed ones.
	early, late []*scene.Buffer
	handed      []*scene.Buffer
	start       formula.Vars // These are the variables as they are when the run starts.
	ranges      []*scene.Buffer
	series      []*plan.Series
	warnedAxes  []fault.Pos
	showsProbes bool
	alphaHints  alphaHints
	soundFrames uint // This many frames have passed checkFloatCopies.
}

// newView makes a view that has yet to be planned and placed.
func (w *Window) newView(planned *plan.View) *View {
	s := w.session
	v := &View{Camera: camera.New(planned), Viewport: Viewport{Plan: planned}, session: s, window: w, state: s.Sim.NewView(planned)}
	v.frame.Pose = v.Camera.Pose(s.Sim.Vars, mgl64.Vec2{1, 1})
	if s.gl != nil {
		v.renderer = render.New(s.Plan, s.machine.Config.Samples)
	}
	return v
}

// InheritCamera has the view look as another did, whose camera the scene stated alike.
func (v *View) InheritCamera(other *camera.Camera) {
	v.Camera.Inherit(other)
	v.fitted = other.Moved() // One that has not been moved may not have been fitted yet.
}

// findNeeds finds what the view's frames need.
func (v *View) findNeeds() {
	s := v.session
	buffers := len(s.Plan.Buffers)
	vars := s.Plan.NewVars()
	if v.frame.Vars != nil { // The last picture can still be shown, if the next one fails.
		copy(vars[scene.WindowSlot:][:scene.ViewSlots], v.frame.Vars[scene.WindowSlot:])
	}
	v.frame.Vars = vars
	v.start = s.Plan.TypicalVars()
	v.frame.Objects = make([]uint32, buffers)
	v.frame.Ranges = make([][2]float64, buffers)
	v.frame.Series = map[*plan.Series][]curve.Point{}
	v.frame.LogAxes = map[fault.Pos]render.LogAxis{}
	v.early, v.late, v.ranges, v.series = nil, nil, nil, nil
	v.showsProbes = false
	v.soundFrames = 0
	v.alphaHints = newAlphaHints(v.Plan.Layers)
	for _, layer := range slices.Concat(v.Plan.Layers, v.Plan.Work) {
		v.early = append(v.early, layer.Draws...)
		v.late = append(v.late, layer.Late...)
		v.series = append(v.series, layer.Series...)
		if s.gl != nil {
			v.ranges = append(v.ranges, layer.Ranges...)
			v.showsProbes = v.showsProbes || layer.Probes
		}
	}
}

func (v *View) close() {
	v.session.Sim.ReleaseView(v.state)
	if v.renderer != nil {
		v.renderer.Release()
	}
}

// place moves the view, and resizes its buffers. The scale says how many pixels make one of the scene's.
func (v *View) place(viewport Viewport, scale float64) error {
	v.Viewport = viewport
	v.page = mgl64.Vec2{float64(v.Rect.Dx()), float64(v.Rect.Dy())}.Mul(1 / scale)
	if v.renderer != nil {
		v.renderer.Keep()
	}
	v.frame.Size = v.Tile()
	v.frame.Picture = v.Drawn()
	v.frame.Supersample = max(v.Supersample, 1)
	v.moveTile([2]int{})
	return v.session.Sim.Resize(v.state, v.frame.Picture, v.frame.Size, scale*float64(v.frame.Supersample), v.page)
}

// FromWindow converts a place in the window to one in the view. Each runs from -1 to 1 each way, with y upwards.
func (v *View) FromWindow(at mgl64.Vec2) mgl64.Vec2 {
	r, size := v.Rect, v.window.Size
	// These are twice the distance from the window's middle to the view's, in pixels.
	offset := [2]int{r.Min.X + r.Max.X - size[0], size[1] - r.Min.Y - r.Max.Y}
	for axis, own := range v.Size() {
		at[axis] = at[axis]*(float64(size[axis])/float64(own)) - float64(offset[axis])/float64(own)
	}
	return at
}

// presentable reports whether the last frame is of the view's present size.
func (v *View) presentable() bool {
	return v.frame.Vars[scene.WindowSlot] == float64(v.Rect.Dx()) && v.frame.Vars[scene.WindowSlot+1] == float64(v.Rect.Dy())
}
