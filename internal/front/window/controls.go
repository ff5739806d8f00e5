package window

import (
	"context"
	"fmt"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/run"
	"tandem/internal/scene"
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
	return w.driver.Attend(context.Background())
}

// command has the run carry out a command at once, since the next event may depend on it.
func (w *window) command(c run.Command) error {
	w.group.run.Send(c)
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
		w.surface.scale = e.scale
		w.frame.outdated = true
	case told:
		w.group.run.Say(string(e))
	case pointed:
		w.point(mgl64.Vec2(e))
	case clicked:
		w.click(e)
	case scrolled:
		w.zoom(float64(e))
	case pressed:
		return w.press(e)
	case dropped:
		return w.command(run.OpenPath{Path: string(e)})
	case panel.Command:
		return w.command(w.commandFor(e))
	case panel.Speed:
		return w.command(run.SetSpeed{Factor: float64(e)})
	case panel.Edits:
		return w.command(run.Edit{Edits: e})
	case panel.Open:
		return w.command(run.Open{File: scene.Builtin(string(e))})
	}
	return nil
}

// commandFor is what a button of the panel, or its key, asks of the run.
func (w *window) commandFor(button panel.Command) run.Command {
	switch {
	case button == panel.Step:
		return run.Step{Count: 1}
	case button == panel.Reset:
		return run.Reset{}
	case button == panel.Save:
		return run.Save{Edits: w.cameraEdits()}
	case w.group.run.Status().Paused:
		return run.Play{}
	}
	return run.Pause{}
}

func (w *window) press(e pressed) error {
	if e.key == glfw.KeyS && e.mods&(glfw.ModControl|glfw.ModSuper) != 0 {
		return w.handle(panel.Save)
	}
	switch e.key {
	case glfw.KeyEscape:
		return w.handle(closed{})
	case glfw.KeySpace:
		return w.handle(panel.Play)
	case glfw.KeyN, glfw.KeyRight:
		return w.handle(panel.Step)
	case glfw.KeyR:
		return w.handle(panel.Reset)
	case glfw.KeyK:
		return w.command(run.Checkpoint{})
	case glfw.KeyF, glfw.KeyF11:
		w.group.desktop.onMain(w.native.ToggleFullscreen)
	case glfw.KeyC:
		for _, view := range w.content.Views {
			view.Refit()
		}
		w.frame.outdated = true
	case glfw.KeyS, glfw.KeyF12:
		w.recorder.screenshot = w.sceneName()
		w.frame.outdated = true
	case glfw.KeyV:
		name := w.sceneName()
		if w.index > 0 {
			name += fmt.Sprint("-window", w.index+1)
		}
		w.recorder.toggle(name)
		w.frame.outdated = true
	}
	return nil
}

func (w *window) sceneName() string { return w.group.run.Session().Job().File.Name() }
