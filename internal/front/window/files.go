package window

import (
	"context"
	"errors"

	"tandem/internal/files/dialog"
	"tandem/internal/run"
	"tandem/internal/scene/starter"
	"tandem/internal/ui/panel"
)

// answered is the event of a system's dialog that has closed.
type answered struct {
	ask   panel.AskFiles
	paths []string
	err   error
}

// askFiles shows the system's dialog, while the window goes on. It runs under the run's lock, as does all of this file.
func (w *window) askFiles(ask panel.AskFiles) {
	if w.asking != nil {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	w.asking = cancel
	handle := w.native.Handle()
	go func() {
		paths, err := dialog.Ask(ctx, ask.Request, handle)
		w.send(answered{ask, paths, err})
	}()
}

func (w *window) takeAnswer(a answered) {
	w.asking()
	w.asking = nil
	switch {
	case errors.Is(a.err, dialog.ErrNone):
		w.withPanel(func(p *panel.Panel) { p.ShowChooser(a.ask) })
	case a.err != nil:
		w.group.run.Warn(a.err)
	default:
		w.withPanel(func(p *panel.Panel) { p.Chosen(a.ask, a.paths, true) })
	}
}

func (w *window) newScene(folder string) error {
	if _, err := starter.Write(folder, ""); err != nil {
		w.group.run.Warn(err)
		return nil
	}
	w.group.run.Say("made " + folder + ", with a scene and its kernel to edit")
	return w.command(run.OpenPaths{Paths: []string{folder}})
}
