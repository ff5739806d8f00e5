package window

import (
	"cmp"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"sync"

	"tandem/internal/fault"
	"tandem/internal/files/output"
	"tandem/internal/files/picture"
	"tandem/internal/files/video"
)

// told is a passing message, from a place that does not hold the scene's lock.
type told string

// recorder is what a window saves of its frames. It is the render thread's own.
type recorder struct {
	on        bool
	stem      string // of the files' names
	film      *video.Encoder
	finishing sync.WaitGroup
	notes     []picture.Note // of the last frame, for a screenshot
}

func (r *recorder) status() string {
	if r.on {
		return " (recording)"
	}
	return ""
}

// noteFrame runs under the scene's lock, which a screenshot is taken without.
func (w *window) noteFrame() {
	if w.controls.screenshot != "" {
		w.recorder.notes = w.session.Notes()
	}
}

func (w *window) toggleRecording() {
	r := &w.recorder
	r.on, r.stem, w.stale = !r.on, filepath.Join(w.machine.Config.Screenshots, w.job.File.Name()), true
	if w.index > 0 { // a name is not taken until its file is finished, and windows may record side by side
		r.stem += fmt.Sprint("-window", w.index+1)
	}
	w.endFilm()
}

// record adds the last frame. A window that has changed its size goes on in a new file.
func (w *window) record() {
	r := &w.recorder
	if !r.on {
		return
	}
	img, err := w.view.Picture()
	if err == nil && (r.film == nil || image.Pt(r.film.Size[0], r.film.Size[1]) != img.Rect.Size()) {
		w.endFilm()
		r.film, err = w.startFilm(img.Rect.Size())
	}
	if err == nil && r.film.Add(img) == nil {
		return
	}
	if r.on = false; err != nil {
		w.send(told(err.Error()))
	}
	w.endFilm() // which tells of ffmpeg's failure
}

func (w *window) startFilm(size image.Point) (*video.Encoder, error) {
	w.recorder.finishing.Wait() // until the last one has its name
	settings := w.machine.Config.Video
	spec := video.Spec{
		Path: output.Unused(w.recorder.stem, "."+settings.WindowFormat), Size: [2]int{size.X, size.Y},
		FPS: settings.WindowFPS, Title: w.view.Window.Title, FFmpeg: settings.FFmpeg, Live: true,
	}
	if err := spec.Check(); err != nil {
		return nil, err
	}
	film, err := spec.Start()
	if err == nil {
		w.send(told(cmp.Or(spec.Caveat(), "recording "+spec.Path)))
	}
	return film, err
}

// endFilm lets ffmpeg finish beside the window's work.
func (w *window) endFilm() {
	film := w.recorder.film
	if w.recorder.film = nil; film == nil {
		return
	}
	saved := w.machine.Board.Saving()
	w.recorder.finishing.Go(func() {
		defer saved()
		news := fmt.Sprintf("saved %s, %s", film.Path, fault.Count(film.Frames(), "frame"))
		if err := film.Finish(); err != nil {
			news = err.Error()
		}
		w.send(told(news))
	})
}

// endRecordings follows the window's last frame, after which only the terminal is left to tell.
func (w *window) endRecordings() {
	w.endFilm()
	w.recorder.finishing.Wait()
	for _, e := range slices.Concat(w.backlog, w.unsorted, w.inbox.take()) {
		if news, ok := e.(told); ok {
			fmt.Fprintln(w.machine.Log, news)
		}
	}
}
