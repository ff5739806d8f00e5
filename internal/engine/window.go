package engine

import (
	"cmp"
	"image"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/scene/camera"
	"tandem/internal/ui"
	"tandem/render"
)

// Window is one window of a session, on the screen or as a picture in a file. It is made, used and
// closed on the thread that owns its GL context. Present, Picture and Finish touch nothing that
// windows have in common.
type Window struct {
	WindowSpec
	// Views are in the order of the plan's. There is at least one. Sync may change them.
	Views []*View

	session *Session
	index   int            // This is its place among the scene's windows.
	covered camera.Margins // The controls hide this many of the scene's pixels.
	closed  bool

	screen *render.Screen  // It is nil until the first Present.
	placed []render.Placed // Present keeps its list here, to allocate none.

	times     frameTimes
	hostBytes int64
}

// NewWindow adds a window.
func (s *Session) NewWindow(spec WindowSpec) (*Window, error) {
	w := &Window{WindowSpec: spec, session: s, index: slices.Index(s.Plan.Windows, spec.Plan)}
	w.Scale = cmp.Or(w.Scale, 1)
	s.windows = append(s.windows, w)
	if err := w.replan(spec.Plan); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// NewPassingWindow adds a window that the session's report leaves out. The caller calls Discard.
func (s *Session) NewPassingWindow(spec WindowSpec) (*Window, error) {
	w, err := s.NewWindow(spec)
	if err != nil {
		s.windows = s.windows[:len(s.windows)-1]
	}
	return w, err
}

// Twin adds a passing window that is never on the screen, and shows what w does at another size.
func (w *Window) Twin(size [2]int, scale float64) (*Window, error) {
	twin, err := w.session.NewPassingWindow(WindowSpec{Plan: w.Plan, Size: size, Scale: scale, Supersample: 1})
	if err != nil {
		return nil, err
	}
	for i, v := range twin.Views {
		v.Camera.Inherit(w.Views[i].Camera)
		v.fitted = w.Views[i].fitted
	}
	return twin, nil
}

// Discard is Close for a window that the session's report is to leave out.
func (w *Window) Discard() {
	w.Close()
	w.session.windows = slices.DeleteFunc(w.session.windows, func(other *Window) bool { return other == w })
}

// Windows are the session's windows, in the order in which they were made.
func (s *Session) Windows() []*Window { return s.windows }

// spec is the window in the session's present scene, which it may not have caught up with.
func (w *Window) spec() WindowSpec {
	spec := w.WindowSpec
	spec.Plan = w.session.Plan.Windows[w.index]
	return spec
}

func (s *Session) openSpecs() (open []WindowSpec) {
	for _, w := range s.windows {
		if !w.closed {
			open = append(open, w.spec())
		}
	}
	return open
}

// Close frees the window's memory. Its figures stay in the session's report.
func (w *Window) Close() {
	if w.closed {
		return
	}
	w.closed = true
	for _, v := range w.Views {
		v.close()
	}
	if w.screen != nil {
		w.screen.Release()
	}
}

// Resize sets the size in pixels, how many of those make one pixel of the scene, and how many of the
// scene's the controls cover. It does nothing if they are as before.
func (w *Window) Resize(size [2]int, scale float64, covered camera.Margins) error {
	if w.Fits(size, scale, covered) {
		return nil
	}
	w.Size = size
	w.Scale = scale
	w.covered = covered
	for side, pixels := range covered {
		w.margins[side] = int(math.Round(pixels * scale))
	}
	return w.arrange()
}

// Fits reports whether Resize would do nothing.
func (w *Window) Fits(size [2]int, scale float64, covered camera.Margins) bool {
	return size == w.Size && scale == w.Scale && covered == w.covered
}

// arrange gives the views their places, and their buffers the sizes to match.
func (w *Window) arrange() error {
	if err := w.session.checkRoom(w.session.openSpecs()); err != nil {
		return err
	}
	for i, viewport := range w.Viewports() {
		v := w.Views[i]
		v.Camera.Covered = camera.Margins{}
		r := viewport.Rect
		for side, room := range [4]int{r.Min.X, w.Size[0] - r.Max.X, w.Size[1] - r.Max.Y, r.Min.Y} {
			if room < w.margins[side] {
				v.Camera.Covered[side] = w.covered[side]
			}
		}
		if err := v.place(viewport, w.Scale); err != nil {
			return err
		}
	}
	return nil
}

// ViewAt returns the view that is seen at a place in the window, -1 to 1 each way, or nil if there is none.
func (w *Window) ViewAt(at mgl64.Vec2) *View {
	pixel := func(share float64, length int) int { return max(0, min(int(share*float64(length)), length-1)) }
	point := image.Pt(pixel((1+at[0])/2, w.Size[0]), pixel((1-at[1])/2, w.Size[1]))
	for _, v := range slices.Backward(w.Views) {
		if point.In(v.Rect) {
			return v
		}
	}
	return nil
}

// Has reports whether v is still one of the window's views, since an edit may remove it.
func (w *Window) Has(v *View) bool { return slices.Contains(w.Views, v) }

// Finish waits for the window's drawing.
func (w *Window) Finish() { w.Views[0].renderer.Finish() }

// Present puts the last frame in the window's back buffer, and lets over paint on it; see render.Screen.Present.
func (w *Window) Present(covered camera.Margins, same bool, over func(ui.Painter)) error {
	if w.screen == nil {
		w.screen = render.NewScreen()
	}
	w.screen.Resize(w.Size, w.Scale)
	w.placed = w.placed[:0]
	for _, v := range w.Views {
		w.placed = append(w.placed, render.Placed{Renderer: v.renderer, Corner: [2]int{v.Rect.Min.X, w.Size[1] - v.Rect.Max.Y}})
	}
	return w.screen.Present(w.placed, covered, same, over)
}

// PresentOffscreen has Present use a framebuffer of the window's own, which Presented reads.
func (w *Window) PresentOffscreen() {
	w.screen = render.NewScreen()
	w.screen.Offscreen = true
}

// Presented gives what the last Present has left offscreen.
func (w *Window) Presented() (*image.RGBA, error) { return w.screen.Picture() }

// Print does the work of Present for a window that is not on the screen.
func (w *Window) Print() error {
	for _, v := range w.Views {
		if err := v.renderer.Print(); err != nil {
			return err
		}
	}
	return nil
}

// Presentable reports whether the last frame of each view is of its present size.
func (w *Window) Presentable() bool {
	return !slices.ContainsFunc(w.Views, func(v *View) bool { return !v.presentable() })
}

// Count records a frame, and how long it took.
func (w *Window) Count(took time.Duration) { w.times.add(took) }

// Frames is the number recorded.
func (w *Window) Frames() int { return w.times.count }
