package window

import (
	"slices"

	"tandem/internal/engine"
	"tandem/internal/run"
	"tandem/internal/scene"
	"tandem/internal/scene/edits"
	"tandem/internal/scene/tomldoc"
)

// cameras is what a window remembers of its views' cameras.
type cameras struct {
	noted []scene.Adjustment // The run knows of these moves.
	// aimed is a view whose camera has been edited. It forgets the user's moves when the edit has taken effect.
	aimed *engine.View
}

// cameraOf runs under the run's lock, as does all of this file.
func (w *window) cameraOf(v *engine.View) edits.Camera {
	return edits.Camera{View: v.Plan, Stated: v.Stated(), Adjustment: v.Camera.Adjustment(), Step: w.group.run.Session().Steps()}
}

// cameraEdits state the cameras of the window's views as the user has left them.
func (w *window) cameraEdits() (all []tomldoc.Edit) {
	for _, view := range w.content.Views {
		if view.Camera.Moved() {
			all = append(all, w.cameraOf(view).Save()...)
		}
	}
	return all
}

// noteCameras has the draft of any unsaved work follow the cameras.
func (w *window) noteCameras() {
	var moves []scene.Adjustment
	for _, view := range w.content.Views {
		if view.Camera.Moved() {
			moves = append(moves, view.Camera.Adjustment())
		}
	}
	if !slices.Equal(moves, w.cameras.noted) && w.content.Plan == w.group.run.Session().Plan.Windows[w.index] {
		w.cameras.noted = moves
		w.group.run.Send(run.NoteCameras{Window: w.index, Edits: w.cameraEdits()})
	}
}

// aim edits the camera of a view.
func (w *window) aim(view *engine.View, edits []tomldoc.Edit) error {
	w.cameras.aimed = view
	return w.command(run.Edit{Edits: edits})
}

// settleCameras follows the handling of the user's input.
func (w *window) settleCameras() {
	if view := w.cameras.aimed; view != nil && w.group.run.Status().Settled {
		w.cameras.aimed = nil
		if w.shownWarning() == "" { // Otherwise the edit has been refused.
			view.Refit()
			w.frame.outdated = true
		}
	}
	if w.input.grab.drag == notDragging {
		w.noteCameras()
	}
}

func (w *window) resetCameras() {
	for _, view := range w.content.Views {
		view.Refit()
	}
	w.frame.outdated = true
}
