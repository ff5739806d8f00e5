package window

import (
	"cmp"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"sync"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/output"
	"tandem/internal/files/picture"
	"tandem/internal/files/video"
)

// recorder saves a window's frames, as screenshots and as videos. It is the render thread's own.
// A failure is only reported, since the simulation is worth more than its picture.
type recorder struct {
	machine *engine.Machine
	files   *output.Owner
	send    func(event) // Any thread may call it.

	// These start the names of the files that the next frame goes into. They are empty for none.
	screenshot, videoName string

	notes     []picture.Note // They describe the last frame, for a screenshot.
	video     *video.Writer  // It is nil until the first frame of a file.
	release   func()         // It gives up the name of that file.
	finishing sync.WaitGroup
}

func (r *recorder) recording() bool { return r.videoName != "" }

// wantsFrame reports whether the next frame is saved, and so must leave no room for the panel.
func (r *recorder) wantsFrame() bool { return r.screenshot != "" || r.recording() }

// noteFrame runs under the run's lock, which a screenshot is written without.
func (r *recorder) noteFrame(session *engine.Session) {
	if r.screenshot != "" {
		r.notes = session.Notes()
	}
}

func (r *recorder) toggle(name string) {
	if r.recording() {
		name = ""
	}
	r.videoName = name
	r.endVideo()
}

func (r *recorder) reserve(name, extension string) (path string, release func()) {
	return r.files.ReserveUnused(filepath.Join(r.machine.Config.Screenshots, name), extension)
}

// capture saves the last frame wherever it is wanted. It needs only the GL lock.
func (w *window) capture() {
	r := &w.recorder
	if !r.wantsFrame() {
		return
	}
	if r.screenshot != "" {
		r.saveScreenshot(w.content)
	}
	if r.recording() {
		r.record(w.content)
	}
	if !r.wantsFrame() {
		w.send(exposed{}) // That frame left no room for the panel.
	}
}

func (r *recorder) saveScreenshot(content *engine.Window) {
	path, release := r.reserve(r.screenshot, ".png")
	defer release()
	r.screenshot = ""
	img, err := content.Picture()
	if err == nil {
		err = picture.Write(path, img, r.notes...)
	}
	if err != nil {
		r.send(warned{err})
		return
	}
	r.send(told("saved " + path))
}

// record adds the last frame. A window that has changed its size goes on in a new file.
func (r *recorder) record(content *engine.Window) {
	img, err := content.Picture()
	if err == nil && (r.video == nil || image.Pt(r.video.Size[0], r.video.Size[1]) != img.Rect.Size()) {
		r.endVideo()
		err = r.startVideo(content.Plan.Title, img.Rect.Size())
	}
	if err != nil {
		r.send(warned{err})
	}
	if err != nil || r.video.Add(img) != nil {
		r.videoName = ""
		r.endVideo() // This tells of ffmpeg's failure.
	}
}

func (r *recorder) startVideo(title string, size image.Point) error {
	settings := r.machine.Config.Video
	path, release := r.reserve(r.videoName, "."+settings.WindowFormat)
	spec := video.Spec{Path: path, Size: [2]int{size.X, size.Y}, FPS: settings.WindowFPS, Title: title, FFmpeg: settings.FFmpeg, Live: true}
	if err := spec.Check(); err != nil {
		release()
		return err
	}
	writer, err := spec.Create()
	if err != nil {
		release()
		return err
	}
	r.video = writer
	r.release = release
	r.files.Leaves(writer.Leftover())
	r.send(told(cmp.Or(spec.Caveat(), "recording "+path)))
	return nil
}

// endVideo lets ffmpeg finish beside the window's work.
func (r *recorder) endVideo() {
	writer, release := r.video, r.release
	if writer == nil {
		return
	}
	r.video = nil
	saved := r.machine.Board.Saving()
	r.finishing.Go(func() {
		defer saved()
		defer release()
		if _, err := writer.Finish(); err != nil { // The name was unused, so nothing is set aside.
			r.send(warned{err})
			return
		}
		r.send(told(fmt.Sprintf("saved %s, %s", writer.Path, fault.Count(writer.Next(), "frame"))))
	})
}

// endRecordings follows the window's last frame, after which only the terminal is left to tell.
func (w *window) endRecordings() {
	w.recorder.endVideo()
	w.recorder.finishing.Wait()
	for _, e := range slices.Concat(w.input.backlog, w.input.unsorted, w.inbox.take()) {
		switch e.(type) {
		case told, warned:
			fmt.Fprintln(w.recorder.machine.Log, e)
		}
	}
}
