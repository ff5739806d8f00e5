package outputs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/figure"
	"tandem/internal/files/output"
	"tandem/internal/files/picture"
	"tandem/internal/files/video"
	"tandem/internal/plan"
)

const windowMark = "{window}"

var unsafeInName = regexp.MustCompile(`[^\pL\pN_-]+`)

// DrawsAllWindows reports whether there is a picture for each of the scene's windows.
func (s Spec) DrawsAllWindows() bool { return strings.Contains(s.Picture, windowMark) }

// drawsAtStops reports whether there is a picture at each stop, rather than one at the end.
func (s Spec) drawsAtStops() bool {
	return video.Is(s.Picture) || output.ParsePattern(s.Picture).Numbered()
}

// picturePattern fills in a window's name.
func (s *Set) picturePattern(p *plan.Plan, window int) (output.Pattern, error) {
	pattern := output.ParsePattern(s.Picture)
	if !s.DrawsAllWindows() {
		return pattern, nil
	}
	return pattern.Replace(windowMark, windowName(p, window)), s.confine(p, window, s.stops.first)
}

// confine keeps a name that comes from the scene inside the folder that the user gave.
func (s *Set) confine(p *plan.Plan, window, number int) error {
	path := output.ParsePattern(s.Picture).Path(number)
	given, _, named := strings.Cut(path, windowMark)
	if !named {
		return nil
	}
	folder, _ := filepath.Split(given)
	return output.Confine(folder, strings.ReplaceAll(path, windowMark, windowName(p, window)))
}

// windowName is the window's title, or its number where titles do not tell the windows apart.
func windowName(p *plan.Plan, window int) string {
	nameOf := func(w *plan.Window) string { return strings.Trim(unsafeInName.ReplaceAllString(w.Title, "-"), "-") }
	seen := map[string]bool{"": true}
	for _, w := range p.Windows {
		key := strings.ToLower(nameOf(w))
		if seen[key] {
			return strconv.Itoa(window + 1)
		}
		seen[key] = true
	}
	return nameOf(p.Windows[window])
}

// checkFigureSize refuses a figure whose picture is too large. Unlike a PNG, it keeps every pixel that is drawn.
func (s *Set) checkFigureSize(window engine.WindowSpec) error {
	factor := max(window.Supersample, 1)
	width, height := window.Size[0]*factor, window.Size[1]*factor
	if !figure.Is(s.Picture) || int64(width)*int64(height) <= 1<<31 {
		return nil
	}
	return fault.Inputf(fault.Pos{File: "-o " + s.Picture}, "its picture of %dx%d would be over two billion pixels", width, height).
		Try("Choose a smaller --size or --supersample.")
}

func (s *Set) videoSpec(pattern output.Pattern, window engine.WindowSpec) video.Spec {
	return video.Spec{
		Path: pattern.Path(0), Size: window.Size, FPS: s.FPS, Title: window.Plan.Title,
		FFmpeg: s.machine.Config.Video.FFmpeg, Resumable: s.Resumable,
	}
}

// pictures are encoded beside the simulation.
type pictures struct {
	targets []target
	pending []chan written // These are the files under way, the oldest first.
	failed  error
}

// target is where the pictures of one window go.
type target struct {
	window  *engine.Window
	pattern output.Pattern
	video   *video.Writer // It is nil where each picture is a file.
}

func (s *Set) openPictures() error {
	if s.Picture == "" {
		return nil
	}
	for i, window := range s.session.Windows() {
		pattern, err := s.picturePattern(s.session.Plan, i)
		if err != nil {
			return err
		}
		t := target{window: window, pattern: pattern}
		if video.Is(s.Picture) {
			t.video, err = s.openVideo(s.videoSpec(pattern, window.WindowSpec))
			if err != nil {
				return err
			}
			s.files.Leaves(t.video.Leftover())
		}
		s.keepCamera(i, t)
		s.pictures.targets = append(s.pictures.targets, t)
	}
	return nil
}

func (s *Set) openVideo(spec video.Spec) (*video.Writer, error) {
	if !s.stops.resumed {
		return spec.Create()
	}
	writer, err := spec.Resume(s.stops.first, s.stops.firstNew())
	if err == nil && !writer.Continues() && s.stops.firstNew() > 0 && output.IsFile(spec.Path) {
		fmt.Fprintf(s.machine.Log, "%s: a new video begins, since this one does not reach the checkpoint, or has another size, frame rate or title\n", spec.Path)
	}
	return writer, err
}

func (s *Set) draw(ctx context.Context, number int) error {
	for i, t := range s.pictures.targets {
		if err := s.confine(s.session.Plan, i, number); err != nil {
			return err
		}
		if err := s.drawOne(ctx, t, number); err != nil {
			return err
		}
	}
	return nil
}

func (s *Set) drawOne(ctx context.Context, t target, number int) error {
	if t.video != nil && number < t.video.Next() {
		return nil // The video that was resumed has this frame.
	}
	if t.video == nil {
		if wanted, err := s.isWanted(t.pattern, number); !wanted {
			return err
		}
	}
	if figure.Is(s.Picture) {
		f, err := t.window.Figure(ctx)
		if err != nil {
			return err
		}
		notes := s.session.Notes()
		return s.addFile(t.pattern, number, f.Bytes(), func(w io.Writer) error { return f.Encode(w, s.Picture, notes...) })
	}
	img, err := t.window.Screenshot(ctx)
	if err != nil {
		return err
	}
	if t.video != nil {
		return t.video.Add(img)
	}
	notes := s.session.Notes()
	return s.addFile(t.pattern, number, len(img.Pix), func(w io.Writer) error { return picture.Encode(w, img, notes...) })
}

// addFile has another thread encode a picture that holds so many bytes. It waits while every core has
// a picture, or those under way fill their share of memory.
func (s *Set) addFile(pattern output.Pattern, number, bytes int, encode func(io.Writer) error) error {
	const mostBytes = 512 << 20
	atOnce := max(1, min(runtime.GOMAXPROCS(0), mostBytes/bytes))
	if err := s.awaitFiles(atOnce - 1); err != nil {
		return err
	}
	done := make(chan written, 1)
	s.pictures.pending = append(s.pictures.pending, done)
	go func() { done <- writeFile(pattern, number, encode) }()
	return nil
}

// awaitFiles returns when only so many files are under way. A failure is given ever after, so
// that no checkpoint gets ahead of a missing picture.
func (s *Set) awaitFiles(left int) error {
	p := s.pictures
	for len(p.pending) > left {
		err := s.noteWritten(<-p.pending[0])
		p.pending = p.pending[1:]
		p.failed = cmp.Or(p.failed, err)
	}
	return p.failed
}

func (s *Set) syncPictures() error {
	if err := s.awaitFiles(0); err != nil {
		return err
	}
	for _, t := range s.pictures.targets {
		if t.video == nil {
			continue
		}
		if err := t.video.Sync(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Set) closePictures() error {
	errs := []error{s.awaitFiles(0)}
	for _, t := range s.pictures.targets {
		if t.video == nil {
			continue
		}
		replaced, err := t.video.Finish()
		errs = append(errs, err)
		for _, file := range replaced {
			var redone func() bool
			if s.stops.resumed {
				redone = func() bool { return s.stops.sameNumbers && t.video.Next() >= file.End }
			}
			s.replaced(file.Earlier, redone)
		}
		if note := t.video.Leftover().CleanUp(); note != "" {
			fmt.Fprintln(s.machine.Log, note)
		}
	}
	return errors.Join(errs...)
}
