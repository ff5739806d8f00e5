package engine

import (
	"cmp"
	"context"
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
	index    int // of its window
	state    *compute.View
	own      []*cl.Mem        // with's scratch space
	renderer *render.Renderer // nil without OpenGL
	frame    render.Frame
	scale    float64    // device pixels in one of the scene's
	page     mgl64.Vec2 // the whole picture, in the scene's pixels
	fitted   bool
	strange  bool // the session has another scene than the camera was moved in
	closed   bool

	early, late []*scene.Buffer // what is drawn; the late ones wait for the opaque layers' depth
	ranges      []*scene.Buffer
	probes      bool // a layer shows them

	times     frameTimes
	hostBytes int64
}

// NewView adds a view.
func (s *Session) NewView(o Viewport) (v *View, err error) {
	v = &View{Camera: camera.New(o.Window), Viewport: o, session: s, index: slices.Index(s.Plan.Windows, o.Window), state: s.Sim.NewView(o.Window)}
	v.frame.Pose = v.Camera.Pose(s.Sim.Vars, mgl64.Vec2{1, 1})
	v.plan()
	if s.gl != nil {
		if v.renderer, err = render.New(s.Plan, o.Window, s.machine.Config.Samples); err != nil {
			return nil, err
		}
	}
	s.views = append(s.views, v)
	if err = v.Resize(o.Size, 1); err == nil && v.probes && !s.Sim.Sampled() {
		err = v.Glance() // so that first() means step 0
	}
	if err != nil {
		v.Close()
		return nil, err
	}
	return v, nil
}

// plan finds what the frames of the view's window need.
func (v *View) plan() {
	s := v.session
	buffers := len(s.Plan.Buffers)
	vars := s.Plan.NewVars()
	if v.frame.Vars != nil { // the last picture can still be shown, if the next one fails
		copy(vars[scene.WindowSlot:][:scene.ViewSlots], v.frame.Vars[scene.WindowSlot:])
	}
	v.frame.Vars, v.frame.Objects, v.frame.Ranges = vars, make([]uint32, buffers), make([][2]float64, buffers)
	v.early, v.late, v.ranges, v.probes = nil, nil, nil, false
	for _, layer := range v.Window.Layers {
		if layer.Behind != nil {
			v.early, v.late = append(v.early, layer.Behind), append(v.late, layer.Draws...)
		} else {
			v.early = append(v.early, layer.Draws...)
		}
		if s.gl != nil {
			v.ranges, v.probes = append(v.ranges, layer.Ranges...), v.probes || layer.Probes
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
	return v.reframe(v.Tile(), v.Drawn(), scale*float64(max(v.Supersample, 1)))
}

// reframe makes the frame a tile of a picture, both in device pixels.
func (v *View) reframe(tile, picture [2]int, scale float64) error {
	if v.renderer != nil {
		v.renderer.Keep()
	}
	v.frame.Size, v.frame.Picture, v.frame.Corner, v.scale = tile, picture, [2]int{}, scale
	return v.session.Sim.Resize(v.state, tile, scale, v.page)
}

// Draw is the frame: acquire, run the steps and the view's kernels, release, draw. A view with
// both opaque layers and translucent kernels acquires again, between drawing the two.
func (v *View) Draw(ctx context.Context, steps int) error {
	s := v.session
	defer s.watch.spend(steps, time.Now())
	before := s.context.HostBytes()
	defer func() { v.hostBytes += s.context.HostBytes() - before }()
	var depths *scene.Buffer
	err := v.with(func() error {
		err := s.advance(ctx, steps)
		unfitted := s.context.HostBytes()
		if err = cmp.Or(err, v.aim()); err != nil {
			return err
		}
		before += s.context.HostBytes() - unfitted // what the one fit of the camera reads is no frame's cost
		if v.fitted = true; v.renderer != nil && !v.frame.Pose.Flat {
			depths = v.Window.Occlusion()
		}
		if err = v.prepare(v.early); err == nil && depths == nil {
			err = v.prepare(v.late)
		}
		if err == nil {
			err = v.readNumbers()
		}
		return err
	})
	if err != nil || v.renderer == nil {
		return err
	}
	if err = v.inGL(func() error { return v.renderer.Begin(&v.frame, depths) }); err == nil && depths != nil {
		err = v.with(func() error {
			mem, _ := s.Sim.Memory(v.state, depths)
			if err := s.link.Collect(mem); err != nil {
				return err
			}
			return v.prepare(v.late)
		})
	}
	if err != nil {
		return err
	}
	return v.inGL(v.renderer.End)
}

// with acquires the view's own memory too. Nothing else does, so its last picture can be shown at any time.
func (v *View) with(work func() error) error {
	v.own = v.state.AppendMemory(v.own[:0])
	return v.session.link.With(work, v.own...)
}

func (v *View) inGL(draw func() error) error {
	v.session.slot.Enter("OpenGL's drawing")
	defer v.session.slot.Leave("")
	return draw()
}

// prepare brings buffers up to date, and finds them in GL.
func (v *View) prepare(buffers []*scene.Buffer) (err error) {
	s := v.session
	if err = s.Sim.Refresh(v.state, buffers...); v.renderer == nil {
		return err
	}
	for i := 0; i < len(buffers) && err == nil; i++ {
		v.frame.Objects[buffers[i].Index], err = s.link.Publish(s.Sim.Memory(v.state, buffers[i]))
	}
	return err
}

// readNumbers gives the frame its variables, and the few bytes that text and legends show.
func (v *View) readNumbers() (err error) {
	sim := v.session.Sim
	if v.probes {
		err = sim.Sample(v.state)
	}
	for i := 0; i < len(v.ranges) && err == nil; i++ {
		v.frame.Ranges[v.ranges[i].Index], err = v.extremes(v.ranges[i])
	}
	copy(v.frame.Vars, sim.Vars)
	return err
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

// Sample takes a sample of the scene's probes.
func (v *View) Sample() error {
	var summaries []*scene.Buffer
	for _, p := range v.session.Plan.Probes {
		if summary := v.session.Plan.Summary(p); summary != nil {
			summaries = append(summaries, summary)
		}
	}
	return v.read(summaries, func() error { return v.session.Sim.Sample(v.state) })
}

func (v *View) read(buffers []*scene.Buffer, work func() error) error {
	return v.with(func() error {
		if slices.ContainsFunc(buffers, v.session.Sim.FollowsView) {
			if err := v.aim(); err != nil {
				return err
			}
		}
		return work()
	})
}
