package run

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/figure"
	"tandem/internal/files/output"
	"tandem/internal/files/picture"
	"tandem/internal/files/video"
	"tandem/internal/run/history"
)

// ExportSpec asks for a picture, a figure or a video of a window. The end of the path says which.
type ExportSpec struct {
	Path  string
	Size  [2]int
	Scale float64 // Text, lines and points are so many times as large.

	// A video has a frame at every so many steps, from one step up to another.
	From, To, Every int
	FPS             float64
}

// Export is one that is under way. It is made a part at a time, by the thread of its driver, so that
// a window can show its progress. The run is paused meanwhile, and is afterwards as it was before.
type Export struct {
	ExportSpec
	driver *Driver
	window *engine.Window

	wasPlaying bool
	place      *history.Bookmark // A video has left the run's state there.
	video      *video.Writer
	step       int // The next frame shows this one.

	written chan error // It is set once the file is being finished, on another thread.
}

// Export begins one of what a window shows. The caller calls Advance until that is done, and then Close.
func (d *Driver) Export(ctx context.Context, of *engine.Window, spec ExportSpec) (*Export, error) {
	r := d.run
	if err := r.checkExport(spec); err != nil {
		return nil, err
	}
	if err := r.arrive(ctx); err != nil {
		return nil, err
	}
	if p := r.session.Plan.Playback; p != nil {
		spec.To = max(spec.From, min(spec.To, p.Last))
	}
	window, err := of.Twin(spec.Size, spec.Scale)
	if err != nil {
		return nil, err
	}
	e := &Export{ExportSpec: spec, driver: d, window: window, wasPlaying: r.clock.mode == playing, step: spec.From}
	if e.wasPlaying {
		r.clock.mode = paused
	}
	if !video.Is(spec.Path) {
		return e, nil
	}
	film := video.Spec{Path: spec.Path, Size: spec.Size, FPS: spec.FPS, Title: window.Plan.Title, FFmpeg: r.machine.Config.Video.FFmpeg}
	if err := film.Check(); err != nil {
		return nil, joinNew(err, e.Close(ctx))
	}
	writer, err := film.Create()
	if err != nil {
		return nil, joinNew(err, e.Close(ctx))
	}
	r.clock.owed = 0
	r.answerWaiting(nil)
	r.filming = true
	e.video = writer
	e.place = r.history.BookmarkBeforeRestart()
	r.options.Files.Leaves(writer.Leftover())
	return e, nil
}

func (r *Run) checkExport(spec ExportSpec) error {
	pos := fault.Pos{File: spec.Path}
	first, _ := r.history.Span()
	switch {
	case !video.Is(spec.Path) && !figure.Is(spec.Path) && !strings.EqualFold(filepath.Ext(spec.Path), ".png"):
		return fault.Inputf(pos, "this is no picture, figure or video").Try("End the name in .png, .svg, .pdf, .mp4, .webm or .gif.")
	case min(spec.Size[0], spec.Size[1]) < 1 || int64(spec.Size[0])*int64(spec.Size[1]) > 1<<31 || !(spec.Scale > 0):
		return fault.Inputf(pos, "no picture is %dx%d at a scale of %v", spec.Size[0], spec.Size[1], spec.Scale).Try("Choose another size.")
	case r.filming:
		return fault.Inputf(fault.Pos{}, "a video is being exported").Try("Wait for that, or cancel it.")
	case video.Is(spec.Path) && r.options.Fixed:
		return refusalOfJob()
	case video.Is(spec.Path) && (spec.From < first || spec.To < spec.From || spec.Every < 1):
		return fault.Inputf(pos, "no video runs from step %d to step %d, by %d", spec.From, spec.To, spec.Every).Try("The run can go back to step %d.", first)
	}
	if err := r.options.Files.Allow(spec.Path); err != nil {
		return err
	}
	return output.Check(spec.Path)
}

// Progress runs from 0 to 1.
func (e *Export) Progress() float64 {
	const finishing = 0.9
	switch {
	case e.written != nil:
		return finishing
	case e.video == nil:
		return 0.1
	}
	return finishing * float64(e.step-e.From) / float64(e.To-e.From+e.Every)
}

// Advance does the next part. While it reports that it is waiting, the run wakes its driver when there is more to do.
// If ctx ends, no file is written.
func (e *Export) Advance(ctx context.Context) (done, waiting bool, err error) {
	if e.written != nil {
		select {
		case err := <-e.written:
			e.written = nil
			return true, false, err
		default:
			return false, true, nil
		}
	}
	if err := ctx.Err(); err != nil {
		return true, false, err
	}
	if err := e.window.Sync(); err != nil {
		return true, false, err
	}
	if e.video == nil {
		err = e.drawStill(ctx)
	} else {
		err = e.drawFrame(ctx)
	}
	return err != nil, false, err
}

// finish has another thread complete the file.
func (e *Export) finish(work func() error) {
	r, written := e.driver.run, make(chan error, 1)
	e.written = written
	saved := r.machine.Board.Saving()
	go func() {
		defer saved()
		written <- work()
		r.wake()
	}()
}

func (e *Export) drawStill(ctx context.Context) error {
	encode, err := e.driver.run.drawFile(ctx, e.window, e.Path)
	if err != nil {
		return err
	}
	e.finish(func() error {
		return output.Write(e.Path, func(w io.Writer) error { return joinNew(encode(w), ctx.Err()) })
	})
	return nil
}

// drawFile draws the present state as a picture or a figure, as the end of the name says. Any thread may then call encode.
func (r *Run) drawFile(ctx context.Context, window *engine.Window, name string) (encode func(io.Writer) error, err error) {
	notes := r.session.Notes()
	if figure.Is(name) {
		f, err := window.Figure(ctx)
		return func(w io.Writer) error { return f.Encode(w, name, notes...) }, err
	}
	img, err := window.Screenshot(ctx)
	return func(w io.Writer) error { return picture.Encode(w, img, notes...) }, err
}

// drawFrame replays the history as far as that goes, with all that was painted, and takes new steps after it.
func (e *Export) drawFrame(ctx context.Context) error {
	r := e.driver.run
	r.seekTo(e.step)
	if err := r.arrive(ctx); err != nil {
		return err
	}
	if err := e.driver.Advance(ctx, e.step-r.session.Steps(), nil); err != nil {
		return err
	}
	if err := r.Check(ctx); err != nil {
		return err
	}
	img, err := e.window.Screenshot(ctx)
	if err != nil {
		return err
	}
	if err := e.video.Add(img); err != nil {
		return err
	}
	hasEnded := r.session.Steps() < e.step
	e.step += e.Every
	if e.step <= e.To && !hasEnded {
		return nil
	}
	writer := e.video
	e.video = nil
	e.finish(func() error {
		replaced, err := writer.Finish()
		for _, earlier := range replaced { // The user has agreed to replace it.
			earlier.Drop()
		}
		return err
	})
	return nil
}

// Close ends the export, and gives up its file unless that is complete. Its error is the run's own.
func (e *Export) Close(ctx context.Context) error {
	r := e.driver.run
	if e.written != nil {
		<-e.written //nolint:errcheck // The export has been given up, so its error is of no use.
	}
	if e.video != nil {
		e.video.Discard()
	}
	e.window.Discard()
	if e.wasPlaying {
		r.clock.mode = playing
	}
	r.changed()
	if e.place == nil {
		return nil
	}
	r.filming = false
	defer r.history.Drop(e.place)
	return r.returnTo(ctx, e.place)
}
