package window

import (
	"fmt"
	"slices"
	"time"

	"tandem/internal/front/server/stream"
	"tandem/internal/scene/camera"
)

// page is what a window in a browser has in place of one on the desktop. All of this file runs under the run's lock.
type page struct {
	viewer *stream.Viewer
	folder string // Exports are made here, before they are sent.

	typing  bool   // The viewer has been told that a field wants the keyboard.
	failure string // The last frame has failed with this.
}

func (p *page) setTitle(title string) { p.viewer.Tell(stream.Notice{Type: "title", Text: title}) }

func (p *page) setClipboard(text string) { p.viewer.Tell(stream.Notice{Type: "copy", Text: text}) }

func (p *page) toggleFullscreen() { p.viewer.Tell(stream.Notice{Type: "fullscreen"}) }

func (p *Pages) newPage(viewer *stream.Viewer) (*window, error) {
	r := p.group.run
	spec, err := r.WindowSpec(viewer.Window)
	if err != nil {
		return nil, err
	}
	spec.Size = [2]int{16, 16} // The viewer has yet to say.
	spec.Supersample = 0
	content, err := r.Session().NewPassingWindow(spec)
	if err != nil {
		return nil, err
	}
	content.PresentOffscreen()
	w := newWindow(p.group, viewer.Window, fmt.Sprint("page", p.count))
	w.page = &page{viewer: viewer, folder: p.server.Folder}
	w.system = w.page
	w.driver = p.driver
	w.content = content
	w.surface.zoom = 1
	w.overlay.panel.Remote = true
	w.overlay.panel.Gesture = 1<<60 + uint64(p.count)<<32 // Its drags must differ from those of any other window.
	p.restore(w)
	return w, nil
}

// leftPage is what a viewer finds again when it comes back after a lost connection.
type leftPage struct {
	name   string
	window int
	// The cameras are those of the views, and the sources are how the scene stated them.
	cameras []*camera.Camera
	sources []string

	zoom      float64
	showPanel bool
}

func (p *Pages) remember(w *window) {
	const most = 32
	left := leftPage{name: w.page.viewer.Name, window: w.index, zoom: w.surface.zoom, showPanel: w.overlay.panel.Visible || w.overlay.panel.OffersReturn()}
	for _, view := range w.content.Views {
		left.cameras = append(left.cameras, view.Camera)
		left.sources = append(left.sources, view.Plan.Camera.Source)
	}
	p.left = append(p.left[max(0, len(p.left)+1-most):], left)
}

// restore also looks at the open pages, since a viewer may be back before its last socket is known to be dead.
func (p *Pages) restore(w *window) {
	name := w.page.viewer.Name
	for _, other := range p.open {
		if other.page.viewer.Name == name {
			p.remember(other)
		}
	}
	for _, left := range slices.Backward(p.left) {
		if name == "" || left.name != name || left.window != w.index {
			continue
		}
		w.surface.zoom = left.zoom
		w.overlay.panel.Visible = left.showPanel
		for i, view := range w.content.Views {
			if i < len(left.cameras) && left.sources[i] == view.Plan.Camera.Source {
				view.InheritCamera(left.cameras[i])
			}
		}
		return
	}
}

// attendPage handles what the viewer has done.
func (w *window) attendPage() error {
	select {
	case <-w.woken:
	default:
	}
	viewer := w.page.viewer
	hasGone := viewer.Gone() // What it has sent before that still counts.
	for _, in := range viewer.Inputs() {
		w.takeInput(in)
	}
	if err := w.content.Sync(); err != nil {
		return w.failPage(err)
	}
	if err := w.handleInput(); err != nil {
		return err
	}
	if hasGone || w.visibility == closing {
		w.visibility = closing
		return nil
	}
	w.visibility = w.surface.visibility()
	w.retitle()
	return w.advanceExport()
}

// showPage sends a frame if there is anything new, the viewer has room for it, and the pages' rest is over.
// It says how long that took, and when it wants to be called again, which is the zero time for when it is woken.
func (w *window) showPage(restEnd, now time.Time) (took time.Duration, again time.Time, err error) {
	switch {
	case w.visibility != visible:
		return 0, again, nil
	case now.Before(restEnd):
		return 0, restEnd, nil
	case !w.page.viewer.Reserve():
		return 0, again, nil
	}
	began, isFirst := time.Now(), w.content.Frames() == 0
	drew, err := w.drawPage()
	if err == nil {
		again, err = w.measure()
	}
	if err != nil {
		if err := w.failPage(err); err != nil {
			return 0, again, err
		}
		w.readStatus()
		w.overlay.gauges.readParams(w.group.run.Session())
	}
	if !drew && w.overlay.state == painted {
		return 0, earlier(again, w.page.viewer.ShowSame()), nil
	}
	if err := w.sendFrame(drew); err != nil {
		w.page.viewer.Close()
		return 0, again, w.failPage(err)
	}
	took = time.Since(began)
	if drew {
		w.content.Count(took)
		w.overlay.gauges.count(took)
	}
	if w.overlay.state != painted || len(w.woken)+len(w.input.backlog) > 0 {
		again = now
	}
	if isFirst { // It has compiled the shaders, which says nothing about the next.
		took = min(took, pageFrame)
	}
	return took, again, nil
}

// drawPage draws the present state, unless the last frame shows it.
func (w *window) drawPage() (drew bool, err error) {
	if w.isCurrent() && !w.frame.outdated && w.content.Fits(w.surface.size, w.surface.scale(), w.covered()) {
		return false, nil
	}
	status := w.group.run.Status()
	w.frame.changes = status.Changes
	w.frame.outdated = false
	if err := w.content.Resize(w.surface.size, w.surface.scale(), w.covered()); err != nil {
		return false, err
	}
	w.driver.ShowMouse()
	defer w.recorder.noteFrame(w.group.run.Session())
	if err := w.profiled(!status.Paused, func() error { return w.content.Draw(nil) }); err != nil {
		return false, err
	}
	w.page.failure = ""
	return true, nil
}

func (w *window) sendFrame(drew bool) error {
	if err := w.present(drew && w.overlay.mayLag()); err != nil {
		return err
	}
	picture, err := w.content.Presented()
	if err != nil {
		return err
	}
	w.page.viewer.Show(picture, w.group.run.Status().Step)
	if typing := w.overlay.panel.Typing(); typing != w.page.typing {
		w.page.typing = typing
		w.page.viewer.Tell(stream.Notice{Type: "typing", On: &typing})
	}
	if drew && w.recorder.screenshot != "" {
		w.downloadScreenshot()
	}
	return nil
}

// failPage only shows an error of a page's own, since the run is worth more than one viewer's picture. It gives back one that is the run's.
func (w *window) failPage(err error) error {
	r := w.group.run
	isNew := err.Error() != w.page.failure
	w.page.failure = err.Error()
	switch {
	case r.Spoilt() && (isNew || w.group.machine.Board.Faulted()):
		return err
	case isNew:
		r.Warn(err)
	}
	return nil
}
