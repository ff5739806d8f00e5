package window

import (
	"math"
	"slices"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/engine"
	"tandem/internal/run"
)

// drag is what moving the mouse does to the camera.
type drag int

const (
	notDragging drag = iota
	orbiting
	panning
)

// grab keeps the mouse with the view in which a button went down, until the last one goes up.
type grab struct {
	buttons int          // These are down, as far as the backlog has been handled.
	view    *engine.View // It is nil if they went down on the background.
	drag    drag
}

// mouseView returns the view that gets the mouse at a place, or nil. It runs under the run's lock, as does all of this file.
func (w *window) mouseView(at mgl64.Vec2) *engine.View {
	g := w.input.grab
	switch {
	case g.buttons == 0:
		return w.content.ViewAt(at)
	case w.content.Has(g.view):
		return g.view
	}
	return nil
}

func (w *window) readsMouse() bool {
	return w.group.run.Session().Sim.ReadsMouse() && !w.group.run.IsFixed()
}

func (w *window) point(at mgl64.Vec2) {
	in := &w.input
	last := in.cursor
	if !in.cursorKnown {
		last = at
	}
	in.cursor = at
	in.cursorKnown = true
	view := w.mouseView(at)
	if view == nil {
		return
	}
	from, to := view.FromWindow(last), view.FromWindow(at)
	view.Camera.Pointer.Move(to)
	switch {
	case in.grab.drag == orbiting:
		view.Camera.Orbit(view.Aim(), to.Sub(from))
	case in.grab.drag == panning:
		view.Camera.Pan(view.Aim(), to.Sub(from))
	case w.readsMouse():
		const dabSpacing = 2 // These are the scene's pixels.
		point, way := view.Mouse(to), mgl64.Vec2(w.surface.pixelAt(at)).Sub(w.surface.pixelAt(last))
		w.group.run.Send(run.MoveMouse{At: point, By: mgl64.Vec3(point).Sub(view.Mouse(from)), Dabs: int(math.Ceil(way.Len() / dabSpacing))})
	case !view.Camera.Pointer.Down():
		return
	}
	w.frame.outdated = true
}

// click gives the buttons to the kernels if they read the mouse, and with Alt or otherwise to the camera.
func (w *window) click(e clicked) {
	in, button := &w.input, 1<<e.button
	w.frame.outdated = w.frame.outdated || w.readsMouse()
	if !e.down {
		if e.button == glfw.MouseButtonLeft {
			w.releasePointers()
		}
		in.grab.buttons &^= button
		in.grab.drag = notDragging
		w.group.run.Send(run.PressMouse{Buttons: button})
		return
	}
	view := w.mouseView(in.cursor)
	in.grab.view = view
	in.grab.buttons |= button
	if view != nil {
		w.overlay.gauges.model.Active = slices.Index(w.content.Views, view)
	}
	points := view != nil && view.ReadsPointer() && e.button == glfw.MouseButtonLeft && e.mods&glfw.ModAlt == 0
	if points {
		view.Camera.Pointer.Press(view.FromWindow(in.cursor))
		w.frame.outdated = true
	}
	switch {
	case view == nil:
	case w.readsMouse() && e.mods&glfw.ModAlt == 0:
		if in.cursorKnown { // The last drag may have ended here, and have left the mouse in another view's cells.
			w.group.run.Send(run.MoveMouse{At: view.Mouse(view.FromWindow(in.cursor))})
		}
		w.group.run.Send(run.ByHand{})
		w.group.run.Send(run.PressMouse{Buttons: button, Down: true})
	case points: // The shader has the drag, and the camera stays.
	case e.button == glfw.MouseButtonLeft && e.mods&glfw.ModShift == 0 && !view.Aim().Flat:
		in.grab.drag = orbiting
	default:
		in.grab.drag = panning
	}
}

// releasePointers tells the shaders that the left button is up.
func (w *window) releasePointers() {
	for _, view := range w.content.Views {
		if view.Camera.Pointer.Down() {
			view.Camera.Pointer.Release()
			w.frame.outdated = true
		}
	}
}

func (w *window) zoom(notches float64) {
	if view := w.mouseView(w.input.cursor); view != nil {
		view.Camera.Zoom(view.Aim(), notches, view.FromWindow(w.input.cursor))
		w.frame.outdated = true
	}
}
