package engine

import (
	"context"
	"image"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/compute"
	"tandem/internal/camera"
	"tandem/internal/elem"
	"tandem/internal/scene"
	"tandem/render"
)

// View is one window or picture of a session. It is made, used and closed on the thread that
// owns its GL context. Present, Picture and Finish touch nothing that views have in common.
type View struct {
	Camera *camera.Camera

	Outlook
	session  *Session
	state    *compute.View
	renderer *render.Renderer // nil without OpenGL
	draws    []*scene.Buffer
	frame    render.Frame
	fitted   bool
	closed   bool

	times     frameTimes
	hostBytes int64
}

// NewView adds a view.
func (s *Session) NewView(o Outlook) (*View, error) {
	v := &View{Camera: camera.New(o.Window), Outlook: Outlook{Window: o.Window}, session: s, state: s.sim.NewView(o.Window)}
	v.frame = render.Frame{Vars: s.Scene.NewVars(), Objects: make([]uint32, len(s.Scene.Buffers))}
	v.frame.Pose = v.Camera.Pose(v.frame.Vars, 1)
	for _, layer := range o.Window.Layers {
		v.draws = append(v.draws, layer.Draws...)
	}
	if s.gl != nil {
		v.renderer = render.New(s.Scene, o.Window, s.machine.Config.Samples)
	}
	s.views = append(s.views, v)
	if err := v.Resize(o.Size, 1); err != nil {
		v.Close()
		return nil, err
	}
	return v, nil
}

// Close frees the view's memory. Its figures stay in the session's report.
func (v *View) Close() {
	if v.closed {
		return
	}
	v.closed = true
	v.session.sim.ReleaseView(v.state)
	if v.renderer != nil {
		v.renderer.Release()
	}
}

// Resize sets the size in pixels, and how many of those make one pixel of the scene.
func (v *View) Resize(size [2]int, scale float64) error {
	s := v.session
	v.Size = size
	var open []Outlook
	for _, other := range s.views {
		if !other.closed {
			open = append(open, other.Outlook)
		}
	}
	if err := s.checkRoom(open); err != nil {
		return err
	}
	return s.sim.Resize(v.state, size, scale)
}

// Refit has the next frame fit the camera to the data again, and undoes the user's moves.
func (v *View) Refit() {
	v.Camera.Home()
	v.fitted = false
}

// Aim is where the camera is now.
func (v *View) Aim() camera.Pose {
	return v.Camera.Pose(v.session.sim.Vars, float64(v.Size[0])/float64(v.Size[1]))
}

// Draw is the frame: acquire, run the steps and the view's kernels, release, draw.
func (v *View) Draw(ctx context.Context, steps int) error {
	s := v.session
	err := s.link.With(func() error {
		before := s.context.HostBytes()
		if err := s.advance(ctx, steps); err != nil {
			return err
		}
		v.hostBytes += s.context.HostBytes() - before
		if err := v.aim(); err != nil { // what the one fit of the camera reads is no frame's cost
			return err
		}
		v.fitted, before = true, s.context.HostBytes()
		defer func() { v.hostBytes += s.context.HostBytes() - before }()
		return v.prepare()
	})
	if err != nil || v.renderer == nil {
		return err
	}
	s.slot.Enter("OpenGL's drawing")
	defer s.slot.Leave("")
	return v.renderer.Draw(&v.frame)
}

// prepare brings what the layers read up to date, and finds it in GL.
func (v *View) prepare() (err error) {
	s := v.session
	if err = s.sim.Refresh(v.state, v.draws...); err != nil || v.renderer == nil {
		return err
	}
	copy(v.frame.Vars, s.sim.Vars)
	for _, b := range v.draws {
		if v.frame.Objects[b.Index], err = s.link.Publish(s.sim.Memory(v.state, b)); err != nil {
			return err
		}
	}
	return nil
}

// aim places the camera. Until the view's first picture it is fitted to the data each time.
func (v *View) aim() error {
	place := func() {
		v.frame.Size, v.frame.Pose = v.Size, v.Aim()
		v.state.SetCamera(v.frame.Pose.Matrix())
	}
	s := v.session
	if place(); v.fitted || !v.Camera.WantsFit() && s.job.Load == nil {
		return nil
	}
	all := camera.Empty()
	for _, layer := range v.Window.Layers {
		box, err := v.extent(layer.Extent)
		if err != nil {
			return err
		}
		if box != nil {
			all = all.Union(*box)
		}
	}
	if v.Camera.Fit(all); s.job.Load != nil {
		v.Camera.Find(s.sim.Vars, v.frame.Pose.Aspect)
	}
	place()
	return nil
}

// extent is where a layer's data is, or nil if none of it is finite.
func (v *View) extent(e scene.Extent) (*camera.Box, error) {
	sim := v.session.sim
	var box camera.Box
	if e.Box != nil {
		box = camera.BoxOf(e.Box, sim.Vars)
		return &box, nil
	}
	for i, summary := range e.Axes {
		err := sim.Read(v.state, summary, func(contents []byte) error {
			box.Low[i], box.High[i] = elem.Float.Get(contents[8:]), elem.Float.Get(contents[12:])
			return nil
		})
		if err != nil || box.Low[i] > box.High[i] {
			return nil, err
		}
	}
	if e.Axes == nil {
		return nil, nil
	}
	return &box, nil
}

// Mouse is what kernels see of a place in the picture, -1 to 1 each way: the cell of the first
// field in a flat view, and otherwise a point of the world.
func (v *View) Mouse(at mgl64.Vec2) [3]float64 {
	point := v.frame.Pose.Point(at)
	first := slices.IndexFunc(v.Window.Layers, func(l *scene.Layer) bool { return l.Extent.Field != nil })
	if !v.frame.Pose.Flat || first < 0 {
		return point
	}
	extent := v.Window.Layers[first].Extent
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

// Finish waits for the view's drawing.
func (v *View) Finish() { v.renderer.Finish() }

// Present puts the last frame in the window's back buffer.
func (v *View) Present() error { return v.renderer.Present() }

// Picture is the last frame.
func (v *View) Picture() (*image.NRGBA, error) { return v.renderer.Picture() }

// Count records a frame, and how long it took.
func (v *View) Count(took time.Duration) { v.times.add(took) }

// Frames is the number recorded.
func (v *View) Frames() int { return v.times.count }

// Sample takes a sample of the scene's probes.
func (v *View) Sample() error {
	var summaries []*scene.Buffer
	for _, p := range v.session.Scene.Probes {
		if p.Summary != nil {
			summaries = append(summaries, p.Summary)
		}
	}
	return v.read(summaries, func() error { return v.session.sim.Sample(v.state) })
}

// Read lends the contents of a buffer to use, with its axes, slowest first.
func (v *View) Read(b *scene.Buffer, use func(contents []byte, axes []int) error) error {
	sim := v.session.sim
	return v.read([]*scene.Buffer{b}, func() error {
		return sim.Read(v.state, b, func(contents []byte) error { return use(contents, b.Axes(sim.Vars)) })
	})
}

func (v *View) read(buffers []*scene.Buffer, work func() error) error {
	return v.session.link.With(func() error {
		if slices.ContainsFunc(buffers, v.session.sim.FollowsView) {
			if err := v.aim(); err != nil {
				return err
			}
		}
		return work()
	})
}
