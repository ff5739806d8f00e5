package engine

import (
	"image"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/compute"
	"tandem/internal/files/picture"
	"tandem/internal/gpu/cl"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/ui"
	"tandem/render"
)

// View is one window or picture of a session. It is made, used and closed on the thread that
// owns its GL context. Present, Picture and Finish touch nothing that views have in common.
type View struct {
	Camera *camera.Camera

	Viewport
	session  *Session
	index    int // This is the place of its window among the scene's.
	state    *compute.View
	own      []*cl.Mem        // With keeps the list of the view's memory here, to allocate none.
	renderer *render.Renderer // It is nil without OpenGL.
	frame    render.Frame
	scale    float64    // This many of the finished picture's pixels make one of the scene's.
	page     mgl64.Vec2 // This is the size of the whole picture, in the scene's pixels.

	fitted     bool // The camera has been fitted to the data.
	otherScene bool // The session has another scene than the one that the camera was moved in.
	closed     bool

	// These are the buffers that are drawn. The late ones wait for the depth of the opaque layers.
	early, late []*scene.Buffer
	ranges      []*scene.Buffer
	showsProbes bool
	alphaHints  alphaHints
	soundFrames uint // This many frames have passed checkFloatCopies.

	times     frameTimes
	hostBytes int64
}

// NewView adds a view.
func (s *Session) NewView(viewport Viewport) (v *View, err error) {
	window := viewport.Window
	v = &View{Camera: camera.New(window), Viewport: viewport, session: s, index: slices.Index(s.Plan.Windows, window), state: s.Sim.NewView(window)}
	v.frame.Pose = v.Camera.Pose(s.Sim.Vars, mgl64.Vec2{1, 1})
	v.plan()
	if s.gl != nil {
		v.renderer, err = render.New(s.Plan, window, s.machine.Config.Samples)
		if err != nil {
			return nil, err
		}
	}
	s.views = append(s.views, v)
	if err := v.Resize(viewport.Size, 1); err != nil {
		v.Close()
		return nil, err
	}
	return v, nil
}

// Views are the session's views, in the order in which they were made.
func (s *Session) Views() []*View { return s.views }

// plan finds what the frames of the view's window need.
func (v *View) plan() {
	s := v.session
	buffers := len(s.Plan.Buffers)
	vars := s.Plan.NewVars()
	if v.frame.Vars != nil { // The last picture can still be shown, if the next one fails.
		copy(vars[scene.WindowSlot:][:scene.ViewSlots], v.frame.Vars[scene.WindowSlot:])
	}
	v.frame.Vars = vars
	v.frame.Objects = make([]uint32, buffers)
	v.frame.Ranges = make([][2]float64, buffers)
	v.early, v.late, v.ranges = nil, nil, nil
	v.showsProbes = false
	v.soundFrames = 0
	v.alphaHints = newAlphaHints(v.Window.Layers)
	for _, layer := range v.Window.Layers {
		if layer.Behind != nil {
			v.early = append(v.early, layer.Behind)
			v.late = append(v.late, layer.Draws...)
		} else {
			v.early = append(v.early, layer.Draws...)
		}
		if s.gl != nil {
			v.ranges = append(v.ranges, layer.Ranges...)
			v.showsProbes = v.showsProbes || layer.Probes
		}
	}
}

// viewport is the view in the session's present scene, which it may not have caught up with.
func (v *View) viewport() Viewport {
	return Viewport{v.session.Plan.Windows[v.index], v.Size, v.Supersample}
}

func (s *Session) openViewports() (open []Viewport) {
	for _, v := range s.views {
		if !v.closed {
			open = append(open, v.viewport())
		}
	}
	return open
}

// Close frees the view's memory. Its figures stay in the session's report.
func (v *View) Close() {
	if v.closed {
		return
	}
	v.closed = true
	v.session.Sim.ReleaseView(v.state)
	if v.renderer != nil {
		v.renderer.Release()
	}
}

// Resize sets the size in pixels, and how many of those make one pixel of the scene.
func (v *View) Resize(size [2]int, scale float64) error {
	v.Size = size
	if err := v.session.checkRoom(v.session.openViewports()); err != nil {
		return err
	}
	v.page = mgl64.Vec2{float64(size[0]), float64(size[1])}.Mul(1 / scale)
	if v.renderer != nil {
		v.renderer.Keep()
	}
	v.frame.Size = v.Tile()
	v.frame.Picture = v.Drawn()
	v.frame.Supersample = max(v.Supersample, 1)
	v.moveTile([2]int{})
	v.scale = scale
	return v.session.Sim.Resize(v.state, v.frame.Picture, v.frame.Size, scale*float64(v.frame.Supersample), v.page)
}

// Finish waits for the view's drawing.
func (v *View) Finish() { v.renderer.Finish() }

// Present puts the last frame in the window's back buffer, and lets over paint on it; see render.Renderer.Present.
func (v *View) Present(strip float64, same bool, over func(ui.Painter)) error {
	return v.renderer.Present(strip, same, over)
}

// Print is Present for a view without a window.
func (v *View) Print() error { return v.renderer.Print() }

// Presentable reports whether the last frame is of the view's present size.
func (v *View) Presentable() bool {
	return v.frame.Vars[scene.WindowSlot] == float64(v.Size[0]) && v.frame.Vars[scene.WindowSlot+1] == float64(v.Size[1])
}

// Picture is the last frame.
func (v *View) Picture() (*image.NRGBA, error) {
	tile, err := v.renderer.Picture()
	if err != nil {
		return nil, err
	}
	img := image.NewNRGBA(tile.Rect)
	picture.Paste(img, tile, image.Point{}, 1)
	return img, nil
}

// Count records a frame, and how long it took.
func (v *View) Count(took time.Duration) { v.times.add(took) }

// Frames is the number recorded.
func (v *View) Frames() int { return v.times.count }
