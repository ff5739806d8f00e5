package window

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"tandem/internal/run"
)

// export is one that a window has under way.
type export struct {
	*run.Export
	ctx    context.Context
	cancel context.CancelFunc
	shown  bool // The window has had a turn to show its progress.
}

// exportTurn is how long an export may go on before the window draws again.
const exportTurn = 50 * time.Millisecond

// beginExport runs under the run's lock, as does all of this file.
func (w *window) beginExport(spec run.ExportSpec) error {
	if w.export != nil {
		return nil
	}
	if w.page != nil {
		placed, err := w.page.placeExport(spec)
		if err != nil {
			return w.failExport(err)
		}
		spec = placed
	}
	begun, err := w.driver.Export(context.Background(), w.content, spec)
	if err != nil {
		return w.failExport(err)
	}
	w.dismissWarning() // It may be about the last try.
	ctx, cancel := context.WithCancel(context.Background())
	w.export = &export{Export: begun, ctx: ctx, cancel: cancel}
	w.overlay.gauges.model.Exporting = spec.Path
	return nil
}

// advanceExport does a part of it, if there is one.
func (w *window) advanceExport() error {
	e := w.export
	if e == nil {
		return nil
	}
	w.overlay.state = changed
	done, waiting := false, false
	var err error
	for start := time.Now(); e.shown && !done && !waiting && time.Since(start) < exportTurn; {
		err = w.aroundSteps(func() (err error) {
			done, waiting, err = e.Advance(e.ctx)
			return err
		})
	}
	e.shown = true
	w.overlay.gauges.model.Progress = e.Progress()
	if done {
		return w.endExport(err)
	}
	if waiting {
		time.Sleep(exportTurn / 5) // The thread that writes the file needs the processor more.
	}
	w.wake()
	return nil
}

func (w *window) endExport(cause error) error {
	e := w.export
	w.export = nil
	w.overlay.gauges.model.Exporting = ""
	defer e.cancel()
	if err := e.Close(context.Background()); err != nil {
		return err
	}
	if cause != nil && w.page != nil {
		_ = os.RemoveAll(filepath.Dir(e.Path)) // It is the export's own folder, and would go with the server's.
	}
	switch {
	case cause == nil && w.page != nil:
		w.downloadExport(e.Path)
	case cause == nil:
		w.group.run.Say("saved " + e.Path)
	case errors.Is(cause, context.Canceled):
		w.group.run.Say("the export has been cancelled")
	default:
		return w.failExport(cause)
	}
	return nil
}

// failExport only reports, since the simulation is worth more than its picture. A kernel's fault ends the run all the same.
func (w *window) failExport(err error) error {
	if w.group.machine.Board.Faulted() {
		return err
	}
	w.group.run.Warn(err)
	return nil
}
