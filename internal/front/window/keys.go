package window

import (
	"strings"

	"github.com/go-gl/glfw/v3.3/glfw"

	"tandem/internal/run"
	"tandem/internal/ui"
	"tandem/internal/ui/panel"
)

// press does what a key means when no field and no dialog has the keyboard. It runs under the run's lock.
func (w *window) press(e pressed) error {
	if e.withControl() {
		return w.pressWithControl(e)
	}
	switch e.key {
	case glfw.KeyEscape:
		return w.escape()
	case glfw.KeyB:
		w.withPanel((*panel.Panel).ShowBrowser)
	}
	return w.act(map[glfw.Key]any{
		glfw.KeySpace: panel.TogglePlay,
		glfw.KeyN:     run.Nudge{Steps: 1},
		glfw.KeyRight: run.Nudge{Steps: 1},
		glfw.KeyLeft:  run.Nudge{Steps: -1},
		glfw.KeyR:     run.Reset{},
		glfw.KeyK:     run.Checkpoint{},
		glfw.KeyC:     panel.ResetCamera,
		glfw.KeyS:     panel.Screenshot,
		glfw.KeyF12:   panel.Screenshot,
		glfw.KeyV:     panel.ToggleRecording,
		glfw.KeyF:     panel.Fullscreen,
		glfw.KeyF11:   panel.Fullscreen,
	}[e.key])
}

// escape closes the window only if there is nothing else to close.
func (w *window) escape() error {
	dismissed := false
	w.withPanel(func(p *panel.Panel) { dismissed = p.Dismiss() })
	w.input.line = nil
	w.overlay.gauges.model.Band = nil
	if dismissed {
		return nil
	}
	return w.obey(panel.Close)
}

func (w *window) pressWithControl(e pressed) error {
	shift := e.mods&glfw.ModShift != 0
	switch key := e.key; {
	case key == glfw.KeyY || key == glfw.KeyZ && shift:
		return w.command(run.Redo{})
	case key == glfw.KeyZ:
		return w.command(run.Undo{})
	case key == glfw.KeyS && shift:
		w.withPanel((*panel.Panel).AskSaveAs)
	case key == glfw.KeyS:
		return w.obey(panel.Save)
	case key == glfw.KeyQ:
		return w.obey(panel.Close)
	case key == glfw.KeyO:
		w.withPanel((*panel.Panel).AskOpen)
	case key == glfw.KeyI:
		w.withPanel((*panel.Panel).AskAddData)
	case key == glfw.KeyN:
		w.withPanel((*panel.Panel).AskNew)
	case key == glfw.KeyE:
		w.withPanel((*panel.Panel).ShowExport)
	case key == glfw.KeyC:
		w.copyText(strings.Join(w.overlay.gauges.model.Hover, "\n"))
	case key == glfw.KeyEqual:
		return w.obey(panel.Enlarge)
	case key == glfw.KeyMinus:
		return w.obey(panel.Shrink)
	case key == glfw.Key0 || key == glfw.KeyKP0:
		w.setZoom(1)
	}
	return nil
}

// copyText leaves the clipboard alone if there is no text.
func (w *window) copyText(text string) {
	if text != "" {
		w.system.setClipboard(text)
	}
}

// repeats reports whether a key acts again while it is held.
func (e pressed) repeats() bool {
	if e.withControl() {
		return e.key == glfw.KeyZ || e.key == glfw.KeyY
	}
	return e.key == glfw.KeyN || e.key == glfw.KeyRight || e.key == glfw.KeyLeft
}

// asInput is the key as a widget takes it. Its kind is 0 if no widget does.
func (e pressed) asInput() ui.Input {
	kinds := map[glfw.Key]ui.Kind{
		glfw.KeyEnter: ui.Enter, glfw.KeyKPEnter: ui.Enter, glfw.KeyTab: ui.Tab, glfw.KeyEscape: ui.Cancel,
		glfw.KeyBackspace: ui.Backspace, glfw.KeyDelete: ui.Delete, glfw.KeyHome: ui.Home, glfw.KeyEnd: ui.End,
		glfw.KeyLeft: ui.Left, glfw.KeyRight: ui.Right, glfw.KeyUp: ui.Up, glfw.KeyDown: ui.Down,
	}
	if e.withControl() {
		kinds = map[glfw.Key]ui.Kind{glfw.KeyA: ui.SelectAll, glfw.KeyC: ui.Copy, glfw.KeyX: ui.Cut}
	}
	return ui.Input{Kind: kinds[e.key], Shift: e.mods&glfw.ModShift != 0}
}

// asInput is for the left button.
func (e clicked) asInput() ui.Input {
	in := ui.Input{Kind: ui.Release, Double: e.double, Shift: e.mods&glfw.ModShift != 0, Control: e.mods&(glfw.ModControl|glfw.ModSuper) != 0}
	if e.down {
		in.Kind = ui.Press
	}
	return in
}
