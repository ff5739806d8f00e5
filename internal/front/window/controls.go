package window

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/run"
	"tandem/internal/run/drafts"
	"tandem/internal/ui/panel"
)

// handleInput acts on what the user has done, and has the run attend to its commands. It runs under
// the run's lock, as does all of this file.
func (w *window) handleInput() error {
	if err := w.content.Sync(); err != nil { // Another window may have applied an edit.
		return err
	}
	w.sortEvents()
	for len(w.input.backlog) > 0 && w.visibility != closing {
		e := w.input.backlog[0]
		w.input.backlog = w.input.backlog[1:]
		if err := w.handle(e); err != nil {
			w.wake() // The rest of the backlog gets the next turn.
			return err
		}
	}
	if err := w.driver.Attend(context.Background()); err != nil {
		return err
	}
	w.settleCameras()
	return nil
}

// command has the run carry out a command at once, since the next event may depend on it.
func (w *window) command(c run.Command) error {
	w.dismissWarning() // The user has moved on.
	if w.page != nil && !w.admits(c) {
		return nil
	}
	w.group.run.Send(c)
	if _, seeks := c.(run.Seek); seeks { // Only the last place of a drag is worth going to.
		return nil
	}
	return w.driver.Attend(context.Background())
}

func (w *window) handle(e event) error {
	switch e := e.(type) {
	case closed:
		w.visibility = closing
	case exposed:
		w.frame.outdated = true
		w.overlay.gauges.sampled = stale
	case iconified:
		w.surface.minimised = bool(e)
	case resized:
		w.surface.size = e.size
		w.surface.density = e.scale
		w.frame.outdated = true
	case told:
		w.group.run.Say(string(e))
	case warned:
		w.group.run.Warn(e.error)
	case pointed:
		w.point(mgl64.Vec2(e))
	case clicked:
		if w.usesTool(e) {
			return w.useTool(e)
		}
		w.click(e)
	case scrolled:
		w.zoom(float64(e))
	case pressed:
		return w.press(e)
	case dropped:
		return w.command(run.OpenPaths{Paths: e})
	case answered:
		w.takeAnswer(e)
	default:
		return w.act(e)
	}
	return nil
}

// act carries out an action of the panel.
func (w *window) act(action any) error {
	switch a := action.(type) {
	case run.Command:
		return w.command(a)
	case run.Warning:
		w.warning = string(a)
	case panel.Command:
		return w.obey(a)
	case panel.Aim:
		return w.aim(w.content.Views[min(a.View, len(w.content.Views)-1)], a.Edits)
	case panel.AddLayer:
		return w.addLayer(a)
	case panel.AskFiles:
		w.askFiles(a)
	case panel.SaveAs:
		return w.command(run.Save{Edits: w.cameraEdits(), As: string(a)})
	case panel.NewScene:
		return w.newScene(string(a))
	case panel.Export:
		return w.beginExport(run.ExportSpec(a))
	case panel.Discard:
		w.group.options.Drafts.Discard(drafts.Draft(a).ID)
		w.group.offer = nil
	}
	return nil
}

func (w *window) obey(c panel.Command) error {
	status := w.group.run.Status()
	switch c {
	case panel.TogglePlay:
		if status.Paused {
			return w.command(run.Play{})
		}
		return w.command(run.Pause{})
	case panel.Save:
		if !status.Untitled || w.group.run.IsFixed() {
			return w.command(run.Save{Edits: w.cameraEdits()})
		}
		if w.page != nil {
			w.warning = "this scene has no file of its own to be saved in, and a page cannot name one\n  Its work is kept when the server ends, and a window offers it. Or serve a copy: tandem new NAME --from SCENE"
			return nil
		}
		w.withPanel((*panel.Panel).AskSaveAs)
	case panel.ResetCamera:
		w.resetCameras()
	case panel.Screenshot:
		w.recorder.screenshot = w.sceneName()
		w.group.note, w.group.noted = "saving a screenshot…", time.Now()
		w.frame.outdated = true
	case panel.ToggleRecording:
		if w.page != nil {
			w.warning = "a page cannot be recorded\n  Export a video instead."
			return nil
		}
		name := w.sceneName()
		if w.index > 0 {
			name += fmt.Sprint("-window", w.index+1)
		}
		w.recorder.toggle(name)
		w.frame.outdated = true
	case panel.Fullscreen:
		w.system.toggleFullscreen()
	case panel.Enlarge:
		w.setZoom(w.surface.zoom + zoomStep)
	case panel.Shrink:
		w.setZoom(w.surface.zoom - zoomStep)
	case panel.ToggleControls:
		w.overlay.panel.ToggleByMouse()
		w.overlay.panel.Tool = panel.MoveTool
		w.overlay.state = changed
		w.send(exposed{})
	case panel.DismissWarning:
		w.dismissWarning()
	case panel.DismissOffer:
		w.group.offer = nil
	case panel.Close:
		if w.page == nil { // A page closes with its tab.
			w.visibility = closing
		}
	case panel.CancelExport: // It has had its effect when it was asked for.
	}
	return nil
}

func (w *window) dismissWarning() {
	w.warning = ""
	w.group.warning = ""
}

// withPanel does something to the panel that needs its model to be up to date.
func (w *window) withPanel(do func(*panel.Panel)) {
	w.overlay.state = changed
	w.readStatus()
	w.overlay.gauges.readParams(w.group.run.Session())
	do(w.overlay.panel)
}

const zoomStep = 0.25

// setZoom enlarges the interface no further than the controls fit the window.
func (w *window) setZoom(zoom float64) {
	const leastWidth, leastHeight = 480, 320
	width, height := w.surface.page()
	most := math.Floor(w.surface.zoom*min(width/leastWidth, height/leastHeight)/zoomStep) * zoomStep
	w.surface.zoom = max(0.75, min(zoom, max(1, most)))
	w.group.note, w.group.noted = fmt.Sprintf("interface at %.0f%%", 100*w.surface.zoom), time.Now()
	w.frame.outdated = true
}

func (w *window) sceneName() string { return w.group.run.Session().Job().File.Name() }
